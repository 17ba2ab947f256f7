// A trial of each kind of op.
#pragma once

#include <sstream>

#include "property/dice.h"
#include "property/trial.h"
#include "reference/pointwise.h"

namespace sylvite::test {

Trial statistic_trial(Dice& dice);
Trial reduce_trial(Dice& dice);
Trial normalize_trial(Dice& dice);
Trial integral_trial(Dice& dice);
Trial remap_trial(Dice& dice);
Trial convolve_trial(Dice& dice);
Trial pool_trial(Dice& dice);
Trial reorder_trial(Dice& dice);
Trial pointwise_trial(const detail::OpDescriptor& op, Dice& dice);
// With the types and channels of `job`, and any options.
Trial pointwise_trial(PointwiseJob job, Shape size, Dice& dice);

inline std::string describe(const std::string& op, const Pixels& src) {
  std::ostringstream text;
  text << op << " of " << name(src.type()) << " " << src.shape().width << "x" << src.shape().height
       << "x" << src.shape().channels;
  return text.str();
}

// What an output holds before the call.
inline Pixels poisoned(Type type, Shape shape) {
  return Pixels::filled(type, shape, 101);
}

}  // namespace sylvite::test
