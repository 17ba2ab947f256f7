// Views, regions, owning images and copies.
#include "support/backend_test.h"
#include "support/placed_image.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

TEST(View, TakesItsTypeAndWritabilityFromThePointer) {
  std::array<uint16_t, 24> pixels = {};
  const size_t pitch = 24;
  const auto writable = image(pixels.data(), {3, 2, 2, pitch});
  const auto readable = image(static_cast<const uint16_t*>(pixels.data()), {3, 2, 2});
  static_assert(std::is_same_v<decltype(writable), const MutableImageView>);
  static_assert(std::is_same_v<decltype(readable), const ImageView>);
  EXPECT_EQ(writable.type(), Type::u16);
  EXPECT_EQ(writable.row_bytes(), 24);
  EXPECT_EQ(readable.row_bytes(), 12);

  const MutableImageView part = writable.region({1, 1, 2, 1});
  EXPECT_EQ(part.data(), &pixels[14]);
  EXPECT_EQ(part.width(), 2);
  EXPECT_EQ(part.row_bytes(), 24);
}

TEST(Copy, RefusesOnlyRegionsThatShareAByte) {
  Pixels pixels = Pixels::from(Type::u8, {8, 4}, [](int64_t i) { return i; });
  const MutableImageView all = pixels.view();
  EXPECT_TRUE(
      invalid(copy(all.region({0, 0, 4, 3}), all.region({3, 1, 4, 3})), "dst overlaps src"));
  EXPECT_TRUE(
      invalid(copy(all.region({3, 1, 4, 3}), all.region({0, 0, 4, 3})), "dst overlaps src"));
  EXPECT_EQ(pixels.at(3, 1), 11);
  EXPECT_TRUE(copy(all.region({0, 0, 4, 3}), all.region({4, 1, 4, 3})).ok());
  EXPECT_EQ(pixels.at(7, 3), 19);
}

TEST(Allocate, RefusesWhatNoOpWouldTake) {
  EXPECT_TRUE(invalid(Image::allocate(Type::f64, {1 << 20, 1 << 20}).status(), "2^32-1 elements"));
  EXPECT_TRUE(refused(Image::allocate(Type::u8, {1, INT32_MAX, 1, INT32_MAX}).status(),
                      StatusCode::out_of_memory, "no memory"));
}

TEST(Result, GivesItsValueAsAPointerDoes) {
  Result<Image> made = Image::allocate(Type::u8, {3, 2});
  EXPECT_EQ(made->view().width(), 3);
  EXPECT_EQ(&*made, &made.value());
}

TEST(Image, ServesAsAViewUnlessItIsATemporary) {
  static_assert(!std::is_convertible_v<Image, ImageView>);
  static_assert(!std::is_convertible_v<const Image&, MutableImageView>);
  if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  Image gray = *Image::allocate(Type::u8, {4, 3}), twice = *Image::allocate(Type::u8, {4, 3}),
        rgb = *Image::allocate(Type::u8, {4, 2, 3});
  require(copy(Pixels::filled(Type::u8, {4, 3}, 64).view(), gray));
  require(add(std::as_const(gray), gray, twice));
  require(yuv_to_rgb(twice, rgb, {}));
  EXPECT_EQ((*sum(twice))[0], 128 * 12);
  EXPECT_EQ((*sum(rgb))[1], 130 * 8);
}

class Images : public BackendTest {};

TEST_P(Images, SurviveARoundTripThroughTheDevice) {
  std::mt19937 random(4);
  const Pixels original = Pixels::random(Type::s16, {27, 13, 3}, random);
  Image owned = Image::allocate(Type::s16, {27, 13, 3, 256, device()}).value();
  require(copy(original.view(), owned.view()));
  const Image moved = std::move(owned);
  const PlacedImage target(Pixels(Type::s16, {27, 13, 3}), device(), Placement::region);
  require(copy(moved.view(), target.view()));
  EXPECT_EQ(target.read_back().bytes(), original.bytes());
}

TEST_P(Images, AreCopiedWithinADeviceAtAnyPitch) {
  std::mt19937 random(4);
  const Pixels original = Pixels::random(Type::u8, {27, 13}, random);
  for (const int64_t pitch : {27, 31, 512}) {
    Image first = Image::allocate(Type::u8, {27, 13, 1, pitch, device()}).value();
    Image second = Image::allocate(Type::u8, {27, 13, 1, pitch, device()}).value();
    Pixels back(Type::u8, {27, 13});
    require(copy(original.view(), first.view()));
    require(copy(first.view(), second.view()));
    require(copy(second.view(), back.view()));
    EXPECT_EQ(back.bytes(), original.bytes()) << pitch;
  }
}

SYLVITE_ON_EACH_BACKEND(Images);

}  // namespace
}  // namespace sylvite::test
