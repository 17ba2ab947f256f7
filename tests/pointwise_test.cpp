// Every kernel of the pointwise ops, and the values at which a shortcut would go wrong. The random
// calls of tests/property/ do the rest.
#include <gtest/gtest.h>

#include "property/op_trials.h"
#include "support/backend_test.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

class Pointwise : public BackendTest {
 protected:
  // Of one row.
  static std::vector<double> result_of(
      Type result, const Pixels& src,
      const std::function<Status(const ImageView&, const MutableImageView&, const Context&)>&
          call) {
    const PlacedImage from(src, device(), Placement::dense),
        to(Pixels(result, src.shape()), device(), Placement::dense);
    require(call(from.view(), to.view(), backend().context()));
    return to.read_back().values();
  }

  static std::vector<double> converted(Type from, const std::vector<double>& values, Type to,
                                       const ConvertOptions& options = {}) {
    return result_of(to, Pixels::row_of(from, values), [&](auto src, auto dst, auto context) {
      return convert(src, dst, options, context);
    });
  }

  static std::vector<double> compared(Type type, const std::vector<double>& values, Comparison op,
                                      double number) {
    return result_of(Type::u8, Pixels::row_of(type, values), [&](auto src, auto dst, auto context) {
      return compare(src, number, dst, {op}, context);
    });
  }
};

using Values = std::vector<double>;

void expect_every_form(const PointwiseJob& job, const Backend& backend) {
  // Enough draws for both kinds of operand, each order and each length of a list of channels.
  const int draws = job.is("mix_channels")                        ? 24
                    : job.may_take_numbers() || job.is("to_gray") ? 10
                                                                  : 2;
  for (int seed = 0; seed < draws; ++seed) {
    Dice dice(seed + 100 * job.channels);
    const Trial trial = pointwise_trial(job, {seed == 1 ? 5 : 213, 2}, dice);
    EXPECT_EQ(judge(trial, seed, backend.device, backend.context()).fault, "");
  }
}

TEST_P(Pointwise, ANumberPastTheTypesRangeIsNotSaturatedFirst) {
  const auto plus = [](Type type, const Values& values, double number) {
    return result_of(type, Pixels::row_of(type, values), [&](auto src, auto dst, auto context) {
      return add(src, number, dst, context);
    });
  };
  EXPECT_EQ(plus(Type::s16, {-32768, -32767, 0}, 65534), (Values{32766, 32767, 32767}));
  EXPECT_EQ(plus(Type::s16, {-32768, 32767}, 65535), (Values{32767, 32767}));
  EXPECT_EQ(plus(Type::s16, {32767, 32766, 0}, -65534), (Values{-32767, -32768, -32768}));
  EXPECT_EQ(plus(Type::u8, {255, 254, 0}, -254), (Values{1, 0, 0}));
  EXPECT_EQ(plus(Type::u16, {0, 65535}, 1e30), (Values{65535, 65535}));
  const auto distance = [](Type type, const Values& values, double number) {
    return result_of(type, Pixels::row_of(type, values), [&](auto src, auto dst, auto context) {
      return abs_diff(src, number, dst, context);
    });
  };
  EXPECT_EQ(distance(Type::u8, {255, 46, 44}, 300), (Values{45, 254, 255}));
  EXPECT_EQ(distance(Type::u8, {0, 214, 216}, -40), (Values{40, 254, 255}));
  EXPECT_EQ(distance(Type::s16, {-32768, -7234, 32767}, -40000), (Values{7232, 32766, 32767}));
}

TEST_P(Pointwise, EveryOpOfEveryTypeAndChannelCount) {
  for (const detail::OpDescriptor* op : pointwise_ops()) {
    for (const Type type : detail::kAllTypes) {
      for (const Type result : detail::kAllTypes) {
        if (!op->types.has(type) || !op->output.types_for(type).has(result)) continue;
        const bool is_by_pixels =
            op->output.shape != detail::Output::like_source || op->inputs[2].name != nullptr;
        for (int channels = op->name == std::string("to_gray") || !is_by_pixels ? 3 : 1;
             channels <= (is_by_pixels ? 4 : 3); ++channels) {
          PointwiseJob job(*op, type, channels);
          job.result = result;
          expect_every_form(job, backend());
        }
      }
    }
  }
}

TEST_P(Pointwise, ConvertRoundsOnceAndSaturates) {
  EXPECT_EQ(converted(Type::f32, {0.5, 1.5, 254.5, 255.5, -3, NAN, HUGE_VAL}, Type::u8),
            (Values{0, 2, 254, 255, 0, 0, 255}));
  EXPECT_EQ(converted(Type::f32, {3e9, -3e9, 16777216, NAN}, Type::s32),
            (Values{INT32_MAX, INT32_MIN, 16777216, 0}));
  // Through an f32, the first would land on a tie and go down, and the second up to infinity.
  EXPECT_EQ(converted(Type::f64, {1 + 0x1p-11 + 0x1p-40, 65520 - 1e-9, 65520, 0x1p-25 + 1e-20},
                      Type::f16),
            (Values{1 + 0x1p-10, 65504, HUGE_VAL, 0x1p-24}));
  EXPECT_EQ(converted(Type::u16, {60000, 60001}, Type::u8, {1000, -6e7 + 7}), (Values{7, 255}));
  EXPECT_EQ(converted(Type::f32, {0x1p127}, Type::f32, {2, -0x1p127}), Values{0x1p127});
}

// Whole 32nds are summed in 16 bits while that holds them. The last row is past that.
TEST_P(Pointwise, AWeightedSumOfBytesIsExactForWholeThirtySeconds) {
  const Pixels rows = Pixels::from(Type::u8, {256, 256}, [](int64_t i) { return i >> 8; });
  const Pixels columns = Pixels::from(Type::u8, {256, 256}, [](int64_t i) { return i % 256; });
  const PlacedImage other(columns, device(), Placement::dense);
  for (const std::array<double, 3> n : {std::array{0.5, 0.5, 0.0},
                                        {1.5, -0.5, 0},
                                        {-0.03125, -3.96875, 2},
                                        {2, 2, -2},
                                        {0.25, 0.5, 800},
                                        {3, 3, -600}}) {
    const Values got = result_of(Type::u8, rows, [&](auto src, auto dst, auto context) {
      return add_weighted(src, other.view(), dst, {n[0], n[1], n[2]}, context);
    });
    Values wanted(got.size());
    for (int64_t i = 0; i < rows.size(); ++i)
      wanted[i] = std::clamp(std::nearbyint(rows[i] * n[0] + columns[i] * n[1] + n[2]), 0.0, 255.0);
    EXPECT_TRUE(got == wanted) << n[0] << ", " << n[1] << ", " << n[2];
  }
}

// That scale has a method of its own, in integers. These are all pairs of u8, and some of u16.
TEST_P(Pointwise, AProductOverTheTypesGreatestValueIsExact) {
  for (const auto& [type, most] : {std::pair{Type::u8, 255}, {Type::u16, 65535}}) {
    const int64_t count = most + 1;
    const Pixels rows = Pixels::from(type, {256, 256}, [=](int64_t i) { return i % count; });
    const Pixels others =
        Pixels::from(type, {256, 256}, [=](int64_t i) { return (i * 40503 + i / 256) % count; });
    const PlacedImage other(others, device(), Placement::dense);
    const double scale = 1.0 / most;
    const Values got = result_of(type, rows, [&](auto src, auto dst, auto context) {
      return multiply(src, other.view(), dst, {scale}, context);
    });
    Values wanted(got.size());
    for (int64_t i = 0; i < rows.size(); ++i)
      wanted[i] = std::nearbyint(rows[i] * others[i] / most);
    EXPECT_TRUE(got == wanted) << most;
  }
}

TEST_P(Pointwise, OneChannelsNumberLeavesAnothersAlone) {
  const PlacedImage none(Pixels::filled(Type::u8, {1, 1}, 0), device(), Placement::dense);
  const auto numbers_alone = [&](auto src, auto dst, auto context) {
    return select(none.view(), src, Numbers(3, -HUGE_VAL), dst, context);
  };
  EXPECT_EQ(result_of(Type::f32, Pixels::filled(Type::f32, {1, 1, 2}, 1), numbers_alone),
            (Values{3, -HUGE_VAL}));
}

TEST_P(Pointwise, ANumberIsComparedAsTheRealValueThatItIs) {
  const double tenth = 0.1F;  // A little over 0.1.
  EXPECT_EQ(compared(Type::f32, {tenth}, Comparison::equal, 0.1), Values{0});
  EXPECT_EQ(compared(Type::f32, {tenth}, Comparison::greater, 0.1), Values{255});
  EXPECT_EQ(compared(Type::f32, {0, -0.0, 1e-45, NAN}, Comparison::greater_equal, 1e-300),
            (Values{0, 0, 255, 0}));
  EXPECT_EQ(compared(Type::f32, {3e38, HUGE_VAL, NAN}, Comparison::less, 1e300),
            (Values{255, 0, 0}));
  EXPECT_EQ(compared(Type::f32, {1, NAN}, Comparison::not_equal, NAN), (Values{255, 255}));
  EXPECT_EQ(compared(Type::u8, {0, 255}, Comparison::less, 255.5), (Values{255, 255}));
  EXPECT_EQ(compared(Type::u8, {0, 255}, Comparison::equal, 256), (Values{0, 0}));
}

TEST_P(Pointwise, AnExtremeOrdersZerosAndKeepsEitherNaN) {
  const Values ordered = {-HUGE_VAL, -2, -1e-45, -0.0, 0, 1e-45, 2, HUGE_VAL};
  Values firsts, seconds;
  for (const double first : ordered) {
    for (const double second : ordered) {
      firsts.insert(firsts.end(), {first, NAN, -NAN, first, first});
      seconds.insert(seconds.end(), {second, second, second, NAN, -NAN});
    }
  }
  const Pixels a = Pixels::row_of(Type::f32, firsts), b = Pixels::row_of(Type::f32, seconds);
  const PlacedImage other(b, device(), Placement::dense);
  for (const bool is_least : {false, true}) {
    const Values got = result_of(Type::f32, a, [&](auto src, auto dst, auto context) {
      return is_least ? minimum(src, other.view(), dst, context)
                      : maximum(src, other.view(), dst, context);
    });
    for (int64_t i = 0; i < a.size(); i += 5) {
      const bool is_first_less = i / 40 < i / 5 % 8;
      const double expected = is_first_less == is_least ? a[i] : b[i];
      EXPECT_EQ(got[i], expected);
      EXPECT_EQ(std::signbit(got[i]), std::signbit(expected));
      for (int64_t later = 1; later < 5; ++later) EXPECT_TRUE(std::isnan(got[i + later]));
    }
  }
}

TEST_P(Pointwise, NothingOverflowsOnTheWay) {
  const Pixels huge = Pixels::row_of(Type::f32, {0x1p100, 0x1p-100});
  EXPECT_EQ(result_of(Type::f32, huge,
                      [](auto src, auto dst, auto context) {
                        return multiply(src, src, dst, {0x1p-90}, context);
                      }),
            (Values{0x1p110, 0}));
  const Values lengths = result_of(Type::f32, huge, [](auto src, auto dst, auto context) {
    return magnitude(src, src, dst, {}, context);
  });
  EXPECT_NEAR(lengths[0] / 0x1p100, std::sqrt(2), 1e-6);
  EXPECT_NEAR(lengths[1] / 0x1p-100, std::sqrt(2), 1e-6);
  // The f32 nearest to 1.1 is above it, and would make this product infinite.
  EXPECT_EQ(
      result_of(Type::f32, Pixels::row_of(Type::f32, {0x1.d1745cp127}),
                [](auto src, auto dst, auto context) { return convert(src, dst, {1.1}, context); }),
      (Values{0x1.fffffep127}));
}

SYLVITE_ON_EACH_VECTOR_BACKEND(Pointwise);

TEST(PointwiseRefusals, NameTheOptionAndWhatItMayBe) {
  Pixels rgb = Pixels::filled(Type::u8, {2, 2, 3}, 9), gray = Pixels::filled(Type::u8, {2, 2}, 9);
  const Pixels table(Type::u8, {255, 1}), before = gray;
  const ImageView src = rgb.view();
  EXPECT_TRUE(invalid(bitwise_and(gray.view(), 256, gray.view()),
                      "b is 256; for u8 it must be a whole number from -128 to 255"));
  EXPECT_TRUE(invalid(bitwise_or(gray.view(), 0.5, gray.view()), "b is 0.5; for u8"));
  EXPECT_TRUE(invalid(convert(gray.view(), gray.view(), {{1, 2}}),
                      "scale has 2 numbers, but src has 1 channels"));
  EXPECT_TRUE(invalid(lookup(gray.view(), table.view(), gray.view()),
                      "table has 255 entries; for u8 it must have 256"));
  EXPECT_TRUE(
      invalid(mix_channels(src, gray.view(), {{3}}), "channels has 3; each must be 0 to 2, or -1"));
  EXPECT_TRUE(invalid(mix_channels(src, gray.view(), {}), "channels lists 0; it must list 1 to 4"));
  EXPECT_TRUE(invalid(mix_channels(src, gray.view(), {{0, 1, 2, 0, 1}}), "channels lists 5"));
  EXPECT_TRUE(invalid(mix_channels(src, gray.view(), {{0, 1}}),
                      "dst is u8 with 1 channels; it must be u8 with 2"));
  EXPECT_TRUE(invalid(to_gray(src, gray.view(), {ChannelOrder::bgra}),
                      "src has 3 channels, but the order bgra has 4"));
  const MutableImageView over_src = image(rgb.view().data(), Type::u8, {2, 2, 1, 6});
  EXPECT_TRUE(invalid(to_gray(src, over_src), "dst overlaps src"));
  EXPECT_EQ(gray.bytes(), before.bytes());
}

}  // namespace
}  // namespace sylvite::test
