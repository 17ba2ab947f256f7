// How a real value is stored: an integer type rounds half to even and saturates, and NaN gives 0.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

// `value` is f64.
Halide::Expr stored_as(Halide::Type type, const Halide::Expr& value);

// Has each f64 that is stored to `output` stored as the sylvite::Type that `choice` names at run
// time. That takes a quarter of the kernels that an output type for each would. It may be s32, f32,
// f64 or the source's; or any, for an f64 source, which may hold another source's partial results.
void choose_stored_type(Halide::Pipeline pipeline, const Halide::Func& output, Halide::Type source,
                        const Halide::Expr& choice);

}  // namespace sylvite::gen
