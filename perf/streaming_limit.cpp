#include "streaming_limit.h"

#include <atomic>
#include <chrono>
#include <thread>

#ifdef __x86_64__
#define WIDEST_VECTORS [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define WIDEST_VECTORS
#endif

namespace sylvite::perf {
namespace {

constexpr int64_t kLineWords = 8;

// Prefetches as our kernels do, so that the limit is not one that they could pass.
WIDEST_VECTORS uint64_t read_words(const uint64_t* words, int64_t count) {
#ifdef __x86_64__
  const int64_t ahead = __builtin_cpu_is("amd") ? 0 : 512;
#else
  const int64_t ahead = 512;
#endif
  constexpr int64_t kStep = 4 * kLineWords;
  uint64_t seen[kStep] = {};
  for (int64_t i = 0; i + kStep <= count; i += kStep) {
    for (int64_t j = 0; j < kStep; j += kLineWords) __builtin_prefetch(words + i + j + ahead);
    for (int64_t j = 0; j < kStep; ++j) seen[j] |= words[i + j];
  }
  uint64_t all = 0;
  for (const uint64_t word : seen) all |= word;
  return all;
}

WIDEST_VECTORS void write_words(uint64_t* words, int64_t count, uint64_t value) {
  for (int64_t i = 0; i < count; ++i) words[i] = value;
}

// One thread's share of a view, in words, from a cache line's start.
std::pair<int64_t, int64_t> share_of(const ImageView& view, int thread, int threads) {
  const int64_t lines = view.row_bytes() * view.height() / 8 / kLineWords;
  const int64_t first = lines * thread / threads;
  return {first * kLineWords, (lines * (thread + 1) / threads - first) * kLineWords};
}

void stream_share(const Workload& workload, int thread, int threads) {
  uint64_t seen = 0;
  for (const ImageView& input : workload.inputs) {
    const auto [first, count] = share_of(input, thread, threads);
    seen |= read_words(static_cast<const uint64_t*>(input.data()) + first, count);
  }
  for (const MutableImageView& output : workload.outputs) {
    const auto [first, count] = share_of(output, thread, threads);
    write_words(static_cast<uint64_t*>(output.data()) + first, count, seen);
  }
  asm volatile("" : : "r"(seen) : "memory");
}

}  // namespace

double time_streaming(const std::vector<Workload>& frames, int threads, int passes) {
  using Clock = std::chrono::steady_clock;
  std::atomic<int64_t> arrivals{0};
  Clock::time_point start;
  // Pass 0 is untimed, while the threads start.
  const auto work = [&](int thread) {
    for (int64_t pass = 0; pass <= passes; ++pass) {
      stream_share(frames[pass % frames.size()], thread, threads);
      if (threads > 1) {
        ++arrivals;
        while (arrivals < (pass + 1) * threads) std::this_thread::yield();
      }
      if (pass == 0 && thread == 0) start = Clock::now();
    }
  };
  std::vector<std::thread> helpers;
  for (int thread = 1; thread < threads; ++thread) helpers.emplace_back(work, thread);
  work(0);
  const std::chrono::duration<double, std::nano> elapsed = Clock::now() - start;
  for (std::thread& helper : helpers) helper.join();
  return elapsed.count();
}

}  // namespace sylvite::perf
