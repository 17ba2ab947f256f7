#include "schedules/fused/accumulator.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

int group_of(const Statistic& statistic, bool adds_pairs) {
  return adds_pairs && totals_of(statistic) == 1 && statistic.fold->is_widening_sum() ? 2 : 1;
}

bool starts_from_an_element(const Statistic& statistic) {
  const State start = statistic.fold->start(Variable::make(statistic.terms.type(), "nearby"));
  return std::any_of(start.begin(), start.end(),
                     [](const Expr& field) { return expr_uses_var(field, "nearby"); });
}

Exprs joined(Exprs first, const Exprs& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

States::States(Code& code, const State& like, int count) {
  for (const Expr& field : like) fields_.push_back(code.allocate(field.type(), count));
}

State States::load(const Expr& index, int lanes) const {
  State values;
  for (const Array& field : fields_) values.push_back(field.load(index, lanes));
  return values;
}

void States::store(Code& code, const Expr& index, const State& values, int lanes) const {
  State named;
  for (const Expr& value : values)
    named.push_back(code.let(value.type().is_scalar() ? each_repeated(value, lanes) : value));
  for (size_t i = 0; i < named.size(); ++i) code.add(fields_[i].store(index, named[i]));
}

int totals_of(const Statistic& statistic) {
  return is_const_one(statistic.merges_channels) ? 1 : statistic.terms.fixed_channels();
}

State merged(Code& code, const Fold& fold, const States& states, const Expr& first,
             const Expr& count, int stride) {
  const States total(code, fold.identity(), 1);
  total.store(code, 0, fold.identity());
  code.loop("merged", count, [&](const Expr& i) {
    total.store(code, 0, fold.merge(total.load(0), states.load(first + i * stride)));
  });
  return total.load(0);
}

void store_results(Code& code, const Fusion& fusion, const Fusion::Folded& folded, int index,
                   const State& total) {
  const Statistic& statistic = folded.statistic;
  const Expr pixels = cast(UInt(64), fusion.width) * cast(UInt(64), fusion.height);
  int place = index;
  for (const Expr& result :
       statistic.fold->results(total, {pixels, fusion.width, statistic.root})) {
    code.add(Array{folded.buffer, Float(64)}.store(place, result));
    place += totals_of(statistic);
  }
}

Accumulator::Accumulator(Code& code, const Statistic& statistic, int pixels, bool adds_pairs)
    : code_(code),
      statistic_(statistic),
      fold_(*statistic.fold),
      channels_(statistic.terms.fixed_channels()),
      elements_(pixels * channels_),
      lanes_(elements_ / group_of(statistic, adds_pairs)),
      narrow_(code, first_state(), lanes_),
      wide_(code, fold_.identity(), lanes_) {
  narrow_.store(code_, 0, first_state(), lanes_);
  wide_.store(code_, 0, fold_.identity(), lanes_);
}

int Accumulator::max_run(const Statistic& statistic, bool adds_pairs) {
  return statistic.fold->max_run() / group_of(statistic, adds_pairs);
}

State Accumulator::first_state() const {
  return fold_.start(make_zero(statistic_.terms.type()));
}

void Accumulator::take(Step& step, const Expr& mark, const Expr& counts) {
  Exprs operands = {code_.let(step.elements(statistic_.terms))};
  Expr selects = statistic_.mask.defined() ? step.plane(statistic_.mask, 0) : counts;
  if (statistic_.mask.defined() && counts.defined()) selects = min(selects, counts * 255);
  if (selects.defined())
    operands.push_back(code_.let(each_repeated(code_.let(selects), channels_)));
  for (int piece = 0; piece < step.pixels() * channels_ / elements_; ++piece) {
    Exprs pieces;
    for (const Expr& operand : operands)
      pieces.push_back(
          rearranged(operand, elements_, [&](int i) { return piece * elements_ + i; }));
    take_lanes(pieces, mark + piece);
  }
}

// The operands are the values and, unless all of them count, what selects them.
void Accumulator::take_lanes(const Exprs& operands, const Expr& mark) {
  const auto sample_of = [&](const Exprs& values) {
    return Sample{values[0], operands.size() > 1 ? values[1] != 0 : Expr(), mark, 0};
  };
  if (lanes_ < elements_) {
    State sums = narrow_.load(0, lanes_);
    const State terms = in_each_lane(elements_, operands, [&](const Exprs& values) {
      return fold_.step(first_state(), sample_of(values));
    });
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] = sums[i] + VectorReduce::make(VectorReduce::Add, terms[i], lanes_);
    narrow_.store(code_, 0, sums, lanes_);
    return;
  }
  if (starts_from_an_element(statistic_)) {
    const auto start = [&](const Exprs& values) { return fold_.start(values[0]); };
    code_.when(mark == 0,
               [&] { narrow_.store(code_, 0, in_each_lane(lanes_, operands, start), lanes_); });
  }
  const auto step = [&](const Exprs& values) {
    return fold_.step({values.begin() + static_cast<int>(operands.size()), values.end()},
                      sample_of(values));
  };
  narrow_.store(code_, 0, in_each_lane(lanes_, joined(operands, narrow_.load(0, lanes_)), step),
                lanes_);
}

// A few lanes at a time, since wide states fill many registers.
void Accumulator::end_run(const Describe& describe) {
  const int lanes = std::gcd(lanes_, 16);
  const auto fields = static_cast<int>(first_state().size());
  code_.loop(
      "widened", lanes_ / lanes,
      [&](const Expr& piece) {
        const Expr first = piece * lanes;
        const Exprs operands =
            joined(joined({counting_from(first, lanes)}, narrow_.load(first, lanes)),
                   wide_.load(first, lanes));
        const auto widen = [&](const Exprs& values) {
          const auto wide = values.begin() + 1 + fields;
          return fold_.merge({wide, values.end()}, fold_.widen({values.begin() + 1, wide},
                                                               describe(values[0] / channels_)));
        };
        wide_.store(code_, first, in_each_lane(lanes, operands, widen), lanes);
      },
      elements_ == channels_ ? ForType::Unrolled : ForType::Serial);
  narrow_.store(code_, 0, first_state(), lanes_);
}

State Accumulator::total(int index) {
  const int totals = totals_of(statistic_);
  if (lanes_ == totals) return wide_.load(index);
  return merged(code_, fold_, wide_, index, lanes_ / totals, totals);
}

}  // namespace sylvite::gen
