// Every statistic against the reference, over types, channels, masks, shapes and layouts.
#include "reference/statistics.h"

#include <iomanip>
#include <optional>

#include "support/device_test.h"
#include "support/placed_image.h"

namespace sylvite::test {
namespace {

struct Scene {
  Pixels src;
  Pixels other;
  std::optional<Pixels> mask;
};

class Statistics : public DeviceTest {
 protected:
  Scene random_scene(Shape shape, bool masked) {
    Scene scene{Pixels::random(type(), shape, random_), Pixels::random(type(), shape, random_), {}};
    if (masked) {
      scene.mask = Pixels::from(Type::u8, {shape.width, shape.height}, [&](int64_t) {
        return random_() % 3 == 0 ? 0.0 : static_cast<double>(random_() % 255 + 1);
      });
    }
    return scene;
  }

  void check(const Scene& scene, Placement placement) {
    const auto [width, height, channels] = scene.src.shape();
    SCOPED_TRACE(testing::Message() << width << "x" << height << "x" << channels << " "
                                    << name(placement) << (scene.mask ? " masked" : ""));
    const PlacedImage src(scene.src, device(), placement);
    const PlacedImage other(scene.other, device(), placement);
    const PlacedImage mask(scene.mask.value_or(Pixels()), device(), placement);
    StatisticInputs inputs{src.view(), other.view()};
    if (scene.mask) inputs.mask = mask.view();
    for (const Statistic statistic : all_statistics()) {
      if (channels > max_channels(statistic) || HasFailure()) continue;
      const auto expected = reference::statistic(statistic, scene.src, &scene.other,
                                                 scene.mask ? &*scene.mask : nullptr);
      for (const Backend& backend : backends()) compare(statistic, inputs, backend, expected);
    }
  }

  static void compare(Statistic statistic, const StatisticInputs& inputs, const Backend& backend,
                      const std::vector<reference::Expected>& expected) {
    const auto result = compute(statistic, inputs, backend.context());
    ASSERT_TRUE(result.ok()) << result.status().message();
    ASSERT_EQ(result.value().size(), expected.size());
    for (size_t i = 0; i < expected.size(); ++i) {
      EXPECT_TRUE(expected[i].accepts(result.value()[i]))
          << std::setprecision(17) << statistic << " on " << backend << ", value " << i << ": "
          << result.value()[i] << ", not " << expected[i].value;
    }
  }
};

// Units are a power of two, or three times one, of up to 768 elements.
TEST_P(Statistics, WidthsAroundEachVectorSize) {
  std::vector<int> widths = {1, 2};
  for (int power = 4; power <= 256; power *= 2) {
    for (const int step : {-1, 0, 1}) widths.insert(widths.end(), {power + step, 3 * power + step});
  }
  int turn = 0;
  for (const int width : widths) {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const bool masked : {false, true}) {
        check(random_scene({width, 3, channels}, masked), kPlacements[turn++ % 3]);
      }
    }
  }
}

TEST_P(Statistics, EveryLayoutOfSmallImages) {
  for (const Shape size : {Shape{1, 1}, {7, 7}, {27, 13}, {128, 64}, {1, 700}}) {
    for (const int channels : {1, 3}) {
      for (const Placement placement : kPlacements) {
        check(random_scene({size.width, size.height, channels}, false), placement);
        check(random_scene({size.width, size.height, channels}, true), placement);
      }
    }
  }
}

TEST_P(Statistics, ImagesOfManyBlocksAndTasks) {
  check(random_scene({1245, 252}, false), Placement::region);
  check(random_scene({70001, 3}, true), Placement::pitched);
  check(random_scene({301, 299, 3}, true), Placement::dense);
  check(random_scene({67, 1100, 2}, false), Placement::pitched);
}

// Each is long enough to overflow a 16-bit lane of any vector many times over.
TEST_P(Statistics, SaturatedInputs) {
  const double top = type() == Type::f64 ? 1e150 : highest(type());
  const double bottom = type() == Type::f64 ? -1e150 : lowest(type());
  for (const Shape shape : {Shape{1024, 200}, {1, 600}, {257, 260, 3}}) {
    const Pixels high = Pixels::filled(type(), shape, top);
    const Pixels low = Pixels::filled(type(), shape, bottom);
    check({high, low, {}}, Placement::pitched);
    check({low, high, Pixels::filled(Type::u8, {shape.width, shape.height}, 255)},
          Placement::dense);
  }
}

TEST_P(Statistics, NothingSelected) {
  for (const Shape shape : {Shape{0, 0}, {0, 5, 3}, {5, 0, 2}}) {
    check(random_scene(shape, false), Placement::pitched);
    check(random_scene(shape, true), Placement::dense);
  }
  Scene scene = random_scene({300, 20}, false);
  scene.mask = Pixels(Type::u8, {300, 20});
  check(scene, Placement::region);
}

// Few distinct values, so that each extreme is tied across lanes, rows and ragged ends.
TEST_P(Statistics, TiesGoToTheFirst) {
  for (int round = 0; round < 12; ++round) {
    Scene scene = random_scene({197 + round * 31, 40}, round % 2 == 1);
    scene.src = Pixels::filled(type(), scene.src.shape(), 5);
    for (int i = 0; i < 8; ++i) {
      const int64_t width = scene.src.shape().width;
      const auto x = static_cast<int64_t>(i < 4 ? width - 1 - random_() % 4 : random_() % width);
      scene.src.set(static_cast<int64_t>(random_() % 40) * width + x, i % 2 == 0 ? 1 : 9);
    }
    check(scene, kPlacements[round % 3]);
  }
}

SYLVITE_ON_EACH_DEVICE(Statistics, kSevenTypes);

}  // namespace
}  // namespace sylvite::test
