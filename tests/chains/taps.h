// The convolutions in the chains. Each rounds to the nearest.
#pragma once

#include "sylvite/border.h"

namespace sylvite::test {

struct ChainTaps {
  const char* rows;
  int scale;
  Border border;
};

constexpr float kChainBorderValue = 77;
constexpr ChainTaps kUnevenTaps{"1,2,5,3,0/2,9,7,-4,1/0,6,11,8,2/1,3,-2,4,2", 61,
                                Border::reflect101};
constexpr ChainTaps kSmallTaps{"1,2,0/3,5,1/0,-1,4", 15, Border::constant};
constexpr ChainTaps kWideTaps{"1,2,3,4,5,6,5,4,3,2,2/0,1,0,2,0,3,0,4,0,5,0", 52, Border::replicate};

}  // namespace sylvite::test
