// A random call of a random op, with its right answer. A seed decides all of it, on any machine.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "property/dice.h"
#include "reference/expected.h"
#include "support/placed_image.h"

namespace sylvite::test {

// Puts a call's buffers on a device, each with a pitch of its own.
class Stage {
 public:
  Stage(Device device, uint32_t seed, bool starts_at_page)
      : device_(device), random_(seed), starts_at_page_(starts_at_page) {}

  Device device() const { return device_; }
  Spacing spacing_for(const Pixels& pixels);
  PlacedImage place(const Pixels& pixels) { return {pixels, device_, spacing_for(pixels)}; }

 private:
  Device device_;
  std::minstd_rand random_;
  bool starts_at_page_;
  bool is_dense_ = random_() % 3 == 0;  // Some paths need every buffer to be.
};

struct Trial {
  std::string op;
  std::string description;
  bool is_exact = false;  // Whether every back end must give the same bits.
  std::function<Pixels(Stage&, const Context&)> run;
  std::function<std::vector<reference::Expected>()> expect;
};

// A weight, and what makes a trial of that kind.
using TrialKind = std::pair<int, std::function<Trial(Dice&)>>;
const std::vector<TrialKind>& trial_kinds();

// Seeds come in rounds. The first of each round are for each kind in turn, whatever kinds are added
// later. The rest draw their kind by weight.
constexpr uint32_t kSeedsInRound = 128;
Trial make_trial(uint32_t seed);

struct Verdict {
  std::string fault;                          // Empty if there was none.
  uint64_t hash = 0;                          // Of the defined results.
  std::string exact_op = {};                  // Empty unless every back end must give that hash.
  std::set<std::string> compared_paths = {};  // The fast paths that it took.
};

// Runs a trial twice, against the page before its buffers and the page after, on one thread and on
// several. Both results must be right, and the same. If it takes a fast path, it is run again by
// the definition, which must be right too, and give the same bits if the op is exact.
Verdict judge(const Trial& trial, uint32_t seed, Device device, const Context& context);
Verdict judge(uint32_t seed, Device device, const Context& context);

}  // namespace sylvite::test
