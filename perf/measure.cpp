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
  std::vector<double> call_ns;
  for (const Contender& contender : contenders) {
    contender(1);
    call_ns.push_back(contender(1));
  }
  std::vector<std::vector<double>> samples(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t turn = 0; turn < contenders.size(); ++turn) {
      // A large cache takes many calls to settle on other buffers, so no contender may always be
      // the one that follows the change.
      const size_t i = round % 2 == 0 ? turn : contenders.size() - 1 - turn;
      const auto calls = static_cast<int>(std::clamp(turn_ns / call_ns[i], 1.0, 1e4));
      before_turn();
      // Untimed, while this contender's threads wake and its data settles in cache.
      if (call_ns[i] < kLongCallNs) contenders[i](std::max(calls / 2, 1));
      call_ns[i] = samples[i].emplace_back(contenders[i](calls) / calls);
    }
  }
  return samples;
}

std::vector<double> medians_of(std::vector<std::vector<double>> samples) {
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

std::vector<double> time_in_turns(const std::vector<Contender>& contenders, int rounds,
                                  double turn_ns, const std::function<void()>& before_turn) {
  return medians_of(samples_in_turns(contenders, rounds, turn_ns, before_turn));
}

Row row_of(const Case& benchmark, const std::string& setting) {
  Row row;
  row.family = benchmark.family;
  row.name = benchmark.name;
  row.group = benchmark.group;
  row.total = benchmark.total;
  row.repeat = benchmark.repeat;
  row.setting = setting;
  return row;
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
