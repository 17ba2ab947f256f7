// How a real value is stored: an integer type rounds half to even and saturates, and NaN gives 0.
#pragma once

#include <Halide.h>

namespace sylvite::gen {

// `value` is f64.
Halide::Expr stored_as(Halide::Type type, const Halide::Expr& value);

// What a reduction's output holds, in the order of runtime/ops/line_reducer.cpp. `as_source` is for
// types of under 32 bits.
enum class Stored { as_source, s32, f32, f64 };

// Has each f64 that is stored to `output` stored as the type that `choice`, a Stored, names at run
// time. That takes a quarter of the kernels that an output type for each would.
void choose_stored_type(Halide::Pipeline pipeline, const Halide::Func& output, Halide::Type source,
                        const Halide::Expr& choice);

}  // namespace sylvite::gen
