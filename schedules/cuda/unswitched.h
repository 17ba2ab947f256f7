#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

using Formula = std::function<Exprs(const Exprs&)>;

// As together_in_each_lane() of one lane. A branch that all the values start with goes around them,
// so that a thread tests it once, and skips the other arm's instructions.
Exprs under_common_branches(Code& code, const Exprs& operands, const Formula& formula);
// So does a branch on the kernel's arguments alone.
Exprs unswitched(Code& code, const Exprs& operands, const Formula& formula);

}  // namespace sylvite::gen
