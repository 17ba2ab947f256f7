#include "measure.h"

#include <algorithm>
#include <chrono>

namespace sylvite::perf {

Contender by_the_clock(const std::function<void()>& call) {
  return [call](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) call();
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
  };
}

std::vector<std::vector<double>> samples_in_turns(const std::vector<Contender>& contenders,
                                                  int rounds, double turn_ns,
                                                  const std::function<void()>& before_turn) {
  // No cache holds the data of a call this long, and it dwarfs a thread's waking.
  constexpr double kLongCallNs = 2e7;
  std::vector<int> calls, untimed_calls;
  for (const Contender& contender : contenders) {
    const double first = contender(1);
    const double each = first > kLongCallNs ? contender(1) : contender(2) / 2;
    calls.push_back(static_cast<int>(std::clamp(turn_ns / each, 1.0, 1e4)));
    untimed_calls.push_back(each > kLongCallNs ? 0 : std::max(calls.back() / 2, 1));
  }
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      before_turn();
      // Untimed, while this contender's threads wake and its data settles in cache.
      if (untimed_calls[i] > 0) contenders[i](untimed_calls[i]);
      samples[i].push_back(contenders[i](calls[i]) / calls[i]);
    }
  }
  return samples;
}

std::vector<double> time_in_turns(const std::vector<Contender>& contenders, int rounds,
                                  double turn_ns, const std::function<void()>& before_turn) {
  std::vector<double> medians;
  for (std::vector<double>& times : samples_in_turns(contenders, rounds, turn_ns, before_turn)) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[rounds / 2]);
  }
  return medians;
}

void append_rows(std::vector<Row>& rows, Row like, const Workload& workload,
                 const std::vector<double>& times) {
  like.ours_ns = times[0];
  like.limit_ns = times[1];
  if (workload.peers.empty()) rows.push_back(like);
  for (size_t i = 0; i < workload.peers.size(); ++i) {
    like.peer = workload.peers[i].name;
    like.peer_ns = times[2 + i];
    rows.push_back(like);
  }
}

}  // namespace sylvite::perf
