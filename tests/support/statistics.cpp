#include "support/statistics.h"

#include <array>

namespace sylvite::test {
namespace {

using Values = std::vector<double>;

constexpr std::array kNames = {"sum",          "abs_sum", "sqr_sum",       "norm_inf",
                               "norm_l1",      "norm_l2", "norm_diff_inf", "norm_diff_l1",
                               "norm_diff_l2", "min_max", "min_max_loc",   "count_non_zero",
                               "mean_std_dev"};

NormOptions norm_options(Statistic statistic, const StatisticInputs& inputs) {
  const int order = static_cast<int>(statistic) - static_cast<int>(Statistic::norm_inf);
  return {std::array{Norm::inf, Norm::l1, Norm::l2}[order % 3], inputs.mask};
}

Values flatten(double value) {
  return {value};
}
Values flatten(int64_t value) {
  return {static_cast<double>(value)};
}
Values flatten(const PerChannel& values) {
  return {values.begin(), values.end()};
}
Values flatten(const MinMax& range) {
  return {range.min, range.max};
}
Values flatten(const MinMaxLoc& found) {
  Values values = {found.min, found.max};
  for (const int64_t at : {found.min_at.x, found.min_at.y, found.max_at.x, found.max_at.y}) {
    values.push_back(static_cast<double>(at));
  }
  return values;
}
Values flatten(const MeanStdDev& moments) {
  Values values = flatten(moments.mean);
  values.insert(values.end(), moments.std_dev.begin(), moments.std_dev.end());
  return values;
}

template <class T>
Result<Values> flattened(const Result<T>& result) {
  if (!result) return result.status();
  return flatten(result.value());
}

}  // namespace

std::vector<Statistic> all_statistics() {
  std::vector<Statistic> all(kNames.size());
  for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Statistic>(i);
  return all;
}

const char* name(Statistic statistic) {
  return kNames[static_cast<int>(statistic)];
}

bool takes_other(Statistic statistic) {
  return statistic >= Statistic::norm_diff_inf && statistic <= Statistic::norm_diff_l2;
}

int max_channels(Statistic statistic) {
  return statistic == Statistic::min_max_loc || statistic == Statistic::count_non_zero ? 1 : 4;
}

int value_count(Statistic statistic, int channels) {
  if (statistic <= Statistic::sqr_sum) return channels;
  if (statistic == Statistic::mean_std_dev) return 2 * channels;
  if (statistic == Statistic::min_max_loc) return 6;
  return statistic == Statistic::min_max ? 2 : 1;
}

Result<Values> compute(Statistic statistic, const StatisticInputs& in, const Context& context) {
  switch (statistic) {
    case Statistic::sum: return flattened(sum(in.src, {in.mask}, context));
    case Statistic::abs_sum: return flattened(abs_sum(in.src, {in.mask}, context));
    case Statistic::sqr_sum: return flattened(sqr_sum(in.src, {in.mask}, context));
    case Statistic::min_max: return flattened(min_max(in.src, {in.mask}, context));
    case Statistic::min_max_loc: return flattened(min_max_loc(in.src, {in.mask}, context));
    case Statistic::count_non_zero: return flattened(count_non_zero(in.src, {in.mask}, context));
    case Statistic::mean_std_dev: return flattened(mean_std_dev(in.src, {in.mask}, context));
    default: break;
  }
  const NormOptions options = norm_options(statistic, in);
  return flattened(takes_other(statistic) ? norm_diff(in.src, in.other, options, context)
                                          : norm(in.src, options, context));
}

Status compute_into(Statistic statistic, const StatisticInputs& in, const MutableImageView& out,
                    const Context& context) {
  switch (statistic) {
    case Statistic::sum: return sum_into(in.src, out, {in.mask}, context);
    case Statistic::abs_sum: return abs_sum_into(in.src, out, {in.mask}, context);
    case Statistic::sqr_sum: return sqr_sum_into(in.src, out, {in.mask}, context);
    case Statistic::min_max: return min_max_into(in.src, out, {in.mask}, context);
    case Statistic::min_max_loc: return min_max_loc_into(in.src, out, {in.mask}, context);
    case Statistic::count_non_zero: return count_non_zero_into(in.src, out, {in.mask}, context);
    case Statistic::mean_std_dev: return mean_std_dev_into(in.src, out, {in.mask}, context);
    default: break;
  }
  const NormOptions options = norm_options(statistic, in);
  return takes_other(statistic) ? norm_diff_into(in.src, in.other, out, options, context)
                                : norm_into(in.src, out, options, context);
}

}  // namespace sylvite::test
