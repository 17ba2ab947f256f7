#include "schedules/cpu/picked_cells.h"

#include "schedules/cpu/row_writes.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kLeastFixedTaps = 2, kMostFixedTaps = 4;
constexpr int kAnyRegisters = 0, kMostRealSpan = 112;

}  // namespace

bool PickedCells::runs_on(const Target& target, Type type) {
  return target.has_feature(type.is_float() ? Target::AVX2 : Target::AVX512_Skylake);
}

PickedCells::PickedCells(Code& code, const ResampleJob& job, const TileBlocking& blocking)
    : code_(code),
      axis_(job.how.across),
      type_(job.type),
      channels_(job.channels),
      blocking_(blocking),
      lanes_(blocking.target.natural_vector_size(Float(32))),
      in_register_(blocking.target.natural_vector_size(type_)) {}

// At least the elements from the first place of a vector of outputs to its last.
Expr PickedCells::span() const {
  const Expr between = i64((lanes_ + channels_ - 2) / channels_) * axis_.from / axis_.to + 1;
  return (between + 1) * channels_ + 2;
}

bool PickedCells::has_loop_over_taps(int registers) const {
  return type_.is_float() && registers != kAnyRegisters;
}

Expr PickedCells::suits() const {
  const auto has_form = [&](int registers) {
    return has_loop_over_taps(registers)
               ? axis_.taps <= kMostTaps
               : axis_.taps >= kLeastFixedTaps && axis_.taps <= kMostFixedTaps;
  };
  const int most_span = type_.is_float() ? kMostRealSpan : kMostSpan;
  return (has_form(kMostRegisters) && span() <= kMostRegisters * lanes_) ||
         (is_avx512() && has_form(kAnyRegisters) && span() <= most_span);
}

Expr PickedCells::strip_pixels() const {
  const int usual_span = kMostRegisters * lanes_;
  return kStripElements * usual_span / max(i32(span()), usual_span) / channels_;
}

Expr PickedCells::read_after() const {
  return max(kMostRegisters * lanes_, reach_ + 2 * in_register_) + 4 * kMostTaps;
}

void PickedCells::start_strip() {
  places_ = code_.allocate(Int(32), (2 + kMostTaps) * kPitch + kPitch / lanes_);
  lasts_ = places_.from(kPitch);
  bases_ = weights(kMostTaps);
}

// A pixel is spread as four elements, of which the next overwrites any spare.
void PickedCells::add(const Expr& x, const WeightTable::Taps& taps) const {
  code_.add(places_.store(x * channels_, counting_from(taps.first * channels_, 4)));
  code_.add(lasts_.store(x * channels_, each_repeated((taps.count - 1) * channels_, 4)));
  code_.loop("tap", axis_.taps, [&](const Expr& tap) {
    code_.add(weights(tap).store(x * channels_, each_repeated(taps.word(tap), 4)));
  });
}

// Each step's places are made to count from its base. Those of the last move on to a whole step.
std::pair<Expr, Expr> PickedCells::end_strip(const Expr& length) {
  length_ = length;
  const std::pair needed{code_.let(places_.load(0)),
                         code_.let(places_.load(length - 1) + lasts_.load(length - 1) + 1)};
  const Array reach = started(code_, each_repeated(Expr(0), lanes_));
  const Expr steps = code_.let(divided_up(length, lanes_));
  code_.loop("step", steps, [&](const Expr& turn) {
    const Expr step = steps - 1 - turn, first = code_.let(min(step * lanes_, length - lanes_));
    // With three channels, a vector may start on a pixel's last, and the next pixel at the same
    // place.
    const Expr base = code_.let(places_.load(first) - read_before());
    const Expr own = code_.let(places_.load(first, lanes_) - each_repeated(base, lanes_));
    code_.add(bases_.store(step, base));
    code_.add(places_.store(step * lanes_, own));
    code_.add(reach.store(0, max(reach.load(0, lanes_), own)));
  });
  reach_ = code_.let(
      Internal::VectorReduce::make(Internal::VectorReduce::Max, reach.load(0, lanes_), 1));
  return needed;
}

// The elements at these places among so many registers' worth of a line. One of 16 bits is the low
// half of its lane.
Expr PickedCells::picked(const Array& line, const Expr& places, int registers) const {
  const Type type = type_.with_lanes(in_register_);
  if (registers == kAnyRegisters) return picked_in_turns(line, places);
  const auto from_pair = [&](const Expr& indexes) {
    return picked_from_pair(line.load(0, in_register_), line.load(in_register_, in_register_),
                            indexes);
  };
  if (!type_.is_float()) return as_elements(32, from_pair(reinterpret(type, places)));
  if (registers == 1) {
    return instruction(is_avx512() ? "x86.avx512.permvar.sf.512" : "x86.avx2.permps", type,
                       {line.load(0, lanes_), places});
  }
  if (registers == 2 && is_avx512()) return from_pair(places);
  const int half = registers / 2 * lanes_;
  const Expr low = code_.let(picked(line, places, registers / 2));
  const Expr high = code_.let(picked(line.from(half), places, registers / 2));
  if (is_avx512()) return select((places & half) == 0, low, high);
  const Expr in_sign = as_elements(32, places) << __builtin_clz(half);
  return instruction("x86.avx.blendv.ps.256", type, {low, high, reinterpret(type, in_sign)});
}

Expr PickedCells::picked_in_turns(const Array& line, const Expr& places) const {
  const Array kept = started(code_, code_.let(picked(line, places, 2)));
  code_.loop("pair", reach_ / (2 * in_register_), [&](const Expr& turn) {
    const Expr start = (turn + 1) * (2 * in_register_);
    code_.add(kept.store(0, select(places >= start, picked(line.from(i64(start)), places, 2),
                                   kept.load(0, lanes_))));
  });
  return kept.load(0, lanes_);
}

Expr PickedCells::as_reals(const Expr& picks) const {
  if (type_.is_float()) return picks;
  return cast(Float(32, lanes_),
              type_.is_int() ? bits_of(picks << 16) >> 16 : bits_of(picks & 0xffff));
}

void PickedCells::prefetch(const Array& line, const Expr& ahead, int registers) const {
  const Expr count = registers == kAnyRegisters ? reach_ / in_register_ + 1 : registers;
  const int in_line = kCacheLine / type_.bytes();
  code_.loop(
      "prefetch", Internal::simplify((count * in_register_ + in_line - 1) / in_line),
      [&](const Expr& i) {
        code_.add(prefetch_of(line.name, line.type, line.first + i * in_line, ahead));
      },
      is_const(count) ? Internal::ForType::Unrolled : Internal::ForType::Serial);
}

// A tap past a window has a weight of 0, under which any integer is harmless. For f32 it repeats
// the window's last cell, or where that is not in its registers, is left out.
void PickedCells::resample_in_form(const Row& row, const Expr& taps, int registers,
                                   bool shares_loads) const {
  for_each_step(code_, length_, lanes_, [&](const Expr& step, const Expr& first) {
    const Array line = row.from.from(code_.let(i64(bases_.load(step))));
    const Expr places = code_.let(places_.load(i64(step) * lanes_, lanes_));
    const Expr lasts = code_.let(lasts_.load(first, lanes_));
    const auto cells = [&](const Expr& tap) {
      const Expr offset = tap * channels_;
      if (!shares_loads) return picked(line.from(i64(offset)), places, registers);
      if (!type_.is_float() || Internal::is_const_zero(tap))
        return picked(line, places + offset, registers);
      const bool is_last = Internal::can_prove(tap + 1 == taps);
      return picked(line, code_.let(places + (is_last ? lasts : min(lasts, offset))), registers);
    };
    const auto counts = [&](const Expr& tap) {
      return type_.is_float() && !shares_loads ? lasts >= tap * channels_ : Expr();
    };
    const Expr sum = real_sums(
        code_, type_, {Internal::make_zero(Float(32, lanes_))}, taps,
        [&](const Expr& tap) { return weights(tap).load(first, lanes_); },
        [&](const Expr& tap) { return Exprs{as_reals(cells(tap))}; }, counts)[0];
    if (blocking_.prefetches) {
      prefetch(line, row.from_ahead, registers);
      code_.add(prefetch_of(row.to.name, type_, first, row.to_ahead));
    }
    code_.add(row.to.store(
        first,
        type_.is_float() ? sum : cast(type_.with_lanes(lanes_), rounded_within(type_, sum))));
  });
}

void PickedCells::resample(const Row& row) const {
  const auto by_taps = [&](int registers, bool shares_loads) {
    const std::function<void(int)> from = [&](int fixed) {
      const auto in_form = [&](const Expr& taps) {
        resample_in_form(row, taps, registers, shares_loads);
      };
      if (fixed <= kMostFixedTaps)
        code_.when(axis_.taps == fixed, [&] { in_form(fixed); }, [&] { from(fixed + 1); });
      else if (has_loop_over_taps(registers))
        in_form(min(axis_.taps, kMostTaps));
    };
    from(kLeastFixedTaps);
  };
  // Every tap may pick from the same registers, if they also hold the last.
  const Expr whole_reach = reach_ + (axis_.taps - 1) * channels_;
  if (!type_.is_float()) {
    return code_.when(
        whole_reach < 2 * in_register_, [&] { by_taps(2, true); },
        [&] { by_taps(kAnyRegisters, false); });
  }
  if (is_avx512())
    code_.when(reach_ >= kMostRegisters * lanes_, [&] { by_taps(kAnyRegisters, false); });
  for (const int registers : {1, 2, 4}) {
    const int most = registers * lanes_, least = registers / 2 * lanes_;
    code_.when(reach_ >= least && reach_ < most, [&] {
      code_.when(
          whole_reach < most, [&] { by_taps(registers, true); },
          [&] { by_taps(registers, false); });
    });
  }
}

}  // namespace sylvite::gen
