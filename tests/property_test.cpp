// Random calls of every op against the references. ./dev stress runs many more.
#include <gtest/gtest.h>

#include "compatibility/f0aec2b/hashes.h"
#include "property/run.h"
#include "property/trial.h"
#include "reference/pointwise.h"

namespace sylvite::test {
namespace {

constexpr int kRoundsForWeight = 110;  // About 4000 calls in all.

class RandomCalls : public testing::TestWithParam<Backend> {};

TEST_P(RandomCalls, AreRightAndExactOnesHaveTheSameBitsEverywhere) {
  if (!GetParam().available()) GTEST_SKIP() << GetParam().why_unavailable;
  Tally tally;
  for (uint32_t kind = 0; kind < trial_kinds().size(); ++kind) {
    for (int round = 0; round < kRoundsForWeight * trial_kinds()[kind].first; ++round)
      judge_seeds(round * kSeedsInRound + kind, 1, GetParam(), tally);
  }
  EXPECT_EQ(tally.failed, 0);
  std::map<std::string, uint64_t> pinned(std::begin(f0aec2b::kHashes), std::end(f0aec2b::kHashes));
  for (const reference::PointwiseOp& op : reference::pointwise_references())
    pinned[op.descriptor->name] = op.hash;
  for (const auto& [op, hash] : tally.hashes) pinned.try_emplace(op);  // An op with none fails.
  for (const auto& [op, hash] : pinned)
    EXPECT_EQ(tally.hashes[op], hash) << "the exact results of " << op << " are not those pinned";
}

INSTANTIATE_TEST_SUITE_P(On, RandomCalls, testing::ValuesIn(all_backends()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace sylvite::test
