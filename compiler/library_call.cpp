#include "compiler/library_call.h"

#include "shells/types.h"

namespace sylvite::pipeline {

Image by_library(const OpCall& op, const Image& src, gen::Type type, const std::string& measure,
                 const std::string& call, int channels) {
  Graph& graph = op.graph();
  const int slot = graph.add_slot({"", detail::PipelineSlot::cut, gen::public_type(type),
                                   channels > 0 ? channels : src.channels(), op.sized_like()},
                                  "the result of " + op.origin().op, op.origin());
  graph.slots[slot].measure = measure;
  if (measure.empty()) graph.require_same_size(slot, op.sized_like());
  graph.library_calls.push_back({src, graph.load(slot), slot, call});
  return graph.library_calls.back().result;
}

std::string spelled(double number) {
  if (std::isnan(number)) return "__builtin_nan(\"\")";
  if (std::isinf(number)) return number < 0 ? "-__builtin_inf()" : "__builtin_inf()";
  std::ostringstream text;
  text << std::hexfloat << number;
  return text.str();
}

std::string spelled(const PerAxis& axes) {
  std::string text;
  for (int i = 0; i < axes.size(); ++i) text += (i > 0 ? ", " : "") + std::to_string(axes[i]);
  return "{" + text + "}";
}

std::string spelled(const sylvite::Numbers& numbers) {
  std::string text;
  for (int i = 0; i < numbers.size(); ++i) text += (i > 0 ? ", " : "") + spelled(numbers[i]);
  return "{" + text + "}";
}

std::string spelled(const WindowSize& size) {
  return spelled(PerAxis(size.rows, size.columns));
}

std::string spelled(Border border, const BorderValue& value) {
  return spelled("Border", border) + ", " + spelled(value);
}

std::string spelled(Type type, const std::vector<double>& elements, size_t width) {
  const std::map<Type, std::string> names = {
      {Type::u8, "uint8_t"}, {Type::s16, "int16_t"}, {Type::f32, "float"}, {Type::f64, "double"}};
  const std::string& name = names.at(type);
  std::string text = "image(std::array<" + name + ", " + std::to_string(elements.size()) + ">{";
  for (const double element : elements)
    text.append(name).append("(").append(spelled(element)).append("), ");
  return text + "}.data(), {" + std::to_string(width) + ", " +
         std::to_string(elements.size() / width) + "})";
}

}  // namespace sylvite::pipeline
