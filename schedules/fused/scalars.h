// Takes vector expressions apart, for a GPU. Its threads have no vector arithmetic, and LLVM's PTX
// back end spends more instructions on packing small integers than on their sums, or else aborts.
#pragma once

#include <map>

#include "schedules/fused/lanes.h"

namespace sylvite::gen {

class Scalars {
 public:
  // Remembers the names that `value` starts by binding, and returns the rest of it.
  Expr unwrapped(Expr value);
  // A vector variable that it does not know is taken to be a real one.
  Expr lane_of(const Expr& value, int lane);

 private:
  class Extractor;

  std::map<std::string, Expr> bound_;
  std::map<std::pair<std::string, int>, Expr> known_;
};

}  // namespace sylvite::gen
