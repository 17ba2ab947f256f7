#include "schedules/fused/resample_job.h"

#include "ops/resize_axis.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Internal::Call;
using Internal::make_zero;

Expr of_tap(const Resample::Footprint& at, const Exprs& more,
            const std::function<Expr(const Resample::Footprint&, const Exprs&)>& formula) {
  Exprs operands = {at.first, at.count, at.distance};
  operands.insert(operands.end(), more.begin(), more.end());
  return in_each_lane(at.first.type().lanes(), operands, [&](const Exprs& v) {
    return Exprs{formula({v[0], v[1], v[2]}, {v.begin() + 3, v.end()})};
  })[0];
}

Expr product_of(const Expr& value, const Expr& weight) {
  const int repeats = value.type().lanes() / weight.type().lanes();
  return strict(value, Call::strict_mul, each_repeated(weight, repeats));
}

// The sum of one vector, over taps that are written out. Every window has the first.
class ShortSum {
 public:
  ShortSum(Code& code, Type source) : code_(code), keeps_flat_(source.is_float()) {}

  void add(const Expr& value, const Expr& weight, const Expr& counts) {
    if (!first_.defined()) {
      first_ = bits_of(value);
      sum_ = code_.let(product_of(value, weight));
      changed_bits_ = make_zero(first_.type());
      return;
    }
    const auto update = [&](Expr& state, const Expr& next) {
      state = code_.let(counts.defined() ? select(counts, next, state) : next);
    };
    update(sum_, strict(sum_, Call::strict_add, product_of(value, weight)));
    if (keeps_flat_) update(changed_bits_, changed_bits_ | (bits_of(value) ^ first_));
  }

  Expr result() const {
    if (!keeps_flat_) return sum_;
    return reinterpret(sum_.type(), select(changed_bits_ == 0, first_, bits_of(sum_)));
  }

 private:
  Code& code_;
  bool keeps_flat_;
  Expr first_, sum_, changed_bits_;
};

// The same, in a loop over any number.
class LongSum {
 public:
  LongSum(Code& code, Type source, int lanes)
      : code_(code),
        lanes_(lanes),
        keeps_flat_(source.is_float()),
        run_(started(code, nothing(lanes))),
        total_(started(code, make_zero(Float(64, lanes)))),
        any_bits_(started(code, make_zero(Int(32, lanes)))),
        all_bits_(started(code, ~make_zero(Int(32, lanes)))) {}

  void add(const Expr& value, const Expr& weight, const Expr& counts) const {
    const auto update = [&](const Array& array, const Expr& next) {
      code_.add(array.store(0, counts.defined() ? select(counts, next, of(array)) : next));
    };
    update(run_, strict(of(run_), Call::strict_add, product_of(value, weight)));
    if (!keeps_flat_) return;
    update(any_bits_, of(any_bits_) | bits_of(value));
    update(all_bits_, of(all_bits_) & bits_of(value));
  }

  void end_run() const {
    code_.add(total_.store(0, with_run()));
    code_.add(run_.store(0, nothing(lanes_)));
  }

  Expr result(const Expr& has_runs) const {
    const Expr sum = branch(has_runs, cast(Float(32, lanes_), with_run()), of(run_));
    if (!keeps_flat_) return sum;
    return reinterpret(sum.type(),
                       select(of(any_bits_) == of(all_bits_), of(any_bits_), bits_of(sum)));
  }

 private:
  // Unlike +0, this changes no term, so the first addition is left out.
  static Expr nothing(int lanes) {
    return reinterpret(Float(32, lanes), each_repeated(Expr(INT32_MIN), lanes));
  }
  Expr of(const Array& array) const { return array.load(0, lanes_); }
  Expr with_run() const {
    return strict(of(total_), Call::strict_add, cast(Float(64, lanes_), of(run_)));
  }

  Code& code_;
  int lanes_;
  bool keeps_flat_;
  Array run_, total_, any_bits_, all_bits_;
};

}  // namespace

Weighing weigh(Code& code, const Resample& how, const Resample::Axis& axis, const Expr& outputs) {
  const int lanes = outputs.type().lanes();
  const Exprs located = together_in_each_lane(code, lanes, {outputs}, [&](const Exprs& v) {
    const Resample::Footprint at = how.locate(axis, v[0]);
    return Exprs{at.first, at.count, at.distance};
  });
  const Resample::Footprint at{code.let(located[0]), code.let(located[1]), code.let(located[2])};
  const Array total = code.allocate(Float(64), lanes);
  code.add(total.store(0, make_zero(Float(64, lanes))));
  code.loop("tap", axis.taps, [&](const Expr& tap) {
    code.add(total.store(0, of_tap(at, {total.load(0, lanes)}, [&](auto& one, const Exprs& sum) {
                           return strict(
                               sum[0], Call::strict_add,
                               select(tap < one.count, how.weight(axis, one, tap), f64(0)));
                         })));
  });
  return {at,
          code.let(strict(each_repeated(f64(1), lanes), Call::strict_div, total.load(0, lanes)))};
}

// Two weights of fixed point add up to exactly 1, so that a schedule may use only the second.
Expr weight_bits(const Resample& how, const Resample::Axis& axis, Type type, const Weighing& output,
                 const Expr& tap) {
  return of_tap(output.at, {output.scale}, [&](const Resample::Footprint& at, const Exprs& scale) {
    const Expr is_rest = type == UInt(8) ? axis.taps == 2 && tap == 0 : Internal::const_false();
    const Expr own = select(is_rest, 1, tap);
    const Expr real = strict(select(own < at.count, how.weight(axis, at, own), f64(0)),
                             Call::strict_mul, scale[0]);
    if (type != UInt(8)) return bits_of(f32(real));
    const Expr fixed = strict_float(nearest_integer(real * f64(i64(1) << u64(axis.bits))));
    return select(is_rest, (1 << detail::kLeastWeightBits) - fixed, fixed);
  });
}

Exprs real_sums(Code& code, Type type, const Exprs& like, const Expr& count,
                const std::function<Expr(const Expr& tap)>& weight,
                const std::function<Exprs(const Expr& tap)>& values,
                const std::function<Expr(const Expr& tap)>& counts) {
  const auto add = [&](auto& sums, const Expr& tap) {
    const Exprs taken = values(tap);
    const Expr bits = weight(tap);
    const Expr factor = code.let(reinterpret(Float(32, bits.type().lanes()), bits));
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i].add(code.let(taken[i]), factor, counts ? counts(tap) : Expr());
  };
  Exprs results;
  if (const auto fixed = Internal::as_const_int(count); fixed && *fixed <= kTapsInRun) {
    std::vector<ShortSum> sums(like.size(), ShortSum(code, type));
    for (int tap = 0; tap < *fixed; ++tap) add(sums, tap);
    for (const ShortSum& sum : sums) results.push_back(code.let(sum.result()));
    return results;
  }
  std::vector<LongSum> sums;
  for (const Expr& one : like) sums.emplace_back(code, type, one.type().lanes());
  code.loop("run", (count - 1) / kTapsInRun, [&](const Expr& run) {
    code.loop("tap", kTapsInRun, [&](const Expr& tap) { add(sums, run * kTapsInRun + tap); });
    for (const LongSum& sum : sums) sum.end_run();
  });
  const Expr done = code.let((count - 1) / kTapsInRun * kTapsInRun);
  code.loop("tap", count - done, [&](const Expr& tap) { add(sums, done + tap); });
  for (const LongSum& sum : sums) results.push_back(code.let(sum.result(count > kTapsInRun)));
  return results;
}

Expr nearest_integers(const Expr& sums) {
  return in_each_lane(sums.type().lanes(), {sums},
                      [](const Exprs& v) { return Exprs{strict_float(nearest_integer(v[0]))}; })[0];
}

Expr rounded_within(Type type, const Expr& sum) {
  return in_each_lane(sum.type().lanes(), {sum}, [&](const Exprs& v) {
    return Exprs{clamp(strict_float(nearest_integer(v[0])), i32(type.min()), i32(type.max()))};
  })[0];
}

}  // namespace sylvite::gen
