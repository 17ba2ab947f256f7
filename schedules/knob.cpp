#include "schedules/knob.h"

namespace sylvite::gen {

int power_of_two_within(int count) {
  return 1 << (31 - __builtin_clz(std::max(count, 1)));
}

}  // namespace sylvite::gen
