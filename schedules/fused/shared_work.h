#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// As in_each_lane(), for values that share work, which is named in `code` and so done once.
Exprs together_in_each_lane(Code& code, int lanes, const Exprs& operands,
                            const std::function<Exprs(const Exprs&)>& formula);

}  // namespace sylvite::gen
