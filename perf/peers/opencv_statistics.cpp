#include <array>
#include <memory>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

using test::Statistic;
using Values = std::array<double, 8>;

// Empty where OpenCV has no such call. With one channel, two of its norms are sums.
std::function<void(Values&)> opencv_call(Statistic statistic, const test::StatisticInputs& inputs) {
  const cv::Mat src = mat_of(inputs.src);
  const cv::Mat other = mat_of(inputs.other);
  const cv::Mat mask = mat_of(inputs.mask.value_or(ImageView()));
  const auto norm = [=](int kind) -> std::function<void(Values&)> {
    const bool is_for_each_channel =
        statistic == Statistic::abs_sum || statistic == Statistic::sqr_sum;
    if (is_for_each_channel && src.channels() > 1) return {};
    if (other.empty()) return [=](Values& out) { out[0] = cv::norm(src, kind, mask); };
    return [=](Values& out) { out[0] = cv::norm(src, other, kind, mask); };
  };
  switch (statistic) {
    case Statistic::sum:
      // cv::sum takes no mask. cv::mean does the same work, and users multiply by the count.
      if (!mask.empty()) {
        return [=, count = cv::countNonZero(mask)](Values& out) {
          std::copy_n((cv::mean(src, mask) * count).val, 4, out.begin());
        };
      }
      return [=](Values& out) { std::copy_n(cv::sum(src).val, 4, out.begin()); };
    case Statistic::sqr_sum: return norm(cv::NORM_L2SQR);
    case Statistic::norm_inf:
    case Statistic::norm_diff_inf: return norm(cv::NORM_INF);
    case Statistic::abs_sum:
    case Statistic::norm_l1:
    case Statistic::norm_diff_l1: return norm(cv::NORM_L1);
    case Statistic::norm_l2:
    case Statistic::norm_diff_l2: return norm(cv::NORM_L2);
    case Statistic::min_max:
      if (!mask.empty() && src.channels() > 1) return {};
      return [=](Values& out) { cv::minMaxIdx(src, out.data(), &out[1], nullptr, nullptr, mask); };
    case Statistic::min_max_loc:
      return [=](Values& out) {
        cv::Point low;
        cv::Point high;
        cv::minMaxLoc(src, out.data(), &out[1], &low, &high, mask);
        std::copy_n(std::array{low.x, low.y, high.x, high.y}.begin(), 4, &out[2]);
      };
    case Statistic::count_non_zero:
      if (!mask.empty()) return {};
      return [=](Values& out) { out[0] = cv::countNonZero(src); };
    case Statistic::mean_std_dev:
      return [=](Values& out) {
        cv::Scalar mean;
        cv::Scalar deviation;
        cv::meanStdDev(src, mean, deviation, mask);
        std::copy_n(mean.val, src.channels(), out.begin());
        std::copy_n(deviation.val, src.channels(), out.begin() + src.channels());
      };
  }
  return {};
}

void add_statistic(Workload& workload, const StatisticCall& wanted) {
  const Statistic statistic = wanted.statistic;
  const test::StatisticInputs& inputs = wanted.inputs;
  const ImageView ours = wanted.ours;
  const auto call = opencv_call(statistic, inputs);
  if (!call) return;
  const auto theirs = std::make_shared<Values>();
  // OpenCV adds f32 in f32 for a while, so a sum of mixed signs is only this near.
  const double slack = inputs.src.type() == Type::f32 && statistic == Statistic::sum ? 100 : 1e-4;
  const auto check = [=] {
    const test::Pixels values = download(ours);
    for (int i = 0; i < values.size(); ++i) require_close(values[i], theirs->at(i), 1e-4, slack);
  };
  add_opencv(workload, [=] { call(*theirs); }, check);
}

const PeerFor<StatisticCall> kStatistics(add_statistic);

}  // namespace
}  // namespace sylvite::perf
