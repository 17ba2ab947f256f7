// Indexes past 2^31. These take little memory; tests/stress has those that write as much.
#include <gtest/gtest.h>

#include "support/backend.h"
#include "support/pixels.h"
#include "support/placed_image.h"
#include "support/zero_pages.h"

namespace sylvite::test {
namespace {

class PastTwoBillion : public testing::Test {
 protected:
  static constexpr int64_t kWidth = 32769, kHeight = 65536;

  void SetUp() override {
    if (!SYLVITE_CPU || SYLVITE_CROSS_BUILT) GTEST_SKIP() << "needs native CPU kernels";
  }

  uint8_t* bytes() const { return memory_.as(); }
  // Zero, but for a 100 in the first row and a 200 in the last.
  ImageView large() const {
    bytes()[7] = 100;
    bytes()[kWidth * kHeight - 3] = 200;
    return image(bytes(), {kWidth, kHeight});
  }
  // Few rows, so far apart that the last starts past 2^32.
  MutableImageView sparse(Type type, Shape shape, int64_t offset = 0) const {
    return {bytes() + offset, type, {shape.width, shape.height, 1, int64_t{9} << 26}};
  }

 private:
  ZeroPages memory_{size_t{5} << 30};
};

TEST_F(PastTwoBillion, ElementsAreSummedAndLocated) {
  EXPECT_EQ(sum(large()).value()[0], 300);
  EXPECT_EQ(min_max_loc(large()).value().max_at, (Point{kWidth - 3, kHeight - 1}));
  Pixels row(Type::s32, {kWidth, 1}), column(Type::s32, {1, kHeight});
  require(reduce(large(), row.view()));
  require(reduce(large(), column.view(), {ReduceOp::max, ReduceTo::column}));
  EXPECT_EQ(row[kWidth - 3], 200);
  EXPECT_EQ(column[kHeight - 1], 200);
}

TEST_F(PastTwoBillion, ElementsArePooledInEachOrder) {
  const void* data = large().data();
  const auto greatest_in_last_row = [&](const TensorShape& shape, TensorOrder order,
                                        const PoolOptions& options) {
    const TensorView src(data, Type::u8, {shape, order});
    const Pool plan = Pool::plan(src, options).value();
    Image out = Image::allocate(Type::u8, storage_layout(plan.output_layout())).value();
    require(plan.run(src, tensor(out.view().data(), Type::u8, plan.output_layout())));
    return min_max(out.view().region({0, out.view().height() - 1, out.view().width(), 1}))
        .value()
        .max;
  };
  constexpr TensorOrder kFirst = TensorOrder::channels_first;
  EXPECT_EQ(greatest_in_last_row({4, 4, kHeight / 16, kWidth}, kFirst, {PoolKind::max, {8, 2}}),
            200);
  EXPECT_EQ(greatest_in_last_row({1, 1, kHeight, kWidth}, kFirst, {PoolKind::max, kWholeAxis}),
            200);
  EXPECT_EQ(greatest_in_last_row({1, 99, 256, 256, 331}, TensorOrder::channels_last,
                                 {PoolKind::max, {4, 2, 2}, {}, 1, Padding::same}),
            200);
}

TEST_F(PastTwoBillion, OffsetsAreReadAndWritten) {
  constexpr Shape kSize = {100, 8};
  std::mt19937 random(1);
  const Pixels values = Pixels::random(Type::u8, kSize, random);
  const Pixels map =
      Pixels::from(Type::f32, kSize, [](int64_t i) { return static_cast<double>(i % 29) / 4; });
  const Pixels taps = Pixels::filled(Type::s16, {3, 3}, 1);
  const auto expect_same = [&](Type type, Shape shape, const auto& op) {
    Pixels near(type, shape), far(type, shape);
    require(copy(values.view(), sparse(Type::u8, kSize)));
    require(op(values.view(), near.view()));
    require(op(sparse(Type::u8, kSize), sparse(type, shape, 4096)));
    require(copy(sparse(type, shape, 4096), far.view()));
    EXPECT_EQ(far.bytes(), near.bytes());
  };
  expect_same(Type::u8, kSize,
              [&](auto src, auto dst) { return remap(src, map.view(), map.view(), dst); });
  expect_same(Type::s16, kSize,
              [&](auto src, auto dst) { return convolve(src, taps.view(), dst); });
  expect_same(Type::f32, kSize, [](auto src, auto dst) { return normalize(src, dst); });
  expect_same(Type::u32, {101, 9}, [](auto src, auto dst) { return integral(src, dst); });
}

}  // namespace
}  // namespace sylvite::test
