// What random calls of the filters, morphology and histograms do not reach.
#include <gmock/gmock.h>

#include <cfloat>

#include "property/op_trials.h"
#include "support/backend_test.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

using Op = FilterOp;

constexpr std::array kFour = {Type::u8, Type::u16, Type::s16, Type::f32};
constexpr std::array kBorders = {Border::constant, Border::replicate, Border::reflect101,
                                 Border::reflect, Border::wrap};

FilterJob job_of(Op op, Type result, WindowSize size, Border border = Border::reflect101) {
  FilterJob job{op, result, size};
  job.border = border;
  job.border_value = 77;
  job.dx = 1;
  return job;
}

FilterJob with_taps(FilterJob job, double unit) {
  for (int64_t i = 0; i < job.size.rows * job.size.columns; ++i)
    job.cells.push_back(unit * static_cast<double>(i % 5 - 2));
  job.row_taps.assign(job.size.columns, unit);
  job.column_taps.assign(job.size.rows, 0.75);
  return job;
}

FilterJob with_element(FilterJob job) {
  for (int64_t i = 0; i < job.size.rows * job.size.columns; ++i)
    job.cells.push_back(static_cast<double>(i % 7));
  return job;
}

class Filters : public BackendTest {
 protected:
  void check(const Pixels& src, const FilterJob& job) {
    EXPECT_EQ(judge(trial_of_filter(src, job), ++seed_, device(), backend().context()).fault, "");
  }
  Pixels random(Type type, Shape shape) { return Pixels::random(type, shape, random_); }

  static Pixels result_of(const Pixels& src, const FilterJob& job) {
    Stage stage(device(), 0, false);
    return trial_of_filter(src, job).run(stage, backend().context());
  }

 private:
  std::mt19937 random_;
  uint32_t seed_ = 0;
};

TEST_P(Filters, EveryKernelWithRowsThatFillAVectorAndRowsThatDoNot) {
  for (const Type type : kFour) {
    std::vector<FilterJob> jobs = {job_of(Op::gaussian_blur, type, 3),
                                   job_of(Op::gaussian_blur, type, 7),
                                   job_of(Op::sobel, Type::s16, 3),
                                   job_of(Op::box_blur, type, {14, 9}),
                                   job_of(Op::box_blur, type, {300, 301}),
                                   job_of(Op::erode, type, 3),
                                   job_of(Op::dilate, type, {9, 40}),
                                   with_element(job_of(Op::erode, type, 6)),
                                   job_of(Op::median_blur, type, 3),
                                   job_of(Op::median_blur, type, 5),
                                   job_of(Op::laplacian, Type::s16, 3),
                                   job_of(Op::equalize, type, 0),
                                   job_of(Op::adaptive_threshold, Type::u8, 13),
                                   job_of(Op::otsu_level, Type::f64, 0),
                                   job_of(Op::histogram, Type::u32, 0)};
    jobs.back().counting = {100, -300, 700};
    for (const Op op : {Op::convolve, Op::convolve_separable}) {
      jobs.push_back(with_taps(job_of(op, Type::f32, 3), 0.125));
      jobs.push_back(with_taps(job_of(op, Type::s16, 3), 9000.5));
    }
    for (const Shape shape : {Shape{5, 12}, {133, 12}}) {
      const Pixels src = random(type, shape);
      for (const FilterJob& job : jobs) {
        if (takes(job.op, type, shape.channels)) check(src, job);
      }
    }
  }
}

// A CPU has a loop for a first derivative each way, and one for any other.
TEST_P(Filters, EveryDerivativeOfThreeByThree) {
  for (const auto& [dx, dy] : {std::pair{1, 0}, {0, 1}, {1, 1}, {2, 0}, {1, 2}, {2, 1}}) {
    FilterJob job = job_of(Op::sobel, Type::s16, 3);
    job.dx = dx;
    job.dy = dy;
    check(random(Type::u8, {150, 9, 1 + 2 * (dy % 2)}), job);
  }
}

// AVX-512 keeps these in registers. Rows end on a vector, just past one and just short of one, and
// the last block of rows overlaps the one before it.
TEST_P(Filters, SmallSquaresUnderEveryBorder) {
  if (device().is_cuda()) GTEST_SKIP() << "CUDA has no such loop";
  for (const Border border : kBorders) {
    for (const Shape shape : {Shape{128, 4}, {129, 7}, {53, 5, 3}, {40, 9, 4}, {79, 4, 2}}) {
      for (const Type type : kFour) {
        const Pixels src = random(type, shape);
        for (const int side : {3, 5, 7, 9, 11}) {
          for (const Op op : {Op::gaussian_blur, Op::box_blur, Op::dilate})
            check(src, job_of(op, type, side, border));
          if (side > 7) continue;
          check(src, job_of(Op::sobel, type == Type::u8 ? Type::s16 : Type::f32, side, border));
        }
      }
    }
  }
}

// A CPU widens such rows a band at a time. The highest windows need more room than its stack has.
TEST_P(Filters, TallImagesOfShortRowsUnderEveryBorder) {
  if (device().is_cuda()) GTEST_SKIP() << "CUDA takes short rows as they are";
  for (size_t i = 0; i < kBorders.size(); ++i) {
    for (const Shape shape : {Shape{1, 900}, {2, 500, 4}, {10, 700, 3}, {31, 900}}) {
      const Type type = kFour[(i + shape.width) % 4];
      const Pixels src = random(type, shape);
      check(src, job_of(Op::gaussian_blur, type, {9, 25}, kBorders[i]));
      check(src, job_of(Op::box_blur, type, {261, 2}, kBorders[i]));
      check(src, job_of(Op::box_blur, type, {4, 70}, kBorders[i]));
      check(src, with_taps(job_of(Op::convolve, Type::f32, {31, 2}, kBorders[i]), 0.125));
      if (i < 2) check(src, job_of(Op::median_blur, type, i == 0 ? 3 : 5));
      if (i == 0) check(src, job_of(Op::dilate, type, {270, 3}));
    }
  }
}

// Such rows have several strips, and a high rectangle's pass along them cannot work in place.
TEST_P(Filters, RowsLongerThanALineUnderEveryBorder) {
  const Shape shape = device().is_cuda() ? Shape{4900, 5} : Shape{6600, 5, 3};
  for (size_t i = 0; i < kBorders.size(); ++i) {
    const Type type = kFour[i % 4];
    const Pixels src = random(type, shape);
    check(src, job_of(Op::gaussian_blur, type, {3, 7}, kBorders[i]));
    check(src, with_taps(job_of(Op::convolve, type, {2, 4}, kBorders[i]), 0.125));
    check(random(Type::s16, shape), job_of(Op::box_blur, Type::s16, {3, 50}, kBorders[i]));
    check(random(Type::f32, shape), job_of(Op::box_blur, Type::f32, {2, 13}, kBorders[i]));
  }
  check(random(Type::u8, shape), job_of(Op::morphology, Type::u8, {8, 10}));
  check(random(Type::u16, shape), with_element(job_of(Op::dilate, Type::u16, {2, 9})));
  check(random(Type::f32, shape), job_of(Op::median_blur, Type::f32, 3));
}

// Past 255 a side, CUDA has no tiles and takes a pass down the columns first. The images are large
// enough that no window is cut down to fit them.
TEST_P(Filters, RectanglesOnEachSideOfTheLargestTile) {
  for (const Type type : {Type::u8, Type::u16, Type::s16, Type::f32, Type::f64}) {
    for (const int side : {255, 256}) {
      check(random(type, {5, 300}), job_of(Op::erode, type, {side, 2}));
      check(random(type, {300, 9}), job_of(Op::dilate, type, {8, side}));
    }
  }
  check(random(Type::u8, {4700, 5}), job_of(Op::erode, Type::u8, {8, 256}));
}

// Over 4 MiB, in rows of two segments and a ragged step.
TEST_P(Filters, HighWindowsOnImagesLargerThanTheCaches) {
  if (device().is_cuda()) GTEST_SKIP() << "only a CPU goes down those in turns";
  const Pixels src = random(Type::f32, {1101, 960});
  check(src, job_of(Op::erode, Type::f32, {9, 1}));
  check(src, job_of(Op::box_blur, Type::f32, {14, 1}, Border::constant));
}

TEST_P(Filters, TheLargestWindowsOfTheLargestValues) {
  for (const Type type : {Type::u8, Type::u16, Type::s16}) {
    for (const WindowSize size : {WindowSize(4095), WindowSize(256), {257, 256}}) {
      const Pixels brightest = Pixels::filled(type, {type == Type::u8 ? 33 : 3, 1}, highest(type));
      EXPECT_EQ(result_of(brightest, job_of(Op::box_blur, type, size)).bytes(), brightest.bytes());
    }
  }
  check(random(Type::u16, {2100, 1, 4}), job_of(Op::box_blur, Type::u16, {17, 4095}, Border::wrap));
  check(random(Type::u8, {4200, 1}), job_of(Op::erode, Type::u8, {1, 4095}));
  check(random(Type::f32, {40, 3}), job_of(Op::gaussian_blur, Type::f32, 255));
}

TEST_P(Filters, AHugeValueOrANanAffectsOnlyItsOwnWindows) {
  for (const double outlier : {3e38, double{NAN}, -HUGE_VAL}) {
    Pixels src = Pixels::filled(Type::f32, {70, 50}, 1e-3);
    src.set(10 * 70 + 10, outlier);
    for (const int side : {5, 13}) check(src, job_of(Op::box_blur, Type::f32, side));
  }
}

// The outer taps are about 1e-49, which as f32 would be 0.
TEST_P(Filters, AnInfinityUnderATinyTapStaysInfinite) {
  Pixels src = Pixels::filled(Type::f32, {40, 35}, 1);
  src.set(17 * 40 + 20, HUGE_VAL);
  FilterJob job = job_of(Op::gaussian_blur, Type::f32, 31);
  job.sigma = 1;
  EXPECT_EQ(result_of(src, job).at(5, 2), HUGE_VAL);
}

TEST_P(Filters, AnEvenOpeningMovesNoShape) {
  const Pixels square = Pixels::from(
      Type::u8, {40, 9}, [](int64_t i) { return i % 40 / 4 == 3 && i / 40 / 4 == 1 ? 200 : 0; });
  EXPECT_EQ(result_of(square, job_of(Op::morphology, Type::u8, 4)).bytes(), square.bytes());
}

TEST_P(Filters, HistogramsOfFlatImagesAndOfEveryValue) {
  FilterJob job = job_of(Op::histogram, Type::u32, 0);
  for (const int bins : {65536, 3}) {
    job.counting.bins = bins;
    check(Pixels::filled(Type::u16, {900, 3, 2}, 40000), job);
    check(Pixels::from(Type::s16, {256, 256}, [](int64_t i) { return i - 32768; }), job);
  }
}

// Each check lays the rows out anew, so they start at many alignments.
TEST_P(Filters, HistogramsOfBytesInRowsOfEveryEnding) {
  FilterJob job = job_of(Op::histogram, Type::u32, 0);
  for (int width = 62; width < 82; ++width) {
    job.counting.bins = std::array{256, 7, 1000}[width % 3];
    check(random(Type::u8, {width, 9, 1 + width % 4}), job);
  }
  check(Pixels::filled(Type::u8, {3000, 7, 3}, 200), job);
}

// CUDA works a bin out in f32, and again in f64 only for the values that are near an edge.
TEST_P(Filters, AValueBesideAnEdgeCountsInACpusBin) {
  if (!device().is_cuda()) GTEST_SKIP() << "this is a CPU";
  struct Range {
    int bins;
    double low, high;
  };
  for (const Range range : {Range{10, 0, 1},
                            {300, -0.3, 0.7},
                            {65536, -1e3, 7e4},
                            {77, 16777200.3, 16777300},
                            {9, -3e38, 3e38},
                            {5, -1e100, 1e100},
                            {6, -1e-42, 3e-42},
                            {90, 1e29, 3e29}}) {
    std::vector<double> values = {NAN, HUGE_VAL, -HUGE_VAL, FLT_MAX, -FLT_MAX, 0, -0.0};
    for (int edge = 0; edge <= range.bins; edge += 1 + range.bins / 400) {
      const double place = range.low + (range.high - range.low) * edge / range.bins;
      auto value = static_cast<float>(std::clamp<double>(place, -FLT_MAX, FLT_MAX));
      for (int i = 0; i < 8; ++i) value = std::nextafter(value, -HUGE_VALF);
      for (int i = 0; i < 17; ++i, value = std::nextafter(value, HUGE_VALF))
        values.push_back(value);
    }
    FilterJob job = job_of(Op::histogram, Type::u32, 0);
    job.counting = {range.bins, range.low, range.high};
    for (const Pixels& src :
         {Pixels::row_of(Type::f32, values),
          Pixels::from(Type::s16, {256, 256}, [](int64_t i) { return i - 32768; })}) {
      Pixels expected(Type::u32, {range.bins, 1});
      require(histogram(src.view(), expected.view(), {range.bins, range.low, range.high}));
      EXPECT_TRUE(result_of(src, job).bytes() == expected.bytes()) << range.bins;
    }
  }
}

TEST_P(Filters, OtsusLevelIsTheLeastOfEquals) {
  const auto level_of = [](const std::vector<double>& values) {
    const PlacedImage src(Pixels::row_of(Type::u8, values), device(), Placement::dense);
    return otsu_level(src.view(), backend().context()).value();
  };
  EXPECT_EQ(level_of({10, 20, 30}), 10);
  EXPECT_EQ(level_of({7, 7, 200}), 7);
  EXPECT_EQ(level_of({93, 93}), 93);
}

SYLVITE_ON_EACH_VECTOR_BACKEND(Filters);

TEST(FilterOptions, AreRefusedByName) {
  const Pixels from(Type::u8, {8, 8}), zeros(Type::u8, {3, 3}), large(Type::u8, {32, 1}),
      reals(Type::f32, {8, 8});
  const Pixels infinite = Pixels::filled(Type::f32, {1, 1}, HUGE_VAL);
  Pixels to(Type::u8, {8, 8}), counts(Type::u32, {256, 1});
  const ImageView src = from.view();
  const MutableImageView dst = to.view();
  EXPECT_TRUE(invalid(gaussian_blur(src, dst, {4}), "size is 4; it must be odd"));
  EXPECT_TRUE(invalid(gaussian_blur(src, dst, {{3, 257}}), "size is 257"));
  EXPECT_TRUE(invalid(gaussian_blur(src, dst, {}), "give options.size or options.sigma"));
  EXPECT_TRUE(invalid(gaussian_blur(src, dst, {3, -1}), "sigma is -1"));
  EXPECT_TRUE(invalid(gaussian_blur(src, dst, {3, NAN}), "sigma is nan"));
  EXPECT_TRUE(invalid(gaussian_blur(src, dst, {0, 1e30}), "needs a size over 255"));
  EXPECT_TRUE(invalid(box_blur(src, dst, {4096}), "size is 4096; it must be 1 to 4095"));
  EXPECT_TRUE(invalid(sobel(src, dst, {}), "not both 0"));
  EXPECT_TRUE(invalid(sobel(src, dst, {3, 0}), "each must be 0 to 2"));
  EXPECT_TRUE(invalid(scharr(src, dst, {1, 1}), "one must be 1"));
  EXPECT_TRUE(invalid(laplacian(src, dst, {2}), "1, 3, 5 or 7"));
  EXPECT_TRUE(invalid(median_blur(src, dst, {7}), "3 or 5"));
  EXPECT_TRUE(invalid(convolve(src, infinite.view(), dst), "taps has inf"));
  EXPECT_TRUE(
      unsupported(convolve_separable(src, reals.view(), infinite.view(), dst), "row_taps is 8x8"));
  EXPECT_TRUE(invalid(erode(src, dst, {}), "give options.size or options.element"));
  EXPECT_TRUE(invalid(erode(src, dst, {3, zeros.view()}), "not both"));
  EXPECT_TRUE(invalid(dilate(src, dst, {0, zeros.view()}), "element is empty"));
  EXPECT_TRUE(unsupported(dilate(src, dst, {0, large.view()}), "element is 32x1"));
  EXPECT_TRUE(invalid(adaptive_threshold(src, dst, {3, NAN}), "offset is NaN"));
  EXPECT_TRUE(invalid(histogram(src, counts.view(), {256, 5, 5}), "low must be the less"));
  EXPECT_TRUE(invalid(histogram(src, counts.view(), {65537}), "bins is 65537"));
  EXPECT_TRUE(invalid(histogram(reals.view(), counts.view()), "give options.low and options.high"));
  EXPECT_TRUE(invalid(otsu_level(Pixels(Type::u8, {0, 3}).view()).status(), "src"));
}

}  // namespace
}  // namespace sylvite::test
