// sylvite._native. The package's Python files give the defaults, the names and the documentation.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>
#include <sylvite/sylvite.h>

#include "arrays.h"

namespace sylvite::python {
namespace {

using Run = std::pair<uintptr_t, int>;  // The stream, and the number of threads.
using Array = nb::handle;
using Maybe = const std::optional<nb::object>&;
using Counts = std::vector<int64_t>;

template <class Call>
auto released(const Run& run, Call call) {
  Context context;
  context.stream = reinterpret_cast<void*>(run.first);
  context.threads = run.second;
  const nb::gil_scoped_release release;
  return call(context);
}

template <class Call>
nb::object write(Array out, const Run& run, std::optional<TensorOrder> order, Call call) {
  const Borrowed dst(out, "out", order, true);
  require(released(run, [&](const Context& context) { return call(dst, context); }));
  return dst.finish();
}

struct Optional {
  Optional(Maybe array, const char* argument) {
    if (array) view = borrowed.emplace(*array, argument).image();
  }

  std::optional<Borrowed> borrowed;
  std::optional<ImageView> view;
};

std::vector<double> flat(const PerChannel& values) {
  return {values.begin(), values.end()};
}
std::vector<double> flat(double value) {
  return {value};
}
std::vector<double> flat(int64_t count) {
  return {static_cast<double>(count)};
}
std::vector<double> flat(const MinMax& found) {
  return {found.min, found.max};
}
std::vector<double> flat(const MinMaxLoc& found) {
  std::vector<double> values = {found.min, found.max};
  for (const int64_t place : {found.min_at.x, found.min_at.y, found.max_at.x, found.max_at.y})
    values.push_back(static_cast<double>(place));
  return values;
}
std::vector<double> flat(const MeanStdDev& found) {
  std::vector<double> values = flat(found.mean);
  values.insert(values.end(), found.std_dev.begin(), found.std_dev.end());
  return values;
}

// A list of the values, or `out` with them in it.
template <class Returning, class Writing, class Options, class... Images>
nb::object statistic(Returning returning, Writing writing, const Options& options, Maybe out,
                     const Run& run, const Images&... images) {
  if (out) {
    return write(*out, run, {}, [&](const Borrowed& dst, const Context& context) {
      return writing(images.image()..., dst.image(), options, context);
    });
  }
  const auto result = released(
      run, [&](const Context& context) { return returning(images.image()..., options, context); });
  require(result.status());
  return nb::cast(flat(result.value()));
}

template <auto Returning, auto Writing>
nb::object plain_statistic(Array src, Maybe mask, Maybe out, const Run& run) {
  const Optional selection(mask, "mask");
  return statistic(Returning, Writing, StatisticsOptions{selection.view}, out, run,
                   Borrowed(src, "src"));
}

nb::object any_norm(Array src, Maybe other, int kind, Maybe mask, Maybe out, const Run& run) {
  const Optional selection(mask, "mask");
  const NormOptions options{static_cast<Norm>(kind), selection.view};
  if (!other) return statistic(norm, norm_into, options, out, run, Borrowed(src, "src"));
  return statistic(norm_diff, norm_diff_into, options, out, run, Borrowed(src, "src"),
                   Borrowed(*other, "other"));
}

void bind_statistics(nb::module_& module) {
  const auto bind = [&](const char* name, auto function) {
    module.def(name, function, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg());
  };
  bind("sum", plain_statistic<sum, sum_into>);
  bind("abs_sum", plain_statistic<abs_sum, abs_sum_into>);
  bind("sqr_sum", plain_statistic<sqr_sum, sqr_sum_into>);
  bind("min_max", plain_statistic<min_max, min_max_into>);
  bind("min_max_loc", plain_statistic<min_max_loc, min_max_loc_into>);
  bind("count_non_zero", plain_statistic<count_non_zero, count_non_zero_into>);
  bind("mean_std_dev", plain_statistic<mean_std_dev, mean_std_dev_into>);
  module.def("norm", any_norm, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none(),
             nb::arg().none(), nb::arg());
}

template <class Call>
nb::object image_to_image(Array src, Array out, const Run& run, Call call) {
  const Borrowed from(src, "src");
  return write(out, run, {}, [&](const Borrowed& dst, const Context& context) {
    return call(from.image(), dst.image(), context);
  });
}

void bind_reductions(nb::module_& module) {
  module.def("reduce", [](Array src, Array out, int op, int to, const Run& run) {
    return image_to_image(src, out, run, [&](auto from, auto dst, auto context) {
      return reduce(from, dst, {static_cast<ReduceOp>(op), static_cast<ReduceTo>(to)}, context);
    });
  });
  const auto run_normalize = [](Array src, Array out, Maybe mask, int by, double alpha, double beta,
                                const Run& run) {
    const Optional selection(mask, "mask");
    return image_to_image(src, out, run, [&](auto from, auto dst, auto context) {
      return normalize(from, dst, {static_cast<NormalizeBy>(by), alpha, beta, selection.view},
                       context);
    });
  };
  module.def("normalize", run_normalize, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg());
  module.def("integral", [](Array src, Array out, bool squares, const Run& run) {
    return image_to_image(src, out, run, squares ? sqr_integral : integral);
  });
}

BorderValue border_value(const std::vector<double>& v) {
  if (v.empty() || v.size() > 4)
    throw nb::value_error("border_value must be one number, or one for each channel");
  if (v.size() <= 2) return v.size() == 1 ? BorderValue(v[0]) : BorderValue(v[0], v[1]);
  return v.size() == 3 ? BorderValue(v[0], v[1], v[2]) : BorderValue(v[0], v[1], v[2], v[3]);
}

void bind_filters(nb::module_& module) {
  nb::class_<RemapOptions>(module, "RemapOptions")
      .def("__init__",
           [](RemapOptions* self, int interpolation, int border, const std::vector<double>& value) {
             new (self) RemapOptions{static_cast<Interpolation>(interpolation),
                                     static_cast<Border>(border), border_value(value)};
           });
  const auto run_remap = [](Array src, Array map_x, Maybe map_y, Array out,
                            const RemapOptions& options, const Run& run) {
    const Borrowed x(map_x, "map_x");
    const Optional y(map_y, "map_y");
    return image_to_image(src, out, run, [&](auto from, auto dst, auto context) {
      return y.view ? remap(from, x.image(), *y.view, dst, options, context)
                    : remap(from, x.image(), dst, options, context);
    });
  };
  module.def("remap", run_remap, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  const auto plan_remap = [](Remap* self, Array src, Array map_x, Maybe map_y,
                             const RemapOptions& options, const Run& run) {
    const Borrowed from(src, "src"), x(map_x, "map_x");
    const Optional y(map_y, "map_y");
    Result<Remap> plan = released(run, [&](const Context& context) {
      return y.view ? Remap::plan(from.image(), x.image(), *y.view, options, context)
                    : Remap::plan(from.image(), x.image(), options, context);
    });
    require(plan.status());
    new (self) Remap(std::move(plan).value());
  };
  nb::class_<Remap>(module, "Remap")
      .def("__init__", plan_remap, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("run", [](const Remap& plan, Array src, Array out, const Run& run) {
        return image_to_image(src, out, run, [&](auto from, auto dst, auto context) {
          return plan.run(from, dst, context);
        });
      });
  module.def("convolve", [](Array src, Array taps, Array out, int64_t scale, int rounding,
                            int border, const std::vector<double>& value, const Run& run) {
    const Borrowed weights(taps, "taps");
    const ConvolveOptions options{scale, static_cast<Rounding>(rounding),
                                  static_cast<Border>(border), border_value(value)};
    return image_to_image(src, out, run, [&](auto from, auto dst, auto context) {
      return convolve(from, weights.image(), dst, options, context);
    });
  });
}

PerAxis per_axis(const Counts& v) {
  if (v.size() > 3)
    throw nb::value_error("pool: an option must be one number, or one for each spatial axis");
  if (v.size() <= 1) return v.empty() ? PerAxis() : PerAxis(v[0]);
  return v.size() == 2 ? PerAxis(v[0], v[1]) : PerAxis(v[0], v[1], v[2]);
}

void bind_tensors(nb::module_& module) {
  // `make_out` is given the output's spatial sides.
  module.def(
      "pool", [](Array src, const nb::callable& make_out, int order, int kind, int padding,
                 bool ceil, int64_t zero_point, const std::array<Counts, 6>& axes, const Run& run) {
        const auto& [window, stride, dilation, before, after, counted] = axes;
        const PoolOptions options{static_cast<PoolKind>(kind),
                                  per_axis(window),
                                  per_axis(stride),
                                  per_axis(dilation),
                                  static_cast<Padding>(padding),
                                  per_axis(before),
                                  per_axis(after),
                                  ceil,
                                  per_axis(counted),
                                  zero_point};
        const Borrowed from(src, "src", static_cast<TensorOrder>(order));
        const Result<Pool> plan = Pool::plan(from.tensor(), options);
        require(plan.status());
        const TensorShape shape = plan.value().output_layout().shape;
        const nb::tuple sides = shape.spatial_axes() == 2
                                    ? nb::make_tuple(shape.height(), shape.width())
                                    : nb::make_tuple(shape.depth(), shape.height(), shape.width());
        return write(make_out(sides), run, from.tensor().order(),
                     [&](const Borrowed& dst, const Context& context) {
                       return plan.value().run(from.tensor(), dst.tensor(), context);
                     });
      });
  module.def("reorder", [](Array src, int from_order, Array out, int to_order, int64_t channels,
                           const Run& run) {
    // An array of blocks does not say how many of its last block's channels are real.
    const auto trimmed = [&](const MutableTensorView& view) {
      TensorLayout layout = view.layout();
      const TensorShape& s = view.shape();
      if (view.order() != TensorOrder::nc4hw4 || (channels + 3) / 4 * 4 != s.channels())
        return view;
      layout.shape = s.spatial_axes() == 2
                         ? TensorShape(s.batch(), channels, s.height(), s.width())
                         : TensorShape(s.batch(), channels, s.depth(), s.height(), s.width());
      return tensor(view.data(), view.type(), layout);
    };
    const Borrowed from(src, "src", static_cast<TensorOrder>(from_order));
    return write(out, run, static_cast<TensorOrder>(to_order),
                 [&](const Borrowed& dst, const Context& context) {
                   return reorder(trimmed(from.tensor()), trimmed(dst.tensor()), context);
                 });
  });
}

}  // namespace
}  // namespace sylvite::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own.
  sylvite::python::bind_statistics(module);
  sylvite::python::bind_reductions(module);
  sylvite::python::bind_filters(module);
  sylvite::python::bind_tensors(module);
}
