#include "sylvite/convolve.h"

#include <algorithm>
#include <new>

#include "core/launch.h"
#include "cuda/capture.h"
#include "kernel_tables.h"
#include "ops/convolve_call.h"
#include "ops/filter_call.h"
#include "paths/convolve_filter_paths.h"
#include "paths/pixel.h"
#include "sylvite/image.h"

namespace sylvite {
namespace {

using namespace detail;

KernelFor<ConvolveArguments> kernel_of(const ConvolvePath& path, const ConvolveCall& call) {
  const PreparedTaps& taps = call.taps;
  const ToS16 to_s16{taps.result != taps.source};
  const High high{call.direct_height()};
  if (path.loops == ConvolveLoops::tiled)
    return kernels::convolve_tiled(taps.source, to_s16, path.form);
  if (path.loops == ConvolveLoops::direct_3x3 && !call.is_integer())
    return kernels::convolve_direct_floats_3x3(taps.source);
  if (path.loops == ConvolveLoops::direct_3x3)
    return kernels::convolve_direct_3x3(taps.source, to_s16,
                                        call.channels == 1 ? Pixel::c1 : Pixel::any);
  if (!call.is_integer()) return kernels::convolve_direct_floats(taps.source, high);
  if (call.has_words()) return kernels::convolve_direct_words(taps.source, path.form, high);
  if (path.form == Form::full16) return kernels::convolve_direct_pairs(taps.source, to_s16, high);
  if (path.form != Form::bytes) return kernels::convolve_direct(taps.source, to_s16, high);
  const Pixel pixel = call.channels > 2 ? pixel_with(call.channels) : Pixel::any;
  return kernels::convolve_direct_bytes(taps.source, to_s16, pixel, high);
}

ConvolveChoice choose(const PreparedTaps& taps, const ImageView& src, const Context& context) {
  const ConvolveCall call{taps, src.device().is_cuda(), row_elements(src), src.channels()};
  const auto definition = kernels::convolve(taps.source, ToS16{taps.result != taps.source});
  const auto* filter = first_path(kConvolveFilterPaths, call, [&](const ConvolveFilterPath& one) {
    return (one.is_own || has_filter_kernels(src)) && may_take(one.name);
  });
  if (filter != nullptr) return {definition, Form::full, false, filter->run};
  const ConvolvePath* path = first_path(kConvolvePaths, call, [&](const ConvolvePath& one) {
    return can_run(kernel_of(one, call).kernel, src.device(), context) && may_take(one.name);
  });
  if (path == nullptr) return {definition, form_of(path)};
  return {kernel_of(*path, call), path->form,
          path->form == Form::bytes && path->loops == ConvolveLoops::tiled};
}

struct RealConvolve {
  Status prepare(const char* op, const ImageView& src, const ImageView& taps, Type result,
                 const ConvolveOptions& options) {
    SYLVITE_TRY(check_convolve(op, src, taps, result, options));
    CellList list;
    SYLVITE_TRY(real_cells({op, "taps", taps}, options.scale, src.type(), result, list));
    table = FilterTable(list, true);
    pass = {list.rows,          list.columns, options.border, options.border_value,
            table.bytes.data(), list.count};
    form = list.form;
    return {};
  }

  KernelFor<FilterArguments> kernel_for(const ImageView& src) const {
    return kernels::convolve_real(src.type(), form);
  }

  FilterTable table;
  FilterPass pass;
  TapsForm form = TapsForm::real;
};

Status convolve_real(const char* op, const ImageView& src, const ImageView& taps,
                     const MutableImageView& dst, const ConvolveOptions& options,
                     const Context& context) {
  const Argument from{op, "src", src}, to{op, "dst", dst};
  RealConvolve real;
  SYLVITE_TRY(check_context(op, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(real.prepare(op, src, taps, dst.type(), options));
  SYLVITE_TRY(check_convolved(to, dst.type(), from));
  SYLVITE_TRY(check_disjoint(to, {op, "taps", taps}));
  if (src.empty()) return {};
  Workspace workspace(op, context, src.device());
  SYLVITE_TRY(workspace.open(0, real.table.size));
  SYLVITE_TRY(workspace.send(real.pass.table, real.table.size));
  return launch_filter(real.kernel_for(src), workspace.call(), real.pass, src, dst);
}

}  // namespace

Status convolve(const ImageView& src, const ImageView& taps, const MutableImageView& dst,
                const ConvolveOptions& options, const Context& context) {
  if (is_real_convolve(src.type(), taps.type(), dst.type()))
    return convolve_real("convolve", src, taps, dst, options, context);
  return convolve_once("convolve", choose, src, taps, dst, options, context);
}

struct Convolve::State {
  PreparedConvolve prepared;
  std::optional<RealConvolve> real;  // In place of that.
  Image table;                       // Their tables, on the source's device.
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
  State& state = *plan.state_;
  SYLVITE_TRY(is_real_convolve(src.type(), taps.type(), output_type)
                  ? state.real.emplace().prepare(kOp, src, taps, output_type, options)
                  : prepare_convolve(kOp, src, taps, output_type, options, state.prepared));

  const PreparedTaps& ready = state.prepared.taps;
  const Kernel& kernel =
      state.real ? state.real->kernel_for(src).kernel : choose(ready, src, context).kernel.kernel;
  if (!can_run(kernel, src.device(), context)) return not_built(kOp, kernel, src.device());
  SYLVITE_TRY(cuda::refuse_if_capturing(kOp, src.device(), context, cuda::kPlanBeforehand));
  const size_t bytes =
      state.real ? state.real->table.size : sizeof ready.tables.factors + ready.whole_bytes;
  const void* tables = state.real ? state.real->pass.table : &ready.tables;
  auto table = Image::allocate(Type::u8, {bytes, 1, 1, 0, src.device()});
  SYLVITE_TRY(table.status());
  state.table = std::move(table).value();
  SYLVITE_TRY(
      copy(ImageView(tables, Type::u8, {bytes, 1}), state.table.view(), for_planning(context)));
  if (state.real) state.real->pass.table = state.table.view().data();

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
  SYLVITE_TRY(check_convolved({kOp, "dst", dst}, output_type_, from));
  if (src.empty()) return {};
  if (const auto& real = state_->real)
    return launch_filter(real->kernel_for(src), {kOp, context, src.device()}, real->pass, src, dst);
  const PreparedTaps& taps = state_->prepared.taps;
  const ConvolveChoice choice = choose(taps, src, context);
  const ptrdiff_t offset = static_cast<const char*>(taps.table_for(choice.form).data) -
                           reinterpret_cast<const char*>(&taps.tables);
  return run_convolve(state_->prepared, choice,
                      static_cast<const char*>(state_->table.view().data()) + offset, src, dst,
                      {kOp, context, src.device()});
}

ImageLayout Convolve::output_layout() const {
  return {src_.width(), src_.height(), src_.channels(), 0, src_.device()};
}

}  // namespace sylvite
