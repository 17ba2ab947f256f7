// What OpenCV's users call to pool an image: resize to bin it, and dilate or blur at a stride of 1.
#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

bool is_image(const TensorView& view) {
  const TensorShape& shape = view.shape();
  return view.order() == TensorOrder::channels_last && shape.spatial_axes() == 2 &&
         shape.batch() == 1 && shape.channels() <= 4 && view.type() != Type::f16 &&
         view.type() != Type::s8;
}

ImageView image_of(const TensorView& view) {
  const TensorShape& shape = view.shape();
  return {view.data(),
          view.type(),
          {shape.width(), shape.height(), shape.channels(), view.storage().row_bytes()}};
}

// The cases' windows are square.
void add_pool(Workload& workload, const PoolCall& call) {
  const PoolOptions& options = call.options;
  if (!is_image(call.src) || options.dilation[0] != 1) return;
  const ImageView ours = image_of(call.ours);
  const ImageView theirs = workload.allocate_like(ours);
  const cv::Mat src = mat_of(image_of(call.src));
  const cv::Mat dst = mat_of(theirs);
  const auto side = static_cast<int>(options.window[0]);
  const int64_t stride = options.stride.size() > 0 ? options.stride[0] : side;
  const auto add = [&](const std::function<void()>& run, double error) {
    add_opencv(workload, run, [=] { require_close(ours, theirs, error); });
  };
  if (options.kind == PoolKind::average && stride == side && options.pad_before[0] == 0) {
    const cv::Mat whole_bins = src({0, 0, dst.cols * side, dst.rows * side});
    return add([=] { cv::resize(whole_bins, dst, dst.size(), 0, 0, cv::INTER_AREA); }, 1);
  }
  if (stride != 1 || src.size() != dst.size()) return;
  if (options.kind == PoolKind::max) {
    const cv::Mat square = cv::getStructuringElement(cv::MORPH_RECT, {side, side});
    add([=] { cv::dilate(src, dst, square); }, 0);
  } else if (options.kind == PoolKind::average) {
    add([=] { cv::blur(src, dst, {side, side}, {-1, -1}, cv::BORDER_CONSTANT); }, 1);
  }
}

const PeerFor<PoolCall> kPool(add_pool);

}  // namespace
}  // namespace sylvite::perf
