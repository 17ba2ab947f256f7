#include "sylvite/convolve.h"

#include <new>

#include "core/launch.h"
#include "cuda/session.h"
#include "kernel_tables.h"
#include "ops/border.h"
#include "ops/convolve_taps.h"
#include "sylvite/image.h"

namespace sylvite {
namespace {

using namespace detail;

struct Prepared {
  PreparedTaps taps;
  const Kernel* kernel = nullptr;
  Border border = Border::reflect101;
  std::array<float, 4> border_value = {};
};

const Kernel& kernel_for(Form form, Type source, Type result) {
  const auto index = static_cast<int>(form);
  const bool widens = source != result;
  if (source == Type::f32) return tables::convolve_float.find(source, 0);
  if (form >= Form::full16)
    return tables::convolve_narrow.find(source, (widens ? 3 : 0) + index - 2);
  return (widens ? tables::convolve_to_s16 : tables::convolve).find(source, index);
}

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

Status prepare(const char* op, const ImageView& src, const ImageView& taps, Type result,
               const ConvolveOptions& options, Prepared& prepared) {
  SYLVITE_TRY(check_types(op, src.type(), result));
  SYLVITE_TRY(check_taps({op, "taps", taps}, src.type()));
  SYLVITE_TRY(check_options(op, options, src));
  const bool narrow = src.type() == Type::u8 && !src.device().is_cuda();
  SYLVITE_TRY(prepare_taps(op, taps, src.type(), result, options, narrow, prepared.taps));
  prepared.kernel = &kernel_for(prepared.taps.form, src.type(), result);
  prepared.border = options.border;
  prepared.border_value = stored_as(src.type(), options.border_value);
  return check_built(op, *prepared.kernel, src.device());
}

Status check_destination(const Argument& dst, Type type, const Argument& src) {
  SYLVITE_TRY(check_view(dst));
  SYLVITE_TRY(check_same_size(dst, src));
  SYLVITE_TRY(check_pixels(dst, type, static_cast<int>(src.view.channels())));
  SYLVITE_TRY(check_same_device(dst, src));
  return check_disjoint(dst, src);
}

// `table` is the prepared table, on the call's device.
Status run_convolve(const Prepared& prepared, const void* table, const ImageView& src,
                    const MutableImageView& dst, const Call& call) {
  const PreparedTaps& taps = prepared.taps;
  KernelBuffer<2> source = buffer_of(src);
  KernelBuffer<2> output = buffer_of(dst);
  const Kernel& by_bytes = tables::convolve_bytes.find(Type::u8, dst.type() == Type::s16 ? 1 : 0);
  const bool use_bytes = taps.has_bytes && can_run(by_bytes, call.context);
  KernelBuffer<2> columns(use_bytes ? taps.bytes.data() : table, call.device,
                          {{{0, kTapsStride, 1}, {0, kMaxTaps, kTapsStride}}});
  const auto width = static_cast<int>(src.width());
  const auto channels = static_cast<int>(src.channels());
  const bool constant = prepared.border == Border::constant;
  const bool replicate = prepared.border != Border::reflect101;
  const std::array<float, 4>& border = prepared.border_value;
  return launch(use_bytes ? by_bytes : *prepared.kernel, call, source, columns, width, channels,
                taps.width, taps.height, constant, replicate, border[0], border[1], border[2],
                border[3], taps.across_start, taps.start, taps.total, taps.scale, taps.nearest,
                taps.in_float, taps.by_shift, taps.is_unsigned, taps.inverse, taps.grid,
                taps.multiplier, taps.shift, output);
}

}  // namespace

Status convolve(const ImageView& src, const ImageView& taps, const MutableImageView& dst,
                const ConvolveOptions& options, const Context& context) {
  constexpr const char* kOp = "convolve";
  const Argument from{kOp, "src", src};
  const Argument to{kOp, "dst", dst};
  Prepared prepared;
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(prepare(kOp, src, taps, dst.type(), options, prepared));
  SYLVITE_TRY(check_destination(to, dst.type(), from));
  SYLVITE_TRY(check_disjoint(to, {kOp, "taps", taps}));
  if (src.empty()) return {};
  const PreparedTaps& ready = prepared.taps;
  if (!src.device().is_cuda()) {
    return run_convolve(prepared, &ready.table, src, dst, {kOp, context, src.device()});
  }

  cuda::Session session(kOp, context);
  SYLVITE_TRY(session.open(src.device(), sizeof ready.table + 16));
  const cuda::Address table = session.take_scratch(ready.table_bytes);
  SYLVITE_TRY(session.upload(table, &ready.table, ready.table_bytes));
  return run_convolve(prepared, reinterpret_cast<void*>(table), src, dst,
                      {kOp, context, src.device(), &session});
}

struct Convolve::State {
  Prepared prepared;
  Image table;  // On the source's device.
};

Convolve::Convolve() = default;
Convolve::Convolve(Convolve&& other) noexcept = default;
Convolve& Convolve::operator=(Convolve&& other) noexcept = default;
Convolve::~Convolve() = default;

Result<Convolve> Convolve::plan(const ImageView& src, const ImageView& taps, Type output_type,
                                const ConvolveOptions& options, const Context& context) {
  constexpr const char* kOp = "Convolve::plan";
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_layout({kOp, "src", src}));
  Convolve plan;
  plan.state_.reset(new (std::nothrow) State);
  if (!plan.state_) return failure(StatusCode::out_of_memory, "%s: no memory for the taps", kOp);
  SYLVITE_TRY(prepare(kOp, src, taps, output_type, options, plan.state_->prepared));

  const PreparedTaps& ready = plan.state_->prepared.taps;
  auto table = Image::allocate(Type::u8, {ready.table_bytes, 1, 1, 0, src.device()});
  SYLVITE_TRY(table.status());
  plan.state_->table = std::move(table).value();
  SYLVITE_TRY(copy(ImageView(&ready.table, Type::u8, {ready.table_bytes, 1}),
                   plan.state_->table.view(), for_planning(context)));

  plan.src_ = ImageView(nullptr, src.type(), src.layout());
  plan.output_type_ = output_type;
  if (src.width() >= taps.width() && src.height() >= taps.height()) {
    plan.valid_region_ = {taps.width() / 2, taps.height() / 2, src.width() - taps.width() + 1,
                          src.height() - taps.height() + 1};
  }
  return plan;
}

Status Convolve::run(const ImageView& src, const MutableImageView& dst,
                     const Context& context) const {
  constexpr const char* kOp = "Convolve::run";
  if (!state_) return failure(StatusCode::invalid_argument, "%s: the plan was moved from", kOp);
  const Argument from{kOp, "src", src};
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_as_planned(from, src_));
  SYLVITE_TRY(check_destination({kOp, "dst", dst}, output_type_, from));
  if (src.empty()) return {};
  return run_convolve(state_->prepared, state_->table.view().data(), src, dst,
                      {kOp, context, src.device()});
}

ImageLayout Convolve::output_layout() const {
  return {src_.width(), src_.height(), src_.channels(), 0, src_.device()};
}

}  // namespace sylvite
