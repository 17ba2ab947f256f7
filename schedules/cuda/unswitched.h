#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// As together_in_each_lane() of one lane. A branch on the kernel's arguments alone goes around all
// the values, so that a thread tests it once, and skips the other arm's instructions.
Exprs unswitched(Code& code, const Exprs& operands,
                 const std::function<Exprs(const Exprs&)>& formula);

}  // namespace sylvite::gen
