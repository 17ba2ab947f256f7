#pragma once

#include <vector>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Where `condition` holds once `stage` is worked out, what follows it only stores `pixel`
// throughout its part of `output`. Each store to that must start on a pixel.
void store_only_if(const Lowering& lowering, const Halide::Func& stage,
                   const Halide::Expr& condition, const Halide::Func& output,
                   const std::vector<Halide::Expr>& pixel);

}  // namespace sylvite::gen
