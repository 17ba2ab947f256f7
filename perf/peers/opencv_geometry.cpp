#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

int method_of(Interpolation method) {
  return std::array<int, 6>{cv::INTER_NEAREST,
                            cv::INTER_NEAREST,
                            cv::INTER_LINEAR,
                            cv::INTER_CUBIC,
                            -1,
                            cv::INTER_AREA}[static_cast<int>(method)];
}

int border_of(Border border) {
  return border == Border::constant    ? cv::BORDER_CONSTANT
         : border == Border::replicate ? cv::BORDER_REPLICATE
                                       : cv::BORDER_REFLECT_101;
}

// It has no antialiasing, and its area is another filter once either side grows.
void add_resize(Workload& workload, const ResizeCall& call) {
  const Interpolation method = call.options.interpolation;
  const bool only_grows =
      call.ours.width() >= call.src.width() && call.ours.height() >= call.src.height();
  if (call.is_antialiased() && (!only_grows || method != Interpolation::bilinear)) return;
  if (method == Interpolation::area && !call.shrinks() && !only_grows) return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [=, src = mat_of(call.src), dst = mat_of(theirs)] {
    cv::resize(src, dst, dst.size(), 0, 0,
               method == Interpolation::nearest ? cv::INTER_NEAREST_EXACT : method_of(method));
  };
  add_opencv(workload, run,
             [=] { require_alike(call.ours, theirs, call.picks() ? kPickLevels : kBlendLevels); });
}

void add_warp(Workload& workload, const WarpCall& call) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const cv::Mat matrix = cv::Mat(call.is_perspective ? 3 : 2, 3, CV_64F,
                                 const_cast<double*>(call.matrix.rows[0].data()))
                             .clone();
  const int flags = method_of(call.options.interpolation) | cv::WARP_INVERSE_MAP,
            border = border_of(call.options.border);
  const auto run = [=, src = mat_of(call.src), dst = mat_of(theirs)] {
    if (call.is_perspective)
      return cv::warpPerspective(src, dst, matrix, dst.size(), flags, border);
    cv::warpAffine(src, dst, matrix, dst.size(), flags, border);
  };
  add_opencv(workload, run, [=] { require_alike(call.ours, theirs, kBlendLevels); });
}

void add_move(Workload& workload, const MoveCall& call) {
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [options = call.options, src = mat_of(call.src), dst = mat_of(theirs)] {
    if (const auto* own = std::get_if<FlipOptions>(&options))
      return cv::flip(src, dst, own->horizontal ? 1 : 0);
    if (const auto* own = std::get_if<RotateOptions>(&options))
      return cv::rotate(src, dst, static_cast<int>(own->degrees / 90 - 1));
    const auto* own = std::get_if<PadOptions>(&options);
    if (own == nullptr) return cv::transpose(src, dst);
    cv::copyMakeBorder(src, dst, static_cast<int>(own->top), static_cast<int>(own->bottom),
                       static_cast<int>(own->left), static_cast<int>(own->right),
                       border_of(own->border));
  };
  add_opencv(workload, run, [=] { require_close(call.ours, theirs, 0); });
}

const PeerFor<ResizeCall> kResize(add_resize);
const PeerFor<WarpCall> kWarp(add_warp);
const PeerFor<MoveCall> kMove(add_move);

}  // namespace
}  // namespace sylvite::perf
