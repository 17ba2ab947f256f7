// How CUDA calls use streams, contexts and scratch.
#include <gtest/gtest.h>

#include <thread>

#include "cuda/early_start.h"
#include "ptx_emulator/record.h"
#include "support/backend.h"
#include "support/cuda_stream.h"
#include "support/every_op.h"
#include "support/refusal.h"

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
  static std::vector<std::vector<uint8_t>> outputs_of(const EveryOp& ops) {
    std::vector<std::vector<uint8_t>> outputs;
    outputs.reserve(ops.calls().size());
    for (const OpCall& op : ops.calls()) outputs.push_back(op.output->read_back().bytes());
    return outputs;
  }
  static Image scratch() {
    return Image::allocate(Type::u8, {cuda_scratch_bytes(), 1, 1, 0, Device::cuda()}).value();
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
  // A graph of every op. A call with no scratch is refused on the way, and leaves the capture
  // whole.
  static void* captured(const EveryOp& ops, const CudaStream& stream, Image& scratch) {
    void* graph = nullptr;
    call_cuda("cuStreamBeginCapture_v2", stream.get(), 0);
    EXPECT_TRUE(invalid(ops.calls()[0].call(on(stream)), "scratch is needed"));
    for (const OpCall& op : ops.calls()) EXPECT_TRUE(op.call(on(stream, &scratch)).ok()) << op.name;
    call_cuda("cuStreamEndCapture", stream.get(), &graph);
    return graph;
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

// A kernel that starts early must neither read what the last has yet to write, nor write over what
// the last has yet to read. The flips give each element to another block.
TEST_F(Cuda, EachCallOfAChainSeesAllOfTheLast) {
  const CudaStream stream;
  const PlacedImage one = filled(1), even = filled(0), odd = filled(0);
  const PlacedImage sums = doubles(20);
  Pixels expected(Type::f64, {20, 1});
  for (int i = 0; i < 20; ++i) {
    require(add(even.view(), one.view(), odd.view(), on(stream)));
    require(flip(odd.view(), even.view(), {true, true}, on(stream)));
    require(sum_into(even.view(), sums.view().region({i, 0, 1, 1}), {}, on(stream)));
    expected.set(i, (i + 1) * kPixels);
  }
  stream.wait();
  EXPECT_EQ(sums.read_back().bytes(), expected.bytes());
}

TEST(CudaEarlyStart, EveryKernelWaitsFirstAndNoLoadIsReadOnly) {
  const std::string_view ptx = R"(.version 6.0
.target sm_70
.func helper()
{
}
.visible .entry first(
.param .u64 from
)
{
{
  @%p ld.global.nc.v4.b32 {%a, %b, %c, %d}, [%from];
}
}
.visible .entry second() {
})";
  std::string rewritten(detail::cuda::rewrite_to_start_early(ptx, nullptr), '?');
  detail::cuda::rewrite_to_start_early(ptx, rewritten.data());
  EXPECT_EQ(rewritten, R"(.version 7.8
.target sm_90
.func helper()
{
}
.visible .entry first(
.param .u64 from
)
{
griddepcontrol.wait;
griddepcontrol.launch_dependents;
{
  @%p ld.global.v4.b32 {%a, %b, %c, %d}, [%from];
}
}
.visible .entry second() {
griddepcontrol.wait;
griddepcontrol.launch_dependents;
})");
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

TEST_F(Cuda, EveryOpGivesItsOwnAnswerBesideAnotherStream) {
  const auto results = [](const EveryOp& ops, int rounds) {
    const CudaStream stream;
    for (int round = 0; round < rounds; ++round) {
      for (const OpCall& op : ops.calls()) require(op.call(on(stream)));
    }
    stream.wait();
    return outputs_of(ops);
  };
  const EveryOp first(Device::cuda(), 1), second(Device::cuda(), 2);
  const auto first_alone = results(first, 1);
  const auto second_alone = results(second, 1);
  std::thread other([&] { EXPECT_TRUE(results(second, 3) == second_alone); });
  EXPECT_TRUE(results(first, 3) == first_alone);
  other.join();
}

TEST_F(Cuda, EveryOpWithScratchCanBeCapturedInAGraph) {
  const CudaStream stream;
  const EveryOp ops(Device::cuda());
  Image memory = scratch();
  for (const OpCall& op : ops.calls()) require(op.call(on(stream, &memory)));
  stream.wait();
  const auto direct = outputs_of(ops);
  ops.clear_outputs();

  void* graph = captured(ops, stream, memory);
  void* executable = nullptr;
  call_cuda("cuGraphInstantiateWithFlags", &executable, graph, 0ULL);
  call_cuda("cuGraphLaunch", executable, stream.get());
  stream.wait();
  EXPECT_TRUE(outputs_of(ops) == direct);
  call_cuda("cuGraphExecDestroy", executable);
  call_cuda("cuGraphDestroy", graph);
}

TEST_F(Cuda, ACallThatWouldWaitIsRefusedAndLeavesTheCaptureWhole) {
  const CudaStream stream;
  const PlacedImage src = filled(2);
  const PlacedImage out = doubles(1);
  const PlacedImage map(Pixels(Type::f32, kShape), Device::cuda(), Placement::dense);
  Pixels on_host(Type::u8, kShape);
  const Pixels taps = Pixels::filled(Type::s16, {3, 3}, 1);
  Image memory = scratch();
  const Context context = on(stream, &memory);
  Context warming = context;
  warming.warm_up = true;
  require(sum_into(src.view(), out.view(), {}, warming));

  call_cuda("cuStreamBeginCapture_v2", stream.get(), 0);
  EXPECT_TRUE(invalid(sum(src.view(), {}, context).status(), "use its _into() form"));
  EXPECT_TRUE(invalid(norm(src.view(), {}, on(stream)).status(), "use its _into() form"));
  EXPECT_TRUE(invalid(Remap::plan(src.view(), map.view(), map.view(), {}, context).status(),
                      "before the capture"));
  EXPECT_TRUE(invalid(Convolve::plan(src.view(), taps.view(), Type::u8, {}, context).status(),
                      "before the capture"));
  EXPECT_TRUE(invalid(Resize::plan(src.view(), 9, 5, {}, context).status(), "before the capture"));
  EXPECT_TRUE(invalid(copy(src.view(), on_host.view(), context), "being captured"));
  EXPECT_TRUE(invalid(copy(on_host.view(), src.view(), context), "being captured"));
  require(sum_into(src.view(), out.view(), {}, context));
  void *graph = nullptr, *executable = nullptr;
  call_cuda("cuStreamEndCapture", stream.get(), &graph);
  call_cuda("cuGraphInstantiateWithFlags", &executable, graph, 0ULL);
  call_cuda("cuGraphLaunch", executable, stream.get());
  stream.wait();
  EXPECT_EQ(out.read_back()[0], 2 * kPixels);
  call_cuda("cuGraphExecDestroy", executable);
  call_cuda("cuGraphDestroy", graph);
}

class RecordedCuda : public Cuda {
  void SetUp() override {
    if (ptx::find_record() == nullptr) GTEST_SKIP() << "needs the emulator";
  }
};

TEST_F(RecordedCuda, AfterAWarmUpACallOnlyLaunchesOnItsStream) {
  const CudaStream stream;
  const EveryOp ops(Device::cuda());
  ptx::Record& record = *ptx::find_record();
  Context warming = on(stream);
  warming.warm_up = true;
  for (const OpCall& op : ops.calls()) {
    SCOPED_TRACE(op.name);
    record = {};
    require(op.call(warming));
    EXPECT_EQ(record.launch_streams.size() + record.uploads, 0);
    record = {};
    require(op.call(on(stream)));
    const auto launches = static_cast<int>(record.launch_streams.size());
    EXPECT_TRUE(launches >= 1 && launches <= op.most_launches) << launches;
    EXPECT_EQ(record.launch_streams, std::vector<void*>(launches, stream.get()));
    EXPECT_EQ(
        record.allocations + record.copies + record.uploads + record.waits + record.module_loads,
        0);
  }
}

TEST_F(RecordedCuda, ACapturedCallOnlyLaunches) {
  const CudaStream stream;
  const EveryOp ops(Device::cuda());
  Image memory = scratch();
  for (const OpCall& op : ops.calls()) require(op.call(on(stream, &memory)));
  ptx::Record& record = *ptx::find_record();
  record = {};
  call_cuda("cuGraphDestroy", captured(ops, stream, memory));
  EXPECT_EQ(
      record.allocations + record.copies + record.uploads + record.waits + record.module_loads, 0);
}

TEST_F(RecordedCuda, BusyScratchStaysWithItsStream) {
  const PlacedImage src = filled(1);
  const PlacedImage out = doubles(1);
  const std::array<CudaStream, 3> streams;
  ptx::Record& record = *ptx::find_record();
  record = {};
  record.is_busy = true;
  for (int round = 0; round < 2; ++round) {
    for (const CudaStream& stream : streams)
      require(sum_into(src.view(), out.view(), {}, on(stream)));
  }
  EXPECT_EQ(record.allocations, 3);
  record = {};
}

TEST_F(RecordedCuda, AWarmStreamKeepsItsScratchWhileAnotherStarts) {
  const PlacedImage src = filled(1);
  const PlacedImage out = doubles(1);
  const CudaStream warm, other;
  ptx::Record& record = *ptx::find_record();
  require(sum_into(src.view(), out.view(), {}, on(warm)));
  require(sum_into(src.view(), out.view(), {}, on(other)));
  record = {};
  record.is_busy = true;
  require(sum_into(src.view(), out.view(), {}, on(warm)));
  require(sum_into(src.view(), out.view(), {}, on(other)));
  EXPECT_EQ(record.allocations, 0);
  record = {};
}

TEST_F(RecordedCuda, StreamsThatComeAndGoDoNotPileUpScratch) {
  const PlacedImage src = filled(1);
  const PlacedImage out(Pixels(Type::f32, {kShape.width, 1}), Device::cuda(), Placement::dense);
  ptx::Record& record = *ptx::find_record();
  record = {};
  for (int i = 0; i < 40; ++i) require(reduce(src.view(), out.view(), {}, on(CudaStream())));
  EXPECT_LE(record.allocations * cuda_scratch_bytes(), size_t{64} << 20);
}

// The emulator checks each launch against CUDA's limits, and here runs none, so no memory is
// needed.
TEST_F(RecordedCuda, NoLegalSizeExceedsALaunchLimit) {
  ptx::Record& record = *ptx::find_record();
  record.skips_launches = true;
  const Pixels taps = Pixels::filled(Type::s16, {31, 31}, 1);
  for (const Shape size : {Shape{1, INT32_MAX - 1}, {(1 << 28) - 2, 14}, {65534, 65534}}) {
    uintptr_t address = 0;
    const auto view = [&](Type type, int64_t width, int64_t height) {
      return image(reinterpret_cast<void*>(address += uintptr_t{1} << 40), type,
                   {width, height, 1, 0, Device::cuda()});
    };
    const int64_t width = size.width;
    const int64_t height = size.height;
    const ImageView src = view(Type::u8, width, height);
    const MutableImageView dst = view(Type::u8, width, height);
    const ImageView map = view(Type::f32, width, height);
    const TensorLayout planes{
        {1, 1, height, width}, TensorOrder::channels_first, 0, Device::cuda()};
    for (const Status& status :
         {min_max_loc_into(src, view(Type::f64, 6, 1)), reduce(src, view(Type::f32, width, 1)),
          reduce(src, view(Type::f32, 1, height), {ReduceOp::max, ReduceTo::column}),
          normalize(src, dst), integral(src, view(Type::f64, width + 1, height + 1)),
          remap(src, map, map, dst), convolve(src, taps.view(), dst),
          pool(tensor(src.data(), Type::u8, planes), tensor(dst.data(), Type::u8, planes),
               {PoolKind::max, 1})}) {
      EXPECT_TRUE(status.ok()) << width << "x" << height << ": " << status.message();
    }
  }
  record = {};
}

TEST_F(RecordedCuda, ADriverErrorComesBackAsAStatus) {
  const PlacedImage src = filled(1);
  ptx::find_record()->fail_next_launch = true;
  EXPECT_TRUE(refused(sum(src.view()).status(), StatusCode::device_failure, "could not launch"));
  EXPECT_EQ(sum(src.view()).value()[0], kPixels);
}

}  // namespace
}  // namespace sylvite::test
