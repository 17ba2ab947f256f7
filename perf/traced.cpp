// Makes one call of ours and one of each peer between marks, for scripts/neon_cycles.py to find in
// qemu's trace. It prints a line for each: the case, who was called, and the source's pixels.
#include <algorithm>
#include <iostream>
#include <regex>

#include "peers/peers.h"

// The trace names each block of code by its symbol.
extern "C" [[gnu::noinline]] void sylvite_trace_begin() {
  asm volatile("nop" : : : "memory");
}
extern "C" [[gnu::noinline]] void sylvite_trace_end() {
  asm volatile("nop\nnop" : : : "memory");
}

namespace sylvite::perf {
namespace {

// Large enough for every fast path, and small enough to model each instruction.
constexpr test::Shape kSize{768, 72};

const std::vector<std::string> kUsualCases = {"add/u8/c1",
                                              "to_gray/u8/c3",
                                              "mean_std_dev/u8",
                                              "sum/f32/c1",
                                              "sum/u8/c1/disc",
                                              "reduce/u8/c1/sum/to_row",
                                              "normalize/u8/min_max",
                                              "integral/u8",
                                              "remap/u8/c3/bilinear",
                                              "convolve/u8_to_u8/c1/5x5/full",
                                              "gaussian_blur/u8/c3/5x5",
                                              "erode/u8/c1/7x7",
                                              "median_blur/u8/c1/3x3",
                                              "histogram/u8/c1",
                                              "resize/u8/c3/bilinear",
                                              "warp_affine/u8/c1/bilinear",
                                              "rotate/u8/c1",
                                              "yuv_to_rgb/nv12",
                                              "preprocess/nv12/f32",
                                              "pool/alexnet_13x256/s8/channels_last",
                                              "edges"};

void trace(const Case& one, const Context& context) {
  Workload workload;
  one.prepare(workload);
  std::vector<Peer> contenders = {{"ours", [&] { workload.call(context); }, nullptr}};
  contenders.insert(contenders.end(), workload.peers.begin(), workload.peers.end());
  const ImageView& source = workload.inputs.front();
  for (const Peer& contender : contenders) {
    contender.call();  // The first binds symbols and fills tables.
    sylvite_trace_begin();
    contender.call();
    sylvite_trace_end();
    std::cout << one.name << " " << contender.name << " " << source.width() * source.height()
              << "\n";
  }
}

void trace_first_matches(const std::vector<std::string>& patterns) {
  Context context;
  context.threads = 1;
  configure_peers(context);
  std::vector<Case> cases = image_cases(kSize, Breadth::benchmarks);
  for (const auto& more : {pipeline_cases(kSize), pool_cases(false)})
    cases.insert(cases.end(), more.begin(), more.end());
  for (const std::string& pattern : patterns) {
    const std::regex wanted(pattern);
    const auto found = std::find_if(cases.begin(), cases.end(), [&](const Case& one) {
      return std::regex_search(one.name, wanted, std::regex_constants::match_continuous);
    });
    if (found == cases.end())
      throw std::runtime_error("no case starts with '" + pattern +
                               "'; ./dev bench --benchmark_list_tests lists them");
    trace(*found, context);
  }
}

}  // namespace
}  // namespace sylvite::perf

int main(int argc, char** argv) try {
  const std::vector<std::string> patterns(argv + 1, argv + argc);
  sylvite::perf::trace_first_matches(patterns.empty() ? sylvite::perf::kUsualCases : patterns);
} catch (const std::exception& error) {
  std::cerr << "neon-cycles: " << error.what() << "\n";
  return 2;
}
