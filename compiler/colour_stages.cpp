#include "compiler/op_call.h"
#include "generators/ops/yuv.h"
#include "ops/frame.h"
#include "ops/pointwise_rules.h"

namespace sylvite::pipeline {
namespace {

using Halide::Internal::make_bool;

constexpr const char* kChromaSize = "chroma_size(src)";

gen::YuvStandard standard_of(const OpCall& call, const detail::Choice& formats,
                             const YuvOptions& options) {
  call.require(detail::check_choice(call.origin().op.c_str(), formats, options.format));
  call.choice("matrix", options.matrix);
  call.choice("order", options.order);
  return {make_bool(options.matrix == YuvMatrix::bt709), make_bool(options.full_range)};
}

}  // namespace

Image yuv_to_rgb(const std::vector<Image>& planes, const YuvOptions& options, Where where) {
  const OpCall call("yuv_to_rgb", where, "the first plane", planes.empty() ? Image() : planes[0]);
  const gen::YuvStandard standard = standard_of(call, detail::kYuvFormats, options);
  const detail::FormatLayout& layout = detail::layout_of(options.format);
  if (static_cast<int>(planes.size()) != layout.planes) {
    call.refuse("src has " + std::to_string(planes.size()) + " planes, but " +
                detail::word_for(options.format) + " has " + std::to_string(layout.planes));
  }
  std::vector<gen::Image> stages = {
      call.of_pixels("the first plane", planes[0], Type::u8, layout.channels)};
  if (layout.planes == 1) call.new_size("even_width(src)");
  const int size = layout.planes > 1 ? call.new_size(kChromaSize, "half of Y") : 0;
  for (int i = 1; i < layout.planes; ++i) {
    stages.push_back(call.of_pixels("a plane of chroma", planes[i], Type::u8, layout.chroma_step));
    call.graph().require_same_size(planes[i].node()->sized_like, size);
  }
  return call.result(gen::yuv_to_rgb(stages, options.format, standard, options.order));
}

std::vector<Image> rgb_to_yuv(const Image& src, const YuvOptions& options, Where where) {
  const OpCall call("rgb_to_yuv", where, "src", src);
  const gen::YuvStandard standard = standard_of(call, detail::kPlanarFormats, options);
  const ChannelOrder order = options.order;
  const int size = call.new_size(kChromaSize);
  std::vector<Image> planes;
  for (const gen::Image& plane :
       gen::rgb_to_yuv(call.of_pixels("src", src, Type::u8, detail::channels_in(order)),
                       make_bool(order == ChannelOrder::bgr || order == ChannelOrder::bgra),
                       call.graph().extent_of(size), options.format != PixelFormat::i420,
                       make_bool(options.format == PixelFormat::nv21), standard))
    planes.push_back(
        call.graph().image_of(plane, planes.empty() ? call.sized_like() : size, call.origin()));
  return planes;
}

}  // namespace sylvite::pipeline
