// Times cases on CUDA device 0 with events: on one frame, which may stay in the L2, and on frames
// in rotation, which cannot.
#include <algorithm>
#include <array>

#include "graph_timer.h"
#include "measure.h"
#include "peers/peers.h"
#include "support/cuda_stream.h"

namespace sylvite::perf {
namespace {

using test::call_cuda;

constexpr int kRounds = 5;
constexpr double kTurnNs = 3e5;

int64_t l2_bytes() {
  constexpr int kL2CacheSize = 38;
  int bytes = 0;
  call_cuda("cuDeviceGetAttribute", &bytes, kL2CacheSize, 0);
  return bytes;
}

// A frame, and the two halves of a device copy that moves as many bytes.
struct Frame {
  explicit Frame(const Case& benchmark) {
    workload.device = Device::cuda();
    benchmark.prepare(workload);
    const int64_t half = (workload.input_bytes() + workload.output_bytes()) / 2;
    from = workload.allocate(Type::u8, {half, 1});
    to = workload.allocate(Type::u8, {half, 1});
  }

  Workload workload;
  MutableImageView from;
  MutableImageView to;
};

// A graph repeats a call over the frames, unless one call takes a whole turn, which no cache
// changes.
std::vector<double> time_frames(const std::vector<Frame>& frames, int used,
                                const test::CudaStream& stream, const Context& context) {
  const int calls = (31 / used + 1) * used;
  std::vector<GraphTimer> timers;
  const auto add = [&](const std::function<void(const Frame&)>& call) {
    const Contender alone = by_the_clock([&] {
      call(frames[0]);
      stream.wait();
    });
    const bool is_long = alone(1) > kTurnNs;
    timers.emplace_back(stream, is_long ? 1 : calls, [&](int i) { call(frames[i % used]); });
  };
  add([&](const Frame& frame) { frame.workload.call(context); });
  add([&](const Frame& frame) {
    call_cuda("cuMemcpyDtoDAsync_v2", frame.to.data(), frame.from.data(),
              static_cast<size_t>(frame.to.width()), stream.get());
  });
  for (size_t peer = 0; peer < frames[0].workload.peers.size(); ++peer) {
    add([&](const Frame& frame) { frame.workload.peers[peer].call(); });
  }
  std::vector<double> times = time_in_turns({timers.begin(), timers.end()}, kRounds, kTurnNs);
  for (const GraphTimer& timer : timers) timer.destroy();
  return times;
}

}  // namespace

std::string describe_device() {
  const Result<Image> probe = Image::allocate(Type::u8, {1, 1, 1, 0, Device::cuda()});
  if (!probe) throw std::runtime_error(probe.status().message());
  std::array<char, 128> text = {};
  call_cuda("cuDeviceGetName", text.data(), static_cast<int>(text.size()), 0);
  return text.data();
}

std::vector<test::Shape> sizes_to_run(bool full) {
  if (!full) return {{1920, 1080}};
  return {{1280, 720}, {1280, 1024}, {1920, 1080}};
}

std::vector<Case> cases_of_size(test::Shape size) {
  std::vector<Case> cases = image_cases(size, Breadth::benchmarks);
  for (Case& one : pipeline_cases(size)) cases.push_back(std::move(one));
  return cases;
}

std::vector<Row> measure(const Case& benchmark, const Context& base, bool /*cold*/) {
  const test::CudaStream stream;
  std::vector<Frame> frames;
  frames.reserve(1024);  // Workloads must not move: their calls may refer to them.
  const Workload& first = frames.emplace_back(benchmark).workload;
  const int64_t wanted = 3 * l2_bytes() / (first.input_bytes() + first.output_bytes()) + 2;
  while (frames.size() < std::min<size_t>(wanted, frames.capacity()))
    frames.emplace_back(benchmark);

  // Some filters keep an image or two between their passes.
  const int64_t scratch_bytes =
      static_cast<int64_t>(cuda_scratch_bytes()) + 2 * first.input_bytes();
  Image scratch = Image::allocate(Type::u8, {scratch_bytes, 1, 1, 0, Device::cuda()}).value();
  Context context = base;
  context.stream = stream.get();
  context.scratch = scratch.view().data();
  context.scratch_bytes = scratch_bytes;
  configure_peers(context);
  first.call(context);
  for (const Peer& peer : first.peers) {
    peer.call();
    stream.wait();
    peer.require_agreement();
  }

  std::vector<Row> rows;
  for (const bool rotating : {false, true}) {
    Row like = row_of(benchmark, rotating ? "rotating" : "one_frame");
    like.name.insert(like.name.rfind('/'), "/" + like.setting);
    const int used = rotating ? static_cast<int>(frames.size()) : 1;
    append_rows(rows, like, first, time_frames(frames, used, stream, context));
  }
  return rows;
}

}  // namespace sylvite::perf
