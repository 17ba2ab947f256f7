#include "schedules/cuda/tile_weights.h"

#include "ops/resize_axis.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {

using namespace Halide;
using namespace Halide::ConciseCasts;

TileWeights::TileWeights(Code& code, const ResampleJob& job, const Resample::Axis& axis,
                         const Expr& shift, const Array& kept, const Array& passing)
    : code_(code),
      job_(job),
      axis_(axis),
      shift_(u32(shift)),
      integers_{kept.name, Int(32), code.let(2 * kept.first)},
      reals_{passing.name, Float(64), code.let(passing.first)} {}

Resample::Footprint TileWeights::footprint(const Expr& entry) const {
  return {code_.let(first(entry)), code_.let(count(entry)), code_.let(reals_.load(entry))};
}

void TileWeights::locate(const Expr& entry, const Expr& output) const {
  const Expr nearest = code_.let(i32(clamp(output, 0, i64(axis_.to - 1))));
  const Exprs found = together_in_each_lane(code_, 1, {nearest}, [&](const Exprs& v) {
    const Resample::Footprint at = job_.how.locate(axis_, v[0]);
    return Exprs{at.first, at.count, at.distance};
  });
  code_.add(integers_.store(entry, found[0]));
  code_.add(integers_.store(index_of(entry, 1), found[1]));
  code_.add(reals_.store(entry, found[2]));
}

void TileWeights::weigh_taps(const Expr& thread, int threads) const {
  code_.loop("round", divided_up(axis_.taps * entries() - thread, threads), [&](const Expr& round) {
    const Expr index = code_.let(round * threads + thread);
    const Resample::Footprint at = footprint(code_.let(index & (entries() - 1)));
    code_.add(
        reals_.store(entries() + index, job_.how.weight(axis_, at, code_.let(index >> shift_))));
  });
}

// By the same steps as on a CPU, but from what has been kept.
void TileWeights::normalize(const Expr& entry) const {
  const Resample::Footprint at = footprint(entry);
  Resample kept = job_.how;
  kept.locate = [&](const Resample::Axis&, const Expr&) { return Resample::Footprint(at); };
  kept.weight = [&](const Resample::Axis&, const Resample::Footprint&, const Expr& tap) {
    return reals_.load(index_of(entry, 1 + tap));
  };
  const Weighing output = weigh(code_, kept, axis_, entry);
  code_.loop("tap", axis_.taps, [&](const Expr& tap) {
    code_.add(integers_.store(index_of(entry, 2 + tap),
                              weight_bits(kept, axis_, job_.type, output, tap)));
  });
}

// The commonest filter is written apart, so that it passes by no other's code.
void TileWeights::weigh_pair(const Expr& entry, const Expr& output) const {
  const auto by = [&](const TileWeights& own) {
    own.locate(entry, output);
    const Resample::Footprint at = own.footprint(entry);
    code_.loop("tap", own.axis_.taps, [&](const Expr& tap) {
      code_.add(reals_.store(index_of(entry, 1 + tap), job_.how.weight(own.axis_, at, tap)));
    });
    own.normalize(entry);
  };
  TileWeights linear = *this;
  linear.axis_.filter = static_cast<int>(detail::ResizeFilter::linear);
  linear.axis_.taps = 2;
  code_.when(axis_.filter == linear.axis_.filter, [&] { by(linear); }, [&] { by(*this); });
}

void TileWeights::copy_planned(const Expr& address, const Expr& corner, const Expr& thread,
                               int threads) const {
  constexpr int kGroup = detail::kOutputsInGroup;
  const Array table = code_.point_to(Int(32), address);
  const bool has_pairs = job_.type == UInt(8);
  const auto word_of = [&](const Expr& line) { return has_pairs ? min(line, line / 2 + 1) : line; };
  const Expr lines = 2 + axis_.taps, words = code_.let(u32(word_of(lines - 1) + 1));
  code_.loop("round", divided_up(lines * entries() - thread, threads), [&](const Expr& round) {
    const Expr index = code_.let(round * threads + thread), line = code_.let(index >> shift_);
    const Expr output =
        code_.let(u32(corner + min(index & (entries() - 1), axis_.to - 1 - corner)));
    const Expr in_group = output % kGroup + u32(word_of(line)) * kGroup;
    const Expr word = code_.let(table.load(i64(u64(output / kGroup * kGroup) * words + in_group)));
    const Expr half = select(line % 2 == 0, i32(i16(word)), word >> 16);
    code_.add(integers_.store(index, has_pairs ? select(line < 2, word, half) : word));
  });
}

Exprs TileWeights::sums(const Expr& entry, int how_many,
                        const std::function<Exprs(const Expr&)>& values, bool are_fine) const {
  const Expr start = code_.let(first(entry)), taps = code_.let(count(entry));
  const auto weight = [&](const Expr& tap) { return integers_.load(index_of(entry, 2 + tap)); };
  const Type type = job_.type;
  if (type != UInt(8)) {
    const Array totals = code_.allocate(Float(32), how_many);
    const auto as_reals = [&](const Expr& tap) {
      Exprs taken = values(start + tap);
      for (Expr& value : taken) value = f32(value);
      return taken;
    };
    const auto add = [&](const Expr& count) {
      const Exprs sums = real_sums(code_, type, Exprs(how_many, 0.0F), count, weight, as_reals);
      for (int i = 0; i < how_many; ++i) code_.add(totals.store(i, sums[i]));
    };
    // LLVM would have a single run go through the f64 that joins several.
    code_.when(axis_.taps > kTapsInRun, [&] { add(taps); }, [&] { add(min(taps, kTapsInRun)); });
    Exprs reals(how_many);
    for (int i = 0; i < how_many; ++i) reals[i] = stored(code_.let(totals.load(i)));
    return reals;
  }
  const Array totals = code_.allocate(Int(32), how_many);
  for (int i = 0; i < how_many; ++i) code_.add(totals.store(i, fixed_point_start(are_fine)));
  code_.loop("tap", taps, [&](const Expr& tap) {
    const Exprs taken = values(start + tap);
    const Expr factor = code_.let(weight(tap));
    for (int i = 0; i < how_many; ++i)
      code_.add(totals.store(i, totals.load(i) + i32(taken[i]) * factor));
  });
  Exprs results(how_many);
  for (int i = 0; i < how_many; ++i) {
    results[i] = cast(are_fine ? Int(16) : type, clamp(fixed_point_result(totals.load(i), are_fine),
                                                       0, 255 << (are_fine ? kFineBits : 0)));
  }
  return results;
}

TileWeights::Window TileWeights::window(const Expr& entry, int taps) const {
  const Expr start = code_.let(first(entry));
  if (taps == 1) return {{start}, {}};
  const Expr extra = code_.let(count(entry) - 1);
  const Expr second = code_.let(integers_.load(index_of(entry, 2 + extra)));
  return {{start, code_.let(start + extra)},
          {code_.let(integers_.load(index_of(entry, 2))), code_.let(second * extra)}};
}

// Two weights are not negative, so no sum of fixed point is out of range.
Expr TileWeights::sum(const Window& window, const Exprs& values, bool is_fine) const {
  if (values.size() == 1) return is_fine ? i16(values[0]) << kFineBits : values[0];
  if (job_.type == UInt(8)) {
    const Expr total = fixed_point_start(is_fine) + i32(values[0]) * window.weights[0] +
                       i32(values[1]) * window.weights[1];
    return code_.let(fixed_point_result(total, is_fine));
  }
  const auto weight = [&](const Expr& tap) {
    return window.weights[Internal::is_const_one(tap) ? 1 : 0];
  };
  const auto value = [&](const Expr& tap) {
    return Exprs{f32(values[Internal::is_const_one(tap) ? 1 : 0])};
  };
  return stored(real_sums(code_, job_.type, {0.0F}, 2, weight, value)[0]);
}

Expr TileWeights::fixed_point_start(bool is_fine) const {
  return 1 << u32(axis_.bits - (is_fine ? kFineBits : 0) - 1);
}

Expr TileWeights::fixed_point_result(const Expr& total, bool is_fine) const {
  return total >> u32(axis_.bits - (is_fine ? kFineBits : 0));
}

Expr TileWeights::stored(const Expr& real) const {
  return job_.type.is_float() ? real : cast(job_.type, rounded_within(job_.type, real));
}

}  // namespace sylvite::gen
