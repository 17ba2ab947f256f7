#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

using test::PointwiseJob;

// Options that users choose, and that leave no op an easy way out.
PointwiseJob usual_job(const detail::OpDescriptor& op, Type type, int channels) {
  PointwiseJob job(op, type, channels);
  std::array<Numbers, 3>& numbers = job.options.numbers;
  const double middle = type == Type::u8 ? 100 : type == Type::u16 ? 30000 : 0;
  if (job.is("multiply") && type != Type::f32) numbers[0] = 1 / span_of(type);
  if (job.is("divide") && type != Type::f32) numbers[0] = 100;
  if (job.is("add_weighted")) numbers = {0.7, 0.3, 2};
  if (job.is("compare")) job.options.choice = static_cast<int>(Comparison::greater);
  if (job.is("in_range")) numbers = {middle / 2, middle + 100};
  if (job.is("threshold")) numbers[0] = middle;
  if (job.is("magnitude")) job.options.choice = static_cast<int>(Norm::l2);
  if (job.is("magnitude") || job.is("convert"))
    job.result = job.is("magnitude") || type == Type::u8 ? Type::f32 : Type::u8;
  if (job.is("convert")) numbers = {type == Type::f32 ? 0.25 : 1 / 255.0, 0.5};
  if (job.is("mix_channels"))
    job.options.channels = channels < 3 ? ChannelList{0, 0, 0} : ChannelList{2, 1, 0};
  return job;
}

Case pointwise_case(const PointwiseJob& job, const Input& input) {
  const auto prepare = [=](Workload& workload) {
    std::array<ImageView, 3> images;
    for (int i = 0; i < 3; ++i) {
      if (!job.has_image(i)) continue;
      const detail::Input::Role role = job.op->inputs[i].role;
      images[i] = role == detail::Input::mask ? workload.add_input(centred_disc(input.shape))
                  : role == detail::Input::table
                      ? workload.add_input(Input{job.result, job.shape_of(i, input.shape)})
                      : workload.add_input(input, i);
    }
    const MutableImageView dst = workload.add_output(job.result, job.result_shape(input.shape));
    workload.call = [=, call = job.call_on(images)](const Context& context) {
      test::require(job.op->pointwise.call(call, dst, context));
    };
    add_peers(workload, PointwiseCall{job, images, dst});
  };
  const std::string types =
      name(job.type) + (job.result != job.type ? std::string("_to_") + name(job.result) : "");
  const int made = job.result_shape({}).channels;
  return {"pointwise",
          job.op->name + ("/" + types) + "/c" + std::to_string(job.channels) +
              (job.is("mix_channels") ? "_to_c" + std::to_string(made) : "") +
              (job.takes_numbers ? "/number/" : "/") + input.size_name(),
          prepare};
}

// For the tuner: a case for each kernel.
std::vector<PointwiseJob> every_form_of(const detail::OpDescriptor& op) {
  std::vector<PointwiseJob> jobs;
  for (const Type type : detail::kAllTypes) {
    for (const Type result : detail::kAllTypes) {
      if (!op.types.has(type) || !op.output.types_for(type).has(result)) continue;
      for (int channels = 1; channels <= 4; ++channels) {
        PointwiseJob job = usual_job(op, type, channels);
        job.result = result;
        const bool is_by_pixels =
            op.output.shape != detail::Output::like_source || job.is("select");
        if (job.is("to_gray") ? channels < 3 : !is_by_pixels && channels > 1) continue;
        const std::array<int, 4> reversed = {channels - 1, channels / 2, 0, -1};
        for (size_t form = 0; form < (job.is("mix_channels")                        ? 4
                                      : job.is("to_gray") || job.may_take_numbers() ? 2
                                                                                    : 1);
             ++form) {
          PointwiseJob& one = jobs.emplace_back(job);
          one.takes_numbers = form == 1 && job.may_take_numbers();
          one.options.channels = {reversed.data(), form + 1};
          one.options.choice += job.is("to_gray") ? static_cast<int>(form) : 0;
        }
      }
    }
  }
  return jobs;
}

std::vector<PointwiseJob> listed_forms_of(const detail::OpDescriptor& op) {
  std::vector<PointwiseJob> jobs;
  const std::string name = op.name;
  for (auto [type, channels] :
       {std::pair{Type::u8, 1}, {Type::u8, 3}, {Type::u16, 1}, {Type::f32, 1}}) {
    if (name == "magnitude" && type == Type::u16) type = Type::s16;
    if (channels == 1 && (name == "to_gray" || (name == "mix_channels" && type != Type::u8)))
      channels = type == Type::u8 ? 4 : 3;
    if (op.types.has(type)) jobs.push_back(usual_job(op, type, channels));
  }
  if (name == "add" || name == "compare")
    jobs.emplace_back(usual_job(op, Type::u8, 1)).takes_numbers = true;
  return jobs;
}

}  // namespace

std::vector<Case> pointwise_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases;
  for (const detail::OpDescriptor* op : test::pointwise_ops()) {
    for (const PointwiseJob& job :
         breadth == Breadth::benchmarks ? listed_forms_of(*op) : every_form_of(*op)) {
      Case& one = cases.emplace_back(
          pointwise_case(job, {job.type, {size.width, size.height, job.channels}}));
      if (job.is("to_gray") && job.options.choice % 2 == 1)
        one.name.insert(one.name.rfind('/'), "/blue_first");
    }
  }
  return cases;
}

Case draw_pointwise(test::Dice& dice) {
  const std::vector<const detail::OpDescriptor*> ops = test::pointwise_ops();
  const detail::OpDescriptor& op = *ops[dice.between(0, static_cast<int>(ops.size()) - 1)];
  std::vector<Type> types;
  std::copy_if(test::kSevenTypes.begin(), test::kSevenTypes.end(), std::back_inserter(types),
               [&](Type type) { return op.types.has(type); });
  const Type type = draw_type(dice, types);
  Input input = draw_input(dice, type, 4);
  if (op.name == std::string("to_gray")) input.shape.channels = std::max(input.shape.channels, 3);
  PointwiseJob job = usual_job(op, type, input.shape.channels);
  job.takes_numbers = job.may_take_numbers() && dice.one_in(3);
  if (job.is("convert")) job.result = draw_type(dice, test::kSevenTypes);
  return pointwise_case(job, input);
}

}  // namespace sylvite::perf
