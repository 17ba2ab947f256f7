#pragma once

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Has each f64 that is stored to `output` stored as the sylvite::Type that `choice` names at run
// time. That takes a quarter of the kernels that an output type for each would. It may be s32, f32,
// f64 or the source's; or any, for an f64 source, which may hold another source's partial results.
void choose_stored_type(const Lowering& lowering, const std::string& output, Halide::Type source,
                        const Halide::Expr& choice);

}  // namespace sylvite::gen
