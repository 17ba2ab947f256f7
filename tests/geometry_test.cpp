// What random calls of resize, the warps and the ops that only move pixels do not reach.
#include "reference/geometry.h"

#include <gmock/gmock.h>

#include "property/op_trials.h"
#include "support/backend_test.h"
#include "support/emulated_sms.h"
#include "support/path_watch.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

class Geometry : public BackendTest {
 protected:
  template <class Op>
  static Pixels result_of(const Pixels& src, Shape size, Op op) {
    const PlacedImage from(src, device(), Placement::region);
    const PlacedImage to(poisoned(src.type(), {size.width, size.height, src.shape().channels}),
                         device(), Placement::dense);
    require(op(from.view(), to.view(), backend().context()));
    return to.read_back();
  }

  static Pixels resized(const Pixels& src, Shape size, const ResizeOptions& options) {
    return result_of(src, size, [&](auto from, auto to, auto context) {
      return resize(from, to, options, context);
    });
  }

  static Pixels warped(const Pixels& src, Shape size, const PerspectiveMatrix& matrix,
                       const WarpOptions& options) {
    return result_of(src, size, [&](auto from, auto to, auto context) {
      return warp_perspective(from, matrix, to, options, context);
    });
  }
};

constexpr std::array<ResizeOptions, 6> kBlends = {{{Interpolation::bilinear},
                                                   {Interpolation::bilinear, true},
                                                   {Interpolation::bicubic},
                                                   {Interpolation::bicubic, true},
                                                   {Interpolation::lanczos},
                                                   {Interpolation::area}}};

TEST_P(Geometry, ResizesByExtremeRatiosAndPastSixteenBitSides) {
  const std::vector<std::pair<Shape, Shape>> sizes = {
      {{30000, 1}, {7, 7}},    {{1, 30000}, {7, 7}},     {{9000, 2}, {1, 1}},
      {{1, 1, 3}, {300, 70}},  {{33000, 1}, {32771, 2}}, {{2, 33000}, {1, 32771}},
      {{700, 3, 4}, {3, 200}}, {{3, 900, 3}, {200, 2}}};
  std::mt19937 random;
  uint32_t seed = 0;
  for (const auto& [from, to] : sizes) {
    for (const Type type : {Type::u8, Type::u16, Type::f32}) {
      ++seed;
      const Trial trial =
          trial_of_resize(Pixels::random(type, from, random), to,
                          kBlends[(seed + seed / 3) % kBlends.size()], seed % 2 == 0);
      EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "");
    }
  }
}

// Widths of one strip and of several, at each ratio that takes another count of registers.
TEST_P(Geometry, FloatRowsGiveTheDefinitionsBits) {
  if (device().is_cuda()) GTEST_SKIP() << "a GPU runs only the definition";
  std::mt19937 random;
  for (int seed = 0; seed < 140; ++seed) {
    const int channels = 1 + seed % 4, width = seed % 5 == 0 ? 1100 / channels : 17 + seed;
    const double ratio = std::array{0.07, 0.5, 0.93, 1.3, 2.0, 2.9, 4.1}[seed % 7];
    const Shape to{width, seed % 70 == 0 ? 150 : 9};
    const Shape from{std::max<int64_t>(std::lround(width * ratio), 1),
                     to.height + int64_t{seed} % 3 * 7 - 6, channels};
    const Pixels src = Pixels::random(Type::f32, from, random);
    const ResizeOptions options = kBlends[seed / 4 % kBlends.size()];
    const Trial trial = trial_of_resize(src, to, options, seed % 3 == 0);
    EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "");
    const Pixels by_rows = resized(src, to, options);
    const PathWatch only_definitions(PathWatch::kEveryPath);
    EXPECT_TRUE(by_rows.bytes() == resized(src, to, options).bytes()) << trial.description;
  }
}

// AVX-512 shrinks these by rows too. The ratios are on each side of those that take more
// registers. At 1 and at 5, a window is one pixel wide but not one high.
TEST_P(Geometry, FarWindowsAndSixteenBitRowsGiveTheDefinitionsBits) {
  if (device().is_cuda()) GTEST_SKIP() << "a GPU runs only the definition";
  std::mt19937 random;
  for (int seed = 0; seed < 132; ++seed) {
    const int channels = 1 + seed % 4, width = seed % 5 == 0 ? 1100 / channels : 33 + seed;
    const double ratio =
        std::array{0.6, 1.0, 1.3, 2.9, 4.4, 5.0, 6.1, 7.5, 8.6, 9.5, 13.5}[seed % 11];
    const Type type = std::array{Type::u16, Type::s16, Type::f32}[seed % 3];
    const Shape to{width, 128},
        from{std::lround(width * ratio), type == Type::f32 && seed % 2 == 0 ? 9 : 140, channels};
    const Pixels src = Pixels::random(type, from, random);
    const ResizeOptions options = kBlends[std::array{0, 2, 5}[seed / 4 % 3]];
    const Trial trial = trial_of_resize(src, to, options, seed % 2 == 0);
    EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "");
    const Pixels by_rows = resized(src, to, options);
    const PathWatch only_definitions(PathWatch::kEveryPath);
    EXPECT_TRUE(by_rows.bytes() == resized(src, to, options).bytes()) << trial.description;
  }
}

// In outputs narrower than a vector, and of several strips. The last window ends with the row.
TEST_P(Geometry, CopiedWindowsGiveTheDefinitionsBits) {
  if (device().is_cuda()) GTEST_SKIP() << "a GPU runs only the definition";
  std::mt19937 random;
  uint32_t seed = 0;
  for (const Type type : {Type::u16, Type::s16, Type::f32}) {
    for (const int channels : {1, 2, 3, 4}) {
      for (const int width : {1, 7, 19, 270}) {
        for (const int height : {5, 12, 15}) {
          const int quarters = std::array{
              7, 9, 12, 16, 17}[++seed % 5];  // Each ratio from which some calls take them.
          const Shape from{(quarters * width + 3) / 4, height, channels};
          const Trial trial = trial_of_resize(Pixels::random(type, from, random), {width, 5},
                                              {Interpolation::bilinear}, seed % 2 == 0);
          EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "")
              << trial.description;
        }
      }
    }
  }
}

// The pass along comes first, and takes only the pixels of its windows.
TEST_P(Geometry, NarrowerAndHigherGivesTheDefinitionsBits) {
  if (device().is_cuda()) GTEST_SKIP() << "a GPU runs only the definition";
  std::mt19937 random;
  uint32_t seed = 0;
  for (const Type type : {Type::u8, Type::u16, Type::s16, Type::f32}) {
    for (const int channels : {1, 2, 3, 4}) {
      for (const Interpolation method :
           {Interpolation::nearest, Interpolation::bilinear, Interpolation::bicubic}) {
        const int width = std::array{3, 19, 70}[++seed / 2 % 3];
        const Trial trial =
            trial_of_resize(Pixels::random(type, {17 * width + 5, 71, channels}, random),
                            {width, 150}, {method}, seed % 2 == 0);
        EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "") << trial.description;
      }
    }
  }
}

// Widths of one strip and of several, on both sides of each ratio that takes more loads, and rows
// that are kept, averaged, weighed and repeated.
TEST_P(Geometry, PickedPairsGiveTheDefinitionsBits) {
  if (device().is_cuda()) GTEST_SKIP() << "a GPU runs only the definition";
  std::mt19937 random;
  uint32_t seed = 0;
  for (const int channels : {1, 2, 3, 4}) {
    for (const double ratio : {0.3, 1.0, 2.0, 2.01, 3.0, 3.01, 4.66, 4.68, 6.0, 6.01, 14.0, 14.1}) {
      ++seed;
      const Shape to{seed % 5 == 0 ? 4300 / channels : 100 + seed, 4};
      const Shape from{std::lround(static_cast<double>(to.width) * ratio),
                       std::array{4, 8, 11, 3, 1}[seed / 2 % 5], channels};
      const Trial trial =
          trial_of_resize(Pixels::random(Type::u8, from, random), to, {}, seed % 3 == 0);
      EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "") << trial.description;
    }
  }
}

// On CUDA a tile grows with the output's height.
TEST_P(Geometry, ShortWindowsInTilesOfEachHeight) {
  std::mt19937 random;
  int channels = 0;
  for (const auto& [type, height] :
       {std::pair{Type::f32, 300}, {Type::s16, 12700}, {Type::u16, 25401}, {Type::u8, 50699}}) {
    ++channels;
    const Trial trial = trial_of_resize(Pixels::random(type, {5, 14000, channels}, random),
                                        {3, height}, {Interpolation::bilinear}, false);
    EXPECT_EQ(judge(trial, channels, device(), backend().context()).fault, "") << trial.description;
  }
}

// Rows on each side of every width of vector, and an image of several tasks.
TEST_P(Geometry, HalvesGiveTheDefinitionsBits) {
  if (device().is_cuda()) GTEST_SKIP() << "a GPU runs only the definition";
  std::mt19937 random;
  uint32_t seed = 0;
  for (const Type type : {Type::u8, Type::u16, Type::s16, Type::f32}) {
    for (const int channels : {1, 2, 3, 4}) {
      for (const Shape to :
           {Shape{4, 2}, {15, 1}, {16, 3}, {31, 2}, {32, 1}, {65, 5}, {401, 131}}) {
        ++seed;
        const Trial trial = trial_of_resize(
            Pixels::random(type, {2 * to.width, 2 * to.height, channels}, random), to,
            {(seed + channels) % 2 == 0 ? Interpolation::area : Interpolation::bilinear},
            seed % 3 == 0);
        EXPECT_EQ(judge(trial, seed, device(), backend().context()).fault, "") << trial.description;
      }
    }
  }
}

TEST_P(Geometry, AFlatImageStaysFlatAtAnyRatio) {
  for (const auto& [type, value] : {std::pair{Type::u8, 255.0},
                                    {Type::u16, 65535},
                                    {Type::s16, -32768},
                                    {Type::f32, 0.1F},
                                    {Type::f32, HUGE_VAL}}) {
    for (const ResizeOptions& options : kBlends) {
      for (const auto& [from, to] :
           {std::pair{Shape{7, 5}, Shape{19, 11}}, {{2001, 3}, {3, 2}}, {{2, 777}, {3, 5}}}) {
        EXPECT_THAT(resized(Pixels::filled(type, from, value), to, options).values(),
                    testing::Each(value))
            << name(type) << " " << detail::word_for(options.interpolation) << " from "
            << from.width;
      }
    }
  }
}

TEST_P(Geometry, TheSameSizeCopiesEveryBit) {
  const Pixels src = Pixels::row_of(Type::f32, {1, NAN, -0.0, HUGE_VAL, 1e-44, 5});
  for (const ResizeOptions& options : kBlends)
    EXPECT_EQ(resized(src, src.shape(), options).bytes(), src.bytes());
}

TEST_P(Geometry, HalfAPixelsShiftDropsNoColumn) {
  const Pixels src = Pixels::row_of(Type::s32, {10, 11, 12, 13});
  EXPECT_THAT(warped(src, {4, 1}, {{1, 0, -0.5}, {0, 1, 0}, {0, 0, 1}},
                     {false, Interpolation::nearest, Border::constant, -7})
                  .values(),
              testing::ElementsAre(11, 12, 13, -7));
}

TEST_P(Geometry, AWarpIsAccurateFarAlongARow) {
  for (const int64_t width : {70000, 1100000}) {
    const Pixels src = Pixels::from(Type::f32, {width, 2}, [](int64_t i) { return i % 100; });
    const double start = static_cast<double>(width) - 99.7;
    const Pixels got = warped(src, {90, 1}, {{1, 0, start}, {0, 1, 0}, {0, 0, 1}}, {true});
    for (int x = 0; x < 90; ++x) EXPECT_NEAR(got[x], x + 0.3, 1e-4);
  }
}

// CUDA works in fixed point where it can. Many of these coordinates are ties, or nearly so.
TEST_P(Geometry, AWarpOnAJetsonGivesACpusBits) {
  if (!device().is_cuda()) GTEST_SKIP() << "this is a CPU";
  const EmulatedSms jetson(device(), 8);
  const std::vector<PerspectiveMatrix> matrices = {
      {{0.1, 0, -2}, {0, -1.0 / 6, 9}, {0, 0, 1}},
      {{0.5, 0.25, -7.5}, {-1.5, 1, 3}, {0, 0, 1}},
      {{6e-17, -1, 20.5}, {1, 6e-17, -0.5}, {0, 0, 1}},
      {{0.813, 0.377, -31.2}, {-0.377, 0.813, 11.9}, {0, 0, 1}},
      {{7.3, -1.1, -250000.1}, {0.7, 3.9, 70000.3}, {0, 0, 1}},
      {{0.9, 0.1, 270000.1}, {-0.1, 0.9, 0.3}, {0, 0, 1}},  // Too far for fixed point.
      {{0.35, 0, -0.7}, {0, 0.35, 0}, {0, 0.07, 0.7}},
      {{-0.813, 0.377, 51.2}, {0.177, 0.813, -11.9}, {0.003, -0.011, 1.1}},
      {{3e5, 1e5, -2e6}, {-1e4, 2e5, 1e5}, {-3e3, 2e4, -2e4}},  // With a horizon.
      {{9.1, 0.3, 21000.7}, {0.2, -3.3, -9000.1}, {0.004, 0.002, 0.5}}};
  std::mt19937 random;
  int turn = 0;
  for (const PerspectiveMatrix& matrix : matrices) {
    for (int border = 0; border <= static_cast<int>(Border::wrap); ++border) {
      for (const Interpolation method : {Interpolation::nearest, Interpolation::floor,
                                         Interpolation::bilinear, Interpolation::bicubic}) {
        for (const Type type : {Type::u8, Type::u16, Type::s16}) {
          ++turn;
          const Shape source{turn % 7 == 0 ? 1 : 37, 13, 1 + turn / 5 % 4};
          const Shape size{90, 31, source.channels};
          const Pixels src = Pixels::random(type, source, random);
          const WarpOptions options{true, method, static_cast<Border>(border), 77};
          Pixels expected(type, size);
          require(warp_perspective(src.view(), matrix, expected.view(), options));
          EXPECT_TRUE(warped(src, size, matrix, options).bytes() == expected.bytes()) << turn;
        }
      }
    }
  }
}

// The source lands at each end of the output, and between them. All else is filled by rows.
TEST_P(Geometry, AWarpFillsAllThatLiesOutside) {
  const Pixels src = Pixels::from(Type::u8, {21, 6, 3}, [](int64_t i) { return 1 + i % 200; });
  for (const int width : {5, 43, 300}) {
    for (const int left : {-30, -18, 9, width - 4}) {
      const Pixels got =
          warped(src, {width, 19}, {{1, 0, static_cast<double>(left)}, {0, 1, 7}, {0, 0, 1}},
                 {false, Interpolation::bilinear, Border::constant, {250, 251, 252}});
      const auto expected = [&](int64_t i) {
        const int64_t x = i / 3 % width - left, y = i / 3 / width - 7;
        const bool is_inside = x >= 0 && x < 21 && y >= 0 && y < 6;
        return is_inside ? src[(y * 21 + x) * 3 + i % 3] : static_cast<double>(250 + i % 3);
      };
      EXPECT_TRUE(got.bytes() == Pixels::from(Type::u8, got.shape(), expected).bytes())
          << width << " wide, from " << left;
    }
  }
}

// The output has bands that lie wholly outside, and pieces that lie wholly inside.
TEST_P(Geometry, ANearestWarpPicksEachPixel) {
  for (const Type type : {Type::u8, Type::u16, Type::f32, Type::f64}) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Pixels src = Pixels::from(type, {150, 70, channels}, [](int64_t i) { return i % 251; });
      for (const double tilt : {0.0, 0x1p-10}) {
        const PerspectiveMatrix matrix({0.75, 0.25, -30}, {-0.125, 1, -40}, {tilt, 0, 1});
        const Pixels got =
            warped(src, {277, 190}, matrix, {true, Interpolation::nearest, Border::constant, 255});
        const auto expected = [&](int64_t i) {
          const int64_t column = i / channels % 277, row = i / channels / 277;
          const auto x = static_cast<double>(column), y = static_cast<double>(row);
          const auto nearest = [&](double sum) {
            return static_cast<int64_t>(std::floor(sum / (tilt * x + 1) + 0.5));
          };
          const int64_t across = nearest(0.75 * x + 0.25 * y - 30),
                        down = nearest(y - 0.125 * x - 40);
          const bool is_inside = across >= 0 && across < 150 && down >= 0 && down < 70;
          return is_inside ? src[(down * 150 + across) * channels + i % channels] : 255;
        };
        EXPECT_TRUE(got.bytes() == Pixels::from(type, got.shape(), expected).bytes())
            << name(type) << ", " << channels << " channels, tilt " << tilt;
      }
    }
  }
}

TEST_P(Geometry, NothingShowsPastTheHorizon) {
  const Pixels src = Pixels::filled(Type::u8, {8, 8}, 200);
  for (const double sign : {1, -1}) {
    const PerspectiveMatrix matrix({sign, 4 * sign, -18 * sign}, {0, 4 * sign, -12 * sign},
                                   {0, sign, -3.5 * sign});
    const Pixels got =
        warped(src, {8, 8}, matrix, {true, Interpolation::bilinear, Border::replicate, 9});
    for (int y = 0; y < 8; ++y) EXPECT_EQ(got.at(3, y), y < 4 ? 200 : 9);
  }
}

// On either side of 16 bytes, and of a cache line.
TEST_P(Geometry, MovesShortRowsAndMirrorsShortMargins) {
  std::mt19937 random;
  for (const Type type : {Type::u8, Type::u16, Type::f32}) {
    for (const int64_t side : {3, 4, 7, 8, 15, 16, 17, 31, 33, 63, 64}) {
      const Pixels src = Pixels::random(type, {side, 70}, random);
      const auto check = [&](const Pixels& expected, const auto& op) {
        EXPECT_EQ(result_of(src, expected.shape(), op).bytes(), expected.bytes()) << side;
      };
      for (const int degrees : {90, 180, 270}) {
        check(reference::rotate(src, degrees), [&](auto from, auto to, auto context) {
          return rotate(from, to, {degrees}, context);
        });
      }
      for (const PadOptions& margins : {PadOptions{1, 0, side - 1, 16, Border::reflect101},
                                        {0, 1, 17, side, Border::reflect},
                                        {0, 0, 0, side - 1, Border::reflect},
                                        {0, 0, 1, side / 2, Border::reflect101}}) {
        check(reference::pad(src, margins),
              [&](auto from, auto to, auto context) { return pad(from, to, margins, context); });
      }
    }
  }
}

TEST_P(Geometry, MovesSidesPastSixteenBits) {
  const Pixels src =
      Pixels::from(Type::u32, {33000, device().is_cuda() ? 2 : 17}, [](int64_t i) { return i; });
  const Pixels turned = reference::rotate(src, 270);
  EXPECT_EQ(
      result_of(src, turned.shape(),
                [](auto from, auto to, auto context) { return rotate(from, to, {270}, context); })
          .bytes(),
      turned.bytes());
  const PadOptions margins{0, 1, 5000, 2, Border::reflect};
  const Pixels row = Pixels::row_of(Type::u8, {1, 2, 3}), padded = reference::pad(row, margins);
  EXPECT_EQ(
      result_of(row, padded.shape(),
                [&](auto from, auto to, auto context) { return pad(from, to, margins, context); })
          .bytes(),
      padded.bytes());
}

SYLVITE_ON_EACH_VECTOR_BACKEND(Geometry);

TEST(GeometryArguments, AreRefusedByName) {
  const Pixels in(Type::u8, {4, 3});
  Pixels out(Type::u8, {4, 3});
  const ImageView src = in.view();
  const MutableImageView dst = out.view();
  EXPECT_TRUE(invalid(resize(src.region({0, 0, 0, 3}), dst), "src is 0x3"));
  EXPECT_TRUE(invalid(resize(src, dst.region({0, 0, 4, 0})), "dst is 4x0"));
  EXPECT_TRUE(invalid(Resize::plan(src, 0, 5).status(), "the output is 0x5"));
  EXPECT_TRUE(invalid(resize(src, dst, {static_cast<Interpolation>(6)}), "options.interpolation"));
  EXPECT_TRUE(invalid(warp_affine(src, {{1, 2, 0}, {2, 4, 0}}, dst), "matrix is singular"));
  EXPECT_TRUE(invalid(warp_affine(src, {{0.1, 0.3, 0}, {0.7, 2.1, 0}}, dst), "matrix is singular"));
  EXPECT_TRUE(invalid(warp_affine(src, {{1, 0, NAN}, {0, 1, 0}}, dst), "must be finite"));
  EXPECT_TRUE(invalid(warp_perspective(src, {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, dst, {true}),
                      "matrix is singular"));
  EXPECT_TRUE(invalid(warp_affine(src, {{1, 0, 0}, {0, 1, 0}}, dst, {false, Interpolation::area}),
                      "options.interpolation"));
  EXPECT_TRUE(invalid(rotate(src, dst, {45}), "degrees is 45"));
  EXPECT_TRUE(invalid(rotate(src, dst, {90}), "dst is 4x3"));
  EXPECT_TRUE(invalid(pad(src, dst, {0, 0, -1, 1}), "options.left is -1"));
  EXPECT_TRUE(invalid(flip(dst, dst, {true}), "dst overlaps src"));
}

}  // namespace
}  // namespace sylvite::test
