#include <sylvite/pool.h>
#include <sylvite/pool_conventions.h>

#include <cmath>
#include <vector>

#include "check.h"

namespace sv = sylvite;

namespace {

const float kRow[] = {2, 14, 8};

// Whether pooling that row gives these values, by the call and by a plan.
bool gives(const sv::PoolOptions& options, const std::vector<float>& expected,
           const sv::TensorShape& shape = {1, 1, 1, 3}) {
  const sv::TensorView src = sv::tensor(kRow, {shape});
  sv::Pool plan = sv::Pool::plan(src, options).value();
  plan = sv::Pool::plan(src, options, sv::Context()).value();
  std::vector<float> got(plan.output_layout().shape.width());
  const sv::MutableTensorView dst = sv::tensor(got.data(), plan.output_layout());
  bool is_right = plan.output_type() == sv::Type::f32 && got.size() == expected.size();
  for (int form = 0; form < 4 && is_right; ++form) {
    got.assign(got.size(), -1);
    is_right = (form == 0   ? sv::pool(src, dst, options)
                : form == 1 ? sv::pool(src, dst, options, sv::Context())
                : form == 2 ? plan.run(src, dst)
                            : plan.run(src, dst, sv::Context()))
                   .ok();
    for (size_t i = 0; i < got.size(); ++i)
      is_right = is_right && std::fabs(got[i] - expected[i]) < 1e-3F;
  }
  return is_right;
}

void own_options() {
  static_assert(sv::PerAxis().size() == 0 && sv::PerAxis(4)[2] == 4 &&
                sv::PerAxis(1, 2, 3)[2] == 3);
  CHECK(gives({sv::PoolKind::max, sv::kWholeAxis}, {14}));
  CHECK(gives({sv::PoolKind::l2, {1, 2}}, {10}));
  CHECK(gives(
      {sv::PoolKind::average, {1, 2}, {1, 2}, 1, sv::Padding::given, {0, 1}, 0, true, false, 0},
      {2, 11}));
  sv::PoolOptions options;
  CHECK(options.kind == sv::PoolKind::max && options.padding == sv::Padding::given);
  CHECK(options.pad_before[0] == 0 && options.pad_after[0] == 0 && !options.ceil);
  CHECK(options.count_padding[0] == 1 && options.zero_point == 0);
  options.window = {1, 2};
  options.stride = 1;
  options.padding = sv::Padding::same;
  CHECK(gives(options, {14, 14, 8}));
  options.padding = sv::Padding::same_lower;
  CHECK(gives(options, {2, 14, 14}));
  options.padding = sv::Padding::given;
  options.dilation = {1, 2};
  CHECK(gives(options, {8}));
}

void conventions() {
  constexpr auto kAverage = sv::PoolKind::average;
  const sv::PyTorchPool torch{{1, 2}, {1, 2}, {0, 1}, 1, false, true};
  CHECK(torch.kernel_size[1] == 2 && torch.stride[1] == 2 && torch.padding[1] == 1);
  CHECK(torch.dilation[1] == 1 && !torch.ceil_mode && torch.count_include_pad);
  CHECK(gives(sv::pytorch_pool(kAverage, torch), {1, 11}));
  CHECK(gives(sv::pytorch_pool(kAverage, {{1, 2}}), {8}));

  const sv::OnnxPool onnx{{1, 2}, {1, 2}, 0, {0, 1}, 1, sv::Padding::given, false, true};
  CHECK(onnx.kernel_shape[1] == 2 && onnx.strides[1] == 2 && onnx.pads_begin[1] == 0);
  CHECK(onnx.pads_end[1] == 1 && onnx.dilations[1] == 1 && onnx.auto_pad == sv::Padding::given);
  CHECK(!onnx.ceil_mode && onnx.count_include_pad && gives(sv::onnx_pool(kAverage, onnx), {8, 4}));
  CHECK(gives(sv::onnx_pool(kAverage, {{1, 2}}), {8, 11}));

  const sv::AclPool acl{{1, 2}, {1, 2}, {0, 1}, 0, false, true, 0};
  CHECK(acl.pool_size[1] == 2 && acl.stride[1] == 2 && acl.pad_top_left[1] == 1);
  CHECK(acl.pad_bottom_right[1] == 0 && !acl.ceil && acl.exclude_padding && acl.offset == 0);
  CHECK(gives(sv::acl_pool(kAverage, acl), {2, 11}));

  sv::MnnPool3D mnn{{1, 1, 2}, {1, 1, 2}, {0, 0, 1}, sv::MnnPool3D::PadType::caffe};
  const sv::TensorShape volume(1, 1, 1, 1, 3);
  CHECK(mnn.kernels[2] == 2 && mnn.strides[2] == 2 && mnn.pads[2] == 1);
  CHECK(gives(sv::mnn_pool(kAverage, mnn), {1, 11}, volume));
  mnn.pad_type = sv::MnnPool3D::PadType::valid;
  CHECK(gives(sv::mnn_pool(kAverage, mnn), {8}, volume));
  mnn.pad_type = sv::MnnPool3D::PadType::same;
  CHECK(gives(sv::mnn_pool(kAverage, mnn), {8, 8}, volume));
}

}  // namespace

int main() {
  own_options();
  conventions();
  return failures;
}
