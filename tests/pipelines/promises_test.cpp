// What docs/pipelines.md promises of a built pipeline's calls.
#include <sylvite/custom/demosaic.h>
#include <sylvite/custom/special_0.h>
#include <sylvite/custom/special_1.h>
#include <sylvite/custom/special_2.h>
#include <sylvite/custom/special_3.h>
#include <sylvite/custom/special_4.h>
#include <sylvite/custom/special_5.h>
#include <sylvite/custom/undistort.h>
#include <sys/resource.h>

#include "pipelines/pipeline_test.h"
#include "ptx_emulator/record.h"
#include "support/cuda_stream.h"
#include "support/refusal.h"

namespace sylvite::test {
namespace {

constexpr Shape kSize = {150, 41};
constexpr auto defects = custom::special_0;
constexpr auto twice_cut = custom::special_1;

class Promises : public PipelineTest {
 protected:
  const MutableImageView& with_defects() {
    frame_ = random(Type::u16, kSize);
    golden_ = random(Type::u16, kSize);
    marks_ = blank(Type::u8, kSize);
    slope_ = blank(Type::u8, kSize);
    return area_ = blank(Type::f64, {1, 1});
  }

  MutableImageView frame_, golden_, marks_, area_, slope_;
};

TEST_P(Promises, SeveralOutputsComeOfOnePass) {
  with_defects();
  int kernels = 0;
  Context counting = context();
  counting.observer = {[](void* count, const KernelInfo&) { ++*static_cast<int*>(count); },
                       &kernels};
  require(defects(frame_, golden_, 20000, marks_, area_, slope_, counting));
  EXPECT_EQ(kernels, 1);

  const auto error = blank(Type::u16, kSize), marks = blank(Type::u8, kSize);
  require(convolve(frame_, taps_of({3, 3}, {1, 2, 1, 2, 4, 2, 1, 2, 1}).view(), error, {16},
                   context()));
  require(abs_diff(error, golden_, error, context()));
  require(compare(error, 20000, marks, {Comparison::greater}, context()));
  EXPECT_TRUE(same(marks_, marks));
  EXPECT_EQ(read(area_)[0], count_non_zero(marks, {}, context()).value());
  const Pixels frame = read(frame_);
  const auto slope = [&](int64_t i) {
    return std::min(std::nearbyint(std::sqrt(
                        std::fabs(frame[i] - frame[(i + 1) % kSize.width == 0 ? i : i + 1]))),
                    255.0);
  };
  EXPECT_TRUE(same(slope_, place(Pixels::from(Type::u8, kSize, slope))));
}

TEST_P(Promises, AWrongCallIsRefusedByNameAndWritesNothing) {
  with_defects();
  const auto call = [&](const ImageView& golden, double level, const MutableImageView& marks,
                        const MutableImageView& area) {
    return defects(frame_, golden, level, marks, area, slope_, context());
  };
  EXPECT_TRUE(invalid(call(random(Type::u16, {150, 40}), 0, marks_, area_),
                      "special_0: golden is 150x40, but frame is 150x41"));
  EXPECT_TRUE(invalid(call(random(Type::s16, kSize), 0, marks_, area_),
                      "golden is s16 with 1 channels; it must be u16 with 1"));
  EXPECT_TRUE(invalid(call({nullptr, Type::u16, golden_.layout()}, 0, marks_, area_),
                      "golden has a null pointer"));
  EXPECT_TRUE(
      invalid(call({golden_.data(), Type::u16, {150, 41, 1, 0, Device::cuda(5)}}, 0, marks_, area_),
              "golden is on CUDA device 5"));
  EXPECT_TRUE(invalid(call(golden_, NAN, marks_, area_), "level is NaN"));
  EXPECT_TRUE(invalid(call(golden_, 0, blank(Type::u8, {3, 3}), area_),
                      "marks is 3x3, but frame is 150x41"));
  EXPECT_TRUE(invalid(call(golden_, 0, slope_, area_), "marks overlaps slope"));
  EXPECT_TRUE(invalid(call(golden_, 0, {golden_.data(), Type::u8, golden_.layout()}, area_),
                      "marks overlaps golden"));
  EXPECT_TRUE(invalid(call(golden_, 0, marks_, blank(Type::f64, {2, 1})),
                      "area has 2 f64 elements; it must have 1 of f64"));
  Context warming = context();
  warming.warm_up = true;
  require(defects(frame_, golden_, 0, marks_, area_, slope_, warming));
  EXPECT_TRUE(same(marks_, blank(Type::u8, kSize)) && same(slope_, marks_));
}

TEST_P(Promises, ACutTakesTheCallersScratch) {
  const auto frame = random(Type::u8, {40, 30});
  const auto map = place(Pixels::from(Type::f32, {kSize.width, kSize.height, 2},
                                      [](int64_t i) { return static_cast<double>(i % 91) / 3; }));
  const auto smooth = blank(Type::u8, {40, 30}), unfused = blank(Type::u8, kSize);
  require(convolve(frame, taps_of({3, 1}, {1, 1, 1}).view(), smooth, {3}, context()));
  require(remap(smooth, map, unfused, {}, context()));
  const auto [mean, deviation] = mean_std_dev(unfused, {}, context()).value();
  require(threshold(unfused, unfused, {mean[0] + deviation[0] / 2}, context()));

  const size_t bytes = custom::special_1_scratch_bytes(frame, map).value();
  EXPECT_GE(bytes, int64_t{40} * 30 + kSize.width * kSize.height);
  Image scratch = Image::allocate(Type::u8, {bytes, 1, 1, 0, device()}).value();
  Context own = context();
  own.scratch = scratch.view().data();
  own.scratch_bytes = bytes - 1;
  EXPECT_TRUE(invalid(twice_cut(frame, map, blank(Type::u8, kSize), own), "context.scratch has"));
  own.scratch_bytes = bytes;
  for (const Context& chosen : {context(), own}) {
    const auto fused = blank(Type::u8, kSize);
    require(twice_cut(frame, map, fused, chosen));
    EXPECT_TRUE(same(fused, unfused));
  }
}

TEST_P(Promises, AStatisticOfAFilteredRemapIsOneKernelWithNoImageBetween) {
  const auto frame = random(Type::u8, {40, 30});
  const auto map = place(Pixels::from(Type::f32, {kSize.width, kSize.height, 2},
                                      [](int64_t i) { return static_cast<double>(i % 127) / 3; }));
  const auto warped = blank(Type::u8, kSize), smooth = blank(Type::u8, kSize);
  const auto unfused = blank(Type::f64, {2, 1}), fused = blank(Type::f64, {2, 1});
  require(remap(frame, map, warped, {}, context()));
  require(convolve(warped, taps_of({3, 3}, {1, 2, 1, 2, 4, 2, 1, 2, 1}).view(), smooth, {16},
                   context()));
  require(mean_std_dev_into(smooth, unfused, {}, context()));

  int kernels = 0;
  Context counting = context();
  counting.observer = {[](void* count, const KernelInfo&) { ++*static_cast<int*>(count); },
                       &kernels};
  require(custom::special_4(frame, map, fused, counting));
  EXPECT_EQ(kernels, 1);
  EXPECT_TRUE(same(fused, unfused));
  const ImageView vast(nullptr, Type::f32, {20000, 20000, 2, 0, device()});
  EXPECT_LT(custom::special_4_scratch_bytes(frame, vast).value(), 1 << 20);
}

TEST_P(Promises, OneRemapCanGiveAnotherItsMap) {
  placement_ = Placement::pitched;
  const auto frame = random(Type::u8, {40, 30});
  const auto coarse =
      place(Pixels::from(Type::f32, {9, 9, 2}, [](int64_t i) { return i * 4 % 36; }));
  const auto map = place(Pixels::from(Type::f32, {kSize.width, kSize.height, 2},
                                      [](int64_t i) { return static_cast<double>(i % 31) / 4; }));
  const auto fine = blank(Type::f32, kSize, 2), unfused = blank(Type::u8, kSize),
             fused = blank(Type::u8, kSize);
  require(remap(coarse, map, fine, {}, context()));
  require(remap(frame, fine, unfused, {}, context()));
  require(custom::special_5(frame, coarse, map, fused, context()));
  EXPECT_TRUE(same(fused, unfused));
}

TEST_P(Promises, AUsersFloatFormulaGivesTheSameBitsEverywhere) {
  const Pixels rgb = Pixels::random(Type::u16, {kSize.width, kSize.height, 3}, random_),
               gain = Pixels::random(Type::f32, kSize, random_);
  const auto fused = blank(Type::s32, kSize, 2);
  require(custom::special_2(place(rgb), place(gain), 0.3, fused, context()));
  const auto value = [&](int64_t i) {
    const auto product = [&](int channel) {
      return static_cast<float>(rgb[i / 2 * 3 + channel]) * static_cast<float>(gain[i / 2]);
    };
    return std::nearbyint(i % 2 == 0 ? product(0) - product(1) : product(2) + 0.3F);
  };
  EXPECT_TRUE(same(fused, place(Pixels::from(Type::s32, {kSize.width, kSize.height, 2}, value))));
}

TEST_P(Promises, WindowsThatDoNotFitTogetherAreCutApart) {
  const Pixels frame = Pixels::random(Type::f32, {70, 45, 4}, random_);
  const auto src = place(frame), fused = blank(Type::f32, {70, 45}, 4);
  EXPECT_GT(custom::special_3_scratch_bytes(src).value(), 0);
  require(custom::special_3(src, fused, context()));
  const auto right = [](int64_t x) { return 69 - std::abs(69 - (x + 15)); };
  const auto up = [](int64_t y) { return std::abs(y - 15); };
  const auto value = [&](int64_t i) {
    return frame.at(right(right(i / 4 % 70)), up(up(i / 4 / 70)), static_cast<int>(i % 4));
  };
  EXPECT_TRUE(same(fused, place(Pixels::from(Type::f32, frame.shape(), value))));
}

TEST_P(Promises, OnCudaItIsOneLaunchOrTwoWithAStatistic) {
  const ptx::Record* record = device().is_cuda() ? ptx::find_record() : nullptr;
  if (record == nullptr) GTEST_SKIP() << "only the emulator counts launches";
  with_defects();
  const size_t before = record->launch_streams.size();
  require(custom::demosaic(marks_, blank(Type::u8, kSize, 3), context()));
  EXPECT_EQ(record->launch_streams.size(), before + 1);
  require(defects(frame_, golden_, 0, marks_, area_, slope_, context()));
  EXPECT_EQ(record->launch_streams.size(), before + 3);
}

TEST_P(Promises, OnCudaItCanBeCapturedInAGraph) {
  if (!device().is_cuda()) GTEST_SKIP() << "a CPU has no graphs";
  with_defects();
  const CudaStream stream;
  Context capturing = context();
  capturing.stream = stream.get();
  capturing.scratch_bytes = custom::special_0_scratch_bytes(frame_, golden_).value();
  Image scratch = Image::allocate(Type::u8, {capturing.scratch_bytes, 1, 1, 0, device()}).value();
  capturing.scratch = scratch.view().data();
  const auto marks = blank(Type::u8, kSize), area = blank(Type::f64, {1, 1});
  require(defects(frame_, golden_, 9000, marks_, area_, slope_, capturing));

  void *graph = nullptr, *executable = nullptr;
  call_cuda("cuStreamBeginCapture_v2", stream.get(), 0);
  require(defects(frame_, golden_, 9000, marks, area, slope_, capturing));
  call_cuda("cuStreamEndCapture", stream.get(), &graph);
  call_cuda("cuGraphInstantiateWithFlags", &executable, graph, 0ULL);
  call_cuda("cuGraphLaunch", executable, stream.get());
  stream.wait();
  EXPECT_TRUE(same(marks, marks_) && same(area, area_));
  call_cuda("cuGraphExecDestroy", executable);
  call_cuda("cuGraphDestroy", graph);
}

SYLVITE_ON_EACH_BACKEND(Promises);

TEST(PipelineMemory, At8KIsUnderAMegabyteForEachThread) {
  if (SYLVITE_CROSS_BUILT) GTEST_SKIP() << "qemu's own memory would count";
  const Pixels frame(Type::u8, {7680, 4320, 3}), map(Type::f32, {7680, 4320});
  Pixels smooth(Type::u8, {7680, 4320});
  EXPECT_EQ(custom::undistort_scratch_bytes(frame.view(), map.view(), map.view()).value(), 0);
  const auto peak_kib = [] {
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const auto before = peak_kib();
  require(custom::undistort(frame.view(), map.view(), map.view(), smooth.view(), {2}));
  RecordProperty("kib", static_cast<int>(peak_kib() - before));
  EXPECT_LT(peak_kib() - before, 2 * 1024);
}

}  // namespace
}  // namespace sylvite::test
