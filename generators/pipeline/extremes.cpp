// Folds that compare: the greatest magnitude, and the least and greatest values.
#include "generators/pipeline/fold.h"
#include "generators/pipeline/ordering.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;
using ConciseCasts::u32;

// The greatest magnitude. Floats compare by their bits, where NaN is greater than infinity and so
// propagates.
class Peak : public Fold {
 public:
  explicit Peak(const FoldInput& input)
      : magnitude_(input.type),
        bits_(magnitude_ == Float(64) ? Int(64) : UInt(magnitude_.bits())),
        key_(input.in_register(bits_)) {}

  int max_run() const override { return kMaxRun; }

  State start(const Expr&) const override { return identity(); }
  State step(const State& peak, const Sample& sample) const override {
    const Expr key = reinterpret(bits_, sample.value);
    return {max(peak[0], cast(key_, sample.value_if_selected(key, cast(key.type(), 0))))};
  }
  State widen(const State& peak, const Run&) const override { return peak; }
  State identity() const override { return {cast(key_, 0)}; }
  State merge(const State& a, const State& b) const override { return {max(a[0], b[0])}; }
  State results(const State& peak, const Totals&) const override {
    return {f64(magnitude_.is_float() ? reinterpret(magnitude_, peak[0]) : peak[0])};
  }

 private:
  Type magnitude_;
  Type bits_;  // A magnitude has no sign, and AVX2 compares 64 bits only as signed.
  Type key_;
};

// The greatest value, or the least, where a NaN wins. The least is the greatest of the opposites.
class Extreme : public Fold {
 public:
  Extreme(const FoldInput& input, const Expr& least)
      : type_(input.type),
        bits_(type_.is_float() ? Int(type_.bits()) : type_),
        key_(input.in_register(bits_)),
        flip_(select(least, type_.is_float() ? bits_.min() : ~cast(bits_, 0), cast(bits_, 0))) {}

  int max_run() const override { return kMaxRun; }

  State start(const Expr&) const override { return identity(); }
  State step(const State& best, const Sample& sample) const override {
    const Expr key = swapped(reinterpret(bits_, sample.value) ^ flip_);
    return {max(best[0], cast(key_, sample.value_if_selected(key, bits_.min())))};
  }
  State widen(const State& best, const Run&) const override { return best; }
  State identity() const override { return {cast(key_, bits_.min())}; }
  State merge(const State& a, const State& b) const override { return {max(a[0], b[0])}; }
  State results(const State& best, const Totals&) const override {
    return {f64(reinterpret(type_, swapped(cast(bits_, best[0])) ^ flip_))};
  }

 private:
  Expr swapped(const Expr& value) const {
    return type_.is_float() ? swap_key_and_bits(value) : value;
  }

  Type type_, bits_, key_;
  Expr flip_;
};

// Strict, so that a NaN compares false where the device allows.
Expr less(const Expr& a, const Expr& b) {
  return a.type().is_float() ? strict_float(a < b) : a < b;
}

Expr equal(const Expr& a, const Expr& b) {
  return a.type().is_float() ? strict_float(a == b) : a == b;
}

// `kept` is never NaN, and a NaN `candidate` never replaces it.
Expr lesser(const Expr& kept, const Expr& candidate) {
  return kept.type().is_float() ? select(less(candidate, kept), candidate, kept)
                                : min(kept, candidate);
}

Expr greater(const Expr& kept, const Expr& candidate) {
  return kept.type().is_float() ? select(less(kept, candidate), candidate, kept)
                                : max(kept, candidate);
}

// The state is the least and the greatest value. With nothing selected, they stay crossed.
class Extremes : public Fold {
 public:
  explicit Extremes(const FoldInput& input)
      : screens_nan_(input.type.is_float() && !input.arithmetic.compares_nan),
        type_(input.in_register(input.type)),
        top_(cast(type_, input.type.max())),
        bottom_(cast(type_, input.type.min())) {}

  int max_run() const override { return kMaxRun; }

  State start(const Expr&) const override { return {top_, bottom_}; }
  State step(const State& range, const Sample& sample) const override {
    return {lesser(range[0], candidate_least(sample)),
            greater(range[1], candidate_greatest(sample))};
  }
  State widen(const State& range, const Run&) const override { return range; }
  State identity() const override { return {top_, bottom_}; }
  State merge(const State& a, const State& b) const override {
    return {lesser(a[0], b[0]), greater(a[1], b[1])};
  }
  State results(const State& range, const Totals&) const override {
    const Expr empty = less(range[1], range[0]);
    return {select(empty, f64(0), f64(range[0])), select(empty, f64(0), f64(range[1]))};
  }

 protected:
  Expr candidate_least(const Sample& sample) const { return candidate(sample, top_); }
  Expr candidate_greatest(const Sample& sample) const { return candidate(sample, bottom_); }

  Expr candidate(const Sample& sample, const Expr& loser) const {
    Expr value = cast(type_, sample.value);
    if (screens_nan_) {
      value = select(is_nan_bits(value), loser, value);
    } else if (type_.is_float()) {
      // A NaN loses at both ends, so one choice serves the two.
      return reinterpret(type_,
                         sample.value_if_selected(bits_of(value), cast(Int(type_.bits()), -1)));
    }
    return sample.value_if_selected(value, loser);
  }

  bool screens_nan_;
  Type type_;
  Expr top_;
  Expr bottom_;
};

// Adds where each extreme first occurs: a mark as wide as the value during a run, so that both
// fill the same lanes, and an index afterwards.
class LocatedExtremes : public Extremes {
 public:
  explicit LocatedExtremes(const FoldInput& input)
      : Extremes(input), mark_(UInt(input.arithmetic.register_bits < 32 ? type_.bits() : 32)) {}

  int max_run() const override { return mark_.bits() == 8 ? 256 : kMaxRun; }

  State start(const Expr&) const override {
    return {top_, bottom_, cast(mark_, 0), cast(mark_, 0)};
  }
  State step(const State& state, const Sample& sample) const override {
    // The zero keeps the mark in a vector. A masked broadcast from a scalar costs twice a blend.
    const Expr mark = cast(mark_, sample.mark) | cast(mark_, sample.lane_zero);
    const Expr low = candidate_least(sample);
    const Expr high = candidate_greatest(sample);
    if (!sample.in_order) return merge(state, {low, high, mark, mark});
    return {lesser(state[0], low), greater(state[1], high),
            select(less(low, state[0]), mark, state[2]),
            select(less(state[1], high), mark, state[3])};
  }
  State widen(const State& state, const Run& run) const override {
    return {state[0], state[1], run.index_of(state[2]), run.index_of(state[3])};
  }
  State identity() const override { return {top_, bottom_, u32(0), u32(0)}; }
  State merge(const State& a, const State& b) const override {
    const Expr lower = less(b[0], a[0]) || (equal(a[0], b[0]) && b[2] < a[2]);
    const Expr higher = less(a[1], b[1]) || (equal(a[1], b[1]) && b[3] < a[3]);
    return {select(lower, b[0], a[0]), select(higher, b[1], a[1]), select(lower, b[2], a[2]),
            select(higher, b[3], a[3])};
  }

  // A least value at the top of the type never replaced its start, so it has no index of its own.
  // But every selected value is then the same, and the other extreme has the index.
  State results(const State& state, const Totals& totals) const override {
    State values = Extremes::results(state, totals);
    const Expr empty = less(state[1], state[0]);
    for (const Expr& index : {select(equal(state[0], top_), state[3], state[2]),
                              select(equal(state[1], bottom_), state[2], state[3])}) {
      values.push_back(select(empty, f64(-1), f64(index % u32(totals.width))));
      values.push_back(select(empty, f64(-1), f64(index / u32(totals.width))));
    }
    return values;
  }

 private:
  Type mark_;
};

}  // namespace

std::shared_ptr<Fold> make_peak(const FoldInput& input) {
  return std::make_shared<Peak>(input);
}

std::shared_ptr<Fold> make_extreme(const FoldInput& input, const Expr& least) {
  return std::make_shared<Extreme>(input, least);
}

std::shared_ptr<Fold> make_extremes(const FoldInput& input) {
  return std::make_shared<Extremes>(input);
}

std::shared_ptr<Fold> make_located_extremes(const FoldInput& input) {
  return std::make_shared<LocatedExtremes>(input);
}

}  // namespace sylvite::gen
