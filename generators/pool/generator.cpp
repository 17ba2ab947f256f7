// Compiled once for each device, against that device's pool_schedule.h.
#include <Halide.h>

#include "generators/branches.h"
#include "generators/pool/pool.h"
#include "generators/wide_indexes.h"
#include "pool_schedule.h"

namespace sylvite::gen {
namespace {

class PoolGenerator : public Halide::Generator<PoolGenerator> {
 public:
  GeneratorParam<Halide::Type> type{"type", Halide::Float(32)};
  GeneratorParam<PoolKind> kind{
      "kind",
      PoolKind::max,
      {{"max", PoolKind::max}, {"average", PoolKind::average}, {"l2", PoolKind::l2}}};
  GeneratorParam<PoolForm> form{"form",
                                PoolForm::each,
                                {{"each", PoolForm::each},
                                 {"channels", PoolForm::channels},
                                 {"span", PoolForm::span},
                                 {"plane", PoolForm::plane},
                                 {"pixels1", PoolForm::pixels1},
                                 {"pixels2", PoolForm::pixels2},
                                 {"single1", PoolForm::single1},
                                 {"single2", PoolForm::single2},
                                 {"pairs", PoolForm::pairs},
                                 {"rows1", PoolForm::rows1},
                                 {"rows2", PoolForm::rows2},
                                 {"rows", PoolForm::rows},
                                 {"flat", PoolForm::flat}}};
  GeneratorParam<bool> favours_depth{"favours_depth", false};
  GeneratorParam<bool> whole_lines{"whole_lines", false};
  // What sylvite_add_kernel() fixes: lists such as "3,3", outermost first, and counts or else 0.
  GeneratorParam<std::string> baked_window{"baked_window", ""}, baked_stride{"baked_stride", ""},
      baked_padding{"baked_padding", ""};
  GeneratorParam<int> baked_channels{"baked_channels", 0}, baked_width{"baked_width", 0},
      baked_height{"baked_height", 0};
  PoolSchedule schedule_for_device;

  // In the order of runtime/ops/pool.cpp. Each axis has the fields of PoolAxis.
  Input<Buffer<void, 2>> src{"src"};
  Input<int> channels{"channels", 1, 1, INT32_MAX}, volumes{"volumes"}, zero_point{"zero_point"};
  Input<bool> src_is_dense{"src_is_dense"}, dst_is_dense{"dst_is_dense"};
  Input<int[8]> along{"along"}, down{"down"}, deep{"deep"};
  Output<Buffer<void, 2>> dst{"dst"};

  void configure() {
    const Halide::Type stored = type.value() == Float(16) ? UInt(16) : type.value();
    src.set_type(stored);
    dst.set_type(stored);
  }

  void generate() {
    src.dim(0).set_min(0).dim(1).set_min(0);
    const PoolArguments in = arguments();
    const PoolProblem problem{in, form, src, get_target(), whole_lines};
    const PoolBlocking blocking = schedule_for_device.blocking(problem);
    const auto finish = [&](auto stages) {
      dst = stages.output;
      dst.dim(0).set_min(0).dim(1).set_min(0);
      widen_strided_indexes(get_pipeline());
      schedule_for_device.apply(get_pipeline(), stages, problem);
      sink_into_branches(get_pipeline());
      expand_deferred_values(get_pipeline());
    };
    if (form.value() == PoolForm::pairs) return finish(pool_pairs(in, blocking));
    if (form.value() < PoolForm::rows1) return finish(pool_by_windows(in, form, blocking));
    finish(form.value() == PoolForm::flat ? pool_flat(in, blocking)
                                          : pool_by_rows(in, form, blocking));
  }

 private:
  // What a form takes for granted is a constant here.
  PoolArguments arguments() {
    const auto axis = [](const Input<int[8]>& v) {
      return PoolAxis{v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]};
    };
    PoolArguments in{{kind, type, zero_point, PoolSchedule::arithmetic(get_target())},
                     src,
                     channels,
                     volumes,
                     src_is_dense,
                     dst_is_dense,
                     axis(along),
                     axis(down),
                     axis(deep)};
    const PoolForm chosen = form;
    if (chosen == PoolForm::channels) in.combiner.narrow_to_one_chain();
    const bool halves = chosen == PoolForm::pairs || chosen == PoolForm::rows2;
    if (chosen == PoolForm::span || chosen == PoolForm::plane || halves) in.channels = 1;
    if (chosen >= PoolForm::span && chosen != PoolForm::rows) in.x.dilation = 1;
    if (chosen > PoolForm::span && chosen != PoolForm::rows) in.y.dilation = in.z.dilation = 1;
    if (chosen == PoolForm::rows1) in.x.stride = 1;
    if (halves) in.x.stride = 2;
    const auto whole = [](const Expr& size) { return PoolAxis{size, 1, size, 1, 1, 0, 0, size}; };
    if (chosen == PoolForm::plane)
      std::tie(in.x, in.y, in.z) = std::tuple(whole(in.x.size), whole(1), whole(1));
    in.favours_depth = favours_depth;
    if (!baked_window.value().empty()) bake(in);
    return in;
  }

  void bake(PoolArguments& in) const {
    for (const auto& [list, field, in_2d] :
         {std::tuple{baked_window.value(), &PoolAxis::window, "1"},
          {baked_stride.value(), &PoolAxis::stride, "1"},
          {baked_padding.value(), &PoolAxis::pad, "0"}}) {
      std::vector<std::string> values = Halide::Internal::split_string(in_2d + ("," + list), ",");
      for (PoolAxis* axis : {&in.x, &in.y, &in.z}) {
        axis->*field = std::stoi(values.back());
        axis->dilation = 1;
        values.pop_back();
      }
    }
    const auto cells =
        Halide::Internal::as_const_int(simplify(in.x.window * in.y.window * in.z.window));
    if (form.value() == PoolForm::pixels1 && *cells <= kMaxChain) in.combiner.narrow_to_one_chain();
    in.favours_depth = !Halide::Internal::is_const_one(in.z.window);
    if (baked_channels > 0) in.channels = baked_channels;
    if (baked_width > 0) in.x.size = baked_width;
    if (baked_height > 0) in.y.size = baked_height;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::PoolGenerator, pool)
