#include "ops/line_reducer.h"

#include <algorithm>

#include "core/launch.h"
#include "paths/reduce_paths.h"

namespace sylvite::detail {
namespace {

constexpr int64_t kVectorBytes = 16;      // The narrowest.
constexpr int64_t kStripElements = 1024;  // Wider rows give each thread a strip of its own.
constexpr int64_t kTaskBytes = 128 << 10;

}  // namespace

template <class Struct>
Status LineReducer::launch_within(int64_t vector_bytes, KernelFor<Struct> kernel,
                                  typename KernelFor<Struct>::Arguments&& arguments) const {
  return launch(kernel, call_.with_vectors_within(vector_bytes), std::move(arguments));
}

LineArguments LineReducer::line_of(const ImageView& dst, int divisor) const {
  return {
      .least = op_ == ReduceOp::min, .divisor = divisor, .stored = static_cast<int>(dst.type())};
}

Status LineReducer::fold_bands(const ImageView& src, const Bands& bands, const ImageView& dst,
                               int divisor) const {
  const int size = size_of(src.type());
  const auto starts = static_cast<int64_t>(address_of(src)) |
                      (bands.length | bands.step_stride | bands.stride) * size;
  const bool scalar =
      call_.device.is_cuda() ? starts % kVectorBytes != 0 : bands.length * size < kVectorBytes;
  const auto axis = [](int64_t extent, int64_t stride) {
    return halide_dimension_t(0, static_cast<int>(extent), static_cast<int>(stride));
  };
  return launch_within(
      bands.length * size, kernels::reduce_down(src.type(), Extreme{is_extreme()}, Scalar{scalar}),
      {.line = line_of(dst, divisor),
       .src = {src.data(),
               src.device(),
               {axis(bands.length, 1), axis(bands.steps, bands.step_stride),
                axis(bands.count, bands.stride)}},
       .last_rows = static_cast<int>(bands.last_steps),
       .shared = bands.count == 1 && bands.length * bands.steps * size > kTaskBytes &&
                 may_use_threads(call_.context),
       .dst = buffer_of(dst)});
}

Status LineReducer::fold_rows(KernelFor<ReduceAlongArguments> kernel, const ImageView& src,
                              int parts, const ImageView& dst, int divisor) const {
  constexpr int kVectorsInStep = 6;
  const uintptr_t starts = address_of(src) | (src.height() > 1 ? src.row_bytes() : 0);
  return launch_within(call_.masks_loads() ? INT64_MAX : used_row_bytes(src) / kVectorsInStep,
                       kernel,
                       {.line = line_of(dst, divisor),
                        .src = buffer_of(src),
                        .channels = static_cast<int>(src.channels()),
                        .parts = parts,
                        .aligned = starts % kVectorBytes == 0,
                        .dst = buffer_of(dst)});
}

Status LineReducer::sum_short_rows(KernelFor<ShortRowsArguments> kernel, const ImageView& src,
                                   const ImageView& dst, int divisor) const {
  const auto results = static_cast<int>(dst.height() * dst.channels());
  return launch_within(used_row_bytes(src), kernel,
                       {.line = line_of(dst, divisor),
                        .src = buffer_of(src),
                        .dst = {dst.data(), dst.device(), {{{0, results, 1}}}}});
}

// An integer sum's parts must add up exactly in f64.
bool LineReducer::can_split(Type type, int64_t terms) const {
  return type != Type::s32 || is_extreme() || terms <= 1 << 22;
}

int64_t LineReducer::bands_for(const ImageView& src, int64_t length, int64_t rows) const {
  // A GPU shares a band's rows among threads, so it needs bands only where the columns are few.
  constexpr int64_t kCudaBandRows = 2048, kCudaBytes = 16 << 10;
  const int64_t bytes = length * size_of(src.type());
  int64_t wanted = length <= kStripElements ? std::min<int64_t>(bytes * rows / kTaskBytes, 256) : 1;
  if (call_.device.is_cuda()) wanted = std::min(rows / kCudaBandRows, kCudaBytes / bytes);
  return std::max<int64_t>(std::min(wanted, spare_count() / length - 1), 1);
}

ImageView LineReducer::take_partials(int64_t width, int64_t height, int64_t channels) {
  const ImageView taken(scratch_, Type::f64, {width, height, channels, 0, call_.device});
  const int64_t count = (width * height * channels + 1) / 2 * 2;
  scratch_ += count;
  scratch_count_ -= count;
  return taken;
}

Status LineReducer::down(const ImageView& src, const ImageView& dst, int divisor) {
  const int64_t height = src.height();
  const int64_t length = row_elements(src);
  const bool splits = can_split(src.type(), height);
  // Short dense rows are laid side by side.
  const bool joins = splits && is_dense(src) && used_row_bytes(src) < 4 * kVectorBytes &&
                     length * height >= 8 * kStripElements && spare_count() >= 2 * kStripElements;
  const int64_t copies = joins ? kStripElements / length / kVectorBytes * kVectorBytes : 1;
  const int64_t rows = height / copies;
  const int64_t stride = height > 1 ? rows_of(src).stride * copies : 0;
  const int64_t wanted = splits ? bands_for(src, length * copies, rows) : 1;
  const int64_t band_rows = (rows + wanted - 1) / wanted;
  if (!joins && (wanted == 1 || band_rows * stride > kMaxExtent)) {
    return fold_bands(src, {length, height, stride, 1, 0, height}, dst, divisor);
  }

  const int64_t bands = (rows + band_rows - 1) / band_rows;
  const int64_t left_over = height - rows * copies;
  const ImageView partials = take_partials(length, bands * copies + (left_over > 0 ? 1 : 0), 1);
  SYLVITE_TRY(fold_bands(src,
                         {length * copies, band_rows, stride, bands, band_rows * stride,
                          rows - (bands - 1) * band_rows},
                         {partials.data(), Type::f64, {length * copies, bands, 1, 0, call_.device}},
                         1));
  if (left_over > 0) {
    SYLVITE_TRY(fold_bands(src.region({0, rows * copies, src.width(), left_over}),
                           {length, left_over, length, 1, 0, left_over},
                           partials.region({0, bands * copies, length, 1}), 1));
  }
  return down(partials, dst, divisor);
}

Status LineReducer::down_in_shares(const ImageView& src, const ImageView& dst, int divisor) const {
  const int64_t length = row_elements(src), rows = src.height() / dst.height();
  return fold_bands(src, {length, rows, length, dst.height(), rows * length, rows}, dst, divisor);
}

Status LineReducer::along(const ImageView& src, const ImageView& dst, int divisor) {
  const bool is_cuda = call_.device.is_cuda();
  const int64_t channels = src.channels();
  const auto* path = first_path(kReducePaths, RowSumsCall{src, dst}, [&](const ReducePath& one) {
    return !is_extreme() && is_built(one.kernel(src.type()), call_.device) && may_take(one.name);
  });
  if (path != nullptr && path->for_short_rows != nullptr)
    return sum_short_rows(path->for_short_rows(src.type()), src, dst, divisor);
  // So many pixels take as long one by one as a fold's lanes do to merge.
  constexpr int kPixelsForMerge = 18;
  const bool suits_masked_fold = call_.masks_loads() && src.width() >= kPixelsForMerge;
  if (!is_worth_a_fold(src) && !suits_masked_fold) {
    return fold_bands(
        src, {channels, src.width(), channels, src.height(), rows_of(src).stride, src.width()}, dst,
        divisor);
  }
  const auto kernel = path != nullptr ? path->for_long_rows(src.type())
                                      : kernels::reduce_along(src.type(), Extreme{is_extreme()});
  const int64_t most = (is_cuda ? 4096 : 64) / src.height();
  const int64_t parts = std::min(used_row_bytes(src) / (is_cuda ? 16384 : kTaskBytes), most);
  if (parts < 2 || !can_split(src.type(), src.width()))
    return fold_rows(kernel, src, 1, dst, divisor);
  const ImageView partials = take_partials(parts, src.height(), channels);
  SYLVITE_TRY(fold_rows(kernel, src, static_cast<int>(parts), partials, 1));
  return along(partials, dst, divisor);
}

}  // namespace sylvite::detail
