// Google Benchmark lists, filters and runs the cases. Each one then times ours, its peers and its
// limit in turns, since on a noisy machine only such ratios mean anything.
#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <optional>
#include <set>

#include "cliffs.h"
#include "fast_path_gains.h"
#include "ladders.h"
#include "measure.h"
#include "peers/peers.h"
#include "report.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

struct Options {
  std::vector<std::string> families;
  bool full = false;
  bool every_window = false;
  bool cold = false;
  std::string size;
  std::string csv;
  Context context;

  bool times_paths = false;
  bool seeks_cliffs = false;
  bool lists_calls = false;
  bool sweeps = false;
  uint32_t seed = std::random_device()() % 1000000;
  int drawn = 300;
  std::optional<int> call;
  std::string command;  // What a user types to run this program as it is running now.

  bool wants(const Case& one) const {
    return families.empty() || std::count(families.begin(), families.end(), one.family) > 0;
  }
};

struct Outcome {
  std::vector<Row> rows;
  int failures = 0;
};

std::vector<Case> listed_cases(const Options& options) {
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Case>& more) {
    cases.insert(cases.end(), more.begin(), more.end());
  };
  if (options.every_window)
    return every_window_cases(options.size.empty() ? sizes_to_run(false).front()
                                                   : parse_size(options.size));
  if (!options.size.empty()) return cases_of_size(parse_size(options.size));
  for (const test::Shape size : sizes_to_run(options.full)) add(cases_of_size(size));
  if (options.full) add(tall_and_wide_reduce_cases());
  add(pool_cases(options.full));
  return cases;
}

std::vector<Case> chosen_cases(const Options& options) {
  if (options.call) return {drawn_case(options.seed, *options.call)};
  std::vector<Case> cases;
  const auto add_if_wanted = [&](const Case& one) {
    if (options.wants(one)) cases.push_back(one);
  };
  if (!options.sweeps) {
    for (const Case& one : listed_cases(options)) add_if_wanted(one);
    return cases;
  }
  // Every family that can be drawn comes up far more often than this.
  constexpr int kMostDrawsForOne = 1000;
  for (int index = 0; static_cast<int>(cases.size()) < options.drawn; ++index) {
    add_if_wanted(drawn_case(options.seed, index));
    if (cases.empty() && index == kMostDrawsForOne)
      throw std::runtime_error("the sweep draws no calls of the family " + options.families[0]);
  }
  return cases;
}

// Those of the list, at its size and at one that fits the caches, among those of a sweep.
int time_fast_paths(Options options) {
  std::vector<Case> cases;
  const auto add = [&] {
    const std::vector<Case> more = chosen_cases(options);
    cases.insert(cases.end(), more.begin(), more.end());
  };
  add();
  options.size = "640x480";
  add();
  options.sweeps = true;
  options.seed = 1;
  options.drawn = options.families.empty() ? 1000 : 300;
  add();
  // Neither of those has rows this short, or windows this wide.
  for (const auto& more : {reduce_cases({12, 20000}, Breadth::benchmarks), wide_pool_cases()}) {
    std::copy_if(more.begin(), more.end(), std::back_inserter(cases),
                 [&](const Case& one) { return options.wants(one); });
  }
  std::shuffle(cases.begin(), cases.end(), std::mt19937());
  print_fast_path_gains(cases, options.context, options.lists_calls);
  return 0;
}

class Progress : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context&) override { return true; }
  void ReportRuns(const std::vector<Run>&) override { std::cerr << '.' << std::flush; }
  void Finalize() override { std::cerr << '\n'; }
};

void register_case(const Case& one, const Options& options, Outcome& outcome) {
  const auto body = [one, &options, &outcome](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        const std::vector<Row> rows = measure(one, options.context, options.cold);
        state.SetIterationTime(rows.front().ours_ns * 1e-9);
        outcome.rows.insert(outcome.rows.end(), rows.begin(), rows.end());
      } catch (const std::exception& error) {
        std::cerr << "\nFAIL " << one.name << ": " << error.what() << "\n";
        ++outcome.failures;
      }
    }
  };
  benchmark::RegisterBenchmark(one.name.c_str(), body)->UseManualTime()->Iterations(1);
}

int run(const Options& options) {
  // Opened first, so that a bad path is found before the wait, but emptied only once there are
  // rows.
  if (!options.csv.empty() && !std::ofstream(options.csv, std::ios::app)) {
    throw std::runtime_error("cannot write " + options.csv);
  }
  const std::string device = describe_device();
  std::cout << "device: " << device << "\npeers: " << describe_peers() << "\n";
  if (options.sweeps) std::cout << "seed: " << options.seed << "\n";
  std::cout.flush();
  Outcome outcome;
  for (const Case& one : chosen_cases(options)) register_case(one, options, outcome);
  Progress progress;
  if (benchmark::RunSpecifiedBenchmarks(&progress) == 0) return 1;
  if (!outcome.rows.empty() && options.sweeps && !options.call) {
    print_sweep(outcome.rows, options.command);
  } else if (!outcome.rows.empty()) {
    print_table(outcome.rows);
  }
  if (!options.csv.empty() && !outcome.rows.empty()) {
    std::ofstream csv(options.csv);
    write_csv(csv, outcome.rows);
    if (!csv.flush()) throw std::runtime_error("cannot write " + options.csv);
  }
  return outcome.failures == 0 ? 0 : 1;
}

int parse_and_run(int argc, char** argv) {
  std::set<std::string> families;
  for (const Case& one : listed_cases({})) families.insert(one.family);
  std::map<std::string, Isa> isas;
  for (const Isa isa : {Isa::baseline, Isa::avx2, Isa::avx512, Isa::avx512_vnni, Isa::neon_dot}) {
    if (is_supported(isa)) isas[name(isa)] = isa;
  }

  Options options;
  CLI::App app("Times Sylvite beside its peers and the streaming limit.");
  app.add_option("--family", options.families, "Only these families")
      ->delimiter(',')
      ->transform(CLI::IsMember(families, CLI::ignore_case));
  auto* full =
      app.add_flag("--full", options.full, "Every size and batch, not only 1920x1080 and 1");
  auto* size =
      app.add_option("--size", options.size, "Only the cases on images, at this WIDTHxHEIGHT")
          ->excludes(full);
  auto* sweep = app.add_flag("--sweep", options.sweeps, "Calls drawn at random, not the list")
                    ->excludes(full, size);
  app.add_flag("--every-window", options.every_window,
               "The blurs and erode at each odd window, not the list")
      ->excludes(full, sweep);
  auto* seed =
      app.add_option("--seed", options.seed, "The sweep's; by default, a new one")->needs(sweep);
  auto* drawn = app.add_option("--cases", options.drawn, "How many calls to draw")
                    ->capture_default_str()
                    ->check(CLI::Range(1, 100000))
                    ->needs(sweep);
  app.add_option("--call", options.call, "Only this call of the seed's sweep")
      ->check(CLI::NonNegativeNumber)
      ->needs(seed)
      ->excludes(drawn);
  auto* csv = app.add_option("--csv", options.csv, "Also write the rows to this file");
  auto* paths = app.add_flag("--fast-paths", options.times_paths,
                             "Each fast path's gain over its definition, on a CPU")
                    ->excludes(sweep, csv);
  auto* cold =
      app.add_flag("--cold", options.cold, "On frames that no cache holds, as a camera's are")
          ->excludes(paths);
  app.add_flag("--cliffs", options.seeks_cliffs, "The steps in size that double the cost, on a CPU")
      ->excludes(sweep, csv, paths, cold, full, size);
  app.add_flag("--each-call", options.lists_calls, "And each call's")->needs(paths);
  std::string isa;
  auto* cap = app.add_option("--max-isa", isa, "Cap our ISA, but not a peer's")
                  ->transform(CLI::IsMember(isas, CLI::ignore_case));
  auto* alone =
      app.add_flag("--no-peers", peer_settings().are_left_out, "Time only ours and the limit");
  bool caps_peers = false;
  app.add_flag("--cap-peers", caps_peers, "With --max-isa avx2, hold the peers to AVX2 too")
      ->needs(cap)
      ->excludes(alone);
  app.footer("--benchmark_filter=REGEX picks cases by name; --benchmark_list_tests lists them.");
  app.allow_extras();
  CLI11_PARSE(app, argc, argv);
  std::vector<std::string> rest = app.remaining();
  std::vector<char*> flags = {argv[0]};
  for (std::string& flag : rest) flags.push_back(flag.data());
  auto count = static_cast<int>(flags.size());
  benchmark::Initialize(&count, flags.data());
  if (benchmark::ReportUnrecognizedArguments(count, flags.data())) return 2;
  const char* command = std::getenv("SYLVITE_BENCH_COMMAND");  // ./dev bench sets it.
  options.command = command != nullptr ? command : argv[0];
  if (options.cold) options.command += " --cold";
  if (!isa.empty()) {
    options.context.max_isa = isas.at(isa);
    options.command += " --max-isa " + isa;
  }
  if (caps_peers) {
    if (options.context.max_isa != Isa::avx2)
      throw std::runtime_error("--cap-peers needs --max-isa avx2, not " + isa);
    keep_peers_from_avx512(argv);
    options.command += " --cap-peers";
  }
  if (options.seeks_cliffs) {
    print_cliffs([&](const Case& one) { return options.wants(one); }, options.context);
    return 0;
  }
  return options.times_paths ? time_fast_paths(options) : run(options);
}

}  // namespace
}  // namespace sylvite::perf

int main(int argc, char** argv) try {
  return sylvite::perf::parse_and_run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "perf: " << error.what() << "\n";
  return 2;
}
