// Folds that add terms: the sums, the count, and the moments of 8- and 16-bit images.
#include "generators/fold/fold.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u64;

bool is_difference(Map map) {
  return map == Map::distance || map == Map::square_distance;
}

Expr is_non_zero(const Expr& value) {
  const Type type = value.type();
  if (!type.is_float()) return value != 0;
  // By its bits, so that NaN and subnormals count in any floating-point mode, and -0 does not.
  return (reinterpret(UInt(type.bits()), value) << 1) != 0;
}

// One sum: its term, and the narrowest accumulator that pays.
class Addend {
 public:
  Addend(const FoldInput& input, Map map) : map_(map) {
    const Type type = input.type;
    const bool squares = map == Map::square || map == Map::square_distance;
    if (map == Map::non_zero) {
      narrow_ = UInt(type.bits());
    } else if (type.is_float() || (squares && type.bits() == 32)) {
      // f32 terms would overflow an f32 sum, however short the run.
      narrow_ = Float(64);
    } else if (squares) {
      // Signed, because the multiply-add instructions are. 2^31 holds 33025 terms of 255^2.
      narrow_ = type.bits() == 8 ? Int(32) : UInt(64);
    } else {
      narrow_ = map == Map::value ? type.widen() : UInt(type.bits() * 2);
    }
    narrow_ = input.in_register(narrow_);
  }

  // 8 bits hold 255 ones, and 16 bits hold 256 bytes of either sign.
  int max_run() const {
    if (narrow_.bits() == 8) return 128;
    return narrow_.bits() == 16 && map_ != Map::non_zero ? 256 : kMaxRun;
  }
  Type narrow() const { return narrow_; }
  Type wide() const { return narrow_.with_bits(64); }

  Expr term(const Sample& sample) const {
    if (map_ == Map::non_zero) {
      const Expr counts = is_non_zero(sample.value);
      return cast(narrow_, sample.selected.defined() ? counts && sample.selected : counts);
    }
    const Expr base = base_of(sample);
    const Expr kept = sample.value_if_selected(base, cast(base.type(), 0));
    if (map_ != Map::square && map_ != Map::square_distance) return cast(narrow_, kept);
    return narrow_.is_float() ? kept * kept : cast(narrow_, widening_mul(kept, kept));
  }

 private:
  // The term before it is squared, in the narrowest type that holds it.
  Expr base_of(const Sample& sample) const {
    if (narrow_.is_float()) {
      Expr base = is_difference(map_) ? f64(sample.value) - f64(sample.other) : f64(sample.value);
      if (map_ != Map::magnitude && map_ != Map::distance) return base;
      // Not abs(), which Halide would narrow to an f32 difference that can overflow.
      return reinterpret(Float(64), magnitude_bits(base));
    }
    if (is_difference(map_)) return absd(sample.value, sample.other);
    const bool drop_sign = map_ == Map::magnitude || (map_ == Map::square && narrow_.is_uint());
    return drop_sign && sample.value.type().is_int() ? abs(sample.value) : sample.value;
  }

  Map map_;
  Type narrow_;
};

class Sum : public Fold {
 public:
  Sum(const FoldInput& input, Map map) : input_(input), map_(map), addend_(input, map) {}

  int max_run() const override { return addend_.max_run(); }
  bool is_widening_sum() const override {
    return !addend_.narrow().is_float() && addend_.narrow().bits() > input_.type.bits();
  }
  bool reads_other() const override { return is_difference(map_); }
  int max_batch() const override {
    return input_.type == Float(32) && (map_ == Map::value || map_ == Map::magnitude) ? 16 : 1;
  }

  State start(const Expr&) const override { return {cast(addend_.narrow(), 0)}; }
  State step(const State& sum, const Sample& sample) const override {
    return {sum[0] + addend_.term(sample)};
  }
  // Converting to f64 is slower than memory, so a batch is first added in f32. That errs by 2^-22
  // of its terms' magnitudes, unless it overflows, and then it is added again.
  State step_batch(State sum, const std::vector<Sample>& samples) const override {
    if (samples.size() == 1 || max_batch() == 1) return Fold::step_batch(sum, samples);
    std::vector<Expr> terms;
    Expr precise = f64(0);
    for (const Sample& sample : samples) {
      const Expr value = sample.value_if_selected(sample.value, 0.0F);
      terms.push_back(map_ == Map::value ? value : reinterpret(Float(32), magnitude_bits(value)));
      precise = strict(precise, Internal::Call::strict_add, f64(terms.back()));
    }
    for (size_t i = 0; i + 1 < terms.size(); i += 2)
      terms.push_back(strict(terms[i], Internal::Call::strict_add, terms[i + 1]));
    return {sum[0] + branch(!is_finite_bits(terms.back()), precise, f64(terms.back()))};
  }
  State widen(const State& sum, const Run&) const override {
    return {cast(addend_.wide(), sum[0])};
  }
  State identity() const override { return {cast(addend_.wide(), 0)}; }
  State merge(const State& a, const State& b) const override { return {a[0] + b[0]}; }
  State results(const State& total, const Totals& totals) const override {
    const Expr sum = f64(total[0]);
    const bool squares = map_ == Map::square || map_ == Map::square_distance;
    return {squares ? select(totals.root, sqrt(sum), sum) : sum};
  }

 private:
  FoldInput input_;
  Map map_;
  Addend addend_;
};

// The state is the sum, the sum of squares and, under a mask, the count. All three are exact.
class IntegerMoments : public Fold {
 public:
  explicit IntegerMoments(const FoldInput& input)
      : masked_(input.masked), sum_(input, Map::value), squares_(input, Map::square) {}

  int max_run() const override { return sum_.max_run(); }
  bool is_widening_sum() const override { return true; }

  State start(const Expr&) const override {
    return trimmed({cast(sum_.narrow(), 0), cast(squares_.narrow(), 0), cast(count_type(), 0)});
  }
  State step(const State& sums, const Sample& sample) const override {
    State next = {sums[0] + sum_.term(sample), sums[1] + squares_.term(sample)};
    if (masked_) {
      const Type element = UInt(sample.value.type().bits());
      next.push_back(sums[2] + cast(count_type(), cast(element, sample.selected)));
    }
    return next;
  }
  State widen(const State& sums, const Run&) const override {
    State wide = {i64(sums[0]), u64(sums[1])};
    if (masked_) wide.push_back(u64(sums[2]));
    return wide;
  }
  State identity() const override { return trimmed({i64(0), u64(0), u64(0)}); }
  State merge(const State& a, const State& b) const override {
    State sums;
    for (size_t i = 0; i < a.size(); ++i) sums.push_back(a[i] + b[i]);
    return sums;
  }

  // Squares are moved, exactly, to the integer nearest the mean. What is left to subtract in
  // floating point is then at most half of them, so it cannot cancel.
  State results(const State& total, const Totals& totals) const override {
    const Expr count = max(i64(masked_ ? total[2] : totals.pixels), 1);
    const Expr mean = f64(total[0]) / f64(count);
    const Expr centre = i64(i32(round(mean)));
    const Expr excess = total[0] - centre * count;
    const Expr squares = total[1] - u64(centre) * u64(total[0] + excess);  // Wraps on the way.
    const Expr offset = f64(excess) / f64(count);
    return {mean, sqrt((f64(squares) - f64(excess) * offset) / f64(count))};
  }

 private:
  Type count_type() const { return UInt(sum_.narrow().bits()); }
  State trimmed(State state) const {
    if (!masked_) state.pop_back();
    return state;
  }

  bool masked_;
  Addend sum_;
  Addend squares_;
};

}  // namespace

std::unique_ptr<Fold> make_sum(const FoldInput& input, Map map) {
  return std::make_unique<Sum>(input, map);
}

std::unique_ptr<Fold> make_integer_moments(const FoldInput& input) {
  return std::make_unique<IntegerMoments>(input);
}

}  // namespace sylvite::gen
