#pragma once

#include <array>
#include <functional>
#include <vector>

#include "reference/expected.h"
#include "support/pointwise_job.h"

namespace sylvite::test::reference {

class Element;

struct PointwiseOp {
  const detail::OpDescriptor* descriptor;
  Expected (*value)(const Element&);
  uint64_t hash;  // Of its random calls' integer results; see tests/property_test.cpp.
};

// New ops go at the end, so that no other's seeds change.
const std::vector<PointwiseOp>& pointwise_references();

// `images` count as the job's inputs do.
std::vector<Expected> pointwise(const PointwiseJob& job, const std::array<Pixels, 3>& images);

}  // namespace sylvite::test::reference
