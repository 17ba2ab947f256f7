#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Makes `nest`, a loop nest written out as statements, the kernel's whole body, and takes it
// through the last of Halide's own lowering. It must be the first pass, and the others come after
// it.
void replace_body(const Lowering& lowering, const Halide::Internal::Stmt& nest);

}  // namespace sylvite::gen
