#include "reference/normalize.h"

#include "support/device_test.h"
#include "support/placed_image.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

constexpr std::array kNorms = {NormalizeBy::inf, NormalizeBy::l1, NormalizeBy::l2,
                               NormalizeBy::min_max};

class Normalizing : public DeviceTest {
 protected:
  void check(const Pixels& src, NormalizeOptions options, const Pixels* mask = nullptr,
             Placement placement = Placement::dense) {
    const PlacedImage selection(mask != nullptr ? *mask : Pixels(), device(), placement);
    if (mask != nullptr) options.mask = selection.view();
    for (const Type result : {type(), Type::u8, Type::f32}) {
      const bool in_place = result == type() && random_() % 2 == 0;
      SCOPED_TRACE(testing::Message()
                   << src.shape() << " " << name(placement) << " to " << name(result) << ", norm "
                   << static_cast<int>(options.norm) << ", " << options.alpha << ", "
                   << options.beta << (mask != nullptr ? ", masked" : "")
                   << (in_place ? ", in place" : ""));
      const Pixels before = in_place ? src : Pixels::filled(result, src.shape(), 101);
      const auto expected = reference::normalize(src, before, mask, options);
      for (const Backend& backend : backends()) {
        if (HasFailure()) return;
        const PlacedImage from(src, device(), placement), to(before, device(), placement);
        require(
            normalize(in_place ? to.view() : from.view(), to.view(), options, backend.context()));
        EXPECT_TRUE(matches(to.read_back(), expected)) << backend;
      }
    }
  }

  // Alpha keeps most integer results from vanishing.
  void check_random(Shape shape, Placement placement) {
    const Pixels src = Pixels::random(type(), shape, random_);
    const Pixels mask = Pixels::from(Type::u8, {shape.width, shape.height},
                                     [&](int64_t) { return random_int(0, 2) * 100; });
    const NormalizeBy norm = kNorms[random_() % 4];
    const auto count = static_cast<double>(src.size());
    const double alpha = 120 * (norm == NormalizeBy::l1   ? count
                                : norm == NormalizeBy::l2 ? std::sqrt(count)
                                                          : 1);
    check(src, {norm, alpha, -3.5}, nullptr, placement);
    check(src, {norm, alpha, 7}, &mask, placement);
  }
};

TEST_P(Normalizing, EveryLayoutOfSmallImages) {
  for (const Shape size : {Shape{1, 1}, {7, 7}, {27, 13}, {128, 16}, {0, 3}}) {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const Placement placement : kPlacements)
        check_random({size.width, size.height, channels}, placement);
    }
  }
}

TEST_P(Normalizing, WidthsAroundEachVectorAndTask) {
  for (int power = 4; power <= 4096; power *= 2) {
    for (const int step : {-1, 0, 1})
      check_random({power + step, 2, random_int(1, 4)}, kPlacements[random_() % 3]);
  }
  check_random({301, 250}, Placement::region);
  check_random({35001, 1, 3}, Placement::dense);
}

TEST_P(Normalizing, EndsAreHitExactlyAtAnyScale) {
  const Pixels src = Pixels::random(type(), {70, 3}, random_);
  for (const auto& [alpha, beta] : {std::pair{0.0, 1.0},
                                    {255.5, 0.5},
                                    {-0.1, 0.3},
                                    {5, 5},
                                    {-1e9, 1e9},
                                    {1e-30, 0},
                                    {-3e38, 3e38},
                                    {100000.25, 100001.5}}) {
    check(src, {NormalizeBy::min_max, alpha, beta});
    check(src, {NormalizeBy::inf, alpha, beta});
  }
}

TEST_P(Normalizing, ARangeMappedOntoItselfIsUnchanged) {
  const Pixels src =
      Pixels::from(type(), {101, 1}, [](int64_t i) { return static_cast<double>(i); });
  for (const Backend& backend : backends()) {
    const PlacedImage from(src, device(), Placement::dense);
    const PlacedImage to(Pixels::filled(Type::f32, src.shape(), 0), device(), Placement::dense);
    require(normalize(from.view(), to.view(), {NormalizeBy::min_max, 0, 100}, backend.context()));
    const Pixels result = to.read_back();
    for (int64_t i = 0; i <= 100; ++i) EXPECT_EQ(result[i], src[i]) << backend;
  }
}

TEST_P(Normalizing, FlatAndOffsetInputs) {
  const double offset = is_float(type()) ? 1e6 : highest(type()) - 9;
  for (const NormalizeBy norm : kNorms) {
    check(Pixels(type(), {70, 2}), {norm, 200, 10});
    check(Pixels::filled(type(), {70, 2}, 7), {norm, 200, 10});
    check(Pixels::from(type(), {70, 2},
                       [&](int64_t i) { return offset + static_cast<double>(i % 10); }),
          {norm, 0.25, 250});
  }
}

TEST_P(Normalizing, NanAndTheEndsOfTheFloats) {
  if (!is_float(type())) GTEST_SKIP() << "integers have neither";
  const double least = type() == Type::f32 ? 0x1p-149 : 0x1p-1074;
  for (const NormalizeBy norm : {NormalizeBy::inf, NormalizeBy::min_max}) {
    for (const double unit : {least, highest(type()) / 4}) {
      check(Pixels::from(type(), {70, 1},
                         [&](int64_t i) { return unit * static_cast<double>(i % 9 - 4); }),
            {norm, 200, 10});
    }
    check(Pixels::from(type(), {70, 1},
                       [](int64_t i) { return i % 30 == 0 ? NAN : static_cast<double>(i); }),
          {norm, 200, 10});
  }
}

SYLVITE_ON_EACH_DEVICE(Normalizing, kSevenTypes);

TEST(NormalizeArguments, BadOnesAreRefusedAndTheOutputIsUntouched) {
  const Pixels src = Pixels::filled(Type::u8, {4, 3}, 9);
  Pixels dst(Type::u8, {4, 3});
  const MutableImageView to = dst.view();
  EXPECT_TRUE(invalid(normalize(src.view(), to, {static_cast<NormalizeBy>(4)}), "options.norm"));
  EXPECT_TRUE(invalid(normalize(src.view(), to, {NormalizeBy::l1, NAN}), "options.alpha is nan"));
  EXPECT_TRUE(invalid(normalize(src.view(), to, {NormalizeBy::min_max, 0, INFINITY}),
                      "options.beta is inf"));
  EXPECT_TRUE(invalid(normalize(src.view(), to, {NormalizeBy::l1, 1, 0, to}), "dst overlaps mask"));
  EXPECT_TRUE(
      invalid(normalize(src.view(), to.region({0, 0, 4, 2})), "dst is 4x2, but src is 4x3"));
  EXPECT_TRUE(
      invalid(normalize(to.region({0, 0, 3, 3}), to.region({1, 0, 3, 3})), "dst overlaps src"));
  EXPECT_TRUE(unsupported(normalize(src.view(), Pixels(Type::s16, {4, 3}).view()), "dst is s16"));
  EXPECT_EQ(dst.bytes(), std::vector<uint8_t>(12));
}

}  // namespace
}  // namespace sylvite::test
