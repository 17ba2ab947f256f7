// Lowering passes that replace Halide's choice of shuffles with a cheaper one.
#pragma once

#include <Halide.h>

#include <vector>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Reads these stages, each stored as whole vectors of `lanes`, only as those vectors, which are
// then shuffled. Any other load would go through the stack, and wait there for the store.
void shuffle_in_registers(const Lowering& lowering, const std::vector<Halide::Func>& stages,
                          int lanes);

// Loads every other element of `stage` as two vectors and a shuffle, rather than lane by lane. The
// stage must have room for one element more.
void load_alternate_elements_densely(const Lowering& lowering, const Halide::Func& stage);

}  // namespace sylvite::gen
