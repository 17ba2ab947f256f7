#include "ops/scan.h"

#include <algorithm>
#include <cinttypes>

#include "core/launch.h"
#include "core/thread_pool.h"
#include "kernel_tables.h"
#include "ops/scan_limits.h"

namespace sylvite::detail {
namespace {

constexpr int64_t kMaxPixelsInS32 = INT32_MAX / 255;

Status check_room(const char* op, const ImageView& src, Type result) {
  if (result != Type::s32 || src.width() * src.height() <= kMaxPixelsInS32) return {};
  return failure(StatusCode::invalid_argument,
                 "%s: dst is s32, which more than %" PRId64
                 " pixels could overflow; use u32 or f64",
                 op, kMaxPixelsInS32);
}

Status check_arguments(const OpDescriptor& op, const Argument& src, const Argument& dst) {
  const ImageView& from = src.view;
  const ImageView& to = dst.view;
  SYLVITE_TRY(check_view(src));
  SYLVITE_TRY(check_view(dst));
  SYLVITE_TRY(check_source(op, src));
  SYLVITE_TRY(check_output_type(op, op.name, from.type(), to.type()));
  SYLVITE_TRY(check_room(op.name, from, to.type()));
  SYLVITE_TRY(check_size(dst, from.width() + 1, from.height() + 1));
  SYLVITE_TRY(check_pixels(dst, to.type(), 1));
  SYLVITE_TRY(check_same_device(dst, src));
  return check_disjoint(dst, src);
}

// Bands cost a first pass, which one thread can skip if its sums are exact however they are formed.
// A band is whole tiles, and its last row.
int band_rows(const ImageView& src, bool is_exact, const Context& context) {
  constexpr int64_t kMostRows = 32760;
  constexpr int64_t kTaskPixels = 1 << 17;
  constexpr int64_t kCudaBlocks = 512;
  int64_t rows = src.height() / kCudaBlocks + 1;
  if (!src.device().is_cuda()) {
    const bool is_small = src.width() * src.height() < 2 * kTaskPixels;
    if (is_small || (is_exact && !may_use_threads(context)))
      return std::max(static_cast<int>(src.height()), 1);
    rows = std::max<int64_t>(kTaskPixels / src.width(), 32);
  }
  return static_cast<int>(std::min((rows + 7) / 8 * 8, kMostRows) + 1);
}

KernelFor<IntegralArguments> kernel_for(const ImageView& src, bool to_f64, Squares squares) {
  const int64_t width = src.device().is_cuda() ? kWidestTile : src.width();
  const auto slim = to_f64 ? kernels::integral_slim(src.type(), squares)
                           : kernels::integral_slim_to_u32(src.type());
  if (width >= kSlimTile && width < kWidestTile && is_built(slim.kernel, src.device())) return slim;
  const Narrow narrow{width < kWidestTile};
  return to_f64 ? kernels::integral(src.type(), squares, narrow)
                : kernels::integral_to_u32(src.type(), narrow);
}

}  // namespace

Status run_integral(const OpDescriptor& op, bool squares, const ImageView& src,
                    const MutableImageView& dst, const Context& context) {
  SYLVITE_TRY(check_context(op.name, context));
  SYLVITE_TRY(check_arguments(op, {op.name, "src", src}, {op.name, "dst", dst}));
  const bool is_exact = src.type() == Type::u8 || (src.type() == Type::u16 && !squares);
  return launch(kernel_for(src, dst.type() == Type::f64, Squares{squares}),
                {op.name, context, src.device()},
                {.src = buffer_of(src),
                 .written = buffer_of(dst),
                 .band_rows = band_rows(src, is_exact, context),
                 .dst = buffer_of(dst)});
}

}  // namespace sylvite::detail
