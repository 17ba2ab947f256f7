#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

// OpenCV adds in f32.
void add_reduce(Workload& workload, const ReduceCall& call) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const int op = std::array{cv::REDUCE_SUM, cv::REDUCE_AVG, cv::REDUCE_MIN,
                            cv::REDUCE_MAX}[static_cast<int>(call.options.op)];
  const bool to_row = call.options.to == ReduceTo::row;
  const auto run = [=, src = mat_of(call.src), dst = mat_of(theirs)] {
    cv::reduce(src, dst, to_row ? 0 : 1, op, dst.depth());
  };
  const auto count = static_cast<double>(to_row ? call.src.height() : call.src.width());
  const double error = op == cv::REDUCE_SUM ? count : op == cv::REDUCE_AVG ? 1 : 0;
  add_opencv(workload, run, [=] { require_close(call.ours, theirs, error); });
}

void add_normalize(Workload& workload, const NormalizeCall& call) {
  const cv::Mat mask = mat_of(call.options.mask.value_or(ImageView()));
  if (!mask.empty() && call.src.channels() > 1 && call.options.norm == NormalizeBy::min_max) return;
  const ImageView theirs = workload.allocate_like(call.ours);
  for (const ImageView& kept_outside_mask : {call.ours, theirs}) mat_of(kept_outside_mask).setTo(0);
  const int norm = std::array{cv::NORM_INF, cv::NORM_L1, cv::NORM_L2,
                              cv::NORM_MINMAX}[static_cast<int>(call.options.norm)];
  const auto run = [=, src = mat_of(call.src), dst = mat_of(theirs)] {
    cv::normalize(src, dst, call.options.alpha, call.options.beta, norm, dst.depth(), mask);
  };
  const double error = test::is_float(theirs.type()) ? 1e-2 : 1;
  add_opencv(workload, run, [=] { require_close(call.ours, theirs, error); });
}

// Its s32 wraps as our u32 does.
void add_integral(Workload& workload, const IntegralCall& call) {
  const ImageView ours(call.ours.data(), call.ours.type() == Type::f64 ? Type::f64 : Type::s32,
                       call.ours.layout());
  const ImageView theirs = workload.allocate_like(ours);
  const auto run = [src = mat_of(call.src), dst = mat_of(theirs)] {
    cv::integral(src, dst, dst.depth());
  };
  const double error = call.src.type() == Type::f32 ? 1 : 0;
  add_opencv(workload, run, [=] { require_close(ours, theirs, error); });
}

const PeerFor<ReduceCall> kReduce(add_reduce);
const PeerFor<NormalizeCall> kNormalize(add_normalize);
const PeerFor<IntegralCall> kIntegral(add_integral);

}  // namespace
}  // namespace sylvite::perf
