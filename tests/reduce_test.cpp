#include "reference/reduce.h"

#include "support/device_test.h"
#include "support/placed_image.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

class Reductions : public DeviceTest {
 protected:
  void check_one(const Pixels& src, const ImageView& from, const ReduceOptions& options,
                 Placement placement) {
    const Type result = std::array{type(), Type::s32, Type::f32, Type::f64, Type::f64}[++turn_ % 5];
    SCOPED_TRACE(testing::Message()
                 << src.shape() << " " << name(placement) << ", op " << static_cast<int>(options.op)
                 << ", to " << static_cast<int>(options.to) << " of " << name(result));
    Shape shape = src.shape();
    (options.to == ReduceTo::row ? shape.height : shape.width) = 1;
    const auto expected = reference::reduce(src, result, options);
    for (const Backend& backend : backends()) {
      const PlacedImage to(Pixels::filled(result, shape, 101), device(), placement);
      require(reduce(from, to.view(), options, backend.context()));
      EXPECT_TRUE(matches(to.read_back(), expected)) << backend;
    }
  }

  void check(const Pixels& src, Placement placement) {
    const PlacedImage from(src, device(), placement);
    for (const ReduceTo to : {ReduceTo::row, ReduceTo::column}) {
      for (const ReduceOp op : {ReduceOp::sum, ReduceOp::avg, ReduceOp::min, ReduceOp::max}) {
        if (!HasFailure()) check_one(src, from.view(), {op, to}, placement);
      }
    }
  }

  void check_random(Shape shape, Placement placement) {
    check(Pixels::random(type(), shape, random_), placement);
  }

 private:
  int turn_ = 0;
};

TEST_P(Reductions, EveryLayoutOfSmallImages) {
  for (const Shape size : {Shape{1, 1}, {7, 7}, {27, 13}, {128, 64}, {400, 2}, {0, 3}, {70, 0}}) {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const Placement placement : kPlacements)
        check_random({size.width, size.height, channels}, placement);
    }
  }
}

TEST_P(Reductions, WidthsAroundEachVectorSize) {
  for (int power = 4; power <= 1024; power *= 2) {
    for (const int step : {-1, 0, 1}) {
      for (const int width : {power + step, 3 * power + step}) {
        check_random({width, random_int(1, 9), step == 0 ? 1 : random_int(1, 4)},
                     kPlacements[random_() % 3]);
      }
    }
  }
}

// From 16 rows up, a CPU sums a block of rows side by side.
TEST_P(Reductions, BlocksOfShortRows) {
  for (const int length : {4, 8, 12, 16, 20, 32, 36, 60, 64, 68, 252, 256, 348, 1028, 1476}) {
    check_random({length + random_int(-1, 1), random_int(15, 35)}, Placement::dense);
    check_random({length / 4, random_int(16, 35), 4}, Placement::dense);
  }
  for (const double value : {lowest(type()), highest(type())}) {
    for (const Shape shape : {Shape{4096, 17}, {4097, 16}, {1024, 16}, {256, 16, 4}})
      check(Pixels::filled(type(), shape, type() == Type::f64 ? value / 1e9 : value),
            Placement::dense);
  }
}

TEST_P(Reductions, TallAndWideImages) {
  check_random({1, 70001}, Placement::dense);
  check_random({3, 30011, 3}, Placement::dense);
  check_random({2, 20000}, Placement::region);
  check_random({100, 3001}, Placement::pitched);
  check_random({1245, 130}, Placement::region);
  check_random({90001, 2, 3}, Placement::pitched);
}

// Each is long enough to overflow a 16-bit lane.
TEST_P(Reductions, SaturatedInputs) {
  for (const double value : {lowest(type()), highest(type())}) {
    for (const Shape shape : {Shape{70, 600}, {60000, 1}}) {
      check(Pixels::filled(type(), shape, type() == Type::f64 ? value / 1e9 : value),
            Placement::pitched);
    }
  }
}

TEST_P(Reductions, NanPropagatesAndInfinityIsAValue) {
  if (!is_float(type())) GTEST_SKIP() << "integers have neither";
  const std::array<double, 5> rare = {NAN, -NAN, HUGE_VAL, -HUGE_VAL, 0x1p-140};
  for (int round = 0; round < 5; ++round) {
    for (const Shape shape : {Shape{150, 120}, {3, 40}}) {
      check(Pixels::from(type(), shape,
                         [&](int64_t) { return random_() % 90 == 0 ? rare[random_() % 5] : 0.0; }),
            kPlacements[round % 3]);
    }
  }
}

TEST_P(Reductions, RareHugeValuesDoNotOverflowOnTheWay) {
  const double huge = type() == Type::f64 ? 1e300 : highest(type());
  const Pixels src =
      Pixels::from(type(), {300, 64}, [&](int64_t) { return random_() % 6 == 0 ? huge : 1.0; });
  for (const Placement placement : kPlacements) check(src, placement);
}

// 1 / 98 is a reciprocal that would miss these ties.
TEST_P(Reductions, AveragesRoundHalfToEven) {
  const Pixels src =
      Pixels::from(type(), {100, 98}, [](int64_t i) { return i % 100 + i / 100 % 2; });
  const PlacedImage from(src, device(), Placement::pitched);
  const PlacedImage to(Pixels(Type::s32, {100, 1}), device(), Placement::dense);
  for (const Backend& backend : backends()) {
    require(reduce(from.view(), to.view(), {ReduceOp::avg}, backend.context()));
    EXPECT_EQ(to.read_back().bytes(),
              Pixels::from(Type::s32, {100, 1}, [](int64_t x) { return x + x % 2; }).bytes())
        << backend;
  }
}

SYLVITE_ON_EACH_DEVICE(Reductions, kSevenTypes);

TEST(ReduceArguments, BadOnesAreRefusedAndTheOutputIsUntouched) {
  Pixels src = Pixels::filled(Type::u8, {4, 3}, 9);
  Pixels dst(Type::u8, {4, 1});
  EXPECT_TRUE(invalid(reduce(src.view(), dst.view(), {ReduceOp::sum, ReduceTo::column}),
                      "dst is 4x1; it must be 1x3"));
  EXPECT_TRUE(invalid(reduce(src.view(), dst.view(), {static_cast<ReduceOp>(4)}), "options.op"));
  EXPECT_TRUE(invalid(reduce(src.view(), dst.view(), {ReduceOp::sum, static_cast<ReduceTo>(2)}),
                      "options.to"));
  EXPECT_TRUE(
      invalid(reduce(Pixels(Type::u8, {4, 3, 2}).view(), dst.view()), "it must be u8 with 2"));
  EXPECT_TRUE(invalid(reduce(src.view(), src.view().region({0, 2, 4, 1})), "dst overlaps src"));
  EXPECT_TRUE(unsupported(reduce(Pixels(Type::u16, {4, 3}).view(), dst.view()), "dst is u8"));
  EXPECT_TRUE(unsupported(reduce(Pixels(Type::u32, {4, 3}).view(), dst.view()), "src is u32"));
  EXPECT_EQ(dst.bytes(), std::vector<uint8_t>(4));
}

TEST(ReduceArguments, BadTensorsAreRefusedAndTheOutputIsUntouched) {
  std::array<float, 32> in = {1, 2, 3};
  std::array<float, 4> out = {};
  const auto volume = tensor(in.data(), {{1, 1, 3, 2, 2}});
  const auto dst = tensor(out.data(), {{1, 1, 1, 2, 2}});
  const auto along = [&](const TensorView& src, TensorAxis axis = TensorAxis::depth) {
    return reduce_tensor(src, dst, {ReduceOp::max, axis});
  };
  EXPECT_TRUE(invalid(along(volume, TensorAxis::width), "it must be 1x1x3x2x1"));
  EXPECT_TRUE(invalid(along(volume, static_cast<TensorAxis>(5)), "options.axis"));
  EXPECT_TRUE(invalid(along(tensor(in.data(), {{1, 1, 2, 2}})), "is depth, but src is 2-D"));
  EXPECT_TRUE(unsupported(
      along(tensor(in.data(), {volume.shape(), TensorOrder::channels_first, 16})), "padded rows"));
  EXPECT_TRUE(invalid(reduce_tensor(volume, tensor(&in[8], dst.layout()), {}), "dst overlaps src"));
  EXPECT_EQ(out, (std::array<float, 4>{}));
}

}  // namespace
}  // namespace sylvite::test
