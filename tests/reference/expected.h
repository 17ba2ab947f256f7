#pragma once

#include <cmath>

namespace sylvite::test::reference {

// A right answer, and how far from it the manual allows a result to be.
struct Expected {
  double value = 0;
  double tolerance = 0;
  bool is_undefined = false;
  bool is_in_doubt = false;  // The reference cannot tell, but every device must still agree.

  bool accepts(double result) const {
    if (is_undefined || is_in_doubt) return true;
    if (result == value || (std::isnan(result) && std::isnan(value))) return true;
    return std::isfinite(value) && std::fabs(result - value) <= tolerance;
  }
};

}  // namespace sylvite::test::reference
