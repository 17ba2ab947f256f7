#include <sylvite/statistics.h>

#include <vector>

#include "check.h"

namespace sv = sylvite;
using Values = std::vector<double>;

int main() {
  const int16_t pixels[] = {-3, 4, 0, 11}, others[] = {-3, 1, 4, 11};
  const uint8_t first_two[] = {1, 255, 0, 0};
  const sv::ImageView src = sv::image(pixels, {2, 2}), other = sv::image(others, {2, 2});
  sv::StatisticsOptions masked;
  masked.mask = sv::image(first_two, {2, 2});
  const sv::Context context;

  const sv::PerChannel sums = sv::sum(sv::image(pixels, {1, 2, 2})).value();
  CHECK(sums.size() == 2 && sums[1] == 15 && Values(sums.begin(), sums.end()) == Values{-3, 15});
  CHECK(sv::PerChannel().size() == 0 && sv::PerChannel(sums.begin(), 1)[0] == -3);
  CHECK(sv::sum(src, masked, context).value()[0] == 1);
  CHECK(sv::abs_sum(src).value()[0] == 18 && sv::abs_sum(src, masked, context).value()[0] == 7);
  CHECK(sv::sqr_sum(src).value()[0] == 146 && sv::sqr_sum(src, masked, context).value()[0] == 25);
  CHECK(sv::count_non_zero(src).value() == 3 &&
        sv::count_non_zero(src, masked, context).value() == 2);

  sv::NormOptions l2;
  l2.mask = masked.mask;
  CHECK(l2.norm == sv::Norm::l2 && sv::norm(src, l2, context).value() == 5);
  CHECK(sv::norm(src, {sv::Norm::inf}).value() == 11 &&
        sv::norm(src.region({0, 0, 2, 1})).value() == 5);
  CHECK(sv::norm_diff(src, other).value() == 5);
  CHECK(sv::norm_diff(src, other, {sv::Norm::l1, masked.mask}, context).value() == 3);

  const auto [least, greatest] = sv::min_max(src).value();
  const sv::MinMax range = sv::min_max(src, masked, context).value();
  CHECK(least == -3 && greatest == 11 && range.min == -3 && range.max == 4);
  const auto [low, high, low_at, high_at] = sv::min_max_loc(src).value();
  CHECK(low == -3 && high == 11 && low_at == sv::Point{0, 0} && high_at != low_at);
  const sv::MinMaxLoc found = sv::min_max_loc(src, masked, context).value();
  CHECK(found.min == -3 && found.max == 4 && found.min_at.x == 0 && found.max_at.y == 0);
  const auto [x, y] = found.max_at;
  CHECK(x == 1 && y == 0);
  const auto [mean, deviation] = sv::mean_std_dev(src).value();
  const sv::MeanStdDev moments = sv::mean_std_dev(src, masked, context).value();
  CHECK(mean[0] == 3 && deviation.size() == 1 && moments.mean[0] == 0.5 &&
        moments.std_dev[0] == 3.5);

  Values got;
  const auto out = [&](int count) {
    got.assign(count, -1);
    return sv::image(got.data(), {count, 1});
  };
  CHECK(sv::sum_into(src, out(1)) && got[0] == 12);
  CHECK(sv::sum_into(src, out(1), masked, context) && got[0] == 1);
  CHECK(sv::abs_sum_into(src, out(1)) && got[0] == 18);
  CHECK(sv::abs_sum_into(src, out(1), masked, context) && got[0] == 7);
  CHECK(sv::sqr_sum_into(src, out(1)) && got[0] == 146);
  CHECK(sv::sqr_sum_into(src, out(1), masked, context) && got[0] == 25);
  CHECK(sv::norm_into(src.region({0, 0, 2, 1}), out(1)) && got[0] == 5);
  CHECK(sv::norm_into(src, out(1), l2, context) && got[0] == 5);
  CHECK(sv::norm_diff_into(src, other, out(1)) && got[0] == 5);
  CHECK(sv::norm_diff_into(src, other, out(1), l2, context) && got[0] == 3);
  CHECK(sv::min_max_into(src, out(2)) && got == Values{-3, 11});
  CHECK(sv::min_max_into(src, out(2), masked, context) && got == Values{-3, 4});
  CHECK(sv::min_max_loc_into(src, out(6)) && got == Values{-3, 11, 0, 0, 1, 1});
  CHECK(sv::min_max_loc_into(src, out(6), masked, context) && got == Values{-3, 4, 0, 0, 1, 0});
  CHECK(sv::count_non_zero_into(src, out(1)) && got[0] == 3);
  CHECK(sv::count_non_zero_into(src, out(1), masked, context) && got[0] == 2);
  CHECK(sv::mean_std_dev_into(src, out(2)) && got[0] == 3);
  CHECK(sv::mean_std_dev_into(src, out(2), masked, context) && got == Values{0.5, 3.5});
  return failures;
}
