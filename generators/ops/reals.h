// How the pointwise ops store, order and round real values. Comparisons go by bits, unless the
// machine can be trusted with a NaN.
#pragma once

#include "generators/ops/pointwise.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

using Operands = const std::vector<Expr>&;

// `formula` of the same channel of each of these.
Reals for_each_channel(const std::vector<Reals>& numbers,
                       const std::function<Expr(Operands)>& formula);
// An i32 that is 1 if `test` holds for every channel.
Expr in_every_channel(const std::vector<Reals>& numbers, const std::function<Expr(Operands)>& test);

// Any value as `type`: exactly where it fits, and otherwise rounded half to even. An integer type
// saturates, and takes a NaN as 0.
Expr stored(Type type, const Expr& value, const Arithmetic& arithmetic);
// The same, on any machine.
Expr stored(Type type, const Expr& value);
// The same, for a float from -2^22 to 2^24. Past 2^22 it is only sure to saturate.
Expr stored_small(Type type, const Expr& value);
// An f16 as an f32, and any other value as it is.
Expr without_half(const Expr& value, const Arithmetic& arithmetic);
// Whether the magnitude is at most `most`, and so not NaN.
Expr is_within(const Expr& real, double most);

// An integer that orders as the value does. Both zeros have one key, and a NaN's is beyond
// infinity's.
Expr key_of(const Expr& value);
Expr real_of_key(const Expr& key);

// The keys of the values of a type that are next to an f64, or its own twice, as i32. They may be
// one beyond the type's ends.
struct Bracket {
  Expr below, above;
};
Bracket bracket(Type type, const Expr& number);

// The i32 of one of an enum's values.
template <class Enum>
Expr is(const Expr& choice, Enum value) {
  return choice == static_cast<int>(value);
}

}  // namespace sylvite::gen
