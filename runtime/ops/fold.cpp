#include "ops/fold.h"

#include "core/checks.h"
#include "core/failure.h"
#include "cuda/capture.h"
#include "cuda/session.h"
#include "ops/joined_rows.h"
#include "paths/statistics_paths.h"

namespace sylvite::detail {
namespace {

int value_count(const Fold& fold) {
  const int64_t channels = fold.channels == FoldChannels::apart ? fold.src.channels() : 1;
  return fold.statistic.output.value_count * static_cast<int>(channels);
}

struct Chosen {
  FoldKernel kernel;
  decltype(StatisticsPath::run) run;
};

Chosen choose(const Fold& fold) {
  const auto* path = first_path(kStatisticsPaths, fold, [&](const StatisticsPath& one) {
    const FoldFinder finder = fold.kernels.*one.kernels;
    return finder != nullptr && is_built(fold.find(finder).kernel, fold.src.device()) &&
           may_take(one.name);
  });
  if (path == nullptr) return {fold.find(fold.kernels.definition), run_fold};
  return {fold.find(fold.kernels.*path->kernels), path->run};
}

// Without masked loads, a row should hold this power of two of vectors. One that is shorter than a
// step is read by single vectors if the kernel knows only one channel, and otherwise element by
// element. Under a mask a step is whole pixels of any size, and so longer, but for the ops that
// take only one channel.
int step_shift_of(const Fold& fold, FoldKernel found) {
  const auto is = [&](FoldFinder finder) { return &found.kernel == &fold.find(finder).kernel; };
  const FoldKernels& own = fold.kernels;
  const bool is_one_channel_path = own.one_channel != nullptr && is(own.one_channel);
  if (fold.mask && !is_one_channel_path)
    return own.step_shift + (fold.statistic.most_channels == 1 && is(own.definition) ? 0 : 1);
  // With no unmasked kernel for one channel of u8, the definition needs none.
  const bool knows_one_channel =
      own.one_channel == nullptr || is_one_channel_path ||
      !is_built(own.one_channel(Type::u8, Masked{false}).kernel, Device::cpu());
  if (size_of(fold.src.type()) <= 2) return knows_one_channel ? 0 : std::max(own.step_shift, 1);
  return own.step_shift + (knows_one_channel ? 0 : 1);
}

Call for_rows_of(int64_t bytes, const Fold& fold, FoldKernel found, const Call& call) {
  const FoldFinder by_chunks = fold.kernels.by_chunks;
  if (by_chunks != nullptr && &found.kernel == &fold.find(by_chunks).kernel)
    return call.with_vectors_within(bytes);
  return call.masks_loads() ? call : call.with_vectors_within(bytes >> step_shift_of(fold, found));
}

Status check_output(const Fold& fold, const MutableImageView& view) {
  const Argument out{fold.op, "out", view};
  const Argument src{fold.op, "src", fold.src};
  SYLVITE_TRY(check_view(out));
  SYLVITE_TRY(check_values(out, value_count(fold)));
  SYLVITE_TRY(check_same_device(out, src));
  if (fold.other != nullptr) SYLVITE_TRY(check_disjoint(out, {fold.op, "other", *fold.other}));
  if (fold.mask) SYLVITE_TRY(check_disjoint(out, {fold.op, "mask", *fold.mask}));
  return check_disjoint(out, src);
}

// `out` is host memory if `to_host`, and otherwise on the image's device.
Status dispatch(const Fold& fold, void* out, bool to_host, const Context& context) {
  Call call{fold.op, context, fold.src.device()};
  if (!call.device.is_cuda()) return run_checked_fold(fold, call, out);

  SYLVITE_TRY(check_built(fold.op, choose(fold).kernel.kernel, call.device));
  if (to_host && !context.warm_up) {
    SYLVITE_TRY(cuda::refuse_if_capturing(fold.op, call.device, context,
                                          "use its _into() form, or in Python give out="));
  }
  cuda::Session session(fold.op, context);
  SYLVITE_TRY(session.open(call.device, kFoldScratchBytes));
  call.session = &session;
  const size_t bytes = value_count(fold) * sizeof(double);
  const cuda::Address staged = session.take_scratch(bytes);
  SYLVITE_TRY(run_checked_fold(fold, call, to_host ? reinterpret_cast<void*>(staged) : out));
  SYLVITE_TRY(session.status());
  return to_host ? session.download(out, staged, bytes) : Status();
}

}  // namespace

Status run_fold(const Fold& fold, FoldKernel found, Call& call, void* out) {
  const ImageView& src = fold.src;
  const ImageView& other = fold.other != nullptr ? *fold.other : src;
  const ImageView& mask = fold.mask ? *fold.mask : src;

  const JoinedRows rows({&src, &other, &mask});
  FoldArguments arguments{.src = rows.buffer_of(src),
                          .other = rows.buffer_of(other),
                          .mask = rows.buffer_of(mask),
                          .channels = channels_seen(fold),
                          .width = static_cast<int>(src.width()),
                          .merges_channels = fold.channels == FoldChannels::merged,
                          .root = fold.root,
                          .aligned = rows.aligned(),
                          .dst = {out, call.device, {{{0, value_count(fold), 1}}}}};
  Call capped = for_rows_of(rows.length_of(src) * size_of(src.type()), fold, found, call);
  return run(found.kernel, capped, addresses_of(arguments).data());
}

Status check_fold(const Fold& fold, const Context& context) {
  const Argument src{fold.op, "src", fold.src};
  SYLVITE_TRY(check_context(fold.op, context));
  SYLVITE_TRY(check_view(src));
  SYLVITE_TRY(check_source(fold.statistic, src));
  if (fold.other != nullptr) SYLVITE_TRY(check_alike({fold.op, "other", *fold.other}, src));
  if (fold.mask) SYLVITE_TRY(check_mask({fold.op, "mask", *fold.mask}, src));
  return {};
}

Status run_checked_fold(const Fold& fold, Call& call, void* out) {
  const Chosen chosen = choose(fold);
  SYLVITE_TRY(check_built(fold.op, chosen.kernel.kernel, call.device));
  return chosen.run(fold, chosen.kernel, call, out);
}

Status fold_into(const Fold& fold, const MutableImageView& out, const Context& context) {
  SYLVITE_TRY(check_fold(fold, context));
  SYLVITE_TRY(check_output(fold, out));
  return dispatch(fold, out.data(), false, context);
}

Status fold_to_host(const Fold& fold, FoldValues& values, const Context& context) {
  SYLVITE_TRY(check_fold(fold, context));
  return dispatch(fold, values.data(), true, context);
}

}  // namespace sylvite::detail
