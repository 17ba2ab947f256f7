#include "sylvite/convolve.h"

#include <algorithm>
#include <new>

#include "core/launch.h"
#include "cuda/capture.h"
#include "kernel_tables.h"
#include "ops/convolve_call.h"
#include "sylvite/image.h"

namespace sylvite {
namespace {

using namespace detail;

const Kernel& tiled_kernel(Form form, Type source, Type result) {
  const auto index = static_cast<int>(form);
  const bool widens = source != result;
  if (source == Type::f32) return tables::convolve_float.find(source, 0);
  if (form >= Form::full16)
    return tables::convolve_narrow.find(source, (widens ? 3 : 0) + index - 2);
  return (widens ? tables::convolve_to_s16 : tables::convolve).find(source, index);
}

// The direct forms save the tile's copy and shuffles, but stage the blocks at each end of a row.
ConvolveChoice choose(const PreparedTaps& taps, const ImageView& src, Type result,
                      const Context& context) {
  constexpr int64_t kLeastDirectRow = 512;
  const int widens = result != src.type() ? 1 : 0;
  const int height = taps.height / 2 - 1;
  const bool may_be_direct = !src.device().is_cuda() && row_elements(src) >= kLeastDirectRow &&
                             taps.height % 2 == 1 && height >= 0;
  if (may_be_direct && taps.form == Form::separable16 && taps.width <= 5 && height < 3) {
    const bool pairs = taps.may_pair_bytes && src.channels() == 1;
    const Kernel& direct =
        taps.width == 3 && taps.height == 3
            ? tables::convolve_direct_3x3.find(Type::u8, 2 * widens + (pairs ? 1 : 0))
            : tables::convolve_direct.find(Type::u8, 3 * widens + height);
    if (is_built(direct, src.device())) return {direct};
  }
  // The dot products for any pixel also multiply the other channels, by zero.
  const bool wastes_much = src.channels() == 2 && taps.width > 5;
  if (may_be_direct && taps.has_bytes && !wastes_much && height < 4) {
    const int pixel = std::max(static_cast<int>(src.channels()) - 2, 0);
    const Kernel& direct =
        tables::convolve_direct_bytes.find(Type::u8, 4 * (3 * widens + pixel) + height);
    if (can_run(direct, context)) return {direct};
  }
  const Kernel& by_bytes = tables::convolve_bytes.find(Type::u8, widens);
  if (taps.has_bytes && can_run(by_bytes, context)) return {by_bytes, true};
  return {tiled_kernel(taps.form, src.type(), result)};
}

}  // namespace

Status convolve(const ImageView& src, const ImageView& taps, const MutableImageView& dst,
                const ConvolveOptions& options, const Context& context) {
  return convolve_once("convolve", choose, src, taps, dst, options, context);
}

struct Convolve::State {
  PreparedConvolve prepared;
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
  SYLVITE_TRY(prepare_convolve(kOp, src, taps, output_type, options, plan.state_->prepared));

  const PreparedTaps& ready = plan.state_->prepared.taps;
  SYLVITE_TRY(check_built(kOp, tiled_kernel(ready.form, src.type(), output_type), src.device()));
  SYLVITE_TRY(cuda::refuse_if_capturing(kOp, src.device(), context, cuda::kPlanBeforehand));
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
  SYLVITE_TRY(check_convolved({kOp, "dst", dst}, output_type_, from));
  if (src.empty()) return {};
  return run_convolve(state_->prepared, choose(state_->prepared.taps, src, output_type_, context),
                      state_->table.view().data(), src, dst, {kOp, context, src.device()});
}

ImageLayout Convolve::output_layout() const {
  return {src_.width(), src_.height(), src_.channels(), 0, src_.device()};
}

}  // namespace sylvite
