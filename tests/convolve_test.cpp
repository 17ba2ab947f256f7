#include "reference/convolve.h"

#include <cmath>

#include "support/device_test.h"
#include "support/placed_image.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

constexpr std::array kBorders = {Border::constant, Border::replicate, Border::reflect101,
                                 Border::undefined};
constexpr std::array kRoundings = {Rounding::toward_zero, Rounding::nearest_even};

class Convolutions : public DeviceTest {
 protected:
  static Type taps_type() { return type() == Type::f32 ? Type::f32 : Type::s16; }

  Pixels full_taps(Shape size, int most) {
    return Pixels::from(taps_type(), size, [&](int64_t) { return random_int(-most / 2, most); });
  }
  static Pixels outer_product(const Pixels& across, const Pixels& down) {
    return Pixels::from(taps_type(), {across.size(), down.size()}, [&](int64_t i) {
      return across[i % across.size()] * down[i / across.size()];
    });
  }
  Pixels separable_taps(Shape size, int most_across, int most_down) {
    const Pixels across = full_taps({size.width, 1}, most_across);
    return outer_product(across, full_taps({size.height, 1}, most_down));
  }
  // In turn, taps that call for each form of arithmetic.
  Pixels next_taps(Shape size) {
    const int budget = std::clamp(20000 / static_cast<int>(size.width * size.height), 4, 400);
    switch (++taps_turn_ % 5) {
      case 0: return full_taps(size, 3);
      case 1: return full_taps(size, budget);
      case 2: return separable_taps(size, 2, 2);
      case 3: return separable_taps(size, 4, budget / 4);
      default: return separable_taps(size, budget / 2, 2);
    }
  }

  void check(const Pixels& src, const Pixels& taps, const ConvolveOptions& options) {
    const Placement placement = kPlacements[random_() % 3];
    const PlacedImage from(src, device(), placement);
    for (const Type result :
         type() == Type::u8 ? std::vector{Type::u8, Type::s16} : std::vector{type()}) {
      if (HasFailure()) return;
      SCOPED_TRACE(testing::Message()
                   << src.shape() << " " << name(placement) << " to " << name(result) << ", taps "
                   << taps.shape() << ", scale " << options.scale << ", rounding "
                   << static_cast<int>(options.rounding) << ", border "
                   << static_cast<int>(options.border));
      const auto expected = reference::convolve(src, taps, result, options);
      const Pixels blank = Pixels::filled(result, src.shape(), 101);
      for (const Backend& backend : backends()) {
        const Context context = backend.context();
        const PlacedImage to(blank, device(), placement);
        if (random_() % 2 == 0) {
          require(convolve(from.view(), taps.view(), to.view(), options, context));
        } else {
          const auto plan = Convolve::plan(from.view(), taps.view(), result, options, context);
          require(plan.value().run(from.view(), to.view(), context));
        }
        EXPECT_TRUE(matches(to.read_back(), expected)) << backend;
      }
    }
  }

  // The scale keeps most results from saturating.
  void check_random(Shape shape, Shape taps_size) {
    const Pixels taps = next_taps(taps_size);
    double magnitude = 1;
    for (int64_t i = 0; i < taps.size(); ++i) magnitude += std::fabs(taps[i]);
    const std::array<BorderValue, 4> values = {{9, {200, 3}, {1, 255, 77}, {250, 0, 31, 128}}};
    const ConvolveOptions options{random_int(1, static_cast<int>(magnitude)),
                                  kRoundings[random_() % 2], kBorders[random_() % 4],
                                  values[shape.channels - 1]};
    check(Pixels::random(type(), shape, random_), taps, options);
  }

 private:
  int taps_turn_ = 0;
};

TEST_P(Convolutions, EveryHeightOfTapsOnSmallImages) {
  for (const int height : {1, 2, 3, 4, 5, 7, 9, 10}) {
    for (int round = 0; round < 10; ++round) {
      check_random({27, 13, random_int(1, 4)}, {random_int(1, 11), height});
    }
  }
}

TEST_P(Convolutions, WidthsAroundEachVectorAndTile) {
  for (int power = 8; power <= 512; power *= 2) {
    for (const int step : {-1, 0, 1}) {
      for (const int channels : {1, 3, 2 * random_int(1, 2)}) {
        check_random({power + step, random_int(1, 6), channels}, {random_int(2, 5), 3});
      }
    }
  }
}

TEST_P(Convolutions, SmallTapsOnLongRows) {
  for (const int height : {3, 5, 7, 9}) {
    for (int round = 0; round < 5; ++round) {
      const int channels = std::max(round, 1);
      const Shape shape{520 / channels + random_int(0, 64), random_int(1, 30), channels};
      check_random(shape, {random_int(2, 5), height});
      const int width = 3 + round % 2 * 2;
      for (const Pixels& taps :
           {separable_taps({width, height}, 2, 2), full_taps({3, height}, 120)}) {
        const Pixels src = Pixels::random(type(), shape, random_);
        for (const int shift : {2 * round, 2 * round + 1})
          check(src, taps,
                {1 << shift, kRoundings[(round + shift / 3) % 2], kBorders[round % 4], 7});
      }
    }
  }
}

// The last block that is read where it lies ends at each distance from the row's end.
TEST_P(Convolutions, LongRowsThatEndJustPastABlock) {
  for (int width = 512; width <= 518; ++width) {
    for (const Pixels& taps :
         {separable_taps({3, 3}, 4, 4), separable_taps({5, 5}, 2, 2), full_taps({5, 3}, 120)}) {
      check(Pixels::random(type(), {width, 20}, random_), taps, {50});
    }
  }
}

TEST_P(Convolutions, LongRowsOfPixelsThatEndJustPastABlock) {
  for (const int channels : {3, 4}) {
    for (int width = 576 / channels; width <= 604 / channels; ++width)
      check(Pixels::random(type(), {width, 14, channels}, random_), full_taps({5, 3}, 120), {50});
  }
}

// A row has one end, two that overlap, or a middle too. The last band has any number of rows.
TEST_P(Convolutions, SmallTapsOnRowsOfAFewBlocks) {
  for (const int elements : {32, 47, 64, 71, 96, 128, 132, 200}) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Shape shape{(elements + channels - 1) / channels, random_int(1, 14), channels};
      check_random(shape, {3, 3});
      check_random(shape, {random_int(1, 9), 1 + 2 * random_int(1, 4)});
      check_random(shape, {random_int(1, 9), int64_t{2} * random_int(1, 4)});
      check_random(shape, {random_int(1, 9), 1});
    }
  }
}

// Bytes are multiplied in pairs only if the taps along total at most 127 in magnitude.
TEST_P(Convolutions, LongRowsUnderTapsAtTheLimitOfAByte) {
  const Pixels down = Pixels::row_of(taps_type(), {0, 1, 0});
  for (const std::vector<double>& across : {std::vector<double>{1, 125, 1},
                                            {1, 127, 1},
                                            {64, 63, 0},
                                            {100, 99, 1},
                                            {-63, 0, -64},
                                            {0, 128, 0},
                                            {-1, -126, 1},
                                            {60, -66, 1}}) {
    const Pixels taps = outer_product(Pixels::row_of(taps_type(), across), down);
    for (const int channels : {1, 3}) {
      check(Pixels::from(type(), {530, 5, channels},
                         [&](int64_t) { return random_() % 3 == 0 ? 0 : 255; }),
            taps, {200});
    }
  }
}

// The quotients of these sums lie on either side of what 16 bits hold.
TEST_P(Convolutions, LongRowsSaturateWhateverTheGain) {
  const Pixels src = Pixels::random(type(), {520, 8}, random_);
  for (const int tap : {-127, 127}) {
    const Pixels taps =
        Pixels::from(taps_type(), {3, 3}, [&](int64_t i) { return i == 4 ? 0 : tap; });
    for (const int scale : {2, 4, 7, 8, 9}) check(src, taps, {scale, kRoundings[scale % 2]});
  }
}

TEST_P(Convolutions, AnUndefinedBorderIsTheSameOnEveryPath) {
  const PlacedImage from(Pixels::filled(type(), {80, 9}, 77), device(), Placement::dense);
  const Pixels taps = Pixels::filled(taps_type(), {4, 4}, 1);
  for (const Backend& backend : backends()) {
    const PlacedImage to(Pixels::filled(type(), {80, 9}, 0), device(), Placement::dense);
    require(convolve(from.view(), taps.view(), to.view(),
                     {16, Rounding::nearest_even, Border::undefined}, backend.context()));
    EXPECT_EQ(to.read_back().bytes(), from.read_back().bytes()) << backend;
  }
}

// Some of these run the box's kernels, and some the direct ones.
TEST_P(Convolutions, MeansOfOddAndEvenSides) {
  for (const Shape size : {Shape{4, 4}, {3, 6}, {8, 7}, {13, 13}, {26, 1}, {1, 26}, {14, 31}}) {
    const int64_t area = size.width * size.height;
    const bool is_real = type() == Type::f32;
    for (const Rounding rounding : kRoundings) {
      check(Pixels::random(type(), {75, 33, random_int(1, 4)}, random_),
            Pixels::filled(taps_type(), size, is_real ? 1 / static_cast<double>(area) : 1),
            {is_real ? 1 : area, rounding, kBorders[random_() % 4], 9});
    }
  }
}

TEST_P(Convolutions, TapsLargerThanTheImage) {
  for (const Shape shape :
       {Shape{1, 1}, {1, 7, 3}, {7, 1}, {2, 2, 4}, {7, 7}, {16, 3, 4}, {0, 4}}) {
    for (const Shape taps : {Shape{31, 31}, {30, 30}, {31, 2}, {3, 31}, {5, 5}})
      check_random(shape, taps);
  }
  check_random({70, 35, 4}, {31, 31});
}

TEST_P(Convolutions, ImagesOfManyTilesAndTasks) {
  check_random({128, 64, 3}, {5, 5});
  check_random({1245, 131}, {3, 3});
  check_random({1, 2100}, {2, 7});
  check_random({40001, 2}, {4, 2});
}

// Each tap's sums run through a whole range, on both sides of every method's limit.
TEST_P(Convolutions, DivisionIsExactForEveryKindOfScale) {
  const Pixels src = Pixels::from(type(), {256, 4}, [&](int64_t i) {
    return type() == Type::u8
               ? i % 256
               : (i < 512 ? i : 65535 - (i - 512) * 101) - (type() == Type::s16 ? 32768 : 0);
  });
  for (const int tap : {1, -1, 128, -128, 257, 3003, 32767, -32768}) {
    for (const int scale : {1, 2, 3, 6, 7, 64, 256, 514, 6006, 8000, 32767, 32768, 65534, 1 << 20,
                            (1 << 30) + 1, INT32_MAX - 1}) {
      for (const Rounding rounding : kRoundings) {
        check(src, Pixels::filled(taps_type(), {1, 1}, tap), {scale, rounding});
      }
    }
  }
}

TEST_P(Convolutions, SaturatedInputsReachEachSumsLimit) {
  const auto row = [](const std::vector<double>& taps) {
    return Pixels::row_of(taps_type(), taps);
  };
  const Pixels five = row({1, 4, 6, 4, 1});
  const Pixels nine = row({1, 8, 28, 56, 70, 56, 28, 8, 1});
  const double top = type() == Type::f32 ? 1e30 : highest(type());
  const double bottom = type() == Type::f32 ? -1e30 : lowest(type());
  const Pixels src = Pixels::from(type(), {70, 24}, [&](int64_t i) {
    return (i < 700 ? i % 70 < 35 : random_() % 2 == 0) ? top : bottom;
  });
  for (const Rounding rounding : kRoundings) {
    check(src, outer_product(five, five), {256, rounding});
    check(src, outer_product(five, five), {255, rounding});
    check(src, outer_product(nine, five), {4096, rounding});
    check(src, outer_product(row({-128, 129}), row({100, -27})), {12901, rounding});
    check(src, outer_product(row({129, 129, 1}), row({3, 2})), {1295, rounding});
    check(src, row({64, 64, -64, -64}), {3, rounding});
    check(src, row({16384, 16384, -32768}), {32770, rounding});
    check(src, Pixels::filled(taps_type(), {31, 31}, type() == Type::u8 ? 8763 : 34),
          {8421243, rounding});
  }
}

const std::vector<Type> kTypes = {Type::u8, Type::u16, Type::s16, Type::f32};
SYLVITE_ON_EACH_DEVICE(Convolutions, kTypes);

class ConvolveArguments : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(dst_.bytes(), std::vector<uint8_t>(30)); }

  Status with(const Pixels& taps, const ConvolveOptions& options = {}) {
    return convolve(src_.view(), taps.view(), dst_.view(), options);
  }

  Pixels src_ = Pixels::filled(Type::u8, {6, 5}, 5);
  Pixels taps_ = Pixels::filled(Type::s16, {4, 3}, 1);
  Pixels dst_{Type::u8, {6, 5}};
};

TEST_F(ConvolveArguments, BadTapsAndOptionsAreRefused) {
  EXPECT_TRUE(invalid(with(Pixels(Type::f16, {3, 3})), "taps is f16"));
  EXPECT_TRUE(unsupported(with(Pixels(Type::s16, {32, 3})), "taps is 32x3"));
  EXPECT_TRUE(unsupported(with(Pixels(Type::s16, {0, 3})), "taps is 0x3"));
  EXPECT_TRUE(invalid(with(Pixels::filled(Type::s16, {31, 31}, 8764)), "leaves 32 bits"));
  EXPECT_TRUE(invalid(with(Pixels::filled(Type::s16, {31, 31}, -8764)), "leaves 32 bits"));
  for (const int64_t scale : {int64_t{0}, int64_t{-1}, int64_t{INT32_MAX}, int64_t{1} << 32}) {
    EXPECT_TRUE(invalid(with(taps_, {scale}), "options.scale"));
  }
  EXPECT_TRUE(invalid(with(taps_, {1, static_cast<Rounding>(2)}), "options.rounding"));
  const ImageView on_device(taps_.view().data(), Type::s16, {3, 3, 1, 0, Device::cuda()});
  EXPECT_TRUE(invalid(convolve(src_.view(), on_device, dst_.view()), "host memory"));
}

TEST_F(ConvolveArguments, BadViewsAreRefused) {
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  const ImageView taps = taps_.view();
  EXPECT_TRUE(
      unsupported(convolve(Pixels(Type::s8, {6, 5}).view(), taps, dst_.view()), "src is s8"));
  EXPECT_TRUE(
      unsupported(convolve(Pixels(Type::u16, {6, 5}).view(), taps, dst_.view()), "dst is u8"));
  EXPECT_TRUE(invalid(convolve(Pixels(Type::u8, {6, 4}).view(), taps, dst_.view()), "dst is 6x5"));
  EXPECT_TRUE(invalid(convolve(dst_.view(), taps, dst_.view()), "dst overlaps src"));
}

TEST_F(ConvolveArguments, APlanReportsItsRegionAndOwnsItsTaps) {
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  const Convolve plan =
      Convolve::plan(ImageView(nullptr, Type::u8, {6, 5}), taps_.view(), Type::s16).value();
  const auto [x, y, width, height] = plan.valid_region();
  EXPECT_EQ((std::array<int64_t, 4>{x, y, width, height}), (std::array<int64_t, 4>{2, 1, 3, 3}));
  EXPECT_TRUE(invalid(plan.run(src_.view(), dst_.view()), "it must be s16"));

  taps_.set(0, 100);
  Image out = Image::allocate(plan.output_type(), plan.output_layout()).value();
  require(plan.run(src_.view(), out.view()));
  EXPECT_EQ(sum(out.view()).value()[0], 30 * 60);
  EXPECT_EQ(Convolve::plan(ImageView(nullptr, Type::u8, {3, 9}), taps_.view(), Type::u8)
                .value()
                .valid_region()
                .width,
            0);
}

}  // namespace
}  // namespace sylvite::test
