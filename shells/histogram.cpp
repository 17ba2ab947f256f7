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
    const CountJob job{histogram({in.bins, in.low, in.high, in.scale, in.shift}),
                       type,
                       in.address,
                       in.pitch,
                       in.mask_address,
                       in.mask_pitch,
                       in.width,
                       in.height,
                       in.channels,
                       {output.name(), UInt(32)}};
    Code code;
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
    HistogramSchedule::write_alone(code_, [&] {
      const Tally all = for_each_level([](const Expr&, const Expr&, const Tally&) {});
      otsu ? write_level(all, {output.name(), Float(64)})
           : write_table(all, {output.name(), UInt(8)});
    });
    make_body(code_, {"counts", output.name()}, lowering);
    return output;
  }

 private:
  Array started(const Expr& value) {
    const Array array = code_.allocate(value.type(), 1);
    code_.add(array.store(0, value));
    return array;
  }

  // `body` is given a level, its own count, and the pixels up to it.
  Tally for_each_level(const std::function<void(const Expr&, const Expr&, const Tally&)>& body) {
    const Array count = started(i64(0)), sum = started(i64(0));
    code_.loop("level", in.bins, [&](const Expr& level) {
      const Expr own = code_.let(i64(Array{"counts", UInt(32)}.load(level)));
      code_.add(count.store(0, count.load(0) + own));
      code_.add(sum.store(0, sum.load(0) + own * level));
      body(i64(level), own, {count.load(0), sum.load(0)});
    });
    return {code_.let(count.load(0)), code_.let(sum.load(0))};
  }

  void write_level(const Tally& all, const Array& dst) {
    const Array best = started(f64(-1)), chosen = started(f64(0));
    for_each_level([&](const Expr& level, const Expr& own, const Tally& up_to) {
      code_.when(own > 0, [&] {
        const Expr score = code_.let(otsu_score(level, up_to, all));
        code_.when(beats(score, best.load(0)), [&] {
          code_.add(best.store(0, score));
          code_.add(chosen.store(0, f64(level)));
        });
      });
    });
    code_.add(dst.store(0, chosen.load(0)));
  }

  void write_table(const Tally& all, const Array& dst) {
    const Array least = started(i64(0));
    for_each_level([&](const Expr& level, const Expr& own, const Tally& up_to) {
      code_.add(least.store(0, select(least.load(0) == 0, own, least.load(0))));
      code_.add(dst.store(level, equalized(level, up_to, all, least.load(0))));
    });
  }

  Code code_;
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::HistogramShell, histogram)
HALIDE_REGISTER_GENERATOR(sylvite::gen::LevelsShell, levels)
