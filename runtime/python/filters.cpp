// The bindings of the filters, morphology and histograms.
#include "bindings.h"

namespace sylvite::python {
namespace {

using Size = std::array<int64_t, 2>;
// A Border, and its value.
using Outside = std::tuple<int, std::vector<double>>;

template <class Options>
Options with_border(Options options, const Outside& outside) {
  options.border = static_cast<Border>(std::get<0>(outside));
  options.border_value = border_value(std::get<1>(outside));
  return options;
}

template <class Op, class Options>
void filter(Op op, const View& src, const View& out, const Options& options, const Run& run) {
  write(run, [&](auto context) { return op(src.image(), out.image(), options, context); });
}

void bind_weighted(nb::module_& module) {
  module.def("gaussian_blur", [](const View& src, const View& out, const Size& size,
                                 const std::array<double, 2>& sigma, const Outside& outside,
                                 const Run& run) {
    filter(gaussian_blur, src, out,
           with_border(GaussianBlurOptions{{size[0], size[1]}, {sigma[0], sigma[1]}}, outside),
           run);
  });
  module.def("box_blur", [](const View& src, const View& out, const Size& size,
                            const Outside& outside, const Run& run) {
    filter(box_blur, src, out, with_border(BoxBlurOptions{{size[0], size[1]}}, outside), run);
  });
  module.def("sobel", [](const View& src, const View& out, int64_t dx, int64_t dy, int64_t size,
                         const Outside& outside, const Run& run) {
    filter(sobel, src, out, with_border(SobelOptions{dx, dy, size}, outside), run);
  });
  module.def("scharr", [](const View& src, const View& out, int64_t dx, int64_t dy,
                          const Outside& outside, const Run& run) {
    filter(scharr, src, out, with_border(ScharrOptions{dx, dy}, outside), run);
  });
  module.def("laplacian", [](const View& src, const View& out, int64_t size, const Outside& outside,
                             const Run& run) {
    filter(laplacian, src, out, with_border(LaplacianOptions{size}, outside), run);
  });
  module.def("convolve_separable",
             [](const View& src, const View& row_taps, const View& column_taps, const View& out,
                const Outside& outside, const Run& run) {
               const auto options = with_border(ConvolveSeparableOptions(), outside);
               write(run, [&](auto context) {
                 return convolve_separable(src.image(), row_taps.image(), column_taps.image(),
                                           out.image(), options, context);
               });
             });
  module.def("adaptive_threshold", [](const View& src, const View& out, const Size& size,
                                      double offset, bool inverted, const Run& run) {
    filter(adaptive_threshold, src, out,
           AdaptiveThresholdOptions{{size[0], size[1]}, offset, inverted}, run);
  });
}

// An element comes in a list of one or none.
void bind_ordered(nb::module_& module) {
  using Element = std::vector<const View*>;
  const auto element_in = [](const Element& element) {
    return image_of(element.empty() ? Maybe() : element[0]);
  };
  module.def("median_blur", [](const View& src, const View& out, int64_t size, const Run& run) {
    filter(median_blur, src, out, MedianBlurOptions{size}, run);
  });
  for (const auto& [name, op] : {std::pair{"erode", &erode}, {"dilate", &dilate}}) {
    module.def(name, [=, op = op](const View& src, const View& out, const Size& size,
                                  const Element& element, const Run& run) {
      filter(op, src, out, ElementOptions{{size[0], size[1]}, element_in(element)}, run);
    });
  }
  module.def("morphology", [=](const View& src, const View& out, int op, const Size& size,
                               const Element& element, const Run& run) {
    filter(
        morphology, src, out,
        MorphologyOptions{static_cast<MorphologyOp>(op), {size[0], size[1]}, element_in(element)},
        run);
  });
}

void bind_counts(nb::module_& module) {
  using End = std::optional<double>;
  module.def(
      "histogram",
      [](const View& src, const View& out, int64_t bins, End low, End high, Maybe mask,
         const Run& run) {
        filter(histogram, src, out, HistogramOptions{bins, low, high, image_of(mask)}, run);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
      nb::arg());
  module.def("otsu_level", [](const View& src, const Run& run) {
    const Result<int64_t> level =
        released(run, [&](auto context) { return otsu_level(src.image(), context); });
    require(level.status());
    return level.value();
  });
  module.def("otsu_level_into", [](const View& src, const View& out, const Run& run) {
    write(run, [&](auto context) { return otsu_level_into(src.image(), out.image(), context); });
  });
  module.def("equalize", [](const View& src, const View& out, const Run& run) {
    write(run, [&](auto context) { return equalize(src.image(), out.image(), context); });
  });
}

}  // namespace

void bind_windows(nb::module_& module) {
  bind_weighted(module);
  bind_ordered(module);
  bind_counts(module);
}

}  // namespace sylvite::python
