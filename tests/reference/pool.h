#pragma once

#include <optional>
#include <vector>

#include "reference/expected.h"
#include "support/pixels.h"

namespace sylvite::test::reference {

struct Pooled {
  TensorShape shape;
  std::vector<Expected> values;
  std::vector<int64_t> winners;  // For max and min, the index in src of each value.
};

// All values are in channels-first order. Nothing, if the shape is one that must be refused.
std::optional<Pooled> pool(const Pixels& src, const TensorShape& shape, const PoolOptions& options);

}  // namespace sylvite::test::reference
