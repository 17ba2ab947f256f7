// Inputs on which statistics commonly overflow, cancel or mishandle NaN, with answers known by
// construction.
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <limits>

#include "reference/statistics.h"
#include "support/backend_test.h"
#include "support/placed_image.h"

namespace sylvite::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

class StatisticsEdges : public BackendTest {
 protected:
  static std::vector<double> of(Statistic statistic, const Pixels& src,
                                const Pixels* mask = nullptr, const Pixels* other = nullptr) {
    const PlacedImage placed(src, device(), Placement::pitched);
    const PlacedImage placed_other(other != nullptr ? *other : src, device(), Placement::dense);
    const PlacedImage placed_mask(mask != nullptr ? *mask : Pixels(), device(), Placement::region);
    StatisticInputs inputs{placed.view(), placed_other.view()};
    if (mask != nullptr) inputs.mask = placed_mask.view();
    return compute(statistic, inputs, backend().context()).value();
  }

  // 2s, but for `value` at `index`.
  static Pixels with_one(Type type, int64_t index, double value) {
    Pixels pixels = Pixels::filled(type, {kWidth, 2}, 2);
    pixels.set(index, value);
    return pixels;
  }

  static constexpr int64_t kWidth = 203;
  // The first element, one inside a vector, and one in a ragged end.
  static constexpr std::array<int64_t, 3> kPlaces = {0, 37, 2 * kWidth - 1};
};

// Large images are searched chunk by chunk, and a chunk may hold only zeros, or nothing.
TEST_P(StatisticsEdges, ExtremesOfLargeImagesAreTheFirstInAnyChunk) {
  constexpr Shape kShape{1031, 600};
  const Pixels lower_half =
      Pixels::from(Type::u8, kShape, [](int64_t i) { return i / 1031 >= 300; });
  for (const Type type : {Type::u8, Type::s16, Type::f32}) {
    for (const double ground : {0.0, 7.0, is_float(type) ? kNan : lowest(type)}) {
      Pixels src = Pixels::filled(type, kShape, ground);
      for (const int64_t index : {1031 * 127 - 1, 1031 * 381 + 5, 1031 * 600 - 1})
        src.set(index, highest(type));
      for (const int64_t index : {1031 * 444, 1031 * 599 + 3}) src.set(index, 3);
      for (const Pixels* mask : {&lower_half, static_cast<const Pixels*>(nullptr)}) {
        std::vector<double> expected;
        for (const auto& field : reference::statistic(Statistic::min_max_loc, src, nullptr, mask))
          expected.push_back(field.value);
        EXPECT_EQ(of(Statistic::min_max_loc, src, mask), expected)
            << name(type) << " on " << ground;
      }
    }
  }
}

// A search stops once it has met both ends of the type, and short rows share a chunk.
TEST_P(StatisticsEdges, TheEndsOfATypeAreFoundInRowsOfAnyLength) {
  for (const Shape shape : {Shape{16, 9001}, {45, 7000}, {4099, 80}}) {
    const int64_t width = shape.width, last = shape.height - 1;
    for (const int64_t y : {int64_t{0}, last / 2, last - 1}) {
      Pixels src = Pixels::filled(Type::u8, shape, 9);
      for (const int64_t row : {y, y + 1, last}) {
        src.set(row * width + width - 1, 0);
        src.set(row * width + 3, 255);
      }
      EXPECT_THAT(of(Statistic::min_max_loc, src), ElementsAre(0, 255, width - 1, y, 3, y));
    }
  }
}

TEST_P(StatisticsEdges, DeviationDoesNotCancelUnderAnOffset) {
  for (const auto& [type, offset] :
       {std::pair{Type::f32, 1e6}, {Type::f64, 1e9}, {Type::s32, 2e9}, {Type::u16, 65534}}) {
    const double centre = offset;
    const Pixels src =
        Pixels::from(type, {500, 300}, [&](int64_t i) { return centre + (i % 2 == 0 ? 1 : -1); });
    EXPECT_THAT(of(Statistic::mean_std_dev, src),
                ElementsAre(DoubleNear(centre, centre * 1e-12), DoubleNear(1, 1e-11)));
  }
}

TEST_P(StatisticsEdges, EachChannelKeepsItsOwnScale) {
  const std::array<double, 4> centres = {1e6, 0, -0x1p-100, 0x1p120},
                              steps = {1, 0x1p70, 0x1p-110, 0x1p100};
  for (const int channels : {2, 3, 4}) {
    const Pixels src = Pixels::from(Type::f32, {1003, 14, channels}, [&](int64_t i) {
      return centres[i % channels] + (i / channels % 2 == 0 ? 1 : -1) * steps[i % channels];
    });
    const std::vector<double> got = of(Statistic::mean_std_dev, src);
    for (int i = 0; i < channels; ++i) {
      EXPECT_NEAR(got[i], centres[i], steps[i] * 1e-6) << channels;
      EXPECT_NEAR(got[channels + i], steps[i], steps[i] * 1e-6) << channels;
    }
  }
}

TEST_P(StatisticsEdges, DeviationSurvivesAnOutlierInFirstPlace) {
  std::mt19937 random(2);
  Pixels src = Pixels::from(Type::f64, {700, 300}, [&](int64_t) {
    return 1e9 + std::uniform_real_distribution<double>(-1, 1)(random);
  });
  for (const double outlier : {1e9, 0.0, 1e9 + 3000}) {
    src.set(0, outlier);
    const auto expected = reference::statistic(Statistic::mean_std_dev, src, nullptr, nullptr)[1];
    EXPECT_NEAR(of(Statistic::mean_std_dev, src)[1], expected.value, expected.tolerance);
  }
}

TEST_P(StatisticsEdges, ConstantChannelsHaveNoDeviation) {
  const std::array values = {0.1, 1e9 / 3, -7e-5};
  const Pixels mask = Pixels::from(Type::u8, {211, 90}, [](int64_t i) { return i % 7 > 3; });
  for (const Type type : {Type::f32, Type::f64}) {
    const Pixels src = Pixels::from(type, {211, 90, 3}, [&](int64_t i) { return values[i % 3]; });
    for (const Pixels* selection : {&mask, static_cast<const Pixels*>(nullptr)}) {
      EXPECT_THAT(of(Statistic::mean_std_dev, src, selection),
                  ElementsAre(src[0], src[1], src[2], 0, 0, 0));
    }
  }
}

TEST_P(StatisticsEdges, NanIsSkippedByExtremesAndPropagatesElsewhere) {
  for (const Type type : {Type::f32, Type::f64}) {
    for (const int64_t place : kPlaces) {
      const Pixels src = with_one(type, place, kNan);
      const double first = place == 0 ? 1 : 0;
      EXPECT_THAT(of(Statistic::min_max, src), ElementsAre(2, 2));
      EXPECT_THAT(of(Statistic::min_max_loc, src), ElementsAre(2, 2, first, 0, first, 0));
      EXPECT_THAT(of(Statistic::count_non_zero, src), ElementsAre(2 * kWidth));
      for (const Statistic statistic : all_statistics()) {
        if (statistic > Statistic::norm_diff_l2 && statistic != Statistic::mean_std_dev) continue;
        EXPECT_THAT(of(statistic, src), testing::Each(IsNan())) << statistic << " " << place;
      }
    }
    const Pixels only_nan = Pixels::filled(type, {kWidth, 2}, kNan);
    EXPECT_THAT(of(Statistic::min_max_loc, only_nan), ElementsAre(0, 0, -1, -1, -1, -1));
  }
}

TEST_P(StatisticsEdges, WhatLiesUnderAZeroHasNoEffect) {
  for (const Type type : {Type::f32, Type::f64}) {
    for (const int64_t place : kPlaces) {
      const Pixels mask = with_one(Type::u8, place, 0);
      const Pixels clean = with_one(type, place, 2);
      for (const double hidden : {kNan, -kInfinity, highest(type)}) {
        for (const Statistic statistic : all_statistics()) {
          EXPECT_EQ(of(statistic, with_one(type, place, hidden), &mask, &clean),
                    of(statistic, clean, &mask, &clean))
              << statistic << " " << hidden << " at " << place;
        }
      }
    }
  }
}

TEST_P(StatisticsEdges, InfinityIsAValue) {
  const Pixels all = Pixels::filled(Type::u8, {kWidth, 2}, 1);
  for (const Type type : {Type::f32, Type::f64}) {
    for (const int64_t place : kPlaces) {
      const Pixels src = with_one(type, place, -kInfinity);
      EXPECT_THAT(of(Statistic::sum, src), ElementsAre(-kInfinity));
      EXPECT_THAT(of(Statistic::min_max, src), ElementsAre(-kInfinity, 2));
      EXPECT_THAT(of(Statistic::mean_std_dev, src), ElementsAre(-kInfinity, IsNan()));
      EXPECT_THAT(of(Statistic::mean_std_dev, src, &all), ElementsAre(-kInfinity, IsNan()));
    }
    EXPECT_THAT(of(Statistic::min_max_loc, Pixels::row_of(type, {kNan, kInfinity, kInfinity})),
                ElementsAre(kInfinity, kInfinity, 1, 0, 1, 0));
  }
}

TEST_P(StatisticsEdges, SubnormalsAreNotFlushed) {
  const double tiny = std::numeric_limits<float>::denorm_min();
  const Pixels src = Pixels::row_of(Type::f32, {0, -0.0, tiny, -2 * tiny, 3 * tiny});
  EXPECT_THAT(of(Statistic::count_non_zero, src), ElementsAre(3));
  EXPECT_THAT(of(Statistic::sum, src), ElementsAre(2 * tiny));
  EXPECT_THAT(of(Statistic::norm_inf, src), ElementsAre(3 * tiny));
  EXPECT_THAT(of(Statistic::min_max_loc, src), ElementsAre(-2 * tiny, 3 * tiny, 3, 0, 4, 0));
}

TEST_P(StatisticsEdges, MinMaxStopsOnlyAtBothEndsOfTheType) {
  for (const Type type : {Type::u8, Type::s8, Type::u16, Type::s16}) {
    for (const int64_t place : {1, 70000, 700 * 400 - 1}) {
      Pixels src = Pixels::filled(type, {700, 400}, highest(type) - 1);
      src.set(0, lowest(type));
      EXPECT_THAT(of(Statistic::min_max, src), ElementsAre(lowest(type), highest(type) - 1));
      src.set(place, highest(type));
      EXPECT_THAT(of(Statistic::min_max, src), ElementsAre(lowest(type), highest(type)));
    }
  }
}

TEST_P(StatisticsEdges, BothFormsAgree) {
  std::mt19937 random(3);
  for (const Statistic statistic : all_statistics()) {
    const int channels = std::min(3, max_channels(statistic));
    const PlacedImage src(Pixels::random(Type::f32, {50, 9, channels}, random), device(),
                          Placement::region);
    const PlacedImage other(Pixels::random(Type::f32, {50, 9, channels}, random), device(),
                            Placement::dense);
    const StatisticInputs inputs{src.view(), other.view()};
    const std::vector<double> returned = compute(statistic, inputs, backend().context()).value();
    const PlacedImage out(Pixels(Type::f64, {value_count(statistic, channels), 1}), device(),
                          Placement::region);
    require(compute_into(statistic, inputs, out.view(), backend().context()));
    EXPECT_EQ(out.read_back().bytes(), Pixels::row_of(Type::f64, returned).bytes()) << statistic;
  }
}

// Large enough for runs and tasks to reach their greatest lengths.
TEST_P(StatisticsEdges, LargeWhiteImageWithTwoOddPixels) {
  constexpr int64_t kWide = 8191, kHigh = 4320;
  Pixels src(Type::u8, {kWide, kHigh});
  std::memset(src.view().data(), 254, src.size());
  src.set(4000 * kWide + 8190, 255);
  src.set(kHigh * kWide - 5, 3);
  constexpr double kOthers = kWide * kHigh - 2;
  EXPECT_THAT(of(Statistic::sum, src), ElementsAre(254 * kOthers + 258));
  EXPECT_THAT(of(Statistic::sqr_sum, src), ElementsAre(254 * 254 * kOthers + 255 * 255 + 9));
  EXPECT_THAT(of(Statistic::count_non_zero, src), ElementsAre(kOthers + 2));
  EXPECT_THAT(of(Statistic::min_max_loc, src), ElementsAre(3, 255, 8186, 4319, 8190, 4000));
}

TEST_P(StatisticsEdges, AMagnitudeIsNeverMinusZero) {
  for (const Type type : kSevenTypes) {
    for (const double value : {-0.0, 0.0, 3.0}) {
      const Pixels flat = Pixels::filled(type, {kWidth, 2}, value);
      for (const Statistic statistic :
           {Statistic::mean_std_dev, Statistic::abs_sum, Statistic::sqr_sum, Statistic::norm_inf,
            Statistic::norm_l1, Statistic::norm_l2, Statistic::norm_diff_inf,
            Statistic::norm_diff_l1, Statistic::norm_diff_l2}) {
        EXPECT_FALSE(std::signbit(of(statistic, flat).back()))
            << statistic << " of " << value << " in " << name(type);
      }
    }
  }
}

// The limit that docs/ops.md states. Past it, squares underflow.
TEST_P(StatisticsEdges, SquaresOfF64AreRightDownToTheStatedLimit) {
  const Pixels tiny = Pixels::row_of(Type::f64, {3e-154, -4e-154});
  EXPECT_THAT(of(Statistic::norm_l2, tiny), ElementsAre(DoubleNear(5e-154, 5e-166)));
  EXPECT_THAT(of(Statistic::mean_std_dev, tiny)[1], DoubleNear(3.5e-154, 3.5e-165));
}

SYLVITE_ON_EACH_BACKEND(StatisticsEdges);

}  // namespace
}  // namespace sylvite::test
