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
namespace {

using namespace detail;

constexpr const char* kOp = "normalize";

Status check_options(const NormalizeOptions& options) {
  if (options.norm < NormalizeBy::inf || options.norm > NormalizeBy::min_max) {
    return failure(StatusCode::invalid_argument, "%s: options.norm is not inf, l1, l2 or min_max",
                   kOp);
  }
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
  if (dst.type() != src.type() && dst.type() != Type::u8 && dst.type() != Type::f32) {
    return failure(StatusCode::unsupported, "%s: dst is %s; it must be src's type, u8 or f32", kOp,
                   name(dst.type()));
  }
  SYLVITE_TRY(check_same_size(to, from));
  SYLVITE_TRY(check_pixels(to, dst.type(), static_cast<int>(src.channels())));
  SYLVITE_TRY(check_same_device(to, from));
  if (mask) SYLVITE_TRY(check_disjoint(to, {kOp, "mask", *mask}));
  const bool in_place = dst.data() == src.data() && size_of(dst.type()) == size_of(src.type()) &&
                        (dst.row_bytes() == src.row_bytes() || src.height() == 1);
  return in_place ? Status() : check_disjoint(to, from);
}

const Kernel& rescaler(Type source, Type result, bool masked) {
  const int to = result == source ? 0 : result == Type::u8 ? 1 : 2;
  return tables::rescale.find(source, 2 * to + (masked ? 1 : 0));
}

// `statistics` is two doubles on the call's device.
Status run_passes(const Fold& fold, const Kernel& kernel, const ImageView& dst,
                  const NormalizeOptions& options, void* statistics, Call call) {
  SYLVITE_TRY(run_checked_fold(fold, call, statistics));
  const ImageView& mask = options.mask ? *options.mask : fold.src;
  JoinedRows rows({&fold.src, &dst, &mask});
  KernelBuffer<2> source = rows.buffer_of(fold.src);
  KernelBuffer<2> selection = rows.buffer_of(mask);
  KernelBuffer<2> output = rows.buffer_of(dst);
  KernelBuffer<1> found(statistics, call.device, {{{0, 2, 1}}});
  const auto channels = static_cast<int>(dst.channels());
  const bool by_range = options.norm == NormalizeBy::min_max;
  const double alpha = by_range ? std::min(options.alpha, options.beta) : options.alpha;
  const double beta = std::max(options.alpha, options.beta);
  call.order = TaskOrder::backwards;
  return launch(kernel, call, source, selection, found, channels, rows.aligned(), by_range, alpha,
                beta, output);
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
  const Kernel& kernel = rescaler(src.type(), dst.type(), options.mask.has_value());
  SYLVITE_TRY(check_built(kOp, kernel, src.device()));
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
