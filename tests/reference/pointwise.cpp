#include "reference/pointwise.h"

#include "descriptors.h"
#include "reference/stored.h"

namespace sylvite::test::reference {

const std::vector<BinaryOp>& binary_ops() {
  static const std::vector<BinaryOp> kOps = {{&detail::ops::abs_diff,
                                              [](double a, double b) { return std::fabs(a - b); },
                                              14328476152801358574U}};
  return kOps;
}

std::vector<Expected> binary(const BinaryOp& op, const Pixels& a, const Pixels& b) {
  std::vector<Expected> expected(a.size());
  for (int64_t i = 0; i < a.size(); ++i)
    expected[i] = {stored_as(a.type(), op.real_value(a[i], b[i]))};
  return expected;
}

std::vector<Expected> binary(const BinaryOp& op, const Pixels& a, const Numbers& b) {
  std::vector<Expected> expected(a.size());
  for (int64_t i = 0; i < a.size(); ++i) {
    const double number = b[static_cast<int>(i % a.shape().channels)];
    const double rounded =
        is_float(a.type()) ? stored_as(a.type(), number) : std::nearbyint(number);
    expected[i] = {stored_as(a.type(), op.real_value(a[i], rounded))};
  }
  return expected;
}

}  // namespace sylvite::test::reference
