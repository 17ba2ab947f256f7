#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

using Run = std::function<void()>;

// A user would reach for cvtColor() where it has the same result, since it is the faster.
Run mixing(const test::PointwiseJob& job, const cv::Mat& src, const cv::Mat& dst) {
  const std::map<int, int> codes = {
      {1, cv::COLOR_GRAY2BGR}, {3, cv::COLOR_BGR2RGB}, {4, cv::COLOR_BGRA2RGB}};
  if (codes.count(job.channels) > 0 && job.type != Type::s16)
    return [=, code = codes.at(job.channels)] { cv::cvtColor(src, dst, code); };
  const ChannelList& from = job.options.channels;
  return [src, dst, pairs = std::vector{from[0], 0, from[1], 1, from[2], 2}] {
    cv::mixChannels(src, dst, pairs);
  };
}

// `b` is a cv::Mat or a cv::Scalar. OpenCV has no select, and no weighted sum with a number.
template <class Second>
std::map<std::string, Run> calls_for(const test::PointwiseJob& job, const cv::Mat& a,
                                     const Second& b, const cv::Mat& dst) {
  const double first = job.options.numbers[0][0], second = job.options.numbers[1][0],
               third = job.options.numbers[2][0];
  std::map<std::string, Run> calls = {
      {"add", [=] { cv::add(a, b, dst); }},
      {"subtract", [=] { cv::subtract(a, b, dst); }},
      {"abs_diff", [=] { cv::absdiff(a, b, dst); }},
      {"minimum", [=] { cv::min(cv::InputArray(a), cv::InputArray(b), cv::OutputArray(dst)); }},
      {"maximum", [=] { cv::max(cv::InputArray(a), cv::InputArray(b), cv::OutputArray(dst)); }},
      {"multiply", [=] { cv::multiply(a, b, dst, first); }},
      {"divide", [=] { cv::divide(a, b, dst, first); }},
      {"bitwise_and", [=] { cv::bitwise_and(a, b, dst); }},
      {"bitwise_or", [=] { cv::bitwise_or(a, b, dst); }},
      {"bitwise_xor", [=] { cv::bitwise_xor(a, b, dst); }},
      {"bitwise_not", [=] { cv::bitwise_not(a, dst); }},
      {"compare", [=] { cv::compare(a, b, dst, cv::CMP_GT); }},
      {"in_range", [=] { cv::inRange(a, cv::Scalar::all(first), cv::Scalar::all(second), dst); }},
      {"threshold", [=] { cv::threshold(a, dst, first, second, cv::THRESH_BINARY); }},
      {"convert", [=] { a.convertTo(dst, dst.depth(), first, second); }},
      {"lookup", [=] { cv::LUT(a, b, dst); }},
      {"mix_channels", mixing(job, a, dst)},
      {"to_gray", [=] {
         cv::cvtColor(a, dst, a.channels() == 3 ? cv::COLOR_RGB2GRAY : cv::COLOR_RGBA2GRAY);
       }}};
  if (!job.takes_numbers)
    calls["add_weighted"] = [=] { cv::addWeighted(a, first, b, second, third, dst); };
  if (job.type == Type::f32) calls["magnitude"] = [=] { cv::magnitude(a, b, dst); };
  return calls;
}

void add_pointwise(Workload& workload, const PointwiseCall& call) {
  const test::PointwiseJob& job = call.job;
  const ImageView theirs = workload.allocate_like(call.ours);
  const cv::Mat a = mat_of(call.images[0]), dst = mat_of(theirs);
  const auto calls =
      job.takes_numbers
          ? calls_for(job, a, cv::Scalar::all(job.options.operands[1].numbers()[0]), dst)
          : calls_for(job, a, mat_of(call.images[1]), dst);
  if (calls.count(job.op->name) == 0) return;
  add_opencv(workload, calls.at(job.op->name), [=] { require_same_elements(call.ours, theirs); });
}

const PeerFor<PointwiseCall> kPointwise(add_pointwise);

}  // namespace
}  // namespace sylvite::perf
