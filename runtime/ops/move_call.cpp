#include "ops/move_call.h"

#include <cstring>

#include "core/launch.h"
#include "ops/border.h"
#include "ops/warp_call.h"
#include "paths/move_paths.h"

namespace sylvite::detail {
namespace {

KernelBuffer<2> bytes_of(const ImageView& view, bool upwards) {
  const auto pitch = static_cast<int>(view.row_bytes());
  const auto* first =
      static_cast<const char*>(view.data()) + (upwards ? (view.height() - 1) * pitch : 0);
  return {first, view.device(), {{{0, 1, 1}, {0, 1, upwards ? -pitch : pitch}}}};
}

Status launch_move(const char* op, KernelFor<MovesArguments> kernel, const ImageView& src,
                   const Motion& motion, const MutableImageView& dst, const Context& context) {
  const PadOptions& padding = motion.padding;
  const size_t size = size_of(src.type());
  const std::array<uint64_t, 4> bits = border_bits(src.type(), padding.border_value);
  std::array<uint8_t, sizeof bits> value = {};
  for (size_t i = 0; i < bits.size(); ++i) std::memcpy(&value[i * size], &bits[i], size);
  return launch(kernel, {op, context, src.device()},
                {.src = bytes_of(src, motion.reverses_y),
                 .src_width = static_cast<int>(src.width()),
                 .src_height = static_cast<int>(src.height()),
                 .left = static_cast<int>(padding.left),
                 .top = static_cast<int>(padding.top),
                 .border = static_cast<int>(padding.border),
                 .fill = buffer_of(image(value.data(), {value.size(), 1})),
                 .width = static_cast<int>(dst.width()),
                 .height = static_cast<int>(dst.height()),
                 .starts = static_cast<int>(
                     (address_of(src) | src.row_bytes() | address_of(dst) | dst.row_bytes()) % 16),
                 .dst = bytes_of(dst, motion.transposes && motion.reverses_x)});
}

}  // namespace

Status run_motion(const OpDescriptor& op, const ImageView& src, const Result<Motion>& wanted,
                  const MutableImageView& dst, const Context& context) {
  const Argument from{op.name, "src", src}, to{op.name, "dst", dst};
  SYLVITE_TRY(check_context(op.name, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(wanted.status());
  const Motion& motion = wanted.value();
  const RemapOptions sampling{Interpolation::nearest, motion.padding.border,
                              motion.padding.border_value};
  SYLVITE_TRY(check_border(op.name, sampling.border, sampling.border_value, src));
  SYLVITE_TRY(check_like_source(to, from));
  const ImageLayout size = motion.size_from(src);
  SYLVITE_TRY(check_size(to, size.width, size.height));
  if (dst.empty()) return {};

  const MoveCall call{src, motion};
  const auto kernel_of = [&](const MovePath& path) {
    return kernels::move(Type::u8, path.kernel, Bytes{call.pixel_bytes()});
  };
  const MovePath* path = first_path(kMovePaths, call, [&](const MovePath& one) {
    return is_built(kernel_of(one).kernel, src.device()) && may_take(one.name);
  });
  if (path != nullptr) return launch_move(op.name, kernel_of(*path), src, motion, dst, context);
  const Matrix matrix =
      motion.matrix(static_cast<double>(src.width()), static_cast<double>(src.height()));
  return launch_warp(op.name, src, {matrix}, dst, sampling, context);
}

}  // namespace sylvite::detail
