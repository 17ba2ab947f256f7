#include "property/run.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "property/trial.h"

namespace sylvite::test {
namespace {

std::array<char, 128> repeat_line;

void report_crash(int signal) {
  [[maybe_unused]] const auto written =
      write(STDERR_FILENO, repeat_line.data(), strlen(repeat_line.data()));
  std::signal(signal, SIG_DFL);
}

}  // namespace

void judge_seeds(uint32_t first, uint32_t count, const Backend& backend, Tally& tally) {
  struct sigaction reporting = {}, previous = {};
  reporting.sa_handler = report_crash;
  sigaction(SIGSEGV, &reporting, &previous);
  for (uint32_t seed = first; seed != first + count; ++seed) {
    std::snprintf(repeat_line.data(), repeat_line.size(),
                  "FAIL ./dev stress --seed %u --backend %s\n", seed, backend.name.c_str());
    const Verdict verdict = judge(seed, backend.device, backend.context());
    ++(verdict.fault.empty() ? tally.passed : tally.failed);
    if (!verdict.exact_op.empty())
      tally.hashes[verdict.exact_op] += verdict.hash * (2 * uint64_t{seed} + 1);
    if (!verdict.fault.empty())
      std::fprintf(stderr, "%s  %s\n", repeat_line.data(), verdict.fault.c_str());
  }
  sigaction(SIGSEGV, &previous, nullptr);
}

}  // namespace sylvite::test
