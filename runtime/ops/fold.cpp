#include "ops/fold.h"

#include <cinttypes>

#include "core/checks.h"
#include "core/failure.h"
#include "cuda/capture.h"
#include "cuda/session.h"
#include "ops/extremes.h"
#include "ops/joined_rows.h"

namespace sylvite::detail {
namespace {

int kept_channels(const Fold& fold) {
  return fold.channels == FoldChannels::apart ? static_cast<int>(fold.src.channels()) : 1;
}

int value_count(const Fold& fold) {
  return fold.results * kept_channels(fold);
}

// Without a mask, merged channels are just a longer row.
int channels_seen(const Fold& fold) {
  return fold.mask || fold.channels == FoldChannels::apart ? static_cast<int>(fold.src.channels())
                                                           : 1;
}

const Kernel& kernel_for(const Fold& fold) {
  const int variant = fold.mask ? 1 : 0;
  if (fold.kernels.one_channel != nullptr && channels_seen(fold) == 1) {
    const Kernel& kernel = fold.kernels.one_channel->find(fold.src.type(), variant);
    if (is_built(kernel, fold.src.device())) return kernel;
  }
  return fold.kernels.general.find(fold.src.type(), variant);
}

Status check_output(const Fold& fold, const MutableImageView& view) {
  const Argument out{fold.op, "out", view};
  const Argument src{fold.op, "src", fold.src};
  SYLVITE_TRY(check_view(out));
  const int64_t elements = row_elements(view) * view.height();
  if (view.type() != Type::f64 || elements != value_count(fold)) {
    return failure(StatusCode::invalid_argument,
                   "%s: out has %" PRId64 " %s elements; it must have %d of f64", fold.op, elements,
                   name(view.type()), value_count(fold));
  }
  if (!is_dense(view)) {
    return failure(StatusCode::unsupported, "%s: out has padded rows; it must be dense", fold.op);
  }
  SYLVITE_TRY(check_same_device(out, src));
  if (fold.other != nullptr) SYLVITE_TRY(check_disjoint(out, {fold.op, "other", *fold.other}));
  if (fold.mask) SYLVITE_TRY(check_disjoint(out, {fold.op, "mask", *fold.mask}));
  return check_disjoint(out, src);
}

// `out` is host memory if `to_host`, and otherwise on the image's device.
Status dispatch(const Fold& fold, void* out, bool to_host, const Context& context) {
  Call call{fold.op, context, fold.src.device()};
  if (!call.device.is_cuda()) return run_checked_fold(fold, call, out);

  SYLVITE_TRY(check_built(fold.op, kernel_for(fold), call.device));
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

Status run_fold(const Fold& fold, const Kernel& kernel, Call& call, void* out) {
  const ImageView& src = fold.src;
  const ImageView& other = fold.other != nullptr ? *fold.other : src;
  const ImageView& mask = fold.mask ? *fold.mask : src;

  const JoinedRows rows({&src, &other, &mask});
  KernelBuffer<2> src_buffer = rows.buffer_of(src);
  KernelBuffer<2> other_buffer = rows.buffer_of(other);
  KernelBuffer<2> mask_buffer = rows.buffer_of(mask);
  KernelBuffer<1> out_buffer(out, call.device, {{{0, value_count(fold), 1}}});

  int channels = channels_seen(fold);
  int kept = kept_channels(fold);
  auto width = static_cast<int>(src.width());
  bool root = fold.root;
  bool aligned = rows.aligned();
  std::array<void*, 10> arguments = {
      nullptr, src_buffer.get(), other_buffer.get(), mask_buffer.get(), &channels, &kept, &width,
      &root,   &aligned,         out_buffer.get()};
  return run(kernel, call, arguments.data());
}

Status check_fold(const Fold& fold, const Context& context) {
  const Argument src{fold.op, "src", fold.src};
  SYLVITE_TRY(check_context(fold.op, context));
  SYLVITE_TRY(check_view(src));
  if (fold.kernels.general.find(fold.src.type(), 0).name == nullptr) return check_seven_types(src);
  if (fold.channels == FoldChannels::only_one && fold.src.channels() != 1) {
    return failure(StatusCode::unsupported, "%s: src has %" PRId64 " channels; it must have 1",
                   fold.op, fold.src.channels());
  }
  if (fold.other != nullptr) {
    const Argument other{fold.op, "other", *fold.other};
    SYLVITE_TRY(check_view(other));
    SYLVITE_TRY(check_same_size(other, src));
    SYLVITE_TRY(check_same_pixels(other, src));
    SYLVITE_TRY(check_same_device(other, src));
  }
  if (fold.mask) SYLVITE_TRY(check_mask({fold.op, "mask", *fold.mask}, src));
  return {};
}

Status run_checked_fold(const Fold& fold, Call& call, void* out) {
  const Kernel& kernel = kernel_for(fold);
  SYLVITE_TRY(check_built(fold.op, kernel, call.device));
  if (call.device.is_cuda() || !is_worth_banding(fold)) return run_fold(fold, kernel, call, out);
  return run_in_bands(fold, kernel, call, static_cast<double*>(out));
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
