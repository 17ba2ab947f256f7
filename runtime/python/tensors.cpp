// The ops that take tensors.
#include "bindings.h"

namespace sylvite::python {
namespace {

PerAxis per_axis(const Counts& v) {
  if (v.size() > 3)
    throw nb::value_error("pool: an option must be one number, or one for each spatial axis");
  if (v.size() <= 1) return v.empty() ? PerAxis() : PerAxis(v[0]);
  return v.size() == 2 ? PerAxis(v[0], v[1]) : PerAxis(v[0], v[1], v[2]);
}

void make_options(PoolOptions* self, int kind, int padding, bool ceil, int64_t zero_point, double p,
                  const std::array<Counts, 6>& axes) {
  const auto& [window, stride, dilation, before, after, counted] = axes;
  new (self) PoolOptions{static_cast<PoolKind>(kind),
                         per_axis(window),
                         per_axis(stride),
                         per_axis(dilation),
                         static_cast<Padding>(padding),
                         per_axis(before),
                         per_axis(after),
                         ceil,
                         per_axis(counted),
                         zero_point,
                         p};
}

Pool plan_pool(const View& src, const PoolOptions& options) {
  Result<Pool> plan = Pool::plan(src.tensor(), options);
  require(plan.status());
  return std::move(plan).value();
}

Counts output_sides(const Pool& plan) {
  const TensorShape shape = plan.output_layout().shape;
  if (shape.spatial_axes() == 2) return {shape.height(), shape.width()};
  return {shape.depth(), shape.height(), shape.width()};
}

// An array of blocks does not say how many of its last block's channels are real.
MutableTensorView with_channels(const MutableTensorView& view, int64_t channels) {
  TensorLayout layout = view.layout();
  const TensorShape& s = view.shape();
  if (view.order() != TensorOrder::nc4hw4 || (channels + 3) / 4 * 4 != s.channels()) return view;
  layout.shape = s.spatial_axes() == 2
                     ? TensorShape(s.batch(), channels, s.height(), s.width())
                     : TensorShape(s.batch(), channels, s.depth(), s.height(), s.width());
  return tensor(view.data(), view.type(), layout);
}

}  // namespace

void bind_tensors(nb::module_& module) {
  nb::class_<Pool>(module, "Pool")
      .def_prop_ro("output_sides", output_sides)
      .def("run", [](const Pool& plan, const View& src, const View& out, const Run& run) {
        write(run, [&](auto context) { return plan.run(src.tensor(), out.tensor(), context); });
      });
  nb::class_<PoolOptions>(module, "PoolOptions").def("__init__", make_options);
  module.def("plan_pool", plan_pool);
  module.def("pool_with_indices", [](const View& src, const View& out, const View& indices,
                                     const PoolOptions& options, int indexing, const Run& run) {
    write(run, [&](auto context) {
      return pool_with_indices(src.tensor(), out.tensor(), indices.tensor(), options,
                               static_cast<PoolIndexing>(indexing), context);
    });
  });
  module.def("reduce_height", [](const View& src, const View& out, int op, const Run& run) {
    const ReduceTensorOptions options{static_cast<ReduceOp>(op), TensorAxis::height};
    write(run, [&](auto context) {
      return reduce_tensor(src.tensor(), out.tensor(), options, context);
    });
  });
  module.def("reorder", [](const View& src, const View& out, int64_t channels, const Run& run) {
    write(run, [&](auto context) {
      return reorder(with_channels(src.tensor(), channels), with_channels(out.tensor(), channels),
                     context);
    });
  });
}

}  // namespace sylvite::python
