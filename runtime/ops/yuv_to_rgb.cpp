#include "ops/colour.h"
#include "ops/joined_rows.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::yuv_to_rgb =
    colour_op("yuv_to_rgb", Output::colours, kYuvFormats);

Status yuv_to_rgb(const Planes& src, const MutableImageView& dst, const YuvOptions& options,
                  const Context& context) {
  using namespace detail;
  const Argument to{ops::yuv_to_rgb.name, "dst", dst};
  SYLVITE_TRY(check_options(ops::yuv_to_rgb, options, context));
  const Result<Frame> found = frame_of(to.op, "src", src, options.format);
  SYLVITE_TRY(found.status());
  const Frame& frame = found.value();
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_pixels(to, Type::u8, channels_in(options.order)));
  SYLVITE_TRY(check_size(to, frame.first().width(), frame.first().height()));
  SYLVITE_TRY(frame.check_apart_from(to, "src", false));
  if (dst.empty()) return {};
  // Packed pixels share nothing with another row's.
  const bool is_packed = layout_of(options.format).planes == 1;
  const std::array<const ImageView*, 2> views = {&frame.first(), &dst};
  const JoinedRows rows(views.begin(), views.end(),
                        is_packed && dst.width() % 2 == 0 && !dst.device().is_cuda());
  return launch(
      kernels::yuv_to_rgb(Type::u8, options.format, options.order),
      Call{to.op, context, dst.device()}.with_vectors_within(rows.length_of(dst) / dst.channels()),
      {.luma = rows.buffer_of(frame.first()),
       .chroma = buffer_of(frame.planes[1]),
       .more_chroma = buffer_of(frame.planes[2]),
       .is_bt709 = options.matrix == YuvMatrix::bt709,
       .is_full_range = options.full_range,
       .dst = rows.buffer_of(dst)});
}

}  // namespace sylvite
