#include "report.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <map>
#include <set>

namespace sylvite::perf {
namespace {

bool has_rival(const Row& row) {
  return row.peer_ns > 0 && row.peer != kReferencePeer;
}

void print_summary(const std::string& group, const Cases& cases) {
  std::printf("%-52s %5zu %8.0f%%", group.c_str(), cases.size(), 100 * share_of_limit(cases));
  const std::vector<double> speedups = speedups_of(cases);
  if (!speedups.empty()) {
    std::printf(" %9zu %8.2fx %8.2fx", speedups.size(), geometric_mean(speedups),
                *std::min_element(speedups.begin(), speedups.end()));
  }
  std::printf("\n");
}

void print_overall(const std::vector<Row>& rows) {
  std::map<std::string, std::map<std::string, Cases>> settings;
  for (const Row& row : rows) {
    if (has_rival(row)) add_case(settings[row.setting][row.family], row);
  }
  for (const auto& [setting, families] : settings) {
    if (families.size() < 2) continue;
    std::vector<double> means;
    for (const auto& [family, cases] : families)
      means.push_back(geometric_mean(speedups_of(cases)));
    std::printf("%zu families with equal weight, %s: %.2fx the fastest peer\n", means.size(),
                setting.c_str(), geometric_mean(means));
  }
}

void print_totals(const std::vector<Row>& rows) {
  std::map<std::string, Row> totals;
  for (const Row& row : rows) {
    if (row.total.empty()) continue;
    Row& total = totals[row.total + ", " + row.setting + (row.peer.empty() ? "" : ", " + row.peer)];
    total.ours_ns += row.ours_ns;
    total.limit_ns += row.limit_ns;
    total.peer_ns += row.peer_ns;
  }
  if (totals.empty()) return;
  std::printf("\n%-52s %10s %10s %10s\n", "totals", "ours us", "limit us", "peer us");
  for (const auto& [title, total] : totals) {
    std::printf("%-52s %10.2f %10.2f", title.c_str(), total.ours_ns / 1e3, total.limit_ns / 1e3);
    if (total.peer_ns > 0) std::printf(" %10.2f", total.peer_ns / 1e3);
    std::printf("\n");
  }
}

}  // namespace

double geometric_mean(const std::vector<double>& ratios) {
  double logs = 0;
  for (const double ratio : ratios) logs += std::log(ratio);
  return std::exp(logs / static_cast<double>(ratios.size()));
}

void add_case(Cases& cases, Row row) {
  if (!has_rival(row)) row.peer_ns = 0;
  Row& kept = cases[row.name];
  if (kept.peer_ns == 0 || (row.peer_ns > 0 && row.peer_ns < kept.peer_ns)) kept = std::move(row);
}

std::vector<double> speedups_of(const Cases& cases) {
  std::vector<double> speedups;
  for (const auto& [name, row] : cases) {
    if (row.peer_ns > 0) speedups.push_back(row.peer_ns / row.ours_ns);
  }
  return speedups;
}

double share_of_limit(const Cases& cases) {
  std::vector<double> shares;
  for (const auto& [name, row] : cases) shares.push_back(row.share_of_limit());
  return geometric_mean(shares);
}

void write_csv(std::ostream& out, const std::vector<Row>& rows) {
  out << "family,case,threads,ours_ns,peer,peer_ns,limit_ns\n"
      << std::fixed << std::setprecision(0);
  for (const Row& row : rows) {
    out << row.family << ',' << row.name << ',' << row.threads << ',' << row.ours_ns << ','
        << row.peer << ',';
    if (row.peer_ns > 0) out << row.peer_ns;
    out << ',' << row.limit_ns << '\n';
  }
}

void print_table(const std::vector<Row>& rows) {
  std::printf("%-62s %7s %10s %10s %13s %8s %7s %10s %8s\n", "case", "threads", "ours us",
              "bytes us", "arithmetic us", "of limit", "peer", "peer us", "speedup");
  std::map<std::string, Cases> groups;
  std::map<std::string, std::set<std::string>> peers_of;
  for (const Row& row : rows) {
    if (has_rival(row)) peers_of[row.family].insert(row.peer);
  }
  for (const Row& row : rows) {
    std::printf("%-62s %7d %10.2f %10.2f", row.name.c_str(), row.threads, row.ours_ns / 1e3,
                row.limit_ns / 1e3);
    row.arithmetic_ns > 0 ? std::printf(" %13.2f", row.arithmetic_ns / 1e3)
                          : std::printf("%14s", "");
    std::printf(" %7.0f%%", 100 * std::max(row.limit_ns, row.arithmetic_ns) / row.ours_ns);
    if (row.peer_ns > 0) {
      std::printf(" %7s %10.2f %7.2fx", row.peer.c_str(), row.peer_ns / 1e3,
                  row.peer_ns / row.ours_ns);
    }
    std::printf("\n");
    const std::string size = row.name.substr(row.name.rfind('/') + 1);
    // Each family and each of its groups: against the fastest peer, and against each of several.
    for (const std::string& group : std::set<std::string>{"", row.group}) {
      for (const std::string& peer : std::set<std::string>{"", row.peer}) {
        std::string title = row.family + (group.empty() ? "" : " " + group);
        for (const std::string& part : {size, row.setting, peer})
          title += part.empty() ? "" : ", " + part;
        if (!peer.empty() && (!has_rival(row) || peers_of[row.family].size() < 2)) continue;
        add_case(groups[title], row);
      }
    }
  }
  print_totals(rows);
  std::printf("\n%-52s %5s %9s %9s %9s %9s\n", "geometric means", "cases", "of limit", "with peer",
              "speedup", "worst");
  for (const auto& [group, cases] : groups) print_summary(group, cases);
  print_overall(rows);
}

}  // namespace sylvite::perf
