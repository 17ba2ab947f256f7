// Random calls of every op against the references. ./dev stress runs many more.
#include <gtest/gtest.h>

#include "property/run.h"

namespace sylvite::test {
namespace {

// One number for x86, NEON and CUDA, which no one build can run together. It changes only when the
// trials do.
constexpr uint64_t kHashOfExactResults = 10360343421088454073U;

class RandomCalls : public testing::TestWithParam<Backend> {};

TEST_P(RandomCalls, AreRightAndExactOnesHaveTheSameBitsEverywhere) {
  if (!GetParam().available()) GTEST_SKIP() << GetParam().why_unavailable;
  Tally tally;
  judge_seeds(0, 2000, GetParam(), tally);
  EXPECT_EQ(tally.failed, 0);
  EXPECT_EQ(tally.hash, kHashOfExactResults);
}

INSTANTIATE_TEST_SUITE_P(On, RandomCalls, testing::ValuesIn(all_backends()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace sylvite::test
