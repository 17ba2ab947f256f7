#include "support/statistics.h"

#include <algorithm>

#include "conformance/case.h"

namespace sylvite::test {

bool check_statistic(CaseRun& run) {
  std::string wanted = run.op();
  if (wanted == "norm") {
    wanted += (run.has_input("other") ? "_diff_" : "_") + run.option("norm").get<std::string>();
  }
  const std::vector<Statistic> all = all_statistics();
  const auto found =
      std::find_if(all.begin(), all.end(), [&](Statistic s) { return wanted == name(s); });
  if (found == all.end()) return false;

  StatisticInputs inputs{run.input("src")};
  if (takes_other(*found)) inputs.other = run.input("other");
  if (run.has_input("mask")) inputs.mask = run.input("mask");
  const auto result = compute(*found, inputs, run.context());
  if (!run.expect_status(result.status())) return true;

  const std::vector<double>& values = result.value();
  const auto part = [&](int64_t first, int64_t count) {
    return std::vector<double>(values.begin() + first, values.begin() + first + count);
  };
  if (*found == Statistic::mean_std_dev) {
    run.expect_values("mean", part(0, inputs.src.channels()));
    run.expect_values("std_dev", part(inputs.src.channels(), inputs.src.channels()));
  } else if (*found == Statistic::min_max || *found == Statistic::min_max_loc) {
    run.expect_values("min", part(0, 1));
    run.expect_values("max", part(1, 1));
  } else {
    run.expect_values("value", values);
  }
  if (*found == Statistic::min_max_loc) {
    run.expect_values("min_at", part(2, 2));
    run.expect_values("max_at", part(4, 2));
  }
  return true;
}

}  // namespace sylvite::test
