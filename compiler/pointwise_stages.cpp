#include "compiler/op_call.h"

namespace sylvite::pipeline {
namespace {

using detail::kFourTypes;
using detail::kIntegerTypes;
using Definition = gen::Image (*)(const gen::Image&, const gen::Second&);

Image exact(const char* op, Definition definition, const Image& a, const Operand& b,
            const Where& where) {
  const OpCall call(op, where, "a", a, kFourTypes);
  return call.result(definition(call.stage(), call.second(b)));
}

Image bitwise(const char* op, Definition definition, const Image& a, const Operand& b,
              const Where& where) {
  const OpCall call(op, where, "a", a, kIntegerTypes);
  return call.result(definition(call.stage(), call.second(b, detail::PipelineSlot::bits)));
}

}  // namespace

Image add(const Image& a, const Operand& b, Where where) {
  return exact("add", gen::add, a, b, where);
}

Image subtract(const Image& a, const Operand& b, Where where) {
  return exact("subtract", gen::subtract, a, b, where);
}

Image abs_diff(const Image& a, const Operand& b, Where where) {
  return exact("abs_diff", gen::abs_diff, a, b, where);
}

Image minimum(const Image& a, const Operand& b, Where where) {
  return exact("minimum", gen::minimum, a, b, where);
}

Image maximum(const Image& a, const Operand& b, Where where) {
  return exact("maximum", gen::maximum, a, b, where);
}

Image multiply(const Image& a, const Operand& b, const ScaleOptions& options, Where where) {
  const OpCall call("multiply", where, "a", a, kFourTypes);
  return call.result(
      gen::multiply(call.stage(), call.second(b), call.numbers("scale", options.scale)));
}

Image divide(const Image& a, const Operand& b, const ScaleOptions& options, Where where) {
  const OpCall call("divide", where, "a", a, kFourTypes);
  return call.result(
      gen::divide(call.stage(), call.second(b), call.numbers("scale", options.scale)));
}

Image add_weighted(const Image& a, const Operand& b, const AddWeightedOptions& options,
                   Where where) {
  const OpCall call("add_weighted", where, "a", a, kFourTypes);
  return call.result(gen::add_weighted(call.stage(), call.numbers("alpha", options.alpha),
                                       call.second(b), call.numbers("beta", options.beta),
                                       call.numbers("gamma", options.gamma)));
}

Image bitwise_and(const Image& a, const Operand& b, Where where) {
  return bitwise("bitwise_and", gen::bitwise_and, a, b, where);
}

Image bitwise_or(const Image& a, const Operand& b, Where where) {
  return bitwise("bitwise_or", gen::bitwise_or, a, b, where);
}

Image bitwise_xor(const Image& a, const Operand& b, Where where) {
  return bitwise("bitwise_xor", gen::bitwise_xor, a, b, where);
}

Image bitwise_not(const Image& a, Where where) {
  const OpCall call("bitwise_not", where, "a", a, kIntegerTypes);
  return call.result(gen::bitwise_not(call.stage()));
}

Image compare(const Image& a, const Operand& b, Comparison op, Where where) {
  const OpCall call("compare", where, "a", a, kFourTypes);
  return call.result(gen::compare(call.stage(), call.second(b), call.choice("op", op)));
}

Image compare(const Image& a, const Operand& b, const CompareOptions& options, Where where) {
  return compare(a, b, options.op, where);
}

Image in_range(const Image& src, const InRangeOptions& options, Where where) {
  const OpCall call("in_range", where, "src", src, kFourTypes);
  return call.result(gen::in_range(call.stage(), call.numbers("low", options.low),
                                   call.numbers("high", options.high)));
}

Image select(const Image& mask, const Image& a, const Operand& b, Where where) {
  const OpCall call("select", where, "a", a, kFourTypes);
  return call.result(gen::select_by(call.mask(mask), call.stage(), call.second(b)));
}

Image threshold(const Image& src, const ThresholdOptions& options, Where where) {
  const OpCall call("threshold", where, "src", src, kFourTypes);
  return call.result(gen::threshold(call.stage(), options.level.value(),
                                    call.choice("kind", options.kind),
                                    call.numbers("value", options.value)));
}

Image convert(const Image& src, Type type, const ConvertOptions& options, Where where) {
  const OpCall call("convert", where, "src", src, detail::kConvertedTypes);
  return call.result(gen::convert(call.stage(), call.type_among(type, detail::kConvertedTypes),
                                  call.numbers("scale", options.scale),
                                  call.numbers("offset", options.offset)));
}

Image lookup(const Image& src, const Table& table, Where where) {
  const OpCall call("lookup", where, "src", src, detail::kIndexTypes);
  Slot& slot = call.graph().slots.at(table.argument);
  if (slot.plain.count != 0 && slot.plain.count != size_of(src.type()))
    call.refuse("src is " + std::string(name(src.type())) + ", but " + slot.name +
                " already serves another type");
  slot.plain.count = size_of(src.type());
  return call.result(gen::lookup(call.stage(), slot.buffer));
}

Image magnitude(const Image& x, const Image& y, Type type, const MagnitudeOptions& options,
                Where where) {
  const OpCall call("magnitude", where, "x", x, detail::kGradientTypes);
  return call.result(gen::magnitude(call.stage(), call.alike("y", y),
                                    call.choice("norm", options.norm),
                                    call.type_among(type, kFourTypes)));
}

Image mix_channels(const Image& src, const MixChannelsOptions& options, Where where) {
  const OpCall call("mix_channels", where, "src", src, kFourTypes);
  call.require(detail::check_channel_list(options.channels, src.channels()));
  std::vector<Halide::Expr> channels;
  for (size_t i = 0; i < options.channels.size(); ++i) channels.emplace_back(options.channels[i]);
  return call.result(
      gen::mix_channels(call.stage(), channels,
                        call.numbers("fill", options.fill, static_cast<int>(channels.size()))));
}

Image to_gray(const Image& src, const ToGrayOptions& options, Where where) {
  const OpCall call("to_gray", where, "src", src, detail::kU8U16F32);
  call.require(detail::check_channel_order(options.order, src.channels()));
  return call.result(gen::to_gray(call.stage(), options.order));
}

}  // namespace sylvite::pipeline
