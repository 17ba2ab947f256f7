// Pooling's shapes, refusals and conventions.
#include "support/refusal.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

constexpr PoolKind kMax = PoolKind::max;
constexpr PoolKind kAverage = PoolKind::average;

Status plan_for(const TensorShape& shape, const PoolOptions& options, Type type = Type::f32) {
  return Pool::plan(TensorView(nullptr, type, {shape}), options).status();
}

TEST(PoolShapes, AnImpossibleOneNamesItsAxis) {
  const TensorShape shape(1, 1, 4, 5, 6);
  EXPECT_TRUE(invalid(plan_for(shape, {kMax, {5, 1, 1}}), "the window spans 5 in depth"));
  EXPECT_TRUE(invalid(plan_for(shape, {kMax, {1, 0, 1}}), "options.window is 0 in height"));
  EXPECT_TRUE(invalid(plan_for(shape, {kMax, 2, {1, 1, -2}}), "options.stride is -2 in width"));
  EXPECT_TRUE(invalid(plan_for(shape, {kMax, 2, 1, 1, Padding::given, {0, 2, 0}}),
                      "window 0 in height holds only padding"));
  EXPECT_TRUE(invalid(plan_for({1, 1, 3, 1}, {kMax, {1, 2}, 1, 2, Padding::given, {0, 2}, {0, 2}}),
                      "window 1 in width holds only padding"));
  EXPECT_TRUE(invalid(plan_for({1, 1, 0, 3}, {kMax, kWholeAxis}), "in height"));
  EXPECT_TRUE(invalid(plan_for(shape, {kMax, 2, 1, 1, Padding::given, INT32_MAX}),
                      "the padded depth is past"));
}

TEST(PoolShapes, AWindowThatStepsOverItsAxisIsFoundWithoutTryingEach) {
  constexpr int64_t kHuge = 1 << 29;
  EXPECT_TRUE(invalid(
      plan_for({1, 1, 1, 1}, {kMax, kHuge, 2, 2, Padding::given, 2 * kHuge - 2, 2 * kHuge - 2}),
      "more than 2^32-1 cells"));
  EXPECT_TRUE(invalid(
      plan_for({1, 1, 1, kHuge},
               {kMax, {1, 2}, 1, {1, kHuge + 1}, Padding::given, {0, kHuge + 1}, {0, kHuge + 1}},
               Type::u8),
      "window 536870912 in width holds only padding"));
}

TEST(PoolShapes, OnlyAWindowOfPaddingAloneIsRefused) {
  std::mt19937 random(3);
  const auto up_to = [&](int most) { return 1 + static_cast<int64_t>(random() % most); };
  int accepted = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const int64_t size = up_to(30), window = 1 + up_to(20), stride = up_to(40);
    const int64_t dilation = size + up_to(4), reach = (window - 1) * dilation;
    const int64_t before = up_to(static_cast<int>(reach)), after = reach;
    bool has_empty_window = false;
    for (int64_t start = -before; start + reach < size + after; start += stride) {
      bool has_cell = false;
      for (int64_t cell = start; cell <= start + reach; cell += dilation)
        has_cell = has_cell || (cell >= 0 && cell < size);
      has_empty_window = has_empty_window || !has_cell;
    }
    const Status status =
        plan_for({1, 1, 1, size},
                 {kMax, {1, window}, stride, dilation, Padding::given, {0, before}, {0, after}});
    ASSERT_EQ(status.ok(), !has_empty_window) << "trial " << trial << ": " << status.message();
    accepted += status.ok() ? 1 : 0;
  }
  EXPECT_GT(accepted, 1000);
}

TEST(PoolShapes, BadOptionsAndSizesAreRefused) {
  const TensorShape shape(1, 1, 4, 4);
  EXPECT_TRUE(invalid(plan_for(shape, {}), "options.window has 0 values"));
  EXPECT_TRUE(invalid(plan_for(shape, {kMax, {2, 2, 2}}), "it needs 1 or 2"));
  EXPECT_TRUE(invalid(plan_for(shape, {kMax, 2, 1, 1, Padding::same, 1}), "padding is also given"));
  EXPECT_TRUE(invalid(plan_for(shape, onnx_pool(static_cast<PoolKind>(5), {2})), "options.kind"));
  EXPECT_TRUE(
      invalid(plan_for(shape, acl_pool(kAverage, {2, 1, 0, 0, false, false, 128}), Type::s8),
              "zero_point is 128"));
  EXPECT_TRUE(unsupported(plan_for(shape, {PoolKind::l2, 2}, Type::u8), "l2 takes f32 or f16"));
  EXPECT_TRUE(unsupported(plan_for(shape, {kMax, 2}, Type::s32), "src is s32"));
  EXPECT_TRUE(invalid(plan_for({1, -1, 4, 4}, {kMax, 2}), "src is 1x-1x4x4"));
  EXPECT_TRUE(invalid(plan_for({4, 1024, 1024, 1024}, {kMax, 2}), "2^32-1 elements"));
  EXPECT_TRUE(invalid(plan_for({INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX, 2}, {kMax, 2}),
                      "2^32-1 elements"));
}

TEST(PoolViews, BadOnesAreRefusedAndTheOutputIsUntouched) {
  std::array<float, 16> in = {1, 2, 3};
  std::array<float, 4> out = {};
  const auto src = tensor(in.data(), {{1, 1, 4, 4}});
  const auto dst = tensor(out.data(), {{1, 1, 2, 2}});
  const auto last = tensor(out.data(), {{1, 1, 2, 2}, TensorOrder::channels_last});
  EXPECT_TRUE(invalid(pool(src, dst, {kMax, 2, 1}), "dst is 1x1x2x2; it must be 1x1x3x3"));
  EXPECT_TRUE(invalid(pool(src, last, {kMax, 2}), "not in the order of src"));
  EXPECT_TRUE(
      invalid(pool(src, tensor(out.data(), Type::f16, dst.layout()), {kMax, 2}), "dst is f16"));
  EXPECT_TRUE(invalid(pool(src, tensor(&in[12], dst.layout()), {kMax, 2}), "dst overlaps src"));
  EXPECT_TRUE(
      invalid(pool(TensorView(nullptr, Type::f32, src.layout()), dst, {kMax, 2}), "null pointer"));
  EXPECT_TRUE(
      invalid(Pool::plan(src, {kMax, 2}).value().run(tensor(in.data(), {{2, 1, 2, 4}}), dst),
              "src is 2x1x2x4"));
  EXPECT_TRUE(unsupported(reorder(tensor(in.data(), dst.layout()), dst), "both channels_first"));
  EXPECT_EQ(out, (std::array<float, 4>{}));
}

TEST(PoolNorms, OnlyLpTakesAPowerAndItIsAbove0) {
  const auto with = [](PoolKind kind, double p, Type type = Type::f32) {
    PoolOptions options{kind, 2};
    options.p = p;
    return plan_for({1, 1, 4, 4}, options, type);
  };
  EXPECT_TRUE(invalid(with(PoolKind::lp, 0), "options.p is 0; it must be above 0"));
  EXPECT_TRUE(invalid(with(PoolKind::lp, NAN), "options.p is nan"));
  EXPECT_TRUE(invalid(with(PoolKind::l2, 3), "only lp takes one"));
  EXPECT_TRUE(unsupported(with(PoolKind::lp, 3, Type::u8), "lp takes f32 or f16"));
}

TEST(PoolIndices, BadOnesAreRefusedAndTheOutputsAreUntouched) {
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  std::array<float, 16> in = {1, 2, 3};
  std::array<float, 4> out = {};
  std::array<int32_t, 4> places = {};
  const auto src = tensor(in.data(), {{1, 1, 4, 4}});
  const auto dst = tensor(out.data(), {{1, 1, 2, 2}});
  const auto with = [&](const MutableTensorView& indices, PoolKind kind = kMax) {
    return pool_with_indices(src, dst, indices, {kind, 2});
  };
  EXPECT_TRUE(invalid(with(tensor(places.data(), dst.layout()), kAverage), "only max and min"));
  EXPECT_TRUE(invalid(with(tensor(places.data(), {{1, 1, 1, 4}})), "indices is 1x1x1x4"));
  EXPECT_TRUE(invalid(with(tensor(places.data(), Type::u32, dst.layout())), "indices is u32"));
  EXPECT_TRUE(invalid(with(tensor(out.data(), Type::s32, dst.layout())), "indices overlaps dst"));
  EXPECT_TRUE(invalid(with({nullptr, Type::s32, dst.layout()}), "null pointer"));
  EXPECT_EQ(out, (std::array<float, 4>{}));
  EXPECT_EQ(places, (std::array<int32_t, 4>{}));
}

// The averages of a volume of ones show what each framework counts at a corner.
TEST(PoolConventions, CountPaddingAsEachFrameworkDoes) {
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  const std::vector<float> ones(64, 1);
  const auto corner = [&](const PoolOptions& options, int64_t side) {
    std::vector<float> out(64);
    require(pool(tensor(ones.data(), {{1, 1, 4, 4, 4}}),
                 tensor(out.data(), {{1, 1, side, side, side}}), options));
    return out[0];
  };
  EXPECT_FLOAT_EQ(corner(pytorch_pool(kAverage, {3, {}, 1}), 2), 8.0F / 27);
  EXPECT_FLOAT_EQ(corner(onnx_pool(kAverage, {3, 1, 1, 1}), 4), 1);
  EXPECT_FLOAT_EQ(corner(onnx_pool(kAverage, {2, 1, 0, 0, 1, Padding::same_lower, false, true}), 4),
                  1.0F / 8);
  EXPECT_FLOAT_EQ(corner(acl_pool(kAverage, {3, 1, 1, 1}), 4), 8.0F / 27);
  EXPECT_FLOAT_EQ(corner(mnn_pool(kAverage, {3, 1, 1}), 4), 8.0F / 18);
  EXPECT_FLOAT_EQ(corner(mnn_pool(kAverage, {3, 1, 1, MnnPool3D::PadType::valid}), 2), 1);
}

}  // namespace
}  // namespace sylvite::test
