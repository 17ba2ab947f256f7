#include <cfloat>

#include "property/op_trials.h"

namespace sylvite::test {
namespace {

Type draw_among(detail::TypeSet types, Dice& dice) {
  for (;;) {
    const Type type = detail::kAllTypes[dice.between(0, detail::kAllTypes.size() - 1)];
    if (types.has(type)) return type;
  }
}

// Halves and thirds, on both sides of each type's range.
double draw_level(Dice& dice) {
  const int reach = dice.pick({8, 600, 280000});
  if (dice.one_in(20)) return dice.pick({HUGE_VAL, -HUGE_VAL, 1e30, 1e300, 1e-50, -1e-50});
  const int whole = dice.between(-reach, reach);
  return whole / dice.pick({1.0, 2.0, 2.0, 3.0});
}

double draw_factor(Dice& dice) {
  if (dice.one_in(3)) return dice.between(-2000, 2000) / 700.0;
  return dice.pick({1.0, 0.0, -1.0, 0.5, 1 / 255.0, 1 / 65535.0, 257.0, -40000.5, 3e-25});
}

Numbers draw_numbers(Dice& dice, int channels, const std::function<double(Dice&)>& draw) {
  std::vector<double> values(dice.one_in(2) ? 1 : channels);
  for (double& value : values) value = draw(dice);
  return numbers_of(values);
}

void draw_options(PointwiseJob& job, Dice& dice) {
  const detail::OpDescriptor& op = *job.op;
  detail::PointwiseCall& options = job.options;
  const bool scales =
      job.is("multiply") || job.is("divide") || job.is("add_weighted") || job.is("convert");
  const auto draw_term = [](Dice& own) {
    const int whole = own.between(-70000, 70000);
    return whole / own.pick({2.0, 999.0});
  };
  const auto draw_bits = [&](Dice& own) {
    const double count = std::ldexp(1, 8 * size_of(job.type));
    return std::floor(count * (own.between(0, 1 << 30) * 0x1.7fp-30 - 0.5));
  };
  std::array<int, 4> listed = {};
  for (int& channel : listed) channel = dice.between(-1, job.channels - 1);
  options.channels = {listed.data(), static_cast<size_t>(dice.between(1, 4))};
  if (op.choices[0].name != nullptr)
    options.choice = job.is("to_gray") ? options.choice + dice.between(0, 1)
                                       : dice.between(0, op.choices[0].count - 1);

  job.takes_numbers = job.may_take_numbers() && dice.one_in(2);
  if (op.inputs[1].role == detail::Input::bits) {
    options.operands[1] = draw_numbers(dice, job.channels, draw_bits);
  } else {
    options.operands[1] = draw_numbers(dice, job.channels,
                                       scales && dice.one_in(2) ? draw_factor
                                       : scales                 ? +draw_term
                                                                : draw_level);
  }
  const bool keeps_presets = scales && dice.one_in(3);
  for (size_t i = 0;
       i < options.numbers.size() && op.pointwise.numbers[i].name != nullptr && !keeps_presets;
       ++i) {
    const std::string name = op.pointwise.numbers[i].name;
    const int channels = name == "level"  ? 1
                         : name == "fill" ? job.result_shape({}).channels
                                          : job.channels;
    options.numbers[i] = draw_numbers(dice, channels,
                                      !scales                               ? draw_level
                                      : name == "gamma" || name == "offset" ? +draw_term
                                                                            : draw_factor);
  }
}

// Floats get a few values at the ends of their range too.
Pixels draw_pixels(Type type, Shape shape, Dice& dice) {
  Pixels pixels = dice.pixels(type, shape, true);
  for (int i = 0;
       i < 4 && (type == Type::f32 || type == Type::f64) && pixels.size() > 0 && dice.one_in(2);
       ++i) {
    const int place = dice.between(0, static_cast<int>(pixels.size()) - 1);
    pixels.set(place, dice.pick({1e30, -1e30, 1e-30, -1e-42, 2.5, -0.5, 65519.999999,
                                 1.00048828125 + 1e-12}));
  }
  return pixels;
}

}  // namespace

Trial pointwise_trial(const detail::OpDescriptor& op, Dice& dice) {
  const Type type = draw_among(op.types, dice);
  const Shape size = dice.shape(4);
  PointwiseJob job(op, type,
                   op.name == std::string("to_gray") ? dice.between(3, 4) : size.channels);
  job.result = draw_among(op.output.types_for(type), dice);
  return pointwise_trial(job, size, dice);
}

Trial pointwise_trial(PointwiseJob job, Shape size, Dice& dice) {
  draw_options(job, dice);
  std::array<Pixels, 3> images;
  for (size_t i = 0; i < images.size(); ++i) {
    if (!job.has_image(i)) continue;
    images[i] = job.op->inputs[i].role == detail::Input::mask
                    ? dice.mask(size)
                    : draw_pixels(job.type_of(i), job.shape_of(i, size), dice);
  }
  const Shape shape = job.result_shape(size);
  const size_t over = dice.between(0, 3);
  const bool is_in_place = over < images.size() && job.has_image(over) &&
                           job.type_of(over) == job.result &&
                           job.op->inputs[over].role != detail::Input::table &&
                           images[over].shape().channels == shape.channels;
  return {job.op->name,
          describe(job.op->name, images[0]) + (job.takes_numbers ? " and numbers" : "") + " to " +
              name(job.result),
          !is_float(job.result),
          [=](Stage& stage, const Context& context) {
            const std::array<PlacedImage, 4> placed = {
                stage.place(images[0]), stage.place(images[1]), stage.place(images[2]),
                stage.place(poisoned(job.result, shape))};
            const PlacedImage& to = placed[is_in_place ? over : 3];
            require(job.run({placed[0].view(), placed[1].view(), placed[2].view()}, to.view(),
                            context));
            return to.read_back();
          },
          [=] { return reference::pointwise(job, images); }};
}

}  // namespace sylvite::test
