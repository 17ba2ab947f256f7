#include <algorithm>
#include <cstdio>

#include "report.h"

namespace sylvite::perf {
namespace {

constexpr size_t kWorstShown = 3;

double speedup_of(const Row& row) {
  return row.peer_ns / row.ours_ns;
}

void print_line(const std::string& title, const Cases& cases) {
  const std::vector<double> speedups = speedups_of(cases);
  std::printf("%-12s %6zu %8.0f%% %10zu", title.c_str(), cases.size(), 100 * share_of_limit(cases),
              speedups.size());
  if (!speedups.empty()) {
    const auto slow = std::count_if(speedups.begin(), speedups.end(),
                                    [](double speedup) { return speedup < 0.9; });
    std::printf(" %8.2fx %10.0f%% %7.2fx", geometric_mean(speedups),
                100.0 * static_cast<double>(slow) / static_cast<double>(speedups.size()),
                *std::min_element(speedups.begin(), speedups.end()));
  }
  std::printf("\n");
}

void print_worst(const Cases& cases, const std::string& command) {
  std::vector<Row> raced;
  for (const auto& [name, row] : cases) {
    if (row.peer_ns > 0) raced.push_back(row);
  }
  std::sort(raced.begin(), raced.end(),
            [](const Row& a, const Row& b) { return speedup_of(a) < speedup_of(b); });
  raced.resize(std::min(raced.size(), kWorstShown));
  for (const Row& row : raced) {
    std::printf("%6.2fx %-7s %s\n%16s%s %s\n", speedup_of(row), row.peer.c_str(), row.name.c_str(),
                "", command.c_str(), row.repeat.c_str());
  }
}

}  // namespace

void print_sweep(const std::vector<Row>& rows, const std::string& command) {
  std::map<std::string, std::map<std::string, Cases>> by_family;
  std::map<std::string, Cases> all;
  for (const Row& row : rows) {
    add_case(by_family[row.setting][row.family], row);
    add_case(all[row.setting], row);
  }
  for (const auto& [setting, families] : by_family) {
    std::printf("\nThe worst calls of each family, %s\n", setting.c_str());
    for (const auto& [family, cases] : families) print_worst(cases, command);
  }
  for (const auto& [setting, families] : by_family) {
    std::printf("\n%-12s %6s %9s %10s %9s %11s %8s\n", setting.c_str(), "calls", "of limit",
                "with peer", "speedup", "under 0.9x", "worst");
    for (const auto& [family, cases] : families) print_line(family, cases);
    print_line("all calls", all[setting]);
  }
}

}  // namespace sylvite::perf
