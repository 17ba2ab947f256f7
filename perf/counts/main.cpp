// ./dev bench --emulated: Markdown tables of each CUDA call's counts, and of the time to issue its
// instructions over the time to move its bytes once.
#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <regex>
#include <set>
#include <utility>

#include "counts/assembler.h"
#include "counts/model.h"
#include "counts/typical.h"
#include "support/path_watch.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

using ptx::Counts;
using Ratios = std::array<double, kCards.size()>;

struct Options {
  std::vector<std::string> families;
  std::string filter, size = "1920x1080", ptxas;
  bool sweeps = false, compares_paths = false;
  uint32_t seed = std::random_device()() % 1000000;
  int drawn = 300;
};

std::vector<Case> listed_cases(test::Shape size) {
  std::vector<Case> cases = typical_cases();
  for (const auto& more :
       {image_cases(size, Breadth::benchmarks), pool_cases(false), pipeline_cases(size)})
    cases.insert(cases.end(), more.begin(), more.end());
  return cases;
}

std::vector<Case> chosen_cases(const Options& options) {
  std::vector<Case> cases =
      options.sweeps ? std::vector<Case>() : listed_cases(parse_size(options.size));
  for (int i = 0; options.sweeps && i < options.drawn; ++i)
    cases.push_back(drawn_case(options.seed, i));
  const std::regex filter(options.filter);
  const auto is_unwanted = [&](const Case& one) {
    const auto& wanted = options.families;
    return !std::regex_search(one.name, filter) ||
           (!wanted.empty() && std::count(wanted.begin(), wanted.end(), one.family) == 0);
  };
  cases.erase(std::remove_if(cases.begin(), cases.end(), is_unwanted), cases.end());
  if (cases.empty()) throw std::runtime_error("no call matches");
  return cases;
}

Workload prepared(const Case& one) {
  Workload workload;
  workload.device = Device::cuda();
  one.prepare(workload);
  return workload;
}

double sectors_of(const Tally& tally) {
  return tally.total(&Counts::load_sectors) + tally.total(&Counts::store_sectors);
}

double bytes_of(const Workload& workload) {
  return static_cast<double>(workload.input_bytes() + workload.output_bytes());
}

Ratios print_row(const Case& one, const Workload& workload, std::vector<Assembler>& assemblers) {
  const auto tally_for = [&](const Card& card) {
    // `normalize` picks f32 or f64 by its statistics. Those of a sample of blocks are right only if
    // a whole call has left the other blocks' totals in scratch.
    if (one.name.find("normalize") != std::string::npos) workload.call({});
    return Tally([&] { workload.call({}); }, card);
  };
  const Tally tally = tally_for(kCards[0]);
  const double bytes = bytes_of(workload);
  std::string blocks;
  for (const auto& launch : tally.launches())
    blocks += (blocks.empty() ? "" : "+") + std::to_string(launch.blocks);
  std::printf("| %s | %s | %.0f | %.0f | %.0f | %.0f | %.1f | %.1f | %.0f |", one.name.c_str(),
              blocks.c_str(), tally.issued() / 1e3,
              100 * tally.total(&Counts::active_lanes) / (32 * tally.total(&Counts::instructions)),
              tally.total(&Counts::f64) / 1e3, 100 * tally.total(&Counts::int64) / tally.issued(),
              bytes / 1e6, 32 * sectors_of(tally) / bytes,
              tally.total(&Counts::global_bytes) / tally.total(&Counts::global_requests));
  Ratios ratios;
  for (size_t i = 0; i < kCards.size(); ++i) {
    const double seconds = (i == 0 ? tally : tally_for(kCards[i])).seconds_to_issue();
    ratios[i] = seconds * kCards[i].bytes_per_second / bytes;
    std::printf(" %.1f | %.1f |", 1e6 * seconds, ratios[i]);
  }
  for (Assembler& assembler : assemblers) {
    MachineCode all;
    for (const auto& launch : tally.launches()) {
      const MachineCode code = assembler.code_of(launch);
      all = {all.instructions + code.instructions, std::max(all.registers, code.registers)};
    }
    std::printf(" %d, %d |", all.instructions, all.registers);
  }
  std::puts("");
  std::fflush(stdout);
  return ratios;
}

void print_means(const std::string& family, const std::vector<Ratios>& calls) {
  std::printf("| %s | %zu |", family.c_str(), calls.size());
  for (size_t card = 0; card < kCards.size(); ++card) {
    double logarithms = 0, worst = 0;
    int far = 0;
    for (const Ratios& call : calls) {
      logarithms += std::log(call[card]);
      worst = std::max(worst, call[card]);
      far += call[card] > 4 ? 1 : 0;
    }
    std::printf(" %.2f | %d | %.1f |", std::exp(logarithms / static_cast<double>(calls.size())),
                far, worst);
  }
  std::puts("");
}

// The only peer that this program has is a pipeline's unfused calls.
void print_fusion(const std::vector<Case>& cases) {
  const char* heading =
      "\n| Pipeline | Launches | Unfused | Its sectors over theirs |\n|---|--:|--:|--:|\n";
  for (const Case& one : cases) {
    if (one.family != "pipeline") continue;
    const Workload workload = prepared(one);
    if (workload.peers.empty()) continue;
    const Tally fused([&] { workload.call({}); }, kCards[0]),
        unfused(workload.peers.front().call, kCards[0]);
    std::printf("%s| %s | %zu | %zu | %.2f |\n", std::exchange(heading, ""), one.name.c_str(),
                fused.launches().size(), unfused.launches().size(),
                sectors_of(fused) / sectors_of(unfused));
  }
}

void print_counts(const std::vector<Case>& cases, const std::string& ptxas) {
  std::vector<Assembler> assemblers;
  if (!ptxas.empty()) assemblers = {{ptxas, "sm_90"}, {ptxas, "sm_87"}};
  std::printf(
      "| Call | Blocks of each launch | Warp instr., 1000s | Active lanes, %% | f64, 1000s | "
      "int64, %% | Least MB "
      "| Sectors over least | Bytes per request | H100 issue, µs | H100 ratio | Orin issue, µs | "
      "Orin ratio |%s\n"
      "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|%s\n",
      ptxas.empty() ? "" : " sm_90 code, registers | sm_87 code, registers |",
      ptxas.empty() ? "" : "--:|--:|");
  std::map<std::string, std::vector<Ratios>> by_family;
  std::vector<Ratios> all, small, large;
  for (const Case& one : cases) {
    const Workload workload = prepared(one);
    by_family[one.family].push_back(all.emplace_back(print_row(one, workload, assemblers)));
    // An H100 moves this much in 0.3 microseconds, and takes several times that to launch anything.
    (bytes_of(workload) < 1e6 ? small : large).push_back(all.back());
  }
  std::puts(
      "\n| Family | Calls | H100 ratio | Over 4 | Worst | Orin ratio | Over 4 | Worst "
      "|\n|---|--:|--:|--:|--:|--:|--:|--:|");
  for (const auto& [family, calls] : by_family) print_means(family, calls);
  print_means("all", all);
  if (!small.empty() && !large.empty()) {
    print_means("under 1 MB", small);
    print_means("1 MB or more", large);
  }
  print_fusion(cases);
}

void print_gains(const std::vector<Case>& cases) {
  std::puts(
      "| Call | Path | The definition's time to issue over the path's: H100 | Orin "
      "|\n|---|---|--:|--:|");
  for (const Case& one : cases) {
    const Workload workload = prepared(one);
    std::optional<test::PathWatch> watch(std::in_place);
    const auto seconds = [&] {
      Ratios all;
      for (size_t i = 0; i < kCards.size(); ++i)
        all[i] = Tally([&] { workload.call({}); }, kCards[i]).seconds_to_issue();
      return all;
    };
    const Ratios fast = seconds();
    const std::set<std::string> taken = watch->taken();
    if (taken.empty()) continue;
    watch.emplace(test::PathWatch::kEveryPath);
    const Ratios plain = seconds();
    std::printf("| %s | %s |", one.name.c_str(), taken.begin()->c_str());
    for (size_t i = 0; i < kCards.size(); ++i) std::printf(" %.2f |", plain[i] / fast[i]);
    std::puts("");
  }
}

int parse_and_run(int argc, char** argv) {
  std::set<std::string> families;
  for (const Case& one : listed_cases({1920, 1080})) families.insert(one.family);
  Options options;
  CLI::App app("Counts what Sylvite's CUDA kernels execute on the emulator. Nothing is timed.");
  app.add_option("--family", options.families, "Only these families")
      ->delimiter(',')
      ->transform(CLI::IsMember(families, CLI::ignore_case));
  app.add_option("--benchmark_filter", options.filter,
                 "Only the calls whose names match this regex");
  auto* sweep = app.add_flag("--sweep", options.sweeps, "Calls drawn at random, not the list");
  app.add_option("--size", options.size, "The list's WIDTHxHEIGHT")->excludes(sweep);
  app.add_option("--seed", options.seed, "The sweep's; by default, a new one")->needs(sweep);
  app.add_option("--cases", options.drawn, "How many calls to draw")
      ->capture_default_str()
      ->check(CLI::Range(1, 100000))
      ->needs(sweep);
  app.add_flag("--fast-paths", options.compares_paths, "Each fast path's gain over its definition");
  app.add_option("--ptxas", options.ptxas,
                 "Also give each call's machine instructions and registers")
      ->check(CLI::ExistingFile);
  CLI11_PARSE(app, argc, argv);
  std::puts("These are counts from the emulator, put through a model. They are not speeds.");
  if (options.sweeps) std::printf("seed: %u\n", options.seed);
  const std::vector<Case> cases = chosen_cases(options);
  options.compares_paths ? print_gains(cases) : print_counts(cases, options.ptxas);
  return 0;
}

}  // namespace
}  // namespace sylvite::perf

int main(int argc, char** argv) try {
  return sylvite::perf::parse_and_run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "counts: %s\n", error.what());
  return 2;
}
