#include "reference/pool.h"

#include <cmath>

#include "support/device_test.h"
#include "support/path_watch.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

constexpr TensorOrder kFirst = TensorOrder::channels_first;
constexpr TensorOrder kLast = TensorOrder::channels_last;

std::ostream& operator<<(std::ostream& stream, const PerAxis& values) {
  for (int i = 0; i < values.size(); ++i) stream << (i > 0 ? "," : "") << values[i];
  return stream;
}

std::string describe(const PoolOptions& options) {
  std::ostringstream text;
  text << "kind " << static_cast<int>(options.kind) << ", window " << options.window << ", stride "
       << options.stride << ", dilation " << options.dilation << ", padding "
       << static_cast<int>(options.padding) << " " << options.pad_before << " " << options.pad_after
       << ", ceil " << options.ceil << ", counted " << options.count_padding;
  return text.str();
}

PoolOptions windows(PerAxis window, PerAxis stride, PerAxis pad = 0, bool ceil = false) {
  return {PoolKind::max, window, stride, 1, Padding::given, pad, pad, ceil};
}

class Pooling : public DeviceTest {
 protected:
  void check_kind(const Pixels& values, const TensorShape& shape, TensorOrder order,
                  const PoolOptions& options, Placement placement) {
    SCOPED_TRACE(testing::Message() << shape << " " << name(order) << " " << name(placement) << ", "
                                    << describe(options));
    const auto expected = reference::pool(values, shape, options);
    const PlacedTensor src(values, shape, order, device(), placement);
    const Result<Pool> plan = Pool::plan(src.view(), options);
    ASSERT_EQ(plan.ok(), expected.has_value()) << plan.status().message();
    if (!expected) return;
    ASSERT_TRUE(plan.value().output_layout().shape == expected->shape) << expected->shape;
    const Pixels blank = Pixels::filled(type(), storage_shape(expected->shape), 101);
    for (const Backend& backend : backends()) {
      const PlacedTensor dst(blank, expected->shape, order, device(), placement);
      require(random_() % 2 == 0 ? pool(src.view(), dst.view(), options, backend.context())
                                 : plan.value().run(src.view(), dst.view(), backend.context()));
      EXPECT_TRUE(matches(dst.read_back(), expected->values)) << backend;
    }
  }

  void check(const Pixels& values, const TensorShape& shape, TensorOrder order, PoolOptions options,
             Placement placement = Placement::dense) {
    if (!is_float(type())) options.zero_point = random_int(0, 100);
    for (const PoolKind kind : {PoolKind::max, PoolKind::average, PoolKind::l2}) {
      options.kind = kind;
      if (HasFailure() || (kind == PoolKind::l2 && !is_float(type()))) return;
      check_kind(values, shape, order, options, placement);
    }
  }

  void check_random(const TensorShape& shape, TensorOrder order, const PoolOptions& options,
                    Placement placement = Placement::dense) {
    check(Pixels::random(type(), storage_shape(shape), random_), shape, order, options, placement);
  }

  PerAxis random_axes(int axes, int least, int most) {
    const std::array values = {random_int(least, most), random_int(least, most),
                               random_int(least, most)};
    return axes == 2 ? PerAxis(values[0], values[1]) : PerAxis(values[0], values[1], values[2]);
  }

  // Between them, these reach every form of kernel.
  template <class Check>
  static void for_each_form(Check check_one) {
    for (const PoolOptions& options : {windows(3, 1, 1), windows(3, 2, 1, true), windows(2, 1),
                                       windows(4, 3, 2), windows(kWholeAxis, {})}) {
      check_one(TensorShape(2, 3, 9, 14), kFirst, options);
      check_one(TensorShape(1, 68, 6, 5), kLast, options);
    }
    for (const PoolOptions& options :
         {windows(2, 2), windows(3, 2, 1), windows({3, kWholeAxis}, 1), windows(kWholeAxis, {})}) {
      check_one(TensorShape(1, 3, 17, 70), kFirst, options);
    }
    for (const PoolOptions& options : {windows(2, 2, 0, true), windows(3, 2, 0, true)})
      check_one(TensorShape(1, 68, 7, 6), kLast, options);
    check_one(TensorShape(1, 2, 3, 17, 67), kFirst, windows(3, 2, 1, true));
    check_one(TensorShape(1, 2, 3, 17, 35), kFirst, windows(2, 2));
    for (const int channels : {15, 16, 35})
      check_one(TensorShape(1, channels, 4, 5, 4), kLast, windows(3, 2, 1));
    check_one(TensorShape(1, 515, 2, 4), kLast, windows({2, 4}, 1));
    check_one(TensorShape(1, 2, 12, 45), kLast, windows({9, 3}, 1, {4, 1}));
    check_one(TensorShape(1, 2, 2, 1100), kLast, windows({2, 1050}, 25));
  }
};

TEST_P(Pooling, EveryFormOnSmallImages) {
  for_each_form([&](const TensorShape& shape, TensorOrder order, const PoolOptions& options) {
    for (const Placement placement : kPlacements) check_random(shape, order, options, placement);
  });
}

TEST_P(Pooling, TheDefinitionAloneOnSmallImages) {
  const PathWatch only_definitions(PathWatch::kEveryPath);
  for_each_form([&](const TensorShape& shape, TensorOrder order, const PoolOptions& options) {
    check_random(shape, order, options, kPlacements[random_() % 3]);
  });
}

TEST_P(Pooling, RandomOptions) {
  for (int round = 0; round < 240; ++round) {
    const int axes = round % 4 == 0 ? 3 : 2;
    const int most = round % 5 == 0 ? 6 : 3;
    PoolOptions options =
        windows(random_axes(axes, 1, most), random_axes(axes, 1, most - 1), 0, round % 7 < 3);
    options.count_padding = random_axes(axes, 0, 1);
    if (round % 11 < 2) options.dilation = random_axes(axes, 1, 4);
    if (round % 13 < 3) {
      options.padding = round % 2 == 0 ? Padding::same : Padding::same_lower;
    } else {
      options.pad_before = random_axes(axes, 0, most / 2);
      options.pad_after = random_axes(axes, 0, most / 2);
    }
    const TensorOrder order = kOrders[round % 3];
    const int channels = random_int(1, order == kLast && round % 2 == 0 ? 70 : 6);
    const int height = random_int(1, 12);
    const int width = random_int(1, channels > 6 ? 7 : 40);
    check_random(axes == 3 ? TensorShape(1, channels, random_int(1, 5), height, width)
                           : TensorShape(2, channels, height, width),
                 order, options, kPlacements[random_() % 3]);
  }
}

TEST_P(Pooling, WidthsAndChannelsAroundEachVector) {
  for (int power = 4; power <= 256; power *= 2) {
    for (const int size : {power - 1, power, power + 1}) {
      for (const PoolOptions& options :
           {windows(2, 2, 0, true), windows(3, 1, 1), windows({2, kWholeAxis}, 1)}) {
        check_random({1, 2, 3, size}, kFirst, options, kPlacements[random_() % 3]);
        check_random({1, size, 3, 3}, kLast, options, kPlacements[random_() % 3]);
      }
      check_random({1, size, 2, 5}, kLast, windows({2, 4}, 1), kPlacements[random_() % 3]);
    }
  }
}

TEST_P(Pooling, TensorsOfManyTilesAndTasks) {
  PoolOptions uncounted = windows(3, 1, 1);
  uncounted.count_padding = false;
  check_random({2, 400, 7, 7}, kFirst, uncounted);
  check_random({1, 24, 16, 16}, TensorOrder::nc4hw4, uncounted);
  check_random({1, 90, 13, 13}, kFirst, windows(3, 2));
  check_random({1, 2, 111, 111}, kFirst, windows(3, 2, 0, true));
  check_random({1, 1, 3, 8197}, kFirst, windows(3, 2, 1));
  check_random({1, 3, 2, 2735}, kLast, uncounted, Placement::region);
  check_random({1, 1, 5000, 2}, kFirst, windows(2, 1), Placement::pitched);
  check_random({1, 64, 5, 14, 9}, kLast, windows(3, 2, 1));
  check_random({0, 3, 4, 4}, kFirst, windows(2, 2));
}

// The widest rows take several segments of a line, of which the last may be under a step.
TEST_P(Pooling, SpacedWindowsOfAnImage) {
  for (int round = 0; round < 24; ++round) {
    const int stride = random_int(2, 7), columns = random_int(2, 9), rows = random_int(1, 9);
    const int channels = round % 4 + 1;
    const int width = round % 6 == 0 ? 8192 / channels + random_int(0, 24) : random_int(33, 140);
    check_random({1, channels, rows + 2, width}, kLast,
                 windows({rows, columns}, {2, stride}, {rows / 2, 0}), kPlacements[round % 3]);
  }
}

// Windows of one chain and of several, near a row's ends and between them.
TEST_P(Pooling, ChannelsInGroupsAndLeftOver) {
  for (const int channels : {16, 41, 72, 104, 161}) {
    check_random({1, channels, 3, 17}, kLast, windows({2, 5}, {1, 2}, {0, 2}), Placement::region);
    check_random({1, channels, 12, 37}, kLast, windows(12, {9, 6}, 3), Placement::pitched);
  }
}

// These take the filters' kernels, where a window need not be centred, nor the output whole.
TEST_P(Pooling, ImagesAtStrideOne) {
  for (int round = 0; round < 40; ++round) {
    const int rows = random_int(0, 8) * 2 + (round % 5 < 2 ? 2 : 1),
              columns = random_int(0, 8) * 2 + 1;
    const int above = random_int(0, rows - 1), before = random_int(0, columns - 1);
    PoolOptions options = windows({rows, columns}, 1, {above, before});
    options.pad_after = {random_int(0, rows - 1 - above), round % 2 * (columns - 1 - before)};
    check_random({1, random_int(1, 4), random_int(18, 24), random_int(80, 150)}, kLast, options,
                 kPlacements[round % 3]);
  }
  if (device().is_cuda()) return;
  check_random({1, 2, 36, 4000}, kFirst, windows({1, 3}, 1), Placement::region);
  check_random({1, 1, 261, 290}, kLast, windows({260, 256}, 1));  // Its sums may pass 32 bits.
}

// On CUDA, a block's columns run on from one row, slice or plane into the next.
TEST_P(Pooling, LayersAtStrideOne) {
  for (const int side : {4, 5, 13}) {
    PoolOptions options = windows(side, 1, side / 2);
    options.count_padding = side % 2;
    for (const TensorOrder order : kOrders)
      check_random(TensorShape(2, 5, 22, 19), order, options, kPlacements[random_() % 3]);
  }
  for (const int channels : {31, 48, 104})
    check_random(TensorShape(2, channels, 9, 11), kLast, windows({7, 5}, 1, {1, 2}));
  check_random(TensorShape(1, 2, 2, 300), kFirst, windows({6, 100}, 1, {3, 20}));
  check_random(TensorShape(2, 3, 7, 9, 30), kLast, windows({3, 4, 3}, {2, 1, 1}, 1, true));
}

// Their planes are cut into blocks both ways, between a pass down and a pass along.
TEST_P(Pooling, OverlappingWindowsOfManyChannels) {
  if (device().is_cuda()) GTEST_SKIP() << "CUDA takes one pass";
  const int channels = 1100 / size_of(type());
  PoolOptions dilated = windows({5, 6}, {2, 1}, 2, true);
  dilated.dilation = 2;
  dilated.count_padding = false;
  check_random({1, channels, 6, 125}, kLast, windows({4, 4}, 1, 2));
  check_random({2, channels, 12, 11}, kLast, dilated, Placement::pitched);
}

// Dense slices are pooled through and down in one pass, by blocks of rows.
TEST_P(Pooling, OverlappingWindowsThroughSlices) {
  if (device().is_cuda()) GTEST_SKIP() << "CUDA takes one pass";
  const int channels = 600 / size_of(type());
  PoolOptions dilated = windows({3, 4, 5}, {2, 2, 1}, {1, 2, 2}, true);
  dilated.dilation = 2;
  dilated.count_padding = false;
  check_random({2, channels, 5, 7, 11}, kLast, windows({4, 4, 4}, 1, 2));
  check_random({1, channels, 8, 12, 11}, kLast, dilated);
}

// The planes make one group, or several of which the first overlaps the second.
TEST_P(Pooling, ManySmallPlanes) {
  if (device().is_cuda()) GTEST_SKIP() << "CUDA transposes none";
  check_random({1, 64, 9, 10}, kFirst, windows(2, 2));
  check_random({2, 71, 17, 19}, kFirst, windows(3, 2, 1, true));
  check_random({1, 70, 4, 7, 6}, kFirst, windows({2, 3, 2}, 1));
}

TEST_P(Pooling, ImagesBinnedByTwo) {
  for (int channels = 1; channels <= 4; ++channels) {
    for (const int width : {31, 32, 45, 67, 128, 301})
      check_random({1, channels, random_int(2, 7), width}, kLast, windows(2, 2),
                   kPlacements[random_() % 3]);
  }
}

// Long enough to overflow an i32 sum of 16-bit values, and to drift in one chain of f32.
TEST_P(Pooling, LargeWindowsOfExtremeValues) {
  for (const double value :
       {is_float(type()) ? 0.1 : highest(type()), is_float(type()) ? -6e4 : lowest(type())}) {
    for (const int channels : {1, 4}) {
      const TensorShape shape(1, channels, 260, 260);
      const Pixels values = Pixels::filled(type(), storage_shape(shape), value);
      check(values, shape, kLast, windows(kWholeAxis, {}));
      // On either side of the most cells that a tile's i32 holds, and of its longest chain of f32.
      for (const PerAxis& window :
           {PerAxis(63, 64), {181, 181}, {181, 182}, {232, 235}, {236, 236}})
        check(values, shape, kLast, windows(window, 99));
    }
  }
}

// Each window is half of one value and half of the next, and too large to be divided in f32.
TEST_P(Pooling, TiesInLargeWindows) {
  for (const int channels : {1, 3, 12}) {
    const TensorShape shape(1, channels, 50, 70);
    const Pixels values = Pixels::from(type(), storage_shape(shape), [&](int64_t i) {
      return static_cast<double>(126 + i / channels % 2);
    });
    for (const int stride : {1, 2, 5}) {
      check(values, shape, kLast, windows({46, 64}, stride));
      check_random(shape, kLast, windows({46, 64}, stride, 3));
    }
  }
}

// Each cell lies as far from the zero point as it can, in sums of about the length that 16 bits
// hold.
TEST_P(Pooling, AveragesOfBytesFarFromTheZeroPoint) {
  if (size_of(type()) != 1) GTEST_SKIP() << "only bytes are summed in 16 bits";
  const TensorShape shape(1, 40, 3, 260);
  for (const bool is_above : {false, true}) {
    const Pixels values =
        Pixels::filled(type(), storage_shape(shape), is_above ? highest(type()) : lowest(type()));
    for (const PerAxis& window : {PerAxis(1, 128), {1, 129}, {2, 64}, {2, 65}, {3, 43}, {3, 260}}) {
      PoolOptions options = windows(window, {1, 50});
      options.kind = PoolKind::average;
      options.zero_point = static_cast<int>(is_above ? lowest(type()) : highest(type()));
      check_kind(values, shape, kLast, options, Placement::dense);
    }
  }
}

TEST_P(Pooling, NanPropagatesAndInfinityIsAValue) {
  if (!is_float(type())) GTEST_SKIP() << "integers have neither";
  for_each_form([&](const TensorShape& shape, TensorOrder order, const PoolOptions& options) {
    const std::array<double, 5> rare = {NAN, -NAN, INFINITY, -0.0, -2};
    for (const double usual : {-HUGE_VAL, 1.0}) {
      check(
          Pixels::from(type(), storage_shape(shape),
                       [&](int64_t) { return random_() % 30 == 0 ? rare[random_() % 5] : usual; }),
          shape, order, options);
    }
  });
}

TEST_P(Pooling, ReordersSmallImagesToBlocksAndBack) {
  for (const TensorShape shape :
       {TensorShape(2, 5, 7, 9), {1, 3, 2, 3, 300}, {3, 8, 1, 1}, {1, 1, 130, 130}, {0, 2, 2, 2}}) {
    const Pixels values = Pixels::random(type(), storage_shape(shape), random_);
    const Pixels blank = Pixels::filled(type(), values.shape(), 101);
    for (const TensorOrder order : {kFirst, kLast}) {
      for (const Placement placement : kPlacements) {
        const PlacedTensor src(values, shape, order, device(), placement),
            back(blank, shape, order, device(), placement);
        const PlacedImage blocks(
            Pixels::filled(type(), storage_shape(shape, TensorOrder::nc4hw4), 101), device(),
            placement);
        const MutableTensorView blocked = as_tensor(blocks.view(), shape, TensorOrder::nc4hw4);
        require(reorder(src.view(), blocked, backends().back().context()));
        require(reorder(blocked, back.view(), backends().back().context()));
        EXPECT_TRUE(blocks.read_back().bytes() ==
                    arranged(values, shape, TensorOrder::nc4hw4).bytes())
            << shape;
        EXPECT_TRUE(back.read_back().bytes() == values.bytes()) << shape << " " << name(order);
      }
    }
  }
}

const std::vector<Type> kTypes = {Type::u8, Type::s8, Type::u16, Type::s16, Type::f16, Type::f32};
SYLVITE_ON_EACH_DEVICE(Pooling, kTypes);

}  // namespace
}  // namespace sylvite::test
