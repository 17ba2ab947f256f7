#include "reference/integral.h"

#include <cstring>

#include "support/device_test.h"
#include "support/placed_image.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

class Integrals : public DeviceTest {
 protected:
  // The number of threads changes the bands, but not a bit of the result.
  void check_one(const Pixels& src, Type result, bool squares, Placement placement) {
    SCOPED_TRACE(testing::Message() << src.shape() << " " << name(placement) << " to "
                                    << name(result) << (squares ? ", squares" : ""));
    const auto expected = reference::integral(src, result, squares);
    const Pixels blank =
        Pixels::filled(result, {src.shape().width + 1, src.shape().height + 1}, 101);
    const PlacedImage from(src, device(), placement);
    for (const Backend& backend : backends()) {
      const auto on_threads = [&](int threads) {
        Context context = backend.context();
        context.threads = threads;
        const PlacedImage to(blank, device(), placement);
        require((squares ? sqr_integral : integral)(from.view(), to.view(), context));
        return to.read_back();
      };
      const Pixels alone = on_threads(1);
      EXPECT_TRUE(matches(alone, expected)) << backend;
      EXPECT_TRUE(on_threads(3).bytes() == alone.bytes()) << backend;
    }
  }

  void check(const Pixels& src, Placement placement) {
    if (HasFailure()) return;
    check_one(src, Type::f64, false, placement);
    check_one(src, Type::f64, true, placement);
    if (type() == Type::u8)
      check_one(src, random_() % 2 == 0 ? Type::s32 : Type::u32, false, placement);
  }

  void check_random(Shape shape, Placement placement) {
    check(Pixels::random(type(), shape, random_), placement);
  }
};

TEST_P(Integrals, EveryLayoutOfSmallImages) {
  for (const Shape size :
       {Shape{1, 1}, {7, 7}, {27, 13}, {128, 64}, {300, 28}, {0, 3}, {70, 0}, {0, 0}}) {
    for (const Placement placement : kPlacements) check_random(size, placement);
  }
}

TEST_P(Integrals, SizesAroundEachTile) {
  for (int power = 16; power <= 512; power *= 2) {
    for (const int step : {-1, 0, 1})
      check_random({power + step, random_int(1, 20)}, kPlacements[random_() % 3]);
  }
  for (const int height : {8, 9, 10, 17, 18, 19, 27, 162, 163, 164})
    check_random({70, height}, Placement::region);
}

TEST_P(Integrals, ImagesOfManyBands) {
  check_random({1245, 341}, Placement::region);
  check_random({5, 70001}, Placement::dense);
  check(Pixels::filled(type(), {2049, 130}, highest(type())), Placement::pitched);
}

TEST_P(Integrals, NanAndInfinitySpreadOnlyRightAndDown) {
  if (type() != Type::f32) GTEST_SKIP() << "integers have neither";
  Pixels src = Pixels::random(type(), {700, 400}, random_);
  src.set(700 * 5 + 70, INFINITY);
  src.set(700 * 210 + 3, INFINITY);
  src.set(700 * 300 + 600, -HUGE_VAL);
  src.set(700 * 390 + 1, NAN);
  check(src, Placement::dense);
}

TEST_P(Integrals, AWhite4kImageOutgrowsS32) {
  if (type() != Type::u8) GTEST_SKIP() << "only u8 has integer outputs";
  Pixels white(Type::u8, {4096, 2160});
  std::memset(white.view().data(), 255, white.size());
  const PlacedImage src(white, device(), Placement::dense);
  for (const Type result : {Type::s32, Type::u32, Type::f64}) {
    Image dst = Image::allocate(result, {4097, 2161, 1, 0, device()}).value();
    const Status status = integral(src.view(), dst.view(), backends().back().context());
    if (result == Type::s32) {
      EXPECT_TRUE(invalid(status, "use u32 or f64"));
      continue;
    }
    Pixels corner(result, {1, 1});
    require(status);
    require(copy(dst.view().region({4096, 2160, 1, 1}), corner.view()));
    EXPECT_EQ(corner[0], 2256076800);
  }
}

const std::vector<Type> kTypes = {Type::u8, Type::u16, Type::f32};
SYLVITE_ON_EACH_DEVICE(Integrals, kTypes);

TEST(IntegralArguments, BadOnesAreRefusedAndTheOutputIsUntouched) {
  const Pixels src = Pixels::filled(Type::u8, {2, 2}, 9);
  Pixels dst(Type::s32, {3, 3});
  EXPECT_TRUE(
      invalid(integral(src.view(), dst.view().region({0, 0, 2, 2})), "dst is 2x2; it must be 3x3"));
  EXPECT_TRUE(invalid(integral(image(dst.view().data(), Type::u8, {2, 2}), dst.view()),
                      "dst overlaps src"));
  EXPECT_TRUE(unsupported(sqr_integral(src.view(), dst.view()), "it must be f64"));
  EXPECT_TRUE(unsupported(integral(Pixels(Type::u16, {2, 2}).view(), dst.view()), "dst is s32"));
  EXPECT_TRUE(unsupported(integral(Pixels(Type::s8, {2, 2}).view(), dst.view()), "src is s8"));
  EXPECT_TRUE(
      unsupported(integral(Pixels(Type::u8, {2, 2, 3}).view(), dst.view()), "src has 3 channels"));
  EXPECT_EQ(dst.bytes(), std::vector<uint8_t>(36));
}

}  // namespace
}  // namespace sylvite::test
