#include "sylvite/pool.h"

#include <new>
#include <tuple>

#include "core/launch.h"
#include "core/tensor_checks.h"
#include "ops/pool_forms.h"

namespace sylvite {
namespace {

using namespace detail;

// Its rows are the geometry's, which may have joined the tensor's.
KernelBuffer<2> buffer_with_rows(const ImageView& storage, int row_length) {
  halide_dimension_t rows = rows_of(storage);
  if (row_length != storage.width()) rows = {0, 1, row_length};
  return {storage.data(), storage.device(), {{{0, row_length, 1}, rows}}};
}

Status run_pool(const char* op, const PoolGeometry& geometry, const TensorView& src,
                const TensorView& dst, const Context& context, const BakedPool* baked = nullptr) {
  SYLVITE_TRY(check_context(op, context));
  SYLVITE_TRY(check_tensor_output(op, dst, geometry.output, src));
  if (dst.order() != src.order()) {
    return failure(StatusCode::invalid_argument, "%s: dst is not in the order of src", op);
  }
  if (dst.storage().empty()) return {};

  const PoolChoice choice = choose_form(geometry, src.storage(), dst.storage(), context.max_isa);
  const bool is_baked = baked != nullptr && src.order() == baked->order &&
                        geometry.x.size == src.shape().width() &&
                        geometry.y.size == src.shape().height() &&
                        choice.form == (src.device().is_cuda() ? baked->on_cuda : baked->on_cpu);
  Context capped = context;
  capped.max_isa = choice.max_isa;
  KernelBuffer<2> source = buffer_with_rows(src.storage(), geometry.x.size * geometry.channels);
  KernelBuffer<2> output = buffer_of(dst.storage());
  const bool src_is_dense = is_dense(src.storage());
  const bool dst_is_dense = is_dense(dst.storage());
  const auto fields = [](const PoolAxis& a) {
    return std::tie(a.size, a.outputs, a.window, a.stride, a.dilation, a.pad, a.counted_begin,
                    a.counted_end);
  };
  return std::apply(
      [&](const auto&... axes) {
        return launch(is_baked ? baked->kernel : choice.kernel, {op, capped, src.device()}, source,
                      geometry.channels, geometry.volumes, geometry.zero_point, src_is_dense,
                      dst_is_dense, axes..., output);
      },
      std::tuple_cat(fields(geometry.x), fields(geometry.y), fields(geometry.z)));
}

}  // namespace

Status detail::pool_once(const char* op, const BakedPool* baked, const TensorView& src,
                         const MutableTensorView& dst, const PoolOptions& options,
                         const Context& context) {
  PoolGeometry geometry;
  SYLVITE_TRY(check_tensor_layout(op, "src", src));
  SYLVITE_TRY(check_view({op, "src", src.storage()}));
  SYLVITE_TRY(find_geometry(op, src, options, geometry));
  return run_pool(op, geometry, src, dst, context, baked);
}

Status pool(const TensorView& src, const MutableTensorView& dst, const PoolOptions& options,
            const Context& context) {
  return pool_once("pool", nullptr, src, dst, options, context);
}

struct Pool::State {
  PoolGeometry geometry;
};

Pool::Pool() = default;
Pool::Pool(Pool&& other) noexcept = default;
Pool& Pool::operator=(Pool&& other) noexcept = default;
Pool::~Pool() = default;

Result<Pool> Pool::plan(const TensorView& src, const PoolOptions& options, const Context& context) {
  constexpr const char* kOp = "Pool::plan";
  SYLVITE_TRY(check_context(kOp, context));
  SYLVITE_TRY(check_tensor_layout(kOp, "src", src));
  PoolGeometry geometry;
  SYLVITE_TRY(find_geometry(kOp, src, options, geometry));
  Pool plan;
  plan.state_.reset(new (std::nothrow) State{geometry});
  if (!plan.state_) return failure(StatusCode::out_of_memory, "%s: no memory for the plan", kOp);
  plan.src_ = TensorView(nullptr, src.type(), src.layout());
  plan.output_shape_ = geometry.output;
  return plan;
}

Status Pool::run(const TensorView& src, const MutableTensorView& dst,
                 const Context& context) const {
  constexpr const char* kOp = "Pool::run";
  if (!state_) return failure(StatusCode::invalid_argument, "%s: the plan was moved from", kOp);
  SYLVITE_TRY(check_shape(kOp, "src", src.shape(), src_.shape()));
  if (src.order() != src_.order()) {
    return failure(StatusCode::invalid_argument, "%s: src is not in the planned order", kOp);
  }
  SYLVITE_TRY(check_as_planned({kOp, "src", src.storage()}, src_.storage()));
  return run_pool(kOp, state_->geometry, src, dst, context);
}

}  // namespace sylvite
