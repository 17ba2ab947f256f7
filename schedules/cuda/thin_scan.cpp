#include "schedules/cuda/thin_scan.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

class Builder {
 public:
  Builder(Code& code, ScanBands& bands) : code_(code), bands_(bands) {}

  void write() {
    code_.when(bands_.count > 1, [&] {
      for_each_warp(bands_.count - 1, [&](const Expr& band) { sum_band(band); });
      for_each_warp(bands_.width, [&](const Expr& x) { add_up_bands(x); });
    });
    for_each_warp(bands_.count, [&](const Expr& band) { scan_band(band); });
  }

 private:
  // There are a few hundred at most, so each is a block, and they spread over the SMs.
  void for_each_warp(const Expr& count, const Code::LoopBody& body) {
    launch_blocks(code_, count, kWarp, 0, [&](const Launched& own) {
      lane_ = own.thread;
      body(own.block);
    });
  }

  Expr of_last_lane(const Expr& value) { return shuffled(code_, "idx", value, kWarp - 1); }

  void sum_band(const Expr& band) {
    const Expr top = code_.let(band * bands_.rows);
    code_.loop("column", bands_.width, [&](const Expr& x) {
      const Array own = started(code_, bands_.zero());
      code_.loop("row", divided_up(max(bands_.rows - lane_, 0), kWarp), [&](const Expr& i) {
        add_to(code_, own, bands_.term(x, top + i * kWarp + lane_));
      });
      for (int apart = 1; apart < kWarp; apart *= 2)
        add_to(code_, own, shuffled(code_, "bfly", own.load(0), apart));
      code_.when(lane_ == 0,
                 [&] { code_.add(bands_.above(top + bands_.rows).store(x, own.load(0))); });
    });
  }

  // Each lane takes a run of the bands.
  void add_up_bands(const Expr& x) {
    const Expr run = code_.let(divided_up(bands_.count - 1, kWarp));
    const Expr first = code_.let(1 + lane_ * run);
    const Expr count = code_.let(clamp(bands_.count - first, 0, run));
    const auto place = [&](const Expr& i) {
      return bands_.above((first + i) * bands_.rows).from(x);
    };
    const Array total = started(code_, bands_.zero());
    code_.loop("band", count, [&](const Expr& i) { add_to(code_, total, place(i).load(0)); });
    const Expr before = shuffled(code_, "up", scanned_in_warp(code_, total.load(0), lane_), 1);
    code_.add(total.store(0, select(lane_ > 0, before, bands_.zero())));
    code_.loop("band", count, [&](const Expr& i) {
      add_to(code_, total, place(i).load(0));
      code_.add(place(i).store(0, total.load(0)));
    });
  }

  // What is above the band joins its first row. Lane x keeps column x's result from step to step.
  void scan_band(const Expr& band) {
    const Expr top = code_.let(band * bands_.rows);
    const Expr count = code_.let(min(bands_.height - top, bands_.rows));
    const Array carried = started(code_, bands_.zero());
    code_.loop("step", divided_up(count, kWarp), [&](const Expr& step) {
      const Expr row = code_.let(step * kWarp + lane_), y = code_.let(top + min(row, count - 1));
      const Array along = started(code_, bands_.zero());
      code_.loop("column", bands_.width, [&](const Expr& x) {
        add_to(code_, along, bands_.term(x, y));
        code_.when(row == 0 && top > 0, [&] { add_to(code_, along, bands_.above(top).load(x)); });
        const Expr total = held(code_, scanned_in_warp(code_, along.load(0), lane_) +
                                           shuffled(code_, "idx", carried.load(0), x));
        code_.add(carried.store(0, select(lane_ == x, of_last_lane(total), carried.load(0))));
        code_.when(row < count, [&] { code_.add(bands_.result(x, y, total)); });
      });
    });
  }

  Code& code_;
  ScanBands& bands_;
  Expr lane_;
};

}  // namespace

void write_thin_scan(Code& code, ScanBands& bands) {
  Builder(code, bands).write();
}

}  // namespace sylvite::gen
