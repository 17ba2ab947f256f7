// Times cases on the CPU, on one thread and on all.
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "arithmetic_limit.h"
#include "measure.h"
#include "peers/peers.h"
#include "streaming_limit.h"

namespace sylvite::perf {
namespace {

constexpr double kTurnNs = 2e6;

// A call on a large image is long enough to even out its own noise, and the sweep's many calls even
// out each other's.
int rounds_for(const Case& benchmark, const Workload& workload) {
  const ImageView& source = workload.inputs.front();
  return benchmark.is_drawn() || source.height() * source.width() > 30'000'000 ? 5 : 15;
}

int all_threads() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

// OpenMP's workers spin for milliseconds after a call, on the cores that the next contender needs.
void wait_for_idle_threads() {
  const auto is_running = [](const std::filesystem::directory_entry& task) {
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    return status.find(") R ") != std::string::npos;
  };
  for (int tries = 0; tries < 2000; ++tries) {
    if (std::count_if(std::filesystem::directory_iterator("/proc/self/task"), {}, is_running) <= 1)
      return;
    std::this_thread::yield();
  }
}

// Twice the last cache, or 64 MB where that is small or the system does not say.
int64_t bytes_past_caches() {
  return std::max<int64_t>(2 * sysconf(_SC_LEVEL3_CACHE_SIZE), 64 << 20);
}

// One, or if `cold`, enough to time the calls after the first.
std::vector<Workload> frames_of(const Case& benchmark, bool cold) {
  constexpr int64_t kMostFrames = 9;
  std::vector<Workload> frames;
  frames.reserve(kMostFrames);  // Workloads must not move: their calls may refer to them.
  for (int64_t wanted = 1; static_cast<int64_t>(frames.size()) < wanted;) {
    Workload& frame = frames.emplace_back();
    benchmark.prepare(frame);
    // The reference code would take most of a sweep's time, and count for nothing.
    auto& peers = frame.peers;
    const auto is_reference = [](const Peer& peer) { return peer.name == kReferencePeer; };
    if (benchmark.is_drawn() || cold)
      peers.erase(std::remove_if(peers.begin(), peers.end(), is_reference), peers.end());
    const int64_t bytes = frame.input_bytes() + frame.output_bytes();
    if (cold) wanted = std::min(bytes_past_caches() / bytes + 2, kMostFrames);
  }
  return frames;
}

// The times of ours, the limit, and then each peer.
std::vector<double> time_warm(const std::vector<Workload>& frames, const Context& context,
                              int rounds) {
  std::vector<Contender> contenders = {
      by_the_clock([&] { frames[0].call(context); }),
      [&](int calls) { return time_streaming(frames, context.threads, calls); }};
  for (const Peer& peer : frames[0].peers) contenders.push_back(by_the_clock(peer.call));
  return time_in_turns(contenders, rounds, kTurnNs, wait_for_idle_threads);
}

// The same. A turn empties the caches, and takes each frame once. Its first call is untimed, while
// the threads wake and the code is fetched.
std::vector<double> time_cold(const std::vector<Workload>& frames, const Context& context) {
  constexpr int kRounds = 3;
  static std::vector<uint8_t> ballast(bytes_past_caches());
  const int timed = static_cast<int>(frames.size()) - 1;
  const auto over_frames = [&](size_t contender) {
    if (contender == 1) return time_streaming(frames, context.threads, timed);
    auto next = frames.begin();
    const Contender each = by_the_clock([&] {
      const Workload& frame = *next++;
      contender == 0 ? frame.call(context) : frame.peers[contender - 2].call();
    });
    each(1);
    return each(timed);
  };
  std::vector<std::vector<double>> samples(2 + frames[0].peers.size());
  for (int round = -1; round < kRounds; ++round) {  // In the first, peers prepare each frame.
    for (size_t contender = 0; contender < samples.size(); ++contender) {
      wait_for_idle_threads();
      for (size_t line = 0; round >= 0 && line < ballast.size(); line += 64) ++ballast[line];
      const double time = over_frames(contender) / timed;
      if (round >= 0) samples[contender].push_back(time);
    }
  }
  return medians_of(samples);
}

double least_arithmetic_ns(const Arithmetic& work, Isa cap) {
  if (work.count == 0) return 0;
  return std::min(
      {time_arithmetic(work, cap), time_arithmetic(work, cap), time_arithmetic(work, cap)});
}

}  // namespace

std::string describe_device() {
  std::string text = std::to_string(all_threads()) + " CPU threads;";
  for (const Isa isa : {Isa::baseline, Isa::avx2, Isa::avx512, Isa::avx512_vnni, Isa::neon_dot}) {
    if (is_supported(isa)) text += std::string(" ") + name(isa);
  }
  return text;
}

std::vector<test::Shape> sizes_to_run(bool full) {
  if (!full) return {{1920, 1080}};
  return {{64, 64}, {1280, 720}, {1280, 1024}, {1920, 1080}, {7680, 4320}};
}

std::vector<Case> cases_of_size(test::Shape size) {
  std::vector<Case> cases = image_cases(size, Breadth::benchmarks);
  for (const auto family : {baked_cases, pipeline_cases}) {
    for (Case& one : family(size)) cases.push_back(std::move(one));
  }
  return cases;
}

std::vector<Row> measure(const Case& benchmark, const Context& base, bool cold) {
  const std::vector<Workload> frames = frames_of(benchmark, cold);
  const Workload& first = frames.front();
  const std::set thread_counts{1, all_threads()};
  Context context = base;
  // All before any timing, since the limit also overwrites what a mask leaves alone.
  for (const int threads : thread_counts) {
    context.threads = threads;
    configure_peers(context);
    first.call(context);
    for (const Peer& peer : first.peers) {
      peer.call();
      peer.require_agreement();
    }
  }
  const double arithmetic_ns = least_arithmetic_ns(first.arithmetic, base.max_isa);
  std::vector<Row> rows;
  for (const int threads : thread_counts) {
    context.threads = threads;
    configure_peers(context);
    Row like = row_of(benchmark, std::to_string(threads) + (threads == 1 ? " thread" : " threads"));
    like.threads = threads;
    like.arithmetic_ns = arithmetic_ns / threads;
    if (cold) like.name.insert(like.name.rfind('/'), "/cold");
    append_rows(rows, like, first,
                cold ? time_cold(frames, context)
                     : time_warm(frames, context, rounds_for(benchmark, first)));
  }
  return rows;
}

}  // namespace sylvite::perf
