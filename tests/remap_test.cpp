#include "reference/remap.h"

#include <cmath>
#include <limits>

#include "support/device_test.h"
#include "support/placed_image.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

constexpr std::array kInterpolations = {Interpolation::nearest, Interpolation::floor,
                                        Interpolation::bilinear};
constexpr std::array kBorders = {Border::constant, Border::replicate, Border::undefined};
constexpr double kInfinity = std::numeric_limits<double>::infinity();

BorderValue border_for(int channels) {
  return std::array<BorderValue, 4>{{9, {200, 3}, {1, 255, 77}, {250, 0, 31, 128}}}[channels - 1];
}

class Remaps : public DeviceTest {
 protected:
  // Mostly inside or near, with whole numbers, ties, and every kind of wild value.
  Pixels random_map(Shape size, int64_t extent) {
    const auto last = static_cast<double>(extent - 1);
    std::vector<double> wild = {NAN,  -NAN, kInfinity, -kInfinity, 3e38,        -3e38,
                                5e9,  -5e9, -0.0,      -1e-44,     -0.5,        -0.50001,
                                -1.0, last, last + 1,  last + 0.5, last + 0.49, 2147483648.0};
    for (const double edge : {last + 0.5, last + 1}) {
      for (const float toward : {0.0F, 3e38F})
        wild.push_back(std::nextafter(static_cast<float>(edge), toward));
    }
    return Pixels::from(Type::f32, {size.width, size.height}, [&](int64_t) {
      const double place = (last + 4) * random_int(0, 1 << 24) / (1 << 24) - 2;
      const int kind = random_int(0, 15);
      if (kind == 0) return wild[random_() % wild.size()];
      return kind < 5 ? std::floor(place * 2) / 2 : place;
    });
  }

  // By two planes, by pairs and by a plan. All must give the same bits, and u8 on every back end.
  void check(const Pixels& src, const Pixels& map_x, const Pixels& map_y,
             const RemapOptions& options, Placement placement) {
    if (HasFailure()) return;
    const Shape shape{map_x.shape().width, map_x.shape().height, src.shape().channels};
    SCOPED_TRACE(testing::Message() << src.shape() << " to " << shape << " " << name(placement)
                                    << ", interpolation " << static_cast<int>(options.interpolation)
                                    << ", border " << static_cast<int>(options.border));
    const auto expected = reference::remap(src, map_x, map_y, options);
    const Pixels pairs = Pixels::from(Type::f32, {shape.width, shape.height, 2}, [&](int64_t i) {
      return (i % 2 == 0 ? map_x : map_y)[i / 2];
    });
    const PlacedImage from(src, device(), placement), xy(pairs, device(), placement);
    const PlacedImage x(map_x, device(), placement), y(map_y, device(), placement);
    const Pixels blank = Pixels::filled(type(), shape, 101);
    for (const Backend& backend : backends()) {
      const Context context = backend.context();
      const PlacedImage once(blank, device(), placement), paired(blank, device(), placement);
      const PlacedImage planned(blank, device(), Placement::region);
      require(remap(from.view(), x.view(), y.view(), once.view(), options, context));
      require(remap(from.view(), xy.view(), paired.view(), options, context));
      const Remap plan = Remap::plan(from.view(), xy.view(), options, context).value();
      require(plan.run(from.view(), planned.view(), context));
      last_ = once.read_back();
      EXPECT_TRUE(matches(last_, expected)) << backend;
      EXPECT_TRUE(paired.read_back().bytes() == last_.bytes()) << backend << ", by pairs";
      EXPECT_TRUE(planned.read_back().bytes() == last_.bytes()) << backend << ", planned";
    }
  }

  void check_random(Shape from, Shape to, Interpolation interpolation) {
    ++turn_;
    check(Pixels::random(type(), from, random_), random_map(to, from.width),
          random_map(to, from.height),
          {interpolation, kBorders[turn_ % 3], border_for(from.channels)},
          kPlacements[turn_ / 3 % 3]);
  }

  Pixels last_;

 private:
  int turn_ = 0;
};

TEST_P(Remaps, EveryKindOfSmallImages) {
  for (int channels = 1; channels <= 4; ++channels) {
    for (const Interpolation interpolation : kInterpolations) {
      for (const Shape to :
           {Shape{7, 7}, {27, 13}, {63, 4}, {64, 3}, {64, 4}, {65, 5}, {128, 64}}) {
        check_random({27, 13, channels}, to, interpolation);
      }
      for (const Shape from : {Shape{1, 1}, {1, 9}, {9, 1}, {2, 2}, {0, 0}, {3, 2}, {128, 64}}) {
        check_random({from.width, from.height, channels}, {70, 6}, interpolation);
      }
    }
  }
}

TEST_P(Remaps, ASourceThatIsEmptyAlongEitherAxisGivesTheBorder) {
  for (const Interpolation interpolation : kInterpolations) {
    for (const Shape from : {Shape{0, 0, 4}, {5000, 0, 4}, {0, 5000, 4}, {5000, 0}, {0, 5000}}) {
      for (const Shape to : {Shape{1, 1}, {40, 1}}) check_random(from, to, interpolation);
    }
  }
}

// A step that lies wholly outside is only filled. Each row has one pixel that is only just not so.
TEST_P(Remaps, LongRunsOutsideTheSource) {
  constexpr int kWidth = 128;
  const std::array<double, 6> far = {-1, 27, -3e9, kInfinity, NAN, -1.5};
  const std::array<double, 4> near = {-0.99, 26.99, -0.5, 3};
  const Pixels across = Pixels::from(Type::f32, {kWidth, 72}, [&](int64_t i) {
    const int64_t y = i / kWidth;
    return i % kWidth == y ? near[y % near.size()] : far[random_() % far.size()];
  });
  const Pixels inside = Pixels::filled(Type::f32, across.shape(), 4.25);
  for (int channels = 1; channels <= 4; ++channels) {
    const Pixels src = Pixels::random(type(), {27, 27, channels}, random_);
    for (const Interpolation interpolation : kInterpolations) {
      check(src, across, inside, {interpolation, Border::constant, border_for(channels)},
            Placement::dense);
      check(src, inside, across, {interpolation, kBorders[channels % 2], border_for(channels)},
            Placement::region);
    }
  }
}

TEST_P(Remaps, NarrowOutputsOfManyBands) {
  for (const Shape to : {Shape{1, 1025}, {63, 17}, {41, 900}, {65, 47}, {204, 11}})
    check_random({27, 13, random_int(1, 4)}, to, Interpolation::bilinear);
}

TEST_P(Remaps, OutputsOfManyTilesAndTasks) {
  check_random({300, 200, 1}, {1245, 70}, Interpolation::bilinear);
  check_random({40, 30, 3}, {513, 101}, Interpolation::nearest);
  check_random({40, 30, 2}, {1, 30000}, Interpolation::bilinear);
  check_random({40, 30, 1}, {0, 3}, Interpolation::bilinear);
}

TEST_P(Remaps, SourcesPastTheRangeOfShortsAndOfExactFloats) {
  for (const Interpolation interpolation : kInterpolations) {
    check_random({70000, 2}, {100, 9}, interpolation);
    check_random({2, 70000}, {100, 9}, interpolation);
  }
  if (type() != Type::u8) return;
  const int64_t width = (1 << 24) + 3;
  Pixels src(Type::u8, {width, 1});
  for (int i = 1; i < 6; ++i) src.set(width - i, 10 * i);
  const Pixels map_x = Pixels::row_of(Type::f32, {0x1p24 - 1, 0x1p24, 0x1p24 + 2, 0x1p24 + 4});
  for (const Interpolation interpolation : kInterpolations) {
    for (const Border border : {Border::constant, Border::replicate}) {
      check(src, map_x, Pixels(Type::f32, {4, 1}), {interpolation, border, 7}, Placement::dense);
    }
  }
}

TEST_P(Remaps, FlatAndExtremeValuesSurvive) {
  const double top = highest(type());
  std::vector<double> values = {0, top, 1};
  if (type() == Type::f32) values.insert(values.end(), {kInfinity, NAN, -top});
  const Shape size{64, 16};
  const Pixels map_x = random_map(size, 9);
  const Pixels map_y = random_map(size, 5);
  for (const double value : values) {
    check(Pixels::filled(type(), {9, 5}, value), map_x, map_y,
          {Interpolation::bilinear, Border::constant, value}, Placement::dense);
  }
  const auto whole = [&](int most) {
    return Pixels::from(Type::f32, size, [&](int64_t) { return random_int(-1, most); });
  };
  const Pixels mixed =
      Pixels::from(type(), {9, 5}, [&](int64_t) { return values[random_() % values.size()]; });
  check(mixed, whole(9), whole(5), {}, Placement::region);
  const Pixels stark =
      Pixels::from(type(), {9, 5}, [&](int64_t) { return random_int(0, 1) * top; });
  check(stark, map_x, map_y, {}, Placement::pitched);
}

TEST_P(Remaps, WholeCoordinatesCopyEveryBit) {
  const Shape size{70, 6};
  const Pixels src = Pixels::from(
      type(), size, [&](int64_t) { return random_() % 2 == 0 ? -0.0 : random_int(0, 255); });
  check(src, Pixels::from(Type::f32, size, [](int64_t i) { return i % 70; }),
        Pixels::from(Type::f32, size, [](int64_t i) { return i / 70; }), {}, Placement::dense);
  EXPECT_TRUE(last_.bytes() == src.bytes());
}

// The hash is of what x86 gives, which the reference has just accepted.
TEST_P(Remaps, BytesAreTheSameOnEveryBackEnd) {
  if (type() != Type::u8) GTEST_SKIP() << "only u8 is promised";
  const auto map = [&](int extent) {
    return Pixels::from(Type::f32, {200, 40},
                        [&](int64_t) { return random_int(-2048, extent * 1024 + 1024) / 1024.0; });
  };
  const Pixels src = Pixels::random(Type::u8, {50, 20, 3}, random_);
  const Pixels map_x = map(50);
  const Pixels map_y = map(20);
  check(src, map_x, map_y, {Interpolation::bilinear, Border::constant, 99}, Placement::dense);
  const PlacedImage from(src, device(), Placement::dense), out(last_, device(), Placement::dense);
  const PlacedImage x(map_x, device(), Placement::dense), y(map_y, device(), Placement::dense);
  for (const Backend& backend : backends()) {
    require(remap(from.view(), x.view(), y.view(), out.view(),
                  {Interpolation::bilinear, Border::constant, 99}, backend.context()));
    const Pixels got = out.read_back();
    uint32_t hash = 0;
    for (const uint8_t byte : got.bytes()) hash = hash * 31 + byte;
    EXPECT_EQ(hash, 2321983338U) << backend;
  }
}

const std::vector<Type> kTypes = {Type::u8, Type::u16, Type::f32};
SYLVITE_ON_EACH_DEVICE(Remaps, kTypes);

class RemapArguments : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(dst_.bytes(), std::vector<uint8_t>(6)); }

  Status with(const RemapOptions& options) {
    return remap(src_.view(), map_.view(), map_.view(), dst_.view(), options);
  }

  Pixels src_ = Pixels::filled(Type::u8, {4, 4}, 5);
  Pixels map_{Type::f32, {3, 2}};
  Pixels dst_{Type::u8, {3, 2}};
};

TEST_F(RemapArguments, BadViewsAreRefused) {
  const ImageView src = src_.view();
  const ImageView map = map_.view();
  const MutableImageView dst = dst_.view();
  EXPECT_TRUE(unsupported(remap(Pixels(Type::s32, {2, 2}).view(), map, map, dst), "src is s32"));
  EXPECT_TRUE(invalid(remap(src, src, map, dst), "map_x is u8"));
  EXPECT_TRUE(
      invalid(remap(src, map, dst), "map_xy is f32 with 1 channels; it must be f32 with 2"));
  EXPECT_TRUE(invalid(remap(src, map, map.region({0, 0, 2, 2}), dst), "map_y is 2x2, but map_x"));
  EXPECT_TRUE(invalid(remap(src, map, map, dst.region({0, 0, 3, 1})), "dst is 3x1, but map_x"));
  EXPECT_TRUE(invalid(remap(map, map, map, dst), "dst is u8, but src is f32"));
  EXPECT_TRUE(invalid(remap(dst, map, map, dst), "dst overlaps src"));
  EXPECT_TRUE(
      invalid(remap(Pixels(Type::f32, {2, 2}).view(), map, map, map_.view()), "overlaps map_x"));
}

TEST_F(RemapArguments, BadOptionsAreRefused) {
  EXPECT_TRUE(invalid(with({static_cast<Interpolation>(9)}), "options.interpolation"));
  EXPECT_TRUE(
      invalid(with({Interpolation::lanczos}), "is not nearest, floor, bilinear or bicubic"));
  EXPECT_TRUE(invalid(with({Interpolation::floor, Border::constant, {1, 2}}), "has 2 numbers"));
}

TEST_F(RemapArguments, APlanKnowsItsShapesAndNoPointer) {
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  const Remap plan =
      Remap::plan(ImageView(nullptr, Type::u8, {4, 2, 1, 8}), map_.view(), map_.view()).value();
  EXPECT_EQ(plan.output_type(), Type::u8);
  EXPECT_EQ(plan.output_layout().width, 3);
  EXPECT_EQ(plan.output_layout().height, 2);
  EXPECT_TRUE(
      invalid(plan.run(src_.view(), dst_.view()), "src is 4x4, but the planned source is 4x2"));
  EXPECT_TRUE(invalid(plan.run(src_.view().region({0, 0, 4, 2}), dst_.view()), "pitch of 4 bytes"));
}

TEST_F(RemapArguments, ABorderValueIsStoredAsTheType) {
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  const Pixels outside = Pixels::filled(Type::f32, {1, 1}, -9);
  Pixels dst(Type::u8, {1, 1, 4});
  require(remap(Pixels(Type::u8, {2, 2, 4}).view(), outside.view(), outside.view(), dst.view(),
                {Interpolation::nearest, Border::constant, {2.5, 3.5, 300, NAN}}));
  EXPECT_EQ(dst.bytes(), (std::vector<uint8_t>{2, 4, 255, 0}));
}

}  // namespace
}  // namespace sylvite::test
