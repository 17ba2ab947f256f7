// The loops of a pass that only stores a gather by its pixels' own places, such as a warp. With no
// other stage to keep in step with, its pieces need not be parts of one row. Those of 8x4 pixels
// cross the source's edge less often, and read fewer of its lines.
//
//   band  a row of pieces, which is one run
//   task  consecutive bands
#pragma once

#include "schedules/cpu/fused_rows.h"

namespace sylvite::gen {

bool only_gathers(const Fusion& fusion);
void write_gather_rows(Code& code, const Fusion& fusion, const RowBlocking& blocking);

}  // namespace sylvite::gen
