// Every statistic behind one signature, so that a test can walk them all.
#pragma once

#include <sylvite/sylvite.h>

#include <optional>
#include <ostream>
#include <vector>

namespace sylvite::test {

enum class Statistic {
  sum,
  abs_sum,
  sqr_sum,
  norm_inf,
  norm_l1,
  norm_l2,
  norm_diff_inf,
  norm_diff_l1,
  norm_diff_l2,
  min_max,
  min_max_loc,
  count_non_zero,
  mean_std_dev,
};

std::vector<Statistic> all_statistics();
const char* name(Statistic statistic);
bool takes_other(Statistic statistic);
int max_channels(Statistic statistic);
int value_count(Statistic statistic, int channels);

inline std::ostream& operator<<(std::ostream& stream, Statistic statistic) {
  return stream << name(statistic);
}

struct StatisticInputs {
  ImageView src;
  ImageView other = {};
  std::optional<ImageView> mask = {};
};

// By the form that returns, with the values in the order that the other form writes them.
Result<std::vector<double>> compute(Statistic statistic, const StatisticInputs& inputs,
                                    const Context& context);
Status compute_into(Statistic statistic, const StatisticInputs& inputs, const MutableImageView& out,
                    const Context& context);

}  // namespace sylvite::test
