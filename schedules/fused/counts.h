// What the devices' histograms share.
#pragma once

#include "generators/pipeline/counting.h"
#include "schedules/fused/code.h"

namespace sylvite::gen {

struct CountJob {
  Counting counting;
  Type type;
  Expr address, pitch;            // Of the source, in bytes,
  Expr mask_address, mask_pitch;  // and of the mask, or 0.
  Expr width, height, channels;
  Array counts;  // Of u32, with each bin's channels side by side.

  Array row(Code& code, const Expr& y) const { return row_at(code, type, address, pitch, y); }
  Array mask_row(Code& code, const Expr& y) const {
    return row_at(code, Halide::UInt(8), mask_address, mask_pitch, y);
  }

 private:
  static Array row_at(Code& code, Type type, const Expr& address, const Expr& pitch,
                      const Expr& y) {
    using Halide::ConciseCasts::u64;
    return code.point_to(type, address + u64(y) * u64(pitch));
  }
};

// How a device goes over a histogram of a multiple of 256 levels.
struct LevelLoops {
  // Is given a level, its own count, and the pixels up to it.
  using Body = std::function<void(const Expr& level, const Expr& own, const Tally& up_to)>;
  using Taker = std::function<void(const Expr& level, const Expr& value)>;

  // Returns all of the pixels.
  std::function<Tally(const Body&)> for_each;
  // Within that body: has every worker take each level's 64-bit value, in the levels' order.
  std::function<void(const Expr& level, const Expr& value, const Taker&)> in_order;
  Expr is_first_worker;
};

// To a counter that other threads add to as well.
inline void add_atomically(Code& code, const Array& counters, const Expr& index,
                           const Expr& count) {
  const Expr place = code.let(index), amount = code.let(count);
  code.when(amount != 0, [&] {
    code.add(Halide::Internal::Atomic::make(counters.name, "",
                                            counters.store(place, counters.load(place) + amount)));
  });
}

}  // namespace sylvite::gen
