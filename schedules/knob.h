#pragma once

#include <Halide.h>

namespace sylvite::gen {

// A tunable choice of a schedule: a generator parameter that no value in its range makes wrong.
class Knob : public Halide::GeneratorParam<int> {
 public:
  Knob(const char* name, int preset, int least, int most)
      : Halide::GeneratorParam<int>(name, preset, least, most) {}

  int or_if_zero(int derived) const { return value() == 0 ? derived : value(); }
};

// The greatest power of two that is at most `count`, or 1.
int power_of_two_within(int count);

}  // namespace sylvite::gen
