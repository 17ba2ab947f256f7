#include "sylvite/pool.h"

#include <new>

#include "core/tensor_checks.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/pool_by_axes.h"
#include "ops/pool_by_filter.h"
#include "ops/pool_by_planes.h"
#include "ops/pool_call.h"
#include "paths/pool_paths.h"

namespace sylvite {

const detail::OpDescriptor detail::ops::pool = {
    "pool",
    kFourTypes | TypeSet{Type::s8, Type::f16},
    kAnyChannels,
    {{{"src"}}},
    {Output::pooled},
    {choice_of<PoolKind>("kind"), choice_of<Padding>("padding"), choice_of<TensorOrder>("order"),
     choice_of<PoolIndexing>("indexing")}};

namespace {

using namespace detail;

PoolKernel choose(const PoolCall& call, const TensorView& src, const BakedPool* baked) {
  const PoolGeometry& in = call.in;
  const bool keeps_axes = in.x.size == src.shape().width() && in.y.size == src.shape().height();
  if (baked != nullptr && src.order() == baked->order && keeps_axes) {
    const PoolPath path = path_for_baked(baked->fixed, in.kind, call.element_bytes, call.is_cuda);
    if (plain_path(call) == path) return {baked->kernel, form_of(path).loops};
  }
  const auto kernel_of = [&](PoolPath path) { return kernels::pool(src.type(), in.kind, path); };
  const PoolRow* row = first_path(kPoolPaths, call, [&](const PoolRow& one) {
    return is_built(kernel_of(one.path).kernel, src.device()) && may_take(one.name);
  });
  if (row == nullptr) row = &definition_for(call);
  return {kernel_of(row->path), row->form.loops};
}

// How a call runs: by a filter's kernels, or else by one of pool's own.
struct PoolWay {
  const PoolFilterRow* filter;
  decltype(&pool_by_axes) run;
  PoolKernel kernel;
};

Status pool_in_one_launch(const PoolKernel& kernel, const Call& call, const PoolCall& pooling,
                          const ImageView& from, const ImageView& to) {
  return launch_pool(kernel, call, pooling, from, to);
}

PoolWay find_way(const PoolCall& call, const TensorView& src, const BakedPool* baked) {
  if (baked != nullptr) return {nullptr, pool_in_one_launch, choose(call, src, baked)};
  const auto is_usable = [&](const PoolFilterRow& row) {
    return has_kernels(row.filter, src, call.in.channels) && may_take(row.name);
  };
  if (const PoolFilterRow* row = first_path(kPoolFilterPaths, call, is_usable))
    return {row, nullptr, {{kNoKernel}, PoolLoops::definition}};
  if (suits_two_passes(call)) {
    const auto kernel = kernels::pool(src.type(), call.in.kind, PoolPath::many_channels);
    if (is_built(kernel.kernel, src.device()) && may_take(kPoolByAxes))
      return {nullptr, pool_by_axes, {kernel, PoolLoops::by_channels}};
  }
  if (suits_transposes(call) && has_transposes(src.type()) && may_take(kPoolByPlanes))
    return {nullptr, pool_by_planes, choose(call.with(as_channels(call)), src, nullptr)};
  return {nullptr, pool_in_one_launch, choose(call, src, nullptr)};
}

// As for tensors that are dense and aligned.
PoolCall usual_call(const PoolGeometry& geometry, const TensorView& src) {
  const Type type = src.type();
  return {geometry,
          size_of(type),
          src.device().is_cuda(),
          true,
          true,
          type == Type::f32,
          type != Type::f32 && type != Type::f16};
}

// `planned` is the way of usual_call(). To find it again would be a fifth of a small call.
Status run_pool(const char* op, const PoolGeometry& geometry, const TensorView& src,
                const TensorView& dst, const Context& context, const BakedPool* baked,
                const PoolWay* planned) {
  SYLVITE_TRY(check_context(op, context));
  SYLVITE_TRY(check_tensor_output(op, dst, geometry.output, src));
  if (dst.order() != src.order()) {
    return failure(StatusCode::invalid_argument, "%s: dst is not in the order of src", op);
  }
  if (dst.storage().empty()) return {};

  const ImageView &from = src.storage(), &to = dst.storage();
  PoolCall call = usual_call(geometry, src);
  call.is_dense = is_dense(from) && is_dense(to);
  if (call.is_cuda) {
    const uintptr_t starts = address_of(from) | address_of(to) | from.row_bytes() | to.row_bytes();
    call.is_aligned = (starts & (4 * call.element_bytes - 1)) == 0;
  }
  const bool is_as_planned = planned != nullptr && call.is_dense && call.is_aligned &&
                             fast_path_filter.load(std::memory_order_relaxed) == nullptr;
  const PoolWay way = is_as_planned ? *planned : find_way(call, src, baked);
  if (way.filter != nullptr)
    return pool_by_filter(op, way.filter->filter, geometry, src, dst, context);
  return way.run(way.kernel, {op, context, src.device()}, call, from, to);
}

}  // namespace

Status detail::pool_once(const char* op, const BakedPool* baked, const TensorView& src,
                         const MutableTensorView& dst, const PoolOptions& options,
                         const Context& context) {
  PoolGeometry geometry;
  SYLVITE_TRY(check_tensor_layout(op, "src", src));
  SYLVITE_TRY(check_view({op, "src", src.storage()}));
  SYLVITE_TRY(find_geometry(op, src, options, geometry));
  return run_pool(op, geometry, src, dst, context, baked, nullptr);
}

Status pool(const TensorView& src, const MutableTensorView& dst, const PoolOptions& options,
            const Context& context) {
  return pool_once("pool", nullptr, src, dst, options, context);
}

struct Pool::State {
  PoolGeometry geometry;
  PoolWay way;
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
  plan.state_.reset(new (std::nothrow)
                        State{geometry, find_way(usual_call(geometry, src), src, nullptr)});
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
  return run_pool(kOp, state_->geometry, src, dst, context, nullptr, &state_->way);
}

}  // namespace sylvite
