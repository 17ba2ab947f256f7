// Definitions are formulas of single values. These apply them to vectors, and rearrange vectors.
#pragma once

#include <functional>
#include <vector>

#include "generators/pipeline/image.h"

namespace sylvite::gen {

using Exprs = std::vector<Expr>;

// A definition's value as a statement can hold it: with loads for its reads, and nothing spelled
// twice.
Expr prepared(const Expr& value);

// The formula's values in each lane. An operand that is a scalar stays one, so that a branch on it
// is a real branch.
Exprs in_each_lane(int lanes, const Exprs& operands,
                   const std::function<Exprs(const Exprs&)>& formula);

// Lane i of the result is lane source_of(i) of `vector`, which may be a scalar.
Expr rearranged(const Expr& vector, int lanes, const std::function<int(int)>& source_of);
// Each lane, `times` times over.
Expr each_repeated(const Expr& vector, int times);
// The even or the odd pixels of a vector of interleaved channels.
Expr alternate_pixels(const Expr& vector, int channels, int odd);
// The same bytes, as unsigned elements of another size.
Expr as_elements(int bits, const Expr& vector);
// first, first + 1 and so on.
Expr counting_from(const Expr& first, int lanes);

}  // namespace sylvite::gen
