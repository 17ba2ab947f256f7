// Calls that differ by one step each, between which the cost should never jump.
#pragma once

#include "case.h"

namespace sylvite::perf {

struct Rung {
  Case call;
  int64_t cells = 1;  // Of the window behind each output.
};

struct Ladder {
  std::string axis;  // What steps: "width", "window", "stride" or "channels".
  std::vector<Rung> rungs;
};

// The image of a ladder whose width does not step.
constexpr int kLadderWidth = 640, kLadderHeight = 128;

// Of `rung(value)`, for each value from `first` to `last`.
inline Ladder ladder_of(const std::string& axis, int first, int last, int step,
                        const std::function<Rung(int)>& rung) {
  Ladder ladder{axis, {}};
  for (int value = first; value <= last; value += step) ladder.rungs.push_back(rung(value));
  return ladder;
}

std::vector<Ladder> convolve_ladders();
std::vector<Ladder> filter_ladders();
std::vector<Ladder> pool_ladders();

// The blurs and erode at every odd window in the range of the list's.
std::vector<Case> every_window_cases(test::Shape size);

}  // namespace sylvite::perf
