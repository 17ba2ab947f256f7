#include "ops/convolve_call.h"

#include "core/float_mode.h"
#include "core/launch.h"
#include "cuda/session.h"
#include "ops/border.h"

namespace sylvite::detail {
namespace {

Status check_types(const char* op, Type source, Type result) {
  if (source != Type::u8 && source != Type::u16 && source != Type::s16 && source != Type::f32) {
    return failure(StatusCode::unsupported, "%s: src is %s; it must be u8, u16, s16 or f32", op,
                   name(source));
  }
  if (result == source || (source == Type::u8 && result == Type::s16)) return {};
  return failure(StatusCode::unsupported, "%s: dst is %s; for %s input it must be %s", op,
                 name(result), name(source), source == Type::u8 ? "u8 or s16" : name(source));
}

Status check_taps(const Argument& taps, Type source) {
  const ImageView& view = taps.view;
  SYLVITE_TRY(check_view(taps));
  SYLVITE_TRY(check_pixels(taps, source == Type::f32 ? Type::f32 : Type::s16, 1));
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
  if (options.rounding != Rounding::toward_zero && options.rounding != Rounding::nearest_even) {
    return failure(StatusCode::invalid_argument,
                   "%s: options.rounding is not toward_zero or nearest_even", op);
  }
  return check_border(op, options.border, options.border_value, src);
}

}  // namespace

Status prepare_convolve(const char* op, const ImageView& src, const ImageView& taps, Type result,
                        const ConvolveOptions& options, PreparedConvolve& prepared) {
  SYLVITE_TRY(check_types(op, src.type(), result));
  SYLVITE_TRY(check_taps({op, "taps", taps}, src.type()));
  SYLVITE_TRY(check_options(op, options, src));
  const DefaultFloatMode float_mode;  // The scale and the border value are rounded here.
  const bool narrow = src.type() == Type::u8 && !src.device().is_cuda();
  SYLVITE_TRY(prepare_taps(op, taps, src.type(), result, options, narrow, prepared.taps));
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
  const PreparedTaps& taps = prepared.taps;
  KernelBuffer<2> source = buffer_of(src);
  KernelBuffer<2> output = buffer_of(dst);
  KernelBuffer<2> columns(choice.takes_bytes ? taps.bytes.data() : table, call.device,
                          {{{0, kTapsStride, 1}, {0, kMaxTaps, kTapsStride}}});
  const auto width = static_cast<int>(src.width());
  const auto channels = static_cast<int>(src.channels());
  const bool constant = prepared.border == Border::constant;
  const bool replicate = prepared.border != Border::reflect101;
  const std::array<float, 4>& border = prepared.border_value;
  return launch(choice.kernel, call, source, columns, width, channels, taps.width, taps.height,
                constant, replicate, border[0], border[1], border[2], border[3], taps.across_start,
                taps.start, taps.total, taps.scale, taps.nearest, taps.in_float, taps.by_shift,
                taps.is_unsigned, taps.inverse, taps.grid, taps.multiplier, taps.shift, output);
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
  const PreparedTaps& ready = prepared.taps;
  const ConvolveChoice choice = choose(ready, src, dst.type(), context);
  if (!src.device().is_cuda())
    return run_convolve(prepared, choice, &ready.table, src, dst, {op, context, src.device()});

  SYLVITE_TRY(check_built(op, choice.kernel, src.device()));
  cuda::Session session(op, context);
  SYLVITE_TRY(session.open(src.device(), sizeof ready.table + 16));
  const cuda::Address table = session.take_scratch(ready.table_bytes);
  SYLVITE_TRY(session.upload(table, &ready.table, ready.table_bytes));
  return run_convolve(prepared, choice, reinterpret_cast<void*>(table), src, dst,
                      {op, context, src.device(), &session});
}

}  // namespace sylvite::detail
