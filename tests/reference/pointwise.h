#pragma once

#include <vector>

#include "ops/descriptor.h"
#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

struct BinaryOp {
  const detail::OpDescriptor* descriptor;
  double (*real_value)(double a, double b);
  uint64_t hash;  // Of its random calls' exact results; see tests/property_test.cpp.
};

// New ops go at the end, so that no other's seeds change.
const std::vector<BinaryOp>& binary_ops();

std::vector<Expected> binary(const BinaryOp& op, const Pixels& a, const Pixels& b);
std::vector<Expected> binary(const BinaryOp& op, const Pixels& a, const Numbers& b);

}  // namespace sylvite::test::reference
