#include "sylvite/integral.h"

#include <algorithm>
#include <cinttypes>

#include "core/launch.h"
#include "core/thread_pool.h"
#include "kernel_tables.h"

namespace sylvite {
namespace {

using namespace detail;

constexpr int64_t kMaxPixelsInS32 = INT32_MAX / 255;
constexpr int kWidestTile = 64;

Status check_types(const char* op, const ImageView& src, Type result, bool squares) {
  if (tables::integral.find(src.type(), 0).name == nullptr) {
    return failure(StatusCode::unsupported, "%s: src is %s; it must be u8, u16 or f32", op,
                   name(src.type()));
  }
  if (src.channels() != 1) {
    return failure(StatusCode::unsupported, "%s: src has %" PRId64 " channels; it must have 1", op,
                   src.channels());
  }
  const bool has_integers = src.type() == Type::u8 && !squares;
  const bool is_integer = result == Type::s32 || result == Type::u32;
  if (result != Type::f64 && (!has_integers || !is_integer)) {
    return failure(StatusCode::unsupported, "%s: dst is %s; for %s input it must be %s", op,
                   name(result), name(src.type()), has_integers ? "s32, u32 or f64" : "f64");
  }
  if (result != Type::s32 || src.width() * src.height() <= kMaxPixelsInS32) return {};
  return failure(StatusCode::invalid_argument,
                 "%s: dst is s32, which more than %" PRId64
                 " pixels could overflow; use u32 or f64",
                 op, kMaxPixelsInS32);
}

Status check_arguments(const Argument& src, const Argument& dst, bool squares) {
  const ImageView& from = src.view;
  const ImageView& to = dst.view;
  SYLVITE_TRY(check_view(src));
  SYLVITE_TRY(check_view(dst));
  SYLVITE_TRY(check_types(src.op, from, to.type(), squares));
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

Status run_integral(const char* op, const ImageView& src, const MutableImageView& dst, bool squares,
                    const Context& context) {
  SYLVITE_TRY(check_context(op, context));
  SYLVITE_TRY(check_arguments({op, "src", src}, {op, "dst", dst}, squares));
  const int narrow = !src.device().is_cuda() && src.width() < kWidestTile ? 1 : 0;
  const Kernel& kernel = dst.type() == Type::f64
                             ? tables::integral.find(src.type(), (squares ? 2 : 0) + narrow)
                             : tables::integral_to_u32.find(src.type(), narrow);
  const int rows =
      band_rows(src, src.type() == Type::u8 || (src.type() == Type::u16 && !squares), context);
  KernelBuffer<2> source = buffer_of(src);
  KernelBuffer<2> parked = buffer_of(dst);
  KernelBuffer<2> output = buffer_of(dst);
  return launch(kernel, {op, context, src.device()}, source, parked, rows, output);
}

}  // namespace

Status integral(const ImageView& src, const MutableImageView& dst, const Context& context) {
  return run_integral("integral", src, dst, false, context);
}

Status sqr_integral(const ImageView& src, const MutableImageView& dst, const Context& context) {
  return run_integral("sqr_integral", src, dst, true, context);
}

}  // namespace sylvite
