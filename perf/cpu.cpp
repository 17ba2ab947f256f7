// Times cases on the CPU, on one thread and on all.
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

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

std::vector<Row> measure(const Case& benchmark, const Context& base) {
  Workload workload;
  benchmark.prepare(workload);
  // The reference code would take most of a sweep's time, and count for nothing.
  auto& peers = workload.peers;
  const auto is_reference = [](const Peer& peer) { return peer.name == kReferencePeer; };
  if (benchmark.is_drawn())
    peers.erase(std::remove_if(peers.begin(), peers.end(), is_reference), peers.end());
  const std::set thread_counts{1, all_threads()};
  Context context = base;
  // All before any timing, since the limit also overwrites what a mask leaves alone.
  for (const int threads : thread_counts) {
    context.threads = threads;
    configure_peers(context);
    workload.call(context);
    for (const Peer& peer : peers) {
      peer.call();
      peer.require_agreement();
    }
  }
  std::vector<Row> rows;
  for (const int threads : thread_counts) {
    context.threads = threads;
    configure_peers(context);
    std::vector<Contender> contenders = {
        by_the_clock([&] { workload.call(context); }),
        [&](int calls) { return time_streaming(workload, threads, calls); }};
    for (const Peer& peer : peers) contenders.push_back(by_the_clock(peer.call));
    Row like = row_of(benchmark, std::to_string(threads) + (threads == 1 ? " thread" : " threads"));
    like.threads = threads;
    append_rows(
        rows, like, workload,
        time_in_turns(contenders, rounds_for(benchmark, workload), kTurnNs, wait_for_idle_threads));
  }
  return rows;
}

}  // namespace sylvite::perf
