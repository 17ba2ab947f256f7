// Every family on more than 2^31 elements, on one long row or column, and on saturated input.
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

#include "support/backend.h"
#include "support/placed_image.h"
#include "support/zero_pages.h"

namespace sylvite::test {
namespace {

// A u8 image that is zero, but for a 100 near its start and a 200 near its end.
class TwoMarks : public testing::TestWithParam<Shape> {
 protected:
  void SetUp() override {
    if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
    source_.as()[kFirst] = 100;
    source_.as()[last_] = 200;
  }

  Point at(int64_t index) const { return {index % width_, index / width_}; }
  template <class T>
  MutableImageView like_source(T* data) const {
    return image(data, {width_, height_});
  }
  TensorLayout plane(TensorOrder order) const { return {{1, 1, height_, width_}, order}; }
  // The cells within one step of a mark.
  double neighbours() const { return width_ > 1 && height_ > 1 ? 9 : 3; }

  static constexpr int64_t kFirst = 40000;
  const int64_t width_ = GetParam().width, height_ = GetParam().height;
  const int64_t count_ = width_ * height_, last_ = count_ - 40000;
  const ZeroPages source_{static_cast<size_t>(count_)};
  const ZeroPages result_{static_cast<size_t>(8 * (width_ + 1) * (height_ + 1))};
  const ImageView src_ = like_source(source_.as());
  const MutableImageView dst_ = like_source(result_.as());
};

TEST_P(TwoMarks, AreSummedCountedAndLocated) {
  EXPECT_EQ(sum(src_).value()[0], 300);
  EXPECT_EQ(count_non_zero(src_).value(), 2);
  EXPECT_EQ(mean_std_dev(src_, {src_}).value().std_dev[0], 50);
  EXPECT_EQ(norm_diff(src_, dst_, {Norm::l1}).value(), 300);
  const MinMaxLoc found = min_max_loc(src_, {src_}).value();
  EXPECT_EQ(found.min_at, at(kFirst));
  EXPECT_EQ(found.max_at, at(last_));
}

TEST_P(TwoMarks, AreReducedBothWays) {
  for (const bool to_row : {true, false}) {
    const MutableImageView line =
        image(result_.as<int32_t>(), {to_row ? width_ : 1, to_row ? 1 : height_});
    require(reduce(src_, line, {ReduceOp::sum, to_row ? ReduceTo::row : ReduceTo::column}));
    EXPECT_EQ(sum(line).value()[0], 300);
    EXPECT_GE(result_.as<int32_t>()[to_row ? at(last_).x : at(last_).y], 200);
  }
}

TEST_P(TwoMarks, AreNormalized) {
  require(normalize(src_, dst_, {NormalizeBy::min_max, 1, 11}));
  EXPECT_EQ(sum(dst_).value()[0], count_ + 15);
  EXPECT_EQ(min_max_loc(dst_).value().max_at, at(last_));
}

TEST_P(TwoMarks, AreIntegrated) {
  require(integral(src_, image(result_.as<uint32_t>(), {width_ + 1, height_ + 1})));
  const auto below_right_of = [&](int64_t index) {
    return (width_ - at(index).x) * (height_ - at(index).y);
  };
  EXPECT_EQ(sum(image(result_.as<int32_t>(), {width_ + 1, height_ + 1})).value()[0],
            100 * below_right_of(kFirst) + 200 * below_right_of(last_));
}

// Every output comes from the first pixel, but for one. An f32 holds its place exactly.
TEST_P(TwoMarks, AreRemapped) {
  const ZeroPages map_x(4 * count_), map_y(4 * count_);
  source_.as()[0] = 1;
  map_x.as<float>()[last_ + 1] = static_cast<float>(at(last_).x);
  map_y.as<float>()[last_ + 1] = static_cast<float>(at(last_).y);
  for (const Interpolation interpolation : {Interpolation::nearest, Interpolation::bilinear}) {
    require(remap(src_, like_source(map_x.as<float>()), like_source(map_y.as<float>()), dst_,
                  {interpolation}));
    EXPECT_EQ(sum(dst_).value()[0], count_ + 199);
    EXPECT_EQ(std::exchange(result_.as()[last_ + 1], 0), 200);
  }
}

TEST_P(TwoMarks, AreConvolved) {
  require(
      convolve(src_, Pixels::filled(Type::s16, {3, 3}, 1).view(), dst_, {2, {}, Border::constant}));
  EXPECT_EQ(sum(dst_).value()[0], 150 * neighbours());
  EXPECT_EQ(result_.as()[last_], 100);
}

TEST_P(TwoMarks, AreFilteredAndCounted) {
  require(dilate(src_, dst_, {9}));
  // In a whole image each mark is one row from an edge, which leaves six rows of its window.
  EXPECT_EQ(sum(dst_).value()[0], 300 * (neighbours() == 9 ? 6 * 9 : 9));
  require(box_blur(src_, dst_, {2, Border::replicate}));
  EXPECT_EQ(sum(dst_).value()[0], 300);
  EXPECT_EQ(result_.as()[last_], neighbours() == 9 ? 50 : 100);
  std::array<uint32_t, 3> counts = {};
  require(histogram(src_, image(counts.data(), {3, 1}), {3}));
  EXPECT_EQ(counts, (std::array<uint32_t, 3>{static_cast<uint32_t>(count_ - 2), 1, 1}));
}

TEST_P(TwoMarks, ArePooled) {
  const TensorLayout layout = plane(TensorOrder::channels_first);
  require(pool(tensor(source_.as(), layout), tensor(result_.as(), layout),
               {PoolKind::max, 3, 1, 1, Padding::same}));
  EXPECT_EQ(sum(dst_).value()[0], 300 * neighbours());
  EXPECT_EQ(result_.as()[last_], 200);
}

TEST_P(TwoMarks, AreMovedAndWarped) {
  require(rotate(src_, dst_, {180}));
  EXPECT_EQ(result_.as()[count_ - 1 - last_], 200);
  EXPECT_EQ(sum(dst_).value()[0], 300);
  require(transpose(src_, image(result_.as(), {height_, width_})));
  EXPECT_EQ(result_.as()[at(last_).x * height_ + at(last_).y], 200);
  EXPECT_EQ(sum(dst_).value()[0], 300);
  const Point mark = at(last_);
  const AffineMatrix to_mark({1, 0, static_cast<double>(mark.x)},
                             {0, 1, static_cast<double>(mark.y)});
  require(warp_affine(src_, to_mark, image(result_.as(), {1, 1}), {true}));
  EXPECT_EQ(result_.as()[0], 200);
}

TEST_P(TwoMarks, AreResized) {
  const MutableImageView half = image(result_.as(), {width_, std::max<int64_t>(height_ / 2, 1)});
  require(resize(src_, half, {Interpolation::area}));
  EXPECT_EQ(sum(half).value()[0], height_ > 1 ? 150 : 300);
  EXPECT_EQ(min_max_loc(half).value().max_at, (Point{at(last_).x, at(last_).y / 2}));
}

TEST_P(TwoMarks, ArePreprocessed) {
  const std::array regions = {Rect{at(last_).x, at(last_).y, 1, 1}};
  require(preprocess(src_, regions, tensor(result_.as<float>(), {{1, 1, 2, 2}}),
                     {PixelFormat::gray, PreprocessOrder::gray}));
  EXPECT_EQ(result_.as<float>()[3], 200);
}

INSTANTIATE_TEST_SUITE_P(
    In, TwoMarks, testing::Values(Shape{32769, 65536}, Shape{100000000, 1}, Shape{1, 100000000}),
    [](const auto& test) {
      return std::to_string(test.param.width) + "x" + std::to_string(test.param.height);
    });

// Of 4 GB, which is as many u8 elements as a view may hold.
template <class T>
void expect_saturated_sums(const ZeroPages& memory, T value) {
  constexpr int64_t kWidth = 65535, kHeight = 65536 / sizeof(T);
  std::fill_n(memory.as<T>(), kWidth * kHeight, value);
  const long double real = value;
  const double total = static_cast<double>(real * kWidth * kHeight);
  const double squares = static_cast<double>(real * real * kWidth * kHeight);
  const double error = sizeof(T) < 4 ? 0 : std::is_integral_v<T> ? 1e-12 : 1e-6;
  const ImageView src = image(memory.as<T>(), {kWidth, kHeight});
  for (const Backend& backend : all_backends()) {
    if (!backend.available() || backend.device.is_cuda()) continue;
    SCOPED_TRACE(backend.name + " " + name(src.type()));
    const Context context = backend.context();
    EXPECT_NEAR(sum(src, {}, context).value()[0], total, std::fabs(total) * error);
    EXPECT_NEAR(sqr_sum(src, {}, context).value()[0], squares, squares * error);
    EXPECT_NEAR(
        3 * abs_sum(image(memory.as<T>(), {kWidth / 3, kHeight, 3}), {}, context).value()[2],
        std::fabs(total), std::fabs(total) * error);
    EXPECT_EQ(count_non_zero(src, {}, context).value(), kWidth * kHeight);
    EXPECT_EQ(mean_std_dev(src, {}, context).value().std_dev[0], 0);
    Pixels row(Type::f64, {kWidth, 1});
    require(reduce(src, row.view(), {ReduceOp::avg}, context));
    EXPECT_NEAR(row[kWidth - 1], value, std::fabs(value * error));
  }
  if constexpr (sizeof(T) < 4) {
    T mean = 0;
    require(pool(tensor(memory.as<T>(), {{1, 1, kHeight, kWidth}}), tensor(&mean, {{1, 1, 1, 1}}),
                 {PoolKind::average, kWholeAxis}));
    EXPECT_EQ(mean, value);
  }
}

TEST(Saturated, InputOverflowsNoAccumulator) {
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  const ZeroPages memory(size_t{1} << 32);
  expect_saturated_sums<uint8_t>(memory, UINT8_MAX);
  expect_saturated_sums<int8_t>(memory, INT8_MIN);
  expect_saturated_sums<uint16_t>(memory, UINT16_MAX);
  expect_saturated_sums<int16_t>(memory, INT16_MIN);
  expect_saturated_sums<int32_t>(memory, INT32_MIN);
  expect_saturated_sums<float>(memory, 3e38F);
}

}  // namespace
}  // namespace sylvite::test
