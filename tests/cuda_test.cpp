// How CUDA calls use streams, contexts and scratch.
#include <gtest/gtest.h>

#include <thread>

#include "stand_in/record.h"
#include "support/backend.h"
#include "support/cuda_stream.h"
#include "support/placed_image.h"
#include "support/refusal.h"
#include "support/statistics.h"

namespace sylvite::test {
namespace {

constexpr Shape kShape = {640, 100};
constexpr double kPixels = 640 * 100;

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    if (!cuda_backend().available()) GTEST_SKIP() << cuda_backend().why_unavailable;
  }

  static PlacedImage filled(double value) {
    return {Pixels::filled(Type::u8, kShape, value), Device::cuda(), Placement::pitched};
  }
  static PlacedImage doubles(int count) {
    return {Pixels(Type::f64, {count, 1}), Device::cuda(), Placement::dense};
  }
  static Image scratch() {
    return Image::allocate(Type::u8, {kStatisticsScratchBytes, 1, 1, 0, Device::cuda()}).value();
  }
  static Context on(const CudaStream& stream, Image* scratch = nullptr) {
    Context context = cuda_backend().context();
    context.stream = stream.get();
    if (scratch != nullptr) {
      context.scratch = scratch->view().data();
      context.scratch_bytes = scratch->view().width();
    }
    return context;
  }
};

TEST_F(Cuda, ThreadsOnTheirOwnStreamsGetTheirOwnAnswers) {
  std::vector<std::thread> threads;
  for (int value = 1; value <= 4; ++value) {
    threads.emplace_back([value] {
      const CudaStream stream;
      const PlacedImage src = filled(value);
      const PlacedImage out = doubles(50);
      for (int i = 0; i < 50; ++i) {
        require(sum_into(src.view(), out.view().region({i, 0, 1, 1}), {}, on(stream)));
      }
      stream.wait();
      EXPECT_EQ(out.read_back().bytes(),
                Pixels::filled(Type::f64, {50, 1}, value * kPixels).bytes());
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(Cuda, AThreadWithNoContextIsLeftWithNone) {
  const PlacedImage src = filled(3);
  std::thread([&] {
    EXPECT_EQ(sum(src.view()).value()[0], 3 * kPixels);
    void* context = src.view().data();
    call_cuda("cuCtxGetCurrent", &context);
    EXPECT_EQ(context, nullptr);
  }).join();
}

TEST_F(Cuda, BadDevicesAndScratchAreErrors) {
  const PlacedImage src = filled(1);
  ImageLayout elsewhere = src.view().layout();
  elsewhere.device = Device::cuda(99);
  EXPECT_TRUE(refused(sum(image(src.view().data(), Type::u8, elsewhere)).status(),
                      StatusCode::device_failure, "no CUDA device 99"));
  const CudaStream stream;
  Image memory = scratch();
  Context context = on(stream, &memory);
  context.scratch_bytes = 100;
  EXPECT_TRUE(invalid(sum(src.view(), {}, context).status(), "context.scratch has 100 bytes"));
}

TEST_F(Cuda, ACallWithScratchCanBeCapturedInAGraph) {
  if (stand_in::record() != nullptr) GTEST_SKIP() << "the stand-in driver has no graphs";
  const CudaStream stream;
  const PlacedImage src = filled(1);
  const PlacedImage out = doubles(1);
  Image memory = scratch();
  require(sum_into(src.view(), out.view(), {}, on(stream, &memory)));

  void* graph = nullptr;
  void* executable = nullptr;
  call_cuda("cuStreamBeginCapture_v2", stream.get(), 0);
  EXPECT_TRUE(invalid(sum_into(src.view(), out.view(), {}, on(stream)), "scratch is needed"));
  EXPECT_TRUE(sum_into(src.view(), out.view(), {}, on(stream, &memory)).ok());
  call_cuda("cuStreamEndCapture", stream.get(), &graph);
  call_cuda("cuGraphInstantiateWithFlags", &executable, graph, 0ULL);
  require(copy(Pixels::filled(Type::u8, kShape, 7).view(), src.view(), on(stream)));
  call_cuda("cuGraphLaunch", executable, stream.get());
  stream.wait();
  EXPECT_EQ(out.read_back()[0], 7 * kPixels);
  call_cuda("cuGraphExecDestroy", executable);
  call_cuda("cuGraphDestroy", graph);
}

class RecordedCuda : public Cuda {
  void SetUp() override {
    if (stand_in::record() == nullptr) GTEST_SKIP() << "needs the stand-in driver";
  }
};

TEST_F(RecordedCuda, AWarmStatisticIsTwoLaunchesOnTheStreamAndNothingElse) {
  const CudaStream stream;
  const PlacedImage src = filled(1);
  stand_in::Record& record = *stand_in::record();
  for (const Statistic statistic : all_statistics()) {
    const PlacedImage out = doubles(value_count(statistic, 1));
    require(compute_into(statistic, {src.view(), src.view()}, out.view(), on(stream)));
    record = {};
    require(compute_into(statistic, {src.view(), src.view()}, out.view(), on(stream)));
    EXPECT_EQ(record.launch_streams, std::vector<void*>(2, stream.get())) << statistic;
    EXPECT_EQ(record.allocations + record.copies + record.waits + record.module_loads, 0);
  }
}

TEST_F(RecordedCuda, ADriverErrorComesBackAsAStatus) {
  const PlacedImage src = filled(1);
  stand_in::record()->fail_next_launch = true;
  EXPECT_TRUE(refused(sum(src.view()).status(), StatusCode::device_failure, "could not launch"));
  EXPECT_EQ(sum(src.view()).value()[0], kPixels);
}

}  // namespace
}  // namespace sylvite::test
