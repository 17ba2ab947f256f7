// Random calls of every op against the references. ./dev stress runs many more.
#include <gtest/gtest.h>

#include "compatibility/f0aec2b/hashes.h"
#include "property/run.h"
#include "property/trial.h"
#include "reference/pointwise.h"

namespace sylvite::test {
namespace {

constexpr int kRoundsForWeight = 110;  // About 7500 calls in all.

// Of the ops that are neither pointwise nor in a release.
const std::map<std::string, uint64_t> kHashes = {
    {"adaptive_threshold", 0xace864125f0e20f3},
    {"box_blur", 0xb59aa2596029dfff},
    {"convolve by a blur", 0x45886e85bed2c27f},
    {"convolve by factors", 0xf1ae69f0d1721a7d},
    {"convolve of any kind", 0xc679e0a38a11ce63},
    {"convolve_separable", 0xd065f0a7bd2b6cf5},
    {"dilate", 0x19333decd2d94af4},
    {"equalize", 0x35cc507391e5ef70},
    {"erode", 0xb5ce29645f4614b6},
    {"filters of f64", 0x5e27e19395ee8e6b},
    {"flip", 0x28f840d0081a962f},
    {"gaussian_blur", 0x7d5ea5e1d3f2f192},
    {"histogram", 0x58a93916bf1abe7b},
    {"laplacian", 0xeb9c3db734106f78},
    {"median_blur", 0xe82fb059fe52dc59},
    {"morphology", 0xf23ffd3c4c76ef18},
    {"otsu_level", 0x95b2515872dc5762},
    {"pad", 0xcb468277c1a8fbf0},
    {"pool by min", 0xe61e88fd621b8166},
    {"pool by wide windows", 0x28c15d123ffd9c57},
    {"pool_with_indices", 0xf25e52ed294be434},
    {"preprocess", 0x84d0dccdae7505c5},
    {"reduce_tensor", 0x5b47e4d7eefc2a9d},
    {"remap of any kind", 0x7d2ac389cbf4db18},
    {"reorder of channels", 0xe19cb065e2b90826},
    {"reorder of f64", 0x2390d19dda7f8544},
    {"resize", 0x94a5f93b8a4e8410},
    {"rgb_to_yuv", 0x0d0add30847c6bb3},
    {"rotate", 0x359ee5340b015bdf},
    {"scharr", 0x1074c8c73929986f},
    {"sobel", 0xce131b6951036221},
    {"transpose", 0x0afff01aab0fc897},
    {"warp_affine", 0x43f537672abd234d},
    {"warp_perspective", 0x82cb4e244ec9e39a},
    {"yuv_to_rgb", 0xc88709b0f540c38c},
};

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
  pinned.insert(kHashes.begin(), kHashes.end());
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
