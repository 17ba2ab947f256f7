// Other frameworks' pooling attributes, under their names and with their defaults, as PoolOptions.
#pragma once

#include "sylvite/pool.h"

namespace sylvite {

// MaxPool2d, MaxPool3d, AvgPool2d and AvgPool3d.
struct PyTorchPool {
  PerAxis kernel_size = {};
  PerAxis stride = {};
  PerAxis padding = 0;
  PerAxis dilation = 1;
  bool ceil_mode = false;
  bool count_include_pad = true;
};

constexpr PoolOptions pytorch_pool(PoolKind kind, const PyTorchPool& layer) {
  return {kind,          layer.kernel_size, layer.stride,    layer.dilation,         Padding::given,
          layer.padding, layer.padding,     layer.ceil_mode, layer.count_include_pad};
}

// MaxPool and AveragePool. The two halves of `pads` are apart; auto_pad's SAME_UPPER is `same`.
struct OnnxPool {
  PerAxis kernel_shape = {};
  PerAxis strides = 1;
  PerAxis pads_begin = 0;
  PerAxis pads_end = 0;
  PerAxis dilations = 1;
  Padding auto_pad = Padding::given;
  bool ceil_mode = false;
  bool count_include_pad = false;
};

constexpr PoolOptions onnx_pool(PoolKind kind, const OnnxPool& node) {
  return {kind,           node.kernel_shape, node.strides,
          node.dilations, node.auto_pad,     node.pads_begin,
          node.pads_end,  node.ceil_mode,    node.count_include_pad};
}

// Arm Compute Library's PoolingLayerInfo. Pairs are {y, x}, the reverse of its own order.
struct AclPool {
  PerAxis pool_size = {};
  PerAxis stride = 1;
  PerAxis pad_top_left = 0;
  PerAxis pad_bottom_right = 0;
  bool ceil = false;
  bool exclude_padding = false;
  Integer offset = 0;  // Of a QASYMM8 tensor.
};

constexpr PoolOptions acl_pool(PoolKind kind, const AclPool& info) {
  return {kind,
          info.pool_size,
          info.stride,
          1,
          Padding::given,
          info.pad_top_left,
          info.pad_bottom_right,
          info.ceil,
          !info.exclude_padding,
          info.offset};
}

// MNN's Pool3D. `pads` matter in Caffe mode alone.
struct MnnPool3D {
  enum class PadType { caffe, valid, same };

  PerAxis kernels = {};
  PerAxis strides = 1;
  PerAxis pads = 0;
  PadType pad_type = PadType::caffe;
};

constexpr PoolOptions mnn_pool(PoolKind kind, const MnnPool3D& op) {
  const bool caffe = op.pad_type == MnnPool3D::PadType::caffe;
  const Padding padding = op.pad_type == MnnPool3D::PadType::same ? Padding::same : Padding::given;
  const PerAxis pads = caffe ? op.pads : PerAxis(0);
  return {kind, op.kernels, op.strides, 1, padding, pads, pads, false, {false, caffe, caffe}};
}

}  // namespace sylvite
