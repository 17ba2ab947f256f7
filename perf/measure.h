// How one device is timed. cpu.cpp or cuda.cpp defines the functions, for one executable each.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "case.h"

namespace sylvite::perf {

// One line of the CSV. A peer's time of 0 means that there is none.
struct Row {
  std::string family;
  std::string name;
  int threads = 0;
  double ours_ns = 0;
  std::string peer;
  double peer_ns = 0;
  double limit_ns = 0;
  double arithmetic_ns = 0;  // A second limit, or 0. The CSV does not have it.
  std::string group;
  std::string total;
  std::string repeat;
  std::string setting;  // Rows are summarized together only if they share this.

  // How near the larger limit is. A case may stop early, or prefetch better than the plain loop.
  double share_of_limit() const {
    return std::min(std::max(limit_ns, arithmetic_ns) / ours_ns, 1.0);
  }
};

// Makes `calls` calls, and returns the nanoseconds that they took.
using Contender = std::function<double(int calls)>;

// Times the contenders in turns, and returns each one's time for a call in each round.
std::vector<std::vector<double>> samples_in_turns(
    const std::vector<Contender>& contenders, int rounds, double turn_ns,
    const std::function<void()>& before_turn = [] {});
std::vector<double> medians_of(std::vector<std::vector<double>> samples);
// The medians of those turns.
std::vector<double> time_in_turns(
    const std::vector<Contender>& contenders, int rounds, double turn_ns,
    const std::function<void()>& before_turn = [] {});

Contender by_the_clock(const std::function<void()>& call);

// A row of this case, with no times yet.
Row row_of(const Case& benchmark, const std::string& setting);

// `like` with times in the order ours, limit, then the workload's peers: a row for each peer.
void append_rows(std::vector<Row>& rows, Row like, const Workload& workload,
                 const std::vector<double>& times);

std::string describe_device();
std::vector<test::Shape> sizes_to_run(bool full);
std::vector<Case> cases_of_size(test::Shape size);
// With `cold`, no call finds its frame in a cache. A GPU is always timed both ways.
std::vector<Row> measure(const Case& benchmark, const Context& base, bool cold);

}  // namespace sylvite::perf
