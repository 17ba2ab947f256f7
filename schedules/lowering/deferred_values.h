#pragma once

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Replaces each value of generators/pipeline/deferred.h by its formula. It must be the last pass.
void expand_deferred_values(const Lowering& lowering);

}  // namespace sylvite::gen
