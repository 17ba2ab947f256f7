#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Halide lifts a value that is used twice out of the branch() that uses it, and so computes it on
// either path. This puts each such value back. A branch on a vector then takes its first arm for
// all lanes if any lane wants it, so that arm must be safe to work out in every lane.
void sink_into_branches(const Lowering& lowering);

}  // namespace sylvite::gen
