#include "generators/ops/histogram.h"

#include "histogram_schedule.h"
#include "inputs/histogram.h"
#include "inputs/levels.h"
#include "schedules/fused/kernel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

class HistogramShell : public Shell<HistogramShell, HistogramInputs> {
 public:
  HistogramSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    Func output = stand_in_output();
    Code code;
    const auto once = [&](const Expr& value) { return code.let(value); };
    const CountJob job{
        histogram({in.bins, in.low, in.high, in.scale, in.shift}, arithmetic(), once),
        type,
        in.address,
        in.pitch,
        in.mask_address,
        in.mask_pitch,
        in.width,
        in.height,
        in.channels,
        {output.name(), UInt(32)}};
    schedule_for_device.write(code, job, lowering.target());
    make_body(code, {output.name()}, lowering);
    return output;
  }
};

// From a histogram with a bin for each value: Otsu's level, or else the table that equalizes.
class LevelsShell : public Shell<LevelsShell, LevelsInputs> {
 public:
  Parameter<bool> otsu{"otsu", false};
  HistogramSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    Func output = stand_in_output();
    HistogramSchedule::write_levels(
        code_, {"counts", UInt(32)}, in.bins, [&](const LevelLoops& loops) {
          const Tally all = loops.for_each([](const Expr&, const Expr&, const Tally&) {});
          otsu ? write_level(loops, all, {output.name(), Float(64)})
               : write_table(loops, all, {output.name(), UInt(8)});
        });
    make_body(code_, {"counts", output.name()}, lowering);
    return output;
  }

 private:
  void write_level(const LevelLoops& loops, const Tally& all, const Array& dst) {
    const Array best = started(code_, f64(-1)), chosen = started(code_, i64(0));
    loops.for_each([&](const Expr& own_level, const Expr& own, const Tally& up_to) {
      const Array own_score = started(code_, f64(-2));
      code_.when(own > 0,
                 [&] { code_.add(own_score.store(0, otsu_score(own_level, up_to, all))); });
      loops.in_order(own_level, own_score.load(0), [&](const Expr& level, const Expr& score) {
        code_.when(beats(score, best.load(0)), [&] {
          code_.add(best.store(0, score));
          code_.add(chosen.store(0, level));
        });
      });
    });
    code_.when(loops.is_first_worker, [&] { code_.add(dst.store(0, f64(chosen.load(0)))); });
  }

  void write_table(const LevelLoops& loops, const Tally& all, const Array& dst) {
    const Array least = started(code_, i64(0));
    loops.for_each([&](const Expr& level, const Expr& own, const Tally& up_to) {
      loops.in_order(level, own, [&](const Expr&, const Expr& count) {
        code_.add(least.store(0, select(least.load(0) == 0, count, least.load(0))));
      });
      code_.add(dst.store(level, equalized(level, up_to, all, least.load(0))));
    });
  }

  Code code_;
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::HistogramShell, histogram)
HALIDE_REGISTER_GENERATOR(sylvite::gen::LevelsShell, levels)
