// What a CUDA call would cost, from the emulator's counts. The model has no latency, cache or cost
// of a launch, so it gives a least time, and never a speed.
#pragma once

#include <array>
#include <functional>

#include "ptx_emulator/record.h"

namespace sylvite::perf {

struct Card {
  const char* name;
  int sms;
  double hertz, bytes_per_second;
  double f64_rate;  // Warp instructions for each SM and clock.
};
constexpr std::array<Card, 2> kCards = {
    {{"H100", 132, 1.755e9, 3.35e12, 4.0 / 2}, {"Orin", 8, 0.918e9, 102e9, 4.0 / 64}}};

class Tally {
 public:
  // Runs `call` on a sample of its blocks, which leaves its results wrong, with as many SMs as the
  // card has. Throws if the driver is not the emulator.
  Tally(const std::function<void()>& call, const Card& card);

  const std::vector<ptx::CountedLaunch>& launches() const { return launches_; }
  // Over all blocks of all launches.
  double total(uint64_t ptx::Counts::* field) const;
  // Less the moves that ptxas removes.
  double issued() const;
  double seconds_to_issue() const;

 private:
  Card card_;
  std::vector<ptx::CountedLaunch> launches_;
};

}  // namespace sylvite::perf
