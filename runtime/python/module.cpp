// sylvite._native. The package's Python files give the defaults, the names and the documentation.
// Nothing here calls back into Python, which at exit could end the thread inside these frames.
#include "bindings.h"
#include "descriptors.h"

namespace sylvite::python {
namespace {

Layout layout_of(const View& view) {
  const ImageView& v = view.image();
  return {static_cast<int>(v.type()),
          v.width(),
          v.height(),
          v.channels(),
          v.row_bytes(),
          v.device().is_cuda() ? v.device().index : -1};
}

void bind_views(nb::module_& module) {
  nb::class_<View>(module, "View")
      .def_prop_ro("is_direct", &View::is_direct)
      .def_prop_ro("is_read_only", &View::is_read_only)
      .def_prop_ro("shape", &View::shape)
      .def_prop_ro("dtype", &View::dtype)
      .def_prop_ro("layout", layout_of);
  module.def("view", View::of);
  module.def("greatest", [](const View& view, const Run& run) {
    const ImageView& pixels = view.image().empty() ? view.tensor().storage() : view.image();
    const auto found = released(run, [&](auto context) { return min_max(pixels, {}, context); });
    require(found.status());
    return found.value().max;
  });
}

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

// Returns the values, or none if they go to `out`.
template <class Returning, class Writing, class Options, class... Views>
std::vector<double> statistic(Returning returning, Writing writing, const Options& options,
                              Maybe out, const Run& run, const Views&... views) {
  if (out) {
    write(run, [&](const Context& context) {
      return writing(views.image()..., (*out)->image(), options, context);
    });
    return {};
  }
  const auto result = released(
      run, [&](const Context& context) { return returning(views.image()..., options, context); });
  require(result.status());
  return flat(result.value());
}

template <auto Returning, auto Writing>
std::vector<double> plain_statistic(const View& src, Maybe mask, Maybe out, const Run& run) {
  return statistic(Returning, Writing, StatisticsOptions{image_of(mask)}, out, run, src);
}

std::vector<double> any_norm(const View& src, Maybe other, int kind, Maybe mask, Maybe out,
                             const Run& run) {
  const NormOptions options{static_cast<Norm>(kind), image_of(mask)};
  if (!other) return statistic(norm, norm_into, options, out, run, src);
  return statistic(norm_diff, norm_diff_into, options, out, run, src, **other);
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

void bind_reductions(nb::module_& module) {
  module.def("reduce", [](const View& src, const View& out, int op, int to, const Run& run) {
    const ReduceOptions options{static_cast<ReduceOp>(op), static_cast<ReduceTo>(to)};
    write(run, [&](auto context) { return reduce(src.image(), out.image(), options, context); });
  });
  const auto run_normalize = [](const View& src, const View& out, Maybe mask, int by, double alpha,
                                double beta, const Run& run) {
    const NormalizeOptions options{static_cast<NormalizeBy>(by), alpha, beta, image_of(mask)};
    write(run, [&](auto context) { return normalize(src.image(), out.image(), options, context); });
  };
  module.def("normalize", run_normalize, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg());
  module.def("integral", [](const View& src, const View& out, bool squares, const Run& run) {
    write(run, [&](auto context) {
      return (squares ? sqr_integral : integral)(src.image(), out.image(), context);
    });
  });
}

Remap plan_remap(const Layout& layout, const View& map_x, Maybe map_y, const RemapOptions& options,
                 const Run& run) {
  const ImageView src = without_pixels(layout);
  ImageView x = map_x.image(), y = image_of(map_y).value_or(x);
  Result<Remap> plan = released(run, [&](const Context& context) {
    // Planning ignores warm_up, so maps that are only to be checked are cut down to nothing.
    if (context.warm_up && x.width() == y.width() && x.height() == y.height()) {
      x = x.region({0, 0, 0, 0});
      y = y.region({0, 0, 0, 0});
    }
    return map_y ? Remap::plan(src, x, y, options, context) : Remap::plan(src, x, options, context);
  });
  require(plan.status());
  return std::move(plan).value();
}

void bind_filters(nb::module_& module) {
  nb::class_<RemapOptions>(module, "RemapOptions")
      .def("__init__",
           [](RemapOptions* self, int interpolation, int border, const std::vector<double>& value) {
             new (self) RemapOptions{static_cast<Interpolation>(interpolation),
                                     static_cast<Border>(border), border_value(value)};
           });
  const auto run_remap = [](const View& src, const View& x, Maybe y, const View& out,
                            const RemapOptions& options, const Run& run) {
    write(run, [&](auto context) {
      return y ? remap(src.image(), x.image(), (*y)->image(), out.image(), options, context)
               : remap(src.image(), x.image(), out.image(), options, context);
    });
  };
  module.def("remap", run_remap, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  nb::class_<Remap>(module, "Remap")
      .def("run", [](const Remap& plan, const View& src, const View& out, const Run& run) {
        write(run, [&](auto context) { return plan.run(src.image(), out.image(), context); });
      });
  module.def("plan_remap", plan_remap, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  module.def("convolve",
             [](const View& src, const View& taps, const View& out, int64_t scale, int rounding,
                int border, const std::vector<double>& value, const Run& run) {
               const ConvolveOptions options{scale, static_cast<Rounding>(rounding),
                                             static_cast<Border>(border), border_value(value)};
               write(run, [&](auto context) {
                 return convolve(src.image(), taps.image(), out.image(), options, context);
               });
             });
}

using AnyOperand = std::variant<const View*, std::vector<double>>;

void run_pointwise(const std::string& name, const std::vector<AnyOperand>& operands,
                   const std::vector<std::vector<double>>& numbers, int choice,
                   const std::vector<int>& channels, const View& out, const Run& run) {
  const auto& all = detail::ops::kAll;
  const auto* op =
      *std::find_if(all.begin(), all.end(), [&](auto* one) { return one->name == name; });
  detail::PointwiseCall call{{}, {}, choice, {channels.data(), channels.size()}};
  for (size_t i = 0; i < operands.size(); ++i) {
    const auto* view = std::get_if<0>(&operands[i]);
    call.operands.at(i) = view != nullptr ? Operand((*view)->image())
                                          : numbers_in<Numbers>(std::get<1>(operands[i]), "b");
  }
  for (size_t i = 0; i < numbers.size(); ++i)
    call.numbers.at(i) = numbers_in<Numbers>(numbers[i], op->pointwise.numbers[i].name);
  write(run, [&](auto context) { return op->pointwise.call(call, out.image(), context); });
}

// What needs nothing but the ops' descriptors.
void bind_described(nb::module_& module) {
  module.def("option_words", [] {
    std::map<std::string, std::map<std::string, std::vector<std::string>>> words;
    for (const detail::OpDescriptor* op : detail::ops::kAll) {
      for (const detail::Choice& option : op->choices) {
        if (option.name != nullptr)
          words[op->name][option.name] = {option.words, option.words + option.count};
      }
    }
    return words;
  });
  module.def("pointwise", run_pointwise);
}

}  // namespace
}  // namespace sylvite::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own.
  // What a daemon thread holds is never freed, and that is no fault of the program's.
  nanobind::set_leak_warnings(false);
  sylvite::python::bind_views(module);
  sylvite::python::bind_statistics(module);
  sylvite::python::bind_reductions(module);
  sylvite::python::bind_filters(module);
  sylvite::python::bind_tensors(module);
  sylvite::python::bind_geometry(module);
  sylvite::python::bind_windows(module);
  sylvite::python::bind_described(module);
}
