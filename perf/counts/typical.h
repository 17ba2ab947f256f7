#pragma once

#include "case.h"

namespace sylvite::perf {

// A call or two of each kind, as the family "typical".
std::vector<Case> typical_cases();

}  // namespace sylvite::perf
