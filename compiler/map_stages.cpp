// A user's own formulas, as stages.
#include "compiler/op_call.h"
#include "compiler/reads.h"
#include "generators/ops/reals.h"

namespace sylvite::pipeline {
namespace {

using Halide::Expr;
using Halide::Internal::Variable;
using Pixels = std::vector<Pixel>;

constexpr const char* kColumn = "map.x";
constexpr const char* kRow = "map.y";
constexpr const char* kValuePrefix = "map.value";

OpCall checked_call(const std::vector<Image>& inputs, const Where& where) {
  if (inputs.empty()) throw Mistake(where, "map: there are no inputs");
  OpCall call("map", where, "input 0", inputs[0]);
  for (size_t i = 1; i < inputs.size(); ++i) call.beside("input " + std::to_string(i), inputs[i]);
  return call;
}

std::string name_of(size_t input, size_t channel) {
  return kValuePrefix + std::to_string(4 * input + channel);
}

// The formula is called once, now, so that it may capture by reference.
Pixel checked_values(const OpCall& call, Type type, const std::vector<Image>& inputs,
                     bool by_pixels, const std::function<Pixel(const Pixels&)>& formula) {
  const gen::Type result =
      call.type_among(type, detail::kConvertedTypes | detail::TypeSet{Type::u32});
  const gen::Arithmetic& machine = call.graph().arithmetic;
  Pixels stand_ins(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (int channel = 0; channel < (by_pixels ? inputs[i].channels() : 1); ++channel)
      stand_ins[i].push_back(gen::without_half(
          Variable::make(inputs[i].node()->stage.type(), name_of(i, channel)), machine));
  }
  Pixel values;
  try {
    values = formula(stand_ins);
  } catch (const Halide::Error& error) {
    call.refuse(std::string("Halide refuses the formula. ") + error.what());
  }
  if (values.empty() || values.size() > 4)
    call.refuse("the formula gives " + std::to_string(values.size()) +
                " channels; images have 1 to 4");
  for (Expr& value : values) {
    if (!value.defined() || value.type().is_handle()) call.refuse("the formula gives no number");
    for (const std::string& name : names_read_by(value)) {
      if (name.rfind("map.", 0) != 0 && Graph::slot_named(name) < 0)
        call.refuse("the formula reads '" + name +
                    "'; it may read only its inputs, numbers, x() and y()");
    }
    const Expr number = value.type().is_bool() ? Halide::cast<uint8_t>(value) : value;
    value = gen::stored(result, strict_float(Halide::Internal::remove_likelies(number)), machine);
  }
  return values;
}

bool uses_place(const Pixel& values) {
  return std::any_of(values.begin(), values.end(), [](const Expr& value) {
    return names_read_by(value).count(kColumn) + names_read_by(value).count(kRow) > 0;
  });
}

Pixel applied(const Pixel& values, const Pixels& pixels, size_t count) {
  std::map<std::string, Expr> by_name;
  for (size_t i = 0; i < count; ++i) {
    for (size_t channel = 0; channel < pixels[i].size(); ++channel)
      by_name[name_of(i, channel)] = pixels[i][channel];
  }
  if (pixels.size() > count)
    by_name.insert({{kColumn, pixels[count][0]}, {kRow, pixels[count + 1][0]}});
  Pixel results;
  for (const Expr& value : values)
    results.push_back(Halide::Internal::substitute(
        by_name, Halide::Internal::common_subexpression_elimination(value)));
  return results;
}

// With the pixel's column and row, if the formula needs them.
std::vector<gen::Image> stages_of(const std::vector<Image>& inputs, const Pixel& values) {
  std::vector<gen::Image> stages;
  for (const Image& input : inputs) stages.push_back(input.node()->stage);
  if (uses_place(values))
    stages.insert(stages.end(), {gen::coordinate({false}, stages[0].extent(), stages[0]),
                                 gen::coordinate({true}, stages[0].extent(), stages[0])});
  return stages;
}

}  // namespace

Expr x() {
  return Variable::make(Halide::Int(32), kColumn);
}

Expr y() {
  return Variable::make(Halide::Int(32), kRow);
}

Image map_pixels(Type type, const std::vector<Image>& inputs,
                 const std::function<Pixel(const Pixels&)>& formula, Where where) {
  const OpCall call = checked_call(inputs, where);
  const Pixel values = checked_values(call, type, inputs, true, formula);
  const auto of_pixels = [values, count = inputs.size()](const Pixels& pixels) {
    return applied(values, pixels, count);
  };
  return call.result(gen::pixelwise(stages_of(inputs, values), {of_pixels}));
}

Image map_elements(Type type, const std::vector<Image>& inputs,
                   const std::function<Pixel(const Pixel&)>& formula, Where where) {
  const OpCall call = checked_call(inputs, where);
  const size_t count = inputs.size();
  const int channels = inputs[0].channels();
  for (size_t i = 1; i < count; ++i) {
    if (inputs[i].channels() == channels) continue;
    call.refuse("input " + std::to_string(i) + " has " + std::to_string(inputs[i].channels()) +
                " channels, but input 0 has " + std::to_string(channels) +
                "; for that, the formula must take Pixels");
  }
  const Pixel values = checked_values(call, type, inputs, false, [&](const Pixels& pixels) {
    Pixel elements;
    for (const Pixel& pixel : pixels) elements.push_back(pixel[0]);
    return formula(elements);
  });
  if (values.size() > 1 && channels > 1)
    call.refuse("the formula gives a Pixel for each of " + std::to_string(channels) +
                " channels; it must take Pixels too");
  if (values.size() == 1 && !uses_place(values)) {
    const auto of_elements = [=](const Pixel& elements) {
      Pixels pixels;
      for (const Expr& element : elements) pixels.push_back({element});
      return applied(values, pixels, count)[0];
    };
    return call.result(gen::pointwise(stages_of(inputs, values), {of_elements}));
  }
  const auto of_channels = [=](const Pixels& pixels) {
    Pixel results;
    for (int channel = 0; channel < channels; ++channel) {
      Pixels one = pixels;
      for (size_t i = 0; i < count; ++i) one[i] = {pixels[i][channel]};
      for (const Expr& value : applied(values, one, count)) results.push_back(value);
    }
    return results;
  };
  return call.result(gen::pixelwise(stages_of(inputs, values), {of_channels}));
}

}  // namespace sylvite::pipeline
