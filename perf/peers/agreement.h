#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

#include "case.h"

namespace sylvite::perf {

// Throws unless the peer's value is within `relative` of ours, or within `absolute`.
inline void require_close(double ours, double theirs, double relative, double absolute = 0) {
  if (std::fabs(ours - theirs) <= std::fabs(ours) * relative + absolute) return;
  throw std::runtime_error("the peer gives " + std::to_string(theirs) + " where we give " +
                           std::to_string(ours));
}

}  // namespace sylvite::perf
