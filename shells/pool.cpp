#include "generators/ops/pool.h"

#include "inputs/pool.h"
#include "paths/pool_paths.h"
#include "shells/shell.h"
#include "windows_schedule.h"

namespace sylvite::gen {
namespace {

using detail::PoolPath;

// From a list such as "3,3", outermost first, to x, y and z.
std::array<int, 3> per_axis(const std::string& list, int without_depth) {
  std::vector<int> values;
  for (const std::string& word : Halide::Internal::split_string(list, ","))
    values.push_back(std::stoi(word));
  return detail::innermost_first(values, without_depth);
}

// What a form takes for granted is a constant in its kernel.
void assume(const PoolForm& form, Windows& windows) {
  auto& [channels, volumes, x, y, z] = windows;
  const PoolLoops loops = form.loops;
  const bool has_tiles = loops == PoolLoops::row_tiles;
  if (loops == PoolLoops::definition || loops == PoolLoops::by_channels) return;
  if ((has_tiles && form.stride == 0) || loops == PoolLoops::wide_windows) return;
  x.dilation = y.dilation = z.dilation = 1;
  if (has_tiles || loops == PoolLoops::pairs) x.stride = form.stride;
  if (loops == PoolLoops::whole_planes || loops == PoolLoops::pairs ||
      (has_tiles && form.stride == 2))
    channels = 1;
  const auto whole = [](const Expr& size) { return WindowAxis{size, 1, size, 1, 1, 0, 0, size}; };
  if (loops == PoolLoops::whole_planes)
    std::tie(x, y, z) = std::tuple(whole(x.size), whole(1), whole(1));
}

void fix(const detail::FixedWindows& fixed, Windows& windows) {
  const std::array axes = {&windows.x, &windows.y, &windows.z};
  for (size_t i = 0; i < axes.size(); ++i) {
    axes[i]->window = fixed.window[i];
    axes[i]->stride = fixed.stride[i];
    axes[i]->pad = fixed.pad[i];
    axes[i]->dilation = 1;
  }
  if (fixed.channels > 0) windows.channels = fixed.channels;
  if (fixed.width > 0) windows.x.size = fixed.width;
  if (fixed.height > 0) windows.y.size = fixed.height;
}

class PoolShell : public Shell<PoolShell, PoolInputs> {
 public:
  Choice<PoolKind> kind{"kind"};
  Choice<PoolPath> path{"pool_path"};
  Parameter<bool> indices{"indices", false};
  // What sylvite_add_kernel() fixes: lists such as "3,3", outermost first, and counts or else 0.
  Parameter<std::string> baked_window{"baked_window", ""}, baked_stride{"baked_stride", ""},
      baked_padding{"baked_padding", ""};
  Parameter<int> baked_channels{"baked_channels", 0}, baked_width{"baked_width", 0},
      baked_height{"baked_height", 0};
  WindowsSchedule schedule_for_device;

  void configure() {
    const Type stored = type.value() == Float(16) ? UInt(16) : type.value();
    in.src.set_type(stored);
    in.dst.set_type(indices ? Int(32) : stored);
  }

  Func define(const Lowering& lowering) {
    const auto axis = [](const AxisInputs& a) {
      return WindowAxis{a.size,     a.outputs, a.window,        a.stride,
                        a.dilation, a.pad,     a.counted_begin, a.counted_end};
    };
    Windows windows{in.channels, in.volumes, axis(in.x), axis(in.y), axis(in.z)};
    const PoolForm form = baked_window.value().empty() ? form_of(path.value()) : baked_form();
    assume(form, windows);
    if (form.fixed) fix(*form.fixed, windows);

    const Image src = loaded(in.src, 1, WindowsSchedule::arithmetic(get_target()));
    const PlaceRule rule{in.place.is_least, in.place.is_signed, in.place.indexing,
                         in.place.sides[0], in.place.sides[1],  in.place.sides[2]};
    WindowArguments all{indices ? pool_indices(src, type, windows, rule)
                                : pool(src, type, windows, kind, in.zero_point, in.p),
                        in.src_is_dense, in.dst_is_dense};
    const bool has_few_cells = form.loops == PoolLoops::small_windows && form.stride == 1 &&
                               form.fixed && form.fixed->cells() <= kMaxChain;
    if (form.loops == PoolLoops::by_channels || form.loops == PoolLoops::spaced_windows ||
        has_few_cells)
      all.combiner.narrow_to_one_chain();
    return schedule_for_device.realize(all, form, lowering);
  }

 private:
  PoolForm baked_form() const {
    const detail::FixedWindows fixed{per_axis(baked_window, 1),
                                     per_axis(baked_stride, 1),
                                     per_axis(baked_padding, 0),
                                     baked_channels,
                                     baked_width,
                                     baked_height};
    PoolForm form = form_of(path_for_baked(fixed, kind, type.value().bytes(), kIsCuda));
    form.fixed = fixed;
    form.is_deep = form.loops == PoolLoops::pairs && fixed.window[2] > 1;
    return form;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::PoolShell, pool)
