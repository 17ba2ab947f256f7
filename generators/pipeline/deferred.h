// Keeps scalar bookkeeping away from Halide's analyses.
//
// Halide copies an Expr into every place that uses it, and then bounds, solves and simplifies each
// copy. For arithmetic on tile counts that takes most of the time to compile a kernel, and leaves
// copies that it can no longer prove equal. A deferred value is a pure call of the variables in it
// until lowering ends, and only then becomes its formula.
#pragma once

#include <Halide.h>

#include <vector>

namespace sylvite::gen {

// The same value as `formula`, which reads no Func and depends on no vectorized variable.
Halide::Expr deferred(const Halide::Expr& formula);

// Updates every field of `state` from the old values of all of them. Halide looks for dependences
// between fields only outside calls, so one inside strict_float() would read a new value.
void update_together(Halide::FuncRef state, std::vector<Halide::Expr> values);

// If `call` is a deferred value, its formula in terms of `arguments`; otherwise undefined.
Halide::Expr formula_of(const Halide::Internal::Call* call,
                        const std::vector<Halide::Expr>& arguments);

}  // namespace sylvite::gen
