// The pipelines of examples/pipelines/, against the unfused calls.
#include <sylvite/custom/defects.h>
#include <sylvite/custom/demosaic.h>
#include <sylvite/custom/edges.h>
#include <sylvite/custom/flat_field.h>
#include <sylvite/custom/focus.h>
#include <sylvite/custom/harris.h>
#include <sylvite/custom/motion.h>
#include <sylvite/custom/undistort.h>
#include <sylvite/custom/unsharp.h>

#include "pipelines/pipeline_test.h"
#include "support/unfused_filters.h"

namespace sylvite::test {
namespace {

class Shipped : public PipelineTest {
 protected:
  // The last has a GPU's whole tile in its middle, and is checked again with every row aligned.
  void for_each_size(const std::function<void(Shape)>& check) {
    std::vector<Shape> all = {{0, 0}, {1, 1}, {2, 3}, {63, 5}, {64, 4}, {129, 37}};
    if (!device().is_cuda()) all.insert(all.end(), {{700, 300}, {20011, 3}});
    all.push_back({271, 75});
    for (const Shape size : all) check(size);
    placement_ = Placement::pitched;
    check(all.back());
  }
  NewImage new_images(Shape size) {
    return [=](Type type, int channels) { return blank(type, size, channels); };
  }
  static void run(const Calls& calls) {
    for (const auto& call : calls) require(call(context()));
  }
};

TEST_P(Shipped, Motion) {
  for_each_size([&](Shape size) {
    const auto frame = random(Type::u8, size), previous = random(Type::u8, size),
               between = blank(Type::u8, size);
    const auto fused = blank(Type::f64, {1, 1}), unfused = blank(Type::f64, {1, 1});
    require(custom::motion(frame, previous, 40.5, fused, context()));
    require(abs_diff(frame, previous, between, context()));
    require(threshold(between, between, {40.5}, context()));
    require(count_non_zero_into(between, unfused, {}, context()));
    EXPECT_TRUE(same(fused, unfused));
  });
}

TEST_P(Shipped, FlatField) {
  for_each_size([&](Shape size) {
    const auto frame = random(Type::u16, size), dark = random(Type::u16, size);
    const auto gain = place(Pixels::from(
        Type::f32, size, [](int64_t i) { return static_cast<double>(i % 97) / 9000; }));
    const auto signal = blank(Type::u16, size), real = blank(Type::f32, size);
    const auto fused = blank(Type::u8, size), unfused = blank(Type::u8, size);
    require(custom::flat_field(frame, dark, gain, fused, context()));
    require(subtract(frame, dark, signal, context()));
    require(convert(signal, real, {}, context()));
    require(multiply(real, gain, real, {}, context()));
    require(convert(real, unfused, {}, context()));
    EXPECT_TRUE(same(fused, unfused));
  });
}

TEST_P(Shipped, Focus) {
  for_each_size([&](Shape size) {
    const auto frame = random(Type::u8, size, 3), region = random(Type::u8, size);
    const auto gray = blank(Type::u8, size), detail = blank(Type::s16, size);
    const auto fused = blank(Type::f64, {2, 1}), unfused = blank(Type::f64, {2, 1});
    require(custom::focus(frame, region, fused, context()));
    require(to_gray(frame, gray, {}, context()));
    require(convolve(gray, taps_of({3, 3}, {0, 1, 0, 1, -4, 1, 0, 1, 0}).view(), detail, {},
                     context()));
    require(mean_std_dev_into(detail, unfused, {region}, context()));
    for (const int i : {0, 1}) EXPECT_DOUBLE_EQ(read(fused)[i], read(unfused)[i]);
  });
}

TEST_P(Shipped, Undistort) {
  const std::array<double, 5> binomial = {1, 4, 6, 4, 1};
  const Pixels taps =
      Pixels::from(Type::s16, {5, 5}, [&](int64_t i) { return binomial[i / 5] * binomial[i % 5]; });
  for_each_size([&](Shape size) {
    for (const Shape source : {Shape{90, 70}, {1, 9}, {0, 4}}) {
      const auto map = [&] {
        return place(Pixels::from(Type::f32, size, [&](int64_t) {
          return static_cast<double>(random_() % 1500) / 15 - 3;
        }));
      };
      const auto frame = random(Type::u8, source, 3), map_x = map(), map_y = map();
      const auto warped = blank(Type::u8, size, 3), gray = blank(Type::u8, size);
      const auto fused = blank(Type::u8, size), unfused = blank(Type::u8, size);
      require(custom::undistort(frame, map_x, map_y, fused, context()));
      require(remap(frame, map_x, map_y, warped, {}, context()));
      require(to_gray(warped, gray, {}, context()));
      require(convolve(gray, taps.view(), unfused, {256, Rounding::nearest_even}, context()));
      EXPECT_TRUE(same(fused, unfused));
    }
  });
}

TEST_P(Shipped, Defects) {
  for_each_size([&](Shape size) {
    const auto frame = random(Type::u16, size), golden = random(Type::u16, size);
    const auto fused = blank(Type::u8, size), unfused = blank(Type::u8, size);
    const auto area = blank(Type::f64, {1, 1}), unfused_area = blank(Type::f64, {1, 1});
    require(custom::defects(frame, golden, 3000, fused, area, context()));
    run(unfused_defects(frame, golden, 3000, unfused, unfused_area, new_images(size)));
    EXPECT_TRUE(same(fused, unfused));
    EXPECT_TRUE(same(area, unfused_area));
  });
}

TEST_P(Shipped, EdgesAndUnsharp) {
  for_each_size([&](Shape size) {
    const auto frame = random(Type::u8, size, 3);
    const auto strength = blank(Type::u8, size), unfused_strength = blank(Type::u8, size);
    require(custom::edges(frame, strength, context()));
    run(unfused_edges(frame, unfused_strength, new_images(size)));
    EXPECT_TRUE(same(strength, unfused_strength));
    const auto sharp = blank(Type::u8, size, 3), unfused_sharp = blank(Type::u8, size, 3);
    require(custom::unsharp(frame, sharp, context()));
    run(unfused_unsharp(frame, unfused_sharp));
    EXPECT_TRUE(same(sharp, unfused_sharp));
  });
}

TEST_P(Shipped, Harris) {
  for_each_size([&](Shape size) {
    const auto gray = random(Type::u8, size), fused = blank(Type::f32, size),
               unfused = blank(Type::f32, size);
    require(custom::harris(gray, fused, context()));
    run(unfused_harris(gray, unfused, new_images(size)));
    EXPECT_TRUE(same(fused, unfused));
  });
}

// Each colour is the mean of the pixels of that colour among the 3x3, unless it is the pixel's own.
double demosaiced(const Pixels& raw, int64_t x, int64_t y, int colour) {
  const auto reflected = [](int64_t place, int64_t extent) {
    return extent == 1 ? 0 : place < 0 ? 1 : place == extent ? extent - 2 : place;
  };
  const auto colour_at = [](int64_t column, int64_t row) { return (column & 1) + (row & 1); };
  if (colour_at(x, y) == colour) return raw.at(x, y);
  double total = 0, count = 0;
  for (int cell = 0; cell < 9; ++cell) {
    const int64_t column = x + cell % 3 - 1, row = y + cell / 3 - 1;
    if (colour_at(column, row) != colour) continue;
    total += raw.at(reflected(column, raw.shape().width), reflected(row, raw.shape().height));
    ++count;
  }
  return std::floor(total / count + 0.5);
}

TEST_P(Shipped, Demosaic) {
  for_each_size([&](Shape size) {
    const Pixels raw = Pixels::random(Type::u8, size, random_);
    const auto fused = blank(Type::u8, size, 3);
    require(custom::demosaic(place(raw), fused, context()));
    const auto value = [&](int64_t i) {
      return demosaiced(raw, i / 3 % size.width, i / 3 / size.width, static_cast<int>(i % 3));
    };
    EXPECT_TRUE(same(fused, place(Pixels::from(Type::u8, {size.width, size.height, 3}, value))));
  });
}

SYLVITE_ON_EACH_BACKEND(Shipped);

}  // namespace
}  // namespace sylvite::test
