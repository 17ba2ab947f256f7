#include "sylvite/normalize.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/float_mode.h"
#include "core/launch.h"
#include "cuda/session.h"
#include "kernel_tables.h"
#include "ops/joined_rows.h"
#include "ops/norm.h"
#include "ops/packed_rows.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::normalize = {
    "normalize",
    kSevenTypes,
    4,
    {{{"src"}, {"mask", Input::mask}}},
    {Output::like_source, true, {Type::u8, Type::f32}},
    {choice_of<NormalizeBy>("norm")}};

namespace {

using namespace detail;

constexpr const char* kOp = "normalize";

Status check_options(const NormalizeOptions& options) {
  SYLVITE_TRY(check_choice(kOp, "norm", options.norm));
  for (const auto& [field, value] : {std::pair{"alpha", options.alpha}, {"beta", options.beta}}) {
    if (std::fabs(value) <= 1e150) continue;
    return failure(StatusCode::invalid_argument, "%s: options.%s is %g; it must be -1e150 to 1e150",
                   kOp, field, value);
  }
  return {};
}

Status check_destination(const ImageView& src, const ImageView& dst,
                         const std::optional<ImageView>& mask) {
  const Argument from{kOp, "src", src};
  const Argument to{kOp, "dst", dst};
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_output_type(ops::normalize, kOp, src.type(), dst.type()));
  SYLVITE_TRY(check_same_size(to, from));
  SYLVITE_TRY(check_pixels(to, dst.type(), static_cast<int>(src.channels())));
  SYLVITE_TRY(check_same_device(to, from));
  if (mask) SYLVITE_TRY(check_disjoint(to, {kOp, "mask", *mask}));
  return check_disjoint_or_in_place(to, from);
}

KernelFor<RescaleArguments> rescaler(Type source, Type result, bool masked) {
  const To to = result == source ? To::same : result == Type::u8 ? To::u8 : To::f32;
  return masked ? kernels::masked_rescale(source, to, Masked{true}) : kernels::rescale(source, to);
}

// The second pass. `statistics` is two doubles on the call's device.
struct Rescaling {
  KernelFor<RescaleArguments> kernel;
  const NormalizeOptions& options;
  void* statistics;

  // The source stands in for a mask that the call does not have.
  Status operator()(const Call& call, const ImageView& src, const ImageView& mask,
                    const ImageView& dst) const {
    const JoinedRows rows({&src, &dst, &mask});
    const bool by_range = options.norm == NormalizeBy::min_max;
    const auto [lesser, greater] = std::minmax(options.alpha, options.beta);
    const int64_t narrowest = std::min(size_of(src.type()), size_of(dst.type()));
    // Under a mask, what is left of a row after its whole vectors goes element by element.
    const int64_t least_vectors = options.mask ? 4 : 1;
    return launch(kernel, call.with_vectors_within(rows.length_of(dst) * narrowest / least_vectors),
                  {.src = rows.buffer_of(src),
                   .mask = rows.buffer_of(mask),
                   .statistics = {statistics, call.device, {{{0, 2, 1}, {0, 1, 2}}}},
                   .channels = static_cast<int>(dst.channels()),
                   .aligned = rows.aligned(),
                   .by_range = by_range,
                   .alpha = by_range ? lesser : options.alpha,
                   .beta = greater,
                   .dst = rows.buffer_of(dst)});
  }
};

// To copy such rows end to end costs less than their last elements would.
bool has_short_masked_rows(const Fold& fold, const ImageView& dst) {
  constexpr int64_t kShortRow = 256, kMostPixelBytes = 8;
  const ImageView& src = fold.src;
  return fold.mask && !src.device().is_cuda() && row_elements(src) < kShortRow &&
         std::max(size_of(src.type()), size_of(dst.type())) * src.channels() <= kMostPixelBytes &&
         !(is_dense(src) && is_dense(dst) && is_dense(*fold.mask));
}

Status run_passes(const Fold& fold, const Rescaling& rescale, const MutableImageView& dst,
                  Call call) {
  SYLVITE_TRY(run_checked_fold(fold, call, rescale.statistics));
  call.order = TaskOrder::backwards;
  const ImageView& mask = fold.mask ? *fold.mask : fold.src;
  if (!has_short_masked_rows(fold, dst)) return rescale(call, fold.src, mask, dst);
  const auto in_one_row = [&](const Call& own, const PackedInputs& from,
                              const MutableImageView& to) {
    // The pixels that the mask leaves out keep dst's values.
    std::memmove(to.data(), from[2].data(), used_row_bytes(to));
    return rescale(own, from[0], from[1], to);
  };
  return in_packed_rows(call, {fold.src, mask, dst}, dst, 1, in_one_row);
}

}  // namespace

Status normalize(const ImageView& src, const MutableImageView& dst, const NormalizeOptions& options,
                 const Context& context) {
  const DefaultFloatMode float_mode;  // Alpha and beta are compared here, and may be NaN or tiny.
  SYLVITE_TRY(check_options(options));
  const Fold fold = options.norm == NormalizeBy::min_max
                        ? describe_min_max(kOp, src, options.mask)
                        : describe_norm(kOp, src, static_cast<Norm>(options.norm), options.mask);
  SYLVITE_TRY(check_fold(fold, context));
  SYLVITE_TRY(check_destination(src, dst, options.mask));
  const auto kernel = rescaler(src.type(), dst.type(), options.mask.has_value());
  SYLVITE_TRY(check_built(kOp, kernel.kernel, src.device()));
  if (src.empty()) return {};
  if (!src.device().is_cuda()) {
    std::array<double, 2> statistics = {};
    return run_passes(fold, {kernel, options, statistics.data()}, dst,
                      {kOp, context, src.device()});
  }
  cuda::Session session(kOp, context);
  SYLVITE_TRY(session.open(src.device(), kFoldScratchBytes));
  void* statistics = reinterpret_cast<void*>(session.take_scratch(2 * sizeof(double)));
  return run_passes(fold, {kernel, options, statistics}, dst,
                    {kOp, context, src.device(), &session});
}

}  // namespace sylvite
