// Chains of the library's definitions, each written as its calls and handed to a schedule.
// chains_test.cpp holds each against the same calls made one after another.
#include "columns_schedule.h"
#include "fold_schedule.h"
#include "generators/ops/convolve.h"
#include "generators/ops/integral.h"
#include "generators/ops/pool.h"
#include "generators/ops/reduce.h"
#include "generators/ops/remap.h"
#include "generators/ops/statistics.h"
#include "inputs/chain_to_image.h"
#include "inputs/chain_to_values.h"
#include "scan_schedule.h"
#include "shells/baked_convolve.h"
#include "shells/shell.h"
#include "stencil_schedule.h"
#include "store_schedule.h"
#include "tests/chains/taps.h"
#include "windows_schedule.h"

namespace sylvite::gen {
namespace {

using Halide::Internal::const_false;
using Halide::Internal::make_bool;

template <class Derived, class Inputs>
class ChainShell : public Shell<Derived, Inputs> {
 public:
  Parameter<int> channels{"channels", 1};
  Parameter<Type> result{"result", Halide::Float(64)};

  void configure() {
    this->in.chain.frame.set_type(this->type);
    this->in.dst.set_type(result);
  }

 protected:
  Image input() { return this->image_in(this->in.chain.frame, channels.value()); }

  Image undistorted(const Image& src) {
    const Resampling bilinear{true, const_false(), const_false(), {0.0F, 0.0F, 0.0F, 0.0F}};
    return remap(src, this->image_in(this->in.chain.map_x), this->image_in(this->in.chain.map_y),
                 bilinear);
  }

  Filter filter_of(const test::ChainTaps& taps) const {
    const BorderRule border{make_bool(taps.border == Border::constant),
                            make_bool(taps.border == Border::replicate),
                            std::vector<Expr>(4, Expr(test::kChainBorderValue))};
    return constant_filter({taps.rows, taps.scale, true}, this->type, this->type, border);
  }
};

class ContrastShell : public ChainShell<ContrastShell, ChainToValuesInputs> {
 public:
  Parameter<bool> wide_taps{"wide_taps", false};
  FoldSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    const Image frame = input();
    const Filter blur = filter_of(wide_taps ? test::kWideTaps : test::kUnevenTaps);
    const Statistic contrast = mean_std_dev(convolve(undistorted(frame), blur));
    return schedule_for_device.realize(FoldProblem(contrast), const_false(), lowering);
  }
};

class SharpestShell : public ChainShell<SharpestShell, ChainToValuesInputs> {
 public:
  FoldSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    const Image frame = input();
    const Statistic sharpest =
        min_max_loc(difference(convolve(frame, filter_of(test::kSmallTaps)), frame));
    return schedule_for_device.realize(FoldProblem(sharpest), const_false(), lowering);
  }
};

// Two stencils in a row, of which the first is used twice.
class BandPassShell : public ChainShell<BandPassShell, ChainToImageInputs> {
 public:
  StencilSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    const Image once = convolve(input(), filter_of(test::kUnevenTaps));
    return schedule_for_device.realize(
        difference(convolve(once, filter_of(test::kSmallTaps)), once), lowering);
  }
};

// The other sinks, and a gather, each reading a stencil.
template <class Derived>
class BlurredShell : public ChainShell<Derived, ChainToImageInputs> {
 protected:
  Image blurred() { return convolve(this->input(), this->filter_of(test::kSmallTaps)); }
};

class WarpShell : public BlurredShell<WarpShell> {
 public:
  StoreSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    return schedule_for_device.realize({undistorted(blurred())}, const_false(), lowering);
  }
};

class ScanShell : public BlurredShell<ScanShell> {
 public:
  ScanSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    in.written.dim(0).set_min(0).dim(1).set_min(0);
    const Image src = blurred();
    return schedule_for_device.realize({integral(src, result), in.written, src.extent().height},
                                       false, lowering);
  }
};

class RowSumsShell : public BlurredShell<RowSumsShell> {
 public:
  FoldSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    return schedule_for_device.realize({reduce_by_sum(blurred(), 1), 1}, const_false(), lowering);
  }
};

class ColumnSumsShell : public BlurredShell<ColumnSumsShell> {
 public:
  ColumnsSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    const Image src = blurred();
    const Expr& rows = src.extent().height;
    return schedule_for_device.realize(reduce_by_sum(src, 1), {1, rows, rows}, false, const_false(),
                                       lowering);
  }
};

class HalveShell : public BlurredShell<HalveShell> {
 public:
  WindowsSchedule schedule_for_device;

  Func define(const Lowering& lowering) {
    const Image src = blurred();
    const auto halved = [](const Expr& size) {
      return WindowAxis{size, size / 2, 2, 2, 1, 0, 0, size};
    };
    const Windows windows{
        1, 1, halved(src.extent().width), halved(src.extent().height), {1, 1, 1, 1, 1, 0, 0, 1}};
    return schedule_for_device.realize(
        {pool(src, type, windows, PoolKind::average, 0), const_false(), const_false()}, lowering);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::ContrastShell, contrast)
HALIDE_REGISTER_GENERATOR(sylvite::gen::SharpestShell, sharpest)
HALIDE_REGISTER_GENERATOR(sylvite::gen::BandPassShell, band_pass)
HALIDE_REGISTER_GENERATOR(sylvite::gen::WarpShell, warp)
HALIDE_REGISTER_GENERATOR(sylvite::gen::ScanShell, scan)
HALIDE_REGISTER_GENERATOR(sylvite::gen::RowSumsShell, row_sums)
HALIDE_REGISTER_GENERATOR(sylvite::gen::ColumnSumsShell, column_sums)
HALIDE_REGISTER_GENERATOR(sylvite::gen::HalveShell, halve)
