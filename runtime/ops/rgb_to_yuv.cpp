#include "ops/colour.h"
#include "paths/pixel.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::rgb_to_yuv =
    colour_op("rgb_to_yuv", Output::frame, kPlanarFormats);

Status rgb_to_yuv(const ImageView& src, const MutablePlanes& dst, const YuvOptions& options,
                  const Context& context) {
  using namespace detail;
  const Argument from{ops::rgb_to_yuv.name, "src", src};
  SYLVITE_TRY(check_options(ops::rgb_to_yuv, options, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_source(ops::rgb_to_yuv, from));
  SYLVITE_TRY(check_pixels(from, Type::u8, channels_in(options.order)));
  const Result<Frame> found = frame_of(from.op, "dst", dst, options.format);
  SYLVITE_TRY(found.status());
  const Frame& frame = found.value();
  SYLVITE_TRY(check_same_size({from.op, "the Y plane of dst", frame.first()}, from));
  SYLVITE_TRY(frame.check_apart_from(from, "dst", true));
  for (int i = 1; i < dst.size(); ++i) {
    for (int j = 0; j < i; ++j)
      SYLVITE_TRY(
          check_disjoint({from.op, "a plane of dst", dst[i]}, {from.op, "another", dst[j]}));
  }
  if (src.empty()) return {};
  return launch(
      kernels::rgb_to_yuv(Type::u8, pixel_with(src.channels()),
                          Pairs{options.format != PixelFormat::i420}),
      Call{from.op, context, src.device()}.with_vectors_within(src.width() / 2),
      {.src = buffer_of(src),
       .chroma = buffer_of(frame.planes[1]),
       .more_chroma = buffer_of(frame.planes[2]),
       .is_blue_first = options.order == ChannelOrder::bgr || options.order == ChannelOrder::bgra,
       .is_v_first = options.format == PixelFormat::nv21,
       .is_bt709 = options.matrix == YuvMatrix::bt709,
       .is_full_range = options.full_range,
       .dst = buffer_of(frame.first())});
}

}  // namespace sylvite
