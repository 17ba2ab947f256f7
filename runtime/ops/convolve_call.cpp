#include "ops/convolve_call.h"

#include <cinttypes>

#include "core/float_mode.h"
#include "core/launch.h"
#include "cuda/session.h"
#include "descriptors.h"
#include "ops/border.h"
#include "ops/filter_rules.h"

namespace sylvite::detail {

// Here, so that a program with only custom kernels links none of the library's.
const OpDescriptor ops::convolve = {"convolve",
                                    kFiveTypes,
                                    4,
                                    {{{"src"}, {"taps", Input::taps}}},
                                    {Output::like_source, true, kWeightedResults},
                                    {choice_of<Rounding>("rounding"), choice_of<Border>("border")}};

namespace {

Status check_taps(const Argument& taps, Type source) {
  const ImageView& view = taps.view;
  SYLVITE_TRY(check_view(taps));
  const bool is_real = view.type() == Type::f32 || view.type() == Type::f64;
  SYLVITE_TRY(check_pixels(taps,
                           is_real               ? view.type()
                           : source == Type::f32 ? Type::f32
                                                 : Type::s16,
                           1));
  if (view.device().is_cuda()) {
    return failure(StatusCode::invalid_argument, "%s: taps must be in host memory", taps.op);
  }
  if (!view.empty() && view.width() <= kMaxTaps && view.height() <= kMaxTaps) return {};
  return failure(StatusCode::unsupported,
                 "%s: taps is %" PRId64 "x%" PRId64 "; it must be 1x1 to 31x31", taps.op,
                 view.width(), view.height());
}

Status check_options(const char* op, const ConvolveOptions& options, const ImageView& src) {
  if (options.scale < 1 || options.scale > INT32_MAX - 1) {
    return failure(StatusCode::invalid_argument,
                   "%s: options.scale is %" PRId64 "; it must be 1 to 2^31-2", op,
                   int64_t{options.scale});
  }
  SYLVITE_TRY(check_choice(op, "rounding", options.rounding));
  return check_border(op, options.border, options.border_value, src);
}

}  // namespace

Status check_convolve(const char* op, const ImageView& src, const ImageView& taps, Type result,
                      const ConvolveOptions& options) {
  SYLVITE_TRY(check_source(ops::convolve, {op, "src", src}));
  SYLVITE_TRY(check_output_type(ops::convolve, op, src.type(), result));
  SYLVITE_TRY(check_taps({op, "taps", taps}, src.type()));
  return check_options(op, options, src);
}

Status prepare_convolve(const char* op, const ImageView& src, const ImageView& taps, Type result,
                        const ConvolveOptions& options, PreparedConvolve& prepared) {
  SYLVITE_TRY(check_convolve(op, src, taps, result, options));
  const DefaultFloatMode float_mode;  // The scale and the border value are rounded here.
  SYLVITE_TRY(prepare_taps(op, taps, src.type(), result, options, prepared.taps));
  prepared.border = options.border;
  prepared.border_value = stored_as(src.type(), options.border_value);
  return {};
}

Status check_convolved(const Argument& dst, Type type, const Argument& src) {
  SYLVITE_TRY(check_view(dst));
  SYLVITE_TRY(check_same_size(dst, src));
  SYLVITE_TRY(check_pixels(dst, type, static_cast<int>(src.view.channels())));
  SYLVITE_TRY(check_same_device(dst, src));
  return check_disjoint(dst, src);
}

Status run_convolve(const PreparedConvolve& prepared, const ConvolveChoice& choice,
                    const void* table, const ImageView& src, const MutableImageView& dst,
                    const Call& call) {
  if (choice.by_filter != nullptr) return choice.by_filter(prepared, src, dst, call);
  const PreparedTaps& taps = prepared.taps;
  const SumConstants constants = constants_for(taps, choice.form);
  // A row that fills no vector of bytes is staged by elements. A kernel with no baseline has no
  // narrower vectors.
  const bool can_narrow = is_built(choice.kernel.kernel, call.device);
  return launch(
      choice.kernel, can_narrow ? call.with_vectors_within(row_elements(src)) : call,
      {.src = buffer_of(src),
       .taps = {choice.takes_bytes ? taps.bytes.data() : table,
                call.device,
                {{{0, kTapsStride, 1}, {0, kMaxTaps, kTapsStride}}}},
       .width = static_cast<int>(src.width()),
       .channels = static_cast<int>(src.channels()),
       .taps_width = taps.width,
       .taps_height = taps.height,
       .constant_border = prepared.border == Border::constant,
       .replicate = prepared.border == Border::replicate || prepared.border == Border::undefined,
       .repeats_edge = prepared.border == Border::reflect,
       .wraps = prepared.border == Border::wrap,
       .border = prepared.border_value,
       .across_start = constants.across_start,
       .start = constants.start,
       .total = static_cast<int>(taps.sums.total),
       .division = {.scale = taps.scale,
                    .nearest = taps.nearest,
                    .in_float = constants.in_float,
                    .by_shift = constants.by_shift,
                    .is_unsigned = constants.is_unsigned,
                    .inverse = taps.inverse,
                    .grid = constants.grid,
                    .multiplier = constants.multiplier,
                    .shift = constants.shift},
       .dst = buffer_of(dst)});
}

Status convolve_once(const char* op, ChooseConvolve choose, const ImageView& src,
                     const ImageView& taps, const MutableImageView& dst,
                     const ConvolveOptions& options, const Context& context) {
  const Argument from{op, "src", src};
  const Argument to{op, "dst", dst};
  PreparedConvolve prepared;
  SYLVITE_TRY(check_context(op, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(prepare_convolve(op, src, taps, dst.type(), options, prepared));
  SYLVITE_TRY(check_convolved(to, dst.type(), from));
  SYLVITE_TRY(check_disjoint(to, {op, "taps", taps}));
  if (src.empty()) return {};
  const ConvolveChoice choice = choose(prepared.taps, src, context);
  const PreparedTaps::Table ready = prepared.taps.table_for(choice.form);
  if (!src.device().is_cuda() || choice.by_filter != nullptr)
    return run_convolve(prepared, choice, ready.data, src, dst, {op, context, src.device()});

  SYLVITE_TRY(check_built(op, choice.kernel.kernel, src.device()));
  cuda::Session session(op, context);
  SYLVITE_TRY(session.open(src.device(), sizeof prepared.taps.tables.whole + 16));
  const cuda::Address table = session.take_scratch(ready.bytes);
  SYLVITE_TRY(session.upload(table, ready.data, ready.bytes));
  return run_convolve(prepared, choice, reinterpret_cast<void*>(table), src, dst,
                      {op, context, src.device(), &session});
}

}  // namespace sylvite::detail
