// The bindings of resize, the warps, the ops that only move pixels, and the ops on frames.
#include "bindings.h"

namespace sylvite::python {
namespace {

using Reals = std::vector<double>;
using Frame = std::vector<const View*>;  // One to three planes.
using Box = std::array<int64_t, 4>;

void bind_resize(nb::module_& module) {
  module.def("resize",
             [](const View& src, const View& out, int method, bool antialias, const Run& run) {
               write(run, [&](auto context) {
                 return resize(src.image(), out.image(),
                               {static_cast<Interpolation>(method), antialias}, context);
               });
             });
  nb::class_<Resize>(module, "Resize")
      .def("run", [](const Resize& plan, const View& src, const View& out, const Run& run) {
        write(run, [&](auto context) { return plan.run(src.image(), out.image(), context); });
      });
  module.def("plan_resize",
             [](const Layout& src, int64_t width, int64_t height, int method, bool antialias) {
               Result<Resize> plan = Resize::plan(without_pixels(src), width, height,
                                                  {static_cast<Interpolation>(method), antialias});
               require(plan.status());
               return std::move(plan).value();
             });
}

void run_warp(const View& src, const std::vector<MatrixRow>& rows, const View& out, bool inverse,
              const RemapOptions& sampling, const Run& run) {
  const WarpOptions options{inverse, sampling.interpolation, sampling.border,
                            sampling.border_value};
  write(run, [&](auto context) {
    return rows.size() == 2
               ? warp_affine(src.image(), {rows[0], rows[1]}, out.image(), options, context)
               : warp_perspective(src.image(), {rows[0], rows[1], rows[2]}, out.image(), options,
                                  context);
  });
}

void bind_moves(nb::module_& module) {
  module.def("flip",
             [](const View& src, const View& out, bool horizontal, bool vertical, const Run& run) {
               write(run, [&](auto context) {
                 return flip(src.image(), out.image(), {horizontal, vertical}, context);
               });
             });
  module.def("transpose", [](const View& src, const View& out, const Run& run) {
    write(run, [&](auto context) { return transpose(src.image(), out.image(), context); });
  });
  module.def("rotate", [](const View& src, const View& out, int64_t degrees, const Run& run) {
    write(run, [&](auto context) { return rotate(src.image(), out.image(), {degrees}, context); });
  });
  module.def("pad", [](const View& src, const View& out, const Box& sides, int border,
                       const Reals& value, const Run& run) {
    const PadOptions options{
        sides[0], sides[1], sides[2], sides[3], static_cast<Border>(border), border_value(value)};
    write(run, [&](auto context) { return pad(src.image(), out.image(), options, context); });
  });
}

MutablePlanes planes_of(const Frame& frame) {
  const auto plane = [&](size_t i) { return frame.at(i)->image(); };
  if (frame.size() == 1) return plane(0);
  return frame.size() == 2 ? MutablePlanes(plane(0), plane(1))
                           : MutablePlanes(plane(0), plane(1), plane(2));
}

void bind_colour(nb::module_& module) {
  nb::class_<YuvOptions>(module, "YuvOptions")
      .def("__init__", [](YuvOptions* self, int format, int matrix, bool full_range, int order) {
        new (self) YuvOptions{static_cast<PixelFormat>(format), static_cast<YuvMatrix>(matrix),
                              full_range, static_cast<ChannelOrder>(order)};
      });
  module.def("yuv_to_rgb",
             [](const Frame& src, const View& out, const YuvOptions& options, const Run& run) {
               write(run, [&, planes = planes_of(src)](auto context) {
                 return yuv_to_rgb(planes, out.image(), options, context);
               });
             });
  module.def("rgb_to_yuv",
             [](const View& src, const Frame& out, const YuvOptions& options, const Run& run) {
               write(run, [&, planes = planes_of(out)](auto context) {
                 return rgb_to_yuv(src.image(), planes, options, context);
               });
             });
}

// `choices` and `numbers` are in the order of the options.
void make_options(PreprocessOptions* self, const std::array<int, 5>& choices, int64_t shorter_side,
                  bool antialias, const std::array<Reals, 4>& numbers, bool full_range) {
  new (self) PreprocessOptions{static_cast<PixelFormat>(choices[0]),
                               static_cast<PreprocessOrder>(choices[1]),
                               static_cast<Fit>(choices[2]),
                               shorter_side,
                               static_cast<Interpolation>(choices[3]),
                               antialias,
                               numbers_in<Numbers>(numbers[0], "pad_value"),
                               numbers_in<Numbers>(numbers[1], "scale"),
                               numbers_in<Numbers>(numbers[2], "mean"),
                               numbers_in<Numbers>(numbers[3], "std"),
                               static_cast<YuvMatrix>(choices[4]),
                               full_range};
}

void run_preprocess(const std::vector<Frame>& src, const std::optional<std::vector<Box>>& boxes,
                    const View& out, const PreprocessOptions& options, const Run& run) {
  std::vector<Planes> frames;
  std::transform(src.begin(), src.end(), std::back_inserter(frames), planes_of);
  std::vector<Rect> regions;
  for (const auto& [x, y, width, height] : boxes.value_or(std::vector<Box>()))
    regions.push_back({x, y, width, height});
  write(run, [&](auto context) {
    return boxes ? preprocess(frames[0], regions, out.tensor(), options, context)
                 : preprocess(frames, out.tensor(), options, context);
  });
}

void bind_preprocess(nb::module_& module) {
  nb::class_<PreprocessOptions>(module, "PreprocessOptions").def("__init__", make_options);
  module.def("preprocess", run_preprocess, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("preprocess_placement", [](const Box& sizes, int fit, int64_t shorter_side) {
    const Result<Rect> placed = preprocess_placement(sizes[0], sizes[1], sizes[2], sizes[3],
                                                     {{}, {}, static_cast<Fit>(fit), shorter_side});
    require(placed.status());
    return Box{placed.value().x, placed.value().y, placed.value().width, placed.value().height};
  });
}

}  // namespace

void bind_geometry(nb::module_& module) {
  bind_resize(module);
  module.def("warp", run_warp);
  bind_moves(module);
  bind_colour(module);
  bind_preprocess(module);
}

}  // namespace sylvite::python
