// The ops that a pipeline leaves to the library's own kernels.
#include "compiler/library_call.h"
#include "ops/frame.h"
#include "ops/histogram_rules.h"
#include "ops/preprocess_rules.h"
#include "shells/types.h"

namespace sylvite::pipeline {
namespace {

Image scanned(const char* op, const Image& src, Type type, const Where& where) {
  const OpCall call(op, where, "src", src, detail::kU8U16F32);
  call.require_one_channel();
  const detail::TypeSet offered =
      src.type() == Type::u8 ? detail::TypeSet{Type::u32, Type::s32} : detail::TypeSet();
  return by_library(call, src, call.type_among(type, offered | detail::TypeSet{Type::f64}),
                    "integral_size(src)", op + std::string("(src, dst, context)"));
}

}  // namespace

Image reduce(const Image& src, Type type, const ReduceOptions& options, Where where) {
  const OpCall call("reduce", where, "src", src, detail::kSevenTypes);
  call.choice("op", options.op);
  call.choice("to", options.to);
  const std::string text =
      "{" + spelled("ReduceOp", options.op) + ", " + spelled("ReduceTo", options.to) + "}";
  return by_library(call, src, call.type_among(type, {src.type(), Type::s32, Type::f32, Type::f64}),
                    "reduced_size(src, " + text + ")", "reduce(src, dst, " + text + ", context)");
}

Image integral(const Image& src, Type type, Where where) {
  return scanned("integral", src, type, where);
}

Image sqr_integral(const Image& src, Where where) {
  return scanned("sqr_integral", src, Type::f64, where);
}

Image pool(const Image& src, const PoolOptions& options, Where where) {
  const detail::TypeSet reals = {Type::f16, Type::f32};
  const OpCall call("pool", where, "src", src,
                    options.kind == PoolKind::l2 || options.kind == PoolKind::lp
                        ? reals
                        : reals | detail::kFourTypes | detail::TypeSet{Type::s8});
  call.choice("kind", options.kind);
  call.choice("padding", options.padding);
  if (options.window.size() == 0) call.refuse("options.window is not set");
  const std::string text = "{" + spelled("PoolKind", options.kind) + ", " +
                           spelled(options.window) + ", " + spelled(options.stride) + ", " +
                           spelled(options.dilation) + ", " + spelled("Padding", options.padding) +
                           ", " + spelled(options.pad_before) + ", " + spelled(options.pad_after) +
                           ", " + spelled(options.ceil) + ", " + spelled(options.count_padding) +
                           ", " + std::to_string(options.zero_point) + ", " + spelled(options.p) +
                           "}";
  return by_library(call, src, call.stage().type(), "pooled_size(src, " + text + ")",
                    "pool_image(src, dst, " + text + ", context)");
}

Image histogram(const Image& src, const HistogramOptions& options, Where where) {
  const OpCall call("histogram", where, "src", src, detail::kFourTypes);
  const Result<detail::Bins> bins =
      detail::bins_for("histogram", src.type(), {options.bins, options.low, options.high});
  call.require(bins.status());
  const auto [count, low, high] = bins.value();
  return by_library(call, src, Halide::UInt(32), call.spelled({count, 1}),
                    "histogram(src, dst, {" + std::to_string(count) + ", " + spelled(low) + ", " +
                        spelled(high) + "}, context)");
}

Number otsu_level(const Image& src, Where where) {
  const OpCall call("otsu_level", where, "src", src, {Type::u8, Type::u16});
  call.require_one_channel();
  const Image level = by_library(call, src, Halide::Float(64), call.spelled({1, 1}),
                                 "otsu_level_into(src, dst, context)");
  return Number(gen::dense_element(level.node()->stage.as<gen::Loaded>()->buffer, 0));
}

Image equalize(const Image& src, Where where) {
  const OpCall call("equalize", where, "src", src, {Type::u8});
  call.require_one_channel();
  return by_library(call, src, call.stage().type(), "", "equalize(src, dst, context)");
}

Image resize(const Image& src, const Size& size, const ResizeOptions& options, Where where) {
  const OpCall call("resize", where, "src", src, detail::kFourTypes);
  call.choice("interpolation", options.interpolation);
  return by_library(call, src, call.stage().type(), call.spelled(size),
                    "resize(src, dst, {" + spelled("Interpolation", options.interpolation) + ", " +
                        spelled(options.antialias) + "}, context)");
}

Image preprocess(const Image& src, Type type, const Size& size, TensorOrder layout,
                 const PreprocessOptions& options, Where where) {
  const OpCall call("preprocess", where, "src", src, {Type::u8});
  call.require(detail::check_preprocess_options("preprocess", options));
  call.require(detail::check_choice("preprocess", detail::kPreprocessLayouts, layout));
  call.of_pixels("src", src, Type::u8, detail::layout_of(options.format).channels);
  call.spelled(size);
  const std::string text =
      "{" + spelled("PixelFormat", options.format) + ", " +
      spelled("PreprocessOrder", options.order) + ", " + spelled("Fit", options.fit) + ", " +
      std::to_string(options.shorter_side) + ", " +
      spelled("Interpolation", options.interpolation) + ", " + spelled(options.antialias) + ", " +
      spelled(options.pad_value) + ", " + spelled(options.scale) + ", " + spelled(options.mean) +
      ", " + spelled(options.std) + ", " + spelled("YuvMatrix", options.matrix) + ", " +
      spelled(options.full_range) + "}";
  const int channels = detail::channels_in(options.order),
            planes = layout == TensorOrder::channels_first ? channels : 1;
  return by_library(
      call, src, call.type_among(type, detail::kPreprocessResults),
      call.spelled({size.width, size.height * planes}),
      "preprocess_image(src, dst, " + std::to_string(planes) + ", " + text + ", context)",
      channels / planes);
}

}  // namespace sylvite::pipeline
