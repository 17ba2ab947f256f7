#include "sylvite/normalize.h"

#include <algorithm>
#include <cmath>

#include "core/float_mode.h"
#include "core/launch.h"
#include "cuda/session.h"
#include "kernel_tables.h"
#include "ops/joined_rows.h"
#include "ops/norm.h"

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

// `statistics` is two doubles on the call's device.
Status run_passes(const Fold& fold, KernelFor<RescaleArguments> kernel, const ImageView& dst,
                  const NormalizeOptions& options, void* statistics, Call call) {
  SYLVITE_TRY(run_checked_fold(fold, call, statistics));
  const ImageView& mask = options.mask ? *options.mask : fold.src;
  const JoinedRows rows({&fold.src, &dst, &mask});
  const bool by_range = options.norm == NormalizeBy::min_max;
  const auto [lesser, greater] = std::minmax(options.alpha, options.beta);
  call.order = TaskOrder::backwards;
  const int64_t narrowest = std::min(size_of(fold.src.type()), size_of(dst.type()));
  // Under a mask, what is left of a row after its whole vectors goes element by element.
  const int64_t least_vectors = options.mask ? 4 : 1;
  return launch(kernel, call.with_vectors_within(rows.length_of(dst) * narrowest / least_vectors),
                {.src = rows.buffer_of(fold.src),
                 .mask = rows.buffer_of(mask),
                 .statistics = {statistics, call.device, {{{0, 2, 1}, {0, 1, 2}}}},
                 .channels = static_cast<int>(dst.channels()),
                 .aligned = rows.aligned(),
                 .by_range = by_range,
                 .alpha = by_range ? lesser : options.alpha,
                 .beta = greater,
                 .dst = rows.buffer_of(dst)});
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
    return run_passes(fold, kernel, dst, options, statistics.data(), {kOp, context, src.device()});
  }
  cuda::Session session(kOp, context);
  SYLVITE_TRY(session.open(src.device(), kFoldScratchBytes));
  void* statistics = reinterpret_cast<void*>(session.take_scratch(2 * sizeof(double)));
  return run_passes(fold, kernel, dst, options, statistics, {kOp, context, src.device(), &session});
}

}  // namespace sylvite
