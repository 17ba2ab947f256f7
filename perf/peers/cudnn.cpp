// cuDNN's pooling, with its descriptors made beforehand. Of the integers it has only s8, channels
// last. Like ours, its max propagates NaN.
#include <cudnn.h>

#include "peers/agreement.h"
#include "peers/peers.h"
#include "peers/shared_library.h"

namespace sylvite::perf {
namespace {

cudnnHandle_t handle = nullptr;

const SharedLibrary& cudnn() {
  static const SharedLibrary kLibrary("libcudnn.so." + std::to_string(CUDNN_MAJOR));
  return kLibrary;
}

cudnnTensorDescriptor_t describe(const TensorView& view) {
  const TensorShape& shape = view.shape();
  std::vector<int> extents;
  for (const int64_t extent :
       {shape.batch(), shape.channels(), shape.depth(), shape.height(), shape.width()}) {
    extents.push_back(static_cast<int>(extent));
  }
  if (shape.spatial_axes() == 2) extents.erase(extents.begin() + 2);
  const cudnnDataType_t narrow = view.type() == Type::f16 ? CUDNN_DATA_HALF : CUDNN_DATA_INT8;
  cudnnTensorDescriptor_t tensor = nullptr;
  SYLVITE_CALL(cudnn(), cudnnCreateTensorDescriptor, &tensor);
  SYLVITE_CALL(cudnn(), cudnnSetTensorNdDescriptorEx, tensor,
               view.order() == TensorOrder::channels_first ? CUDNN_TENSOR_NCHW : CUDNN_TENSOR_NHWC,
               view.type() == Type::f32 ? CUDNN_DATA_FLOAT : narrow,
               static_cast<int>(extents.size()), extents.data());
  return tensor;
}

cudnnPoolingDescriptor_t describe(const PoolOptions& options, int axes) {
  std::vector<int> window, padding, stride;
  for (int axis = 0; axis < axes; ++axis) {
    window.push_back(static_cast<int>(options.window[axis]));
    padding.push_back(static_cast<int>(options.pad_before[axis]));
    stride.push_back(options.stride.size() > 0 ? static_cast<int>(options.stride[axis])
                                               : window[axis]);
  }
  cudnnPoolingDescriptor_t pooling = nullptr;
  SYLVITE_CALL(cudnn(), cudnnCreatePoolingDescriptor, &pooling);
  SYLVITE_CALL(cudnn(), cudnnSetPoolingNdDescriptor, pooling,
               options.kind == PoolKind::max ? CUDNN_POOLING_MAX
                                             : CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
               CUDNN_PROPAGATE_NAN, axes, window.data(), padding.data(), stride.data());
  return pooling;
}

void add_pool(Workload& workload, const PoolCall& call) {
  const Type type = call.src.type();
  const TensorOrder order = call.src.order();
  const bool has_type = type == Type::f32 || type == Type::f16 ||
                        (type == Type::s8 && order == TensorOrder::channels_last);
  if (!cudnn().is_installed() || !has_type || order == TensorOrder::nc4hw4 ||
      call.options.kind == PoolKind::l2 || call.options.dilation[0] != 1 ||
      !is_dense(call.src.storage()))
    return;
  const MutableImageView theirs = workload.allocate_like(call.ours.storage());
  const auto run = [=, pooling = describe(call.options, call.src.shape().spatial_axes()),
                    from = describe(call.src), to = describe(call.ours)] {
    const float one = 1;
    const float zero = 0;
    SYLVITE_CALL(cudnn(), cudnnPoolingForward, handle, pooling, &one, from, call.src.data(), &zero,
                 to, theirs.data());
  };
  const double error = call.options.kind == PoolKind::max ? 0 : 1;
  workload.peers.push_back(
      {"cudnn", run, [=] { require_close(call.ours.storage(), theirs, error); }});
}

const PeerFor<PoolCall> kPool(add_pool);
const PeerLibrary kCudnn(
    [] {
      if (!cudnn().is_installed()) return std::string("no cuDNN");
      int minor = 0;
      SYLVITE_CALL(cudnn(), cudnnGetProperty, MINOR_VERSION, &minor);
      return "cuDNN " + std::to_string(CUDNN_MAJOR) + "." + std::to_string(minor);
    },
    [](const Context& context) {
      if (!cudnn().is_installed()) return;
      if (handle == nullptr) SYLVITE_CALL(cudnn(), cudnnCreate, &handle);
      SYLVITE_CALL(cudnn(), cudnnSetStream, handle, static_cast<cudaStream_t>(context.stream));
    });

}  // namespace
}  // namespace sylvite::perf
