// Pooling over two or three axes.
//
//   Types      f32, f16, s8, u8, s16, u16; l2 and lp take the floats only
//   Orders     channels first, channels last, nc4hw4; dst has src's type and order
//
// On CUDA, pooling is one launch on the context's stream, needs no scratch and does not wait.
// docs/ops.md gives the output's size, the average's divisor and the accuracy.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/tensor.h"

namespace sylvite {

// One value for every spatial axis, or one for each, outermost first.
class PerAxis {
 public:
  constexpr PerAxis() = default;
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, Integer>>>
  constexpr PerAxis(T all) : values_{Integer(all)}, count_(1) {}
  constexpr PerAxis(Integer height, Integer width) : values_{height, width}, count_(2) {}
  constexpr PerAxis(Integer depth, Integer height, Integer width)
      : values_{depth, height, width}, count_(3) {}

  // How many values were given.
  constexpr int size() const { return count_; }
  constexpr int64_t operator[](int axis) const {
    return values_[count_ == 1 ? 0 : static_cast<size_t>(axis)];
  }

 private:
  std::array<int64_t, 3> values_ = {};
  int count_ = 0;
};

// As a window: the whole extent, for global pooling.
constexpr int kWholeAxis = -1;

enum class PoolKind {
  max,
  average,
  l2,  // The root of the mean of the squares, as in Arm Compute Library.
  min,
  lp,  // The p-th root of the sum of |x|^p, as in ONNX and PyTorch.
};

enum class Padding {
  given,       // By pad_before and pad_after.
  same,        // What makes the output ceil(size / stride), with the odd cell after,
  same_lower,  // or before.
};

struct PoolOptions {
  PoolKind kind = PoolKind::max;
  PerAxis window = {};  // Required.
  PerAxis stride = {};  // By default, the window.
  PerAxis dilation = 1;
  Padding padding = Padding::given;
  PerAxis pad_before = 0;
  PerAxis pad_after = 0;
  bool ceil = false;             // Whether the output's size is rounded up.
  PerAxis count_padding = true;  // Whether padding counts in an average's divisor.
  Integer zero_point = 0;        // What counted padding holds, in an integer tensor.
  double p = 2;                  // Only for lp; above 0.
};

Status pool(const TensorView& src, const MutableTensorView& dst, const PoolOptions& options,
            const Context& context = {});

// How a cell's place is counted.
enum class PoolIndexing {
  in_plane,              // (z * height + y) * width + x, as in PyTorch.
  in_tensor,             // That, after the cells of earlier samples and channels, as in ONNX.
  in_tensor_by_columns,  // ONNX's storage_order 1: (x * height + y) * depth + z, after those cells.
};

// For max and min. `indices` is s32, and otherwise like dst. It gets the place of the window's
// first cell that has dst's value, or of its last NaN. On CUDA this is two launches.
Status pool_with_indices(const TensorView& src, const MutableTensorView& dst,
                         const MutableTensorView& indices, const PoolOptions& options,
                         PoolIndexing indexing = PoolIndexing::in_plane,
                         const Context& context = {});

// Options checked once, for many tensors. Threads may share it.
class Pool {
 public:
  // Only the type and layout of `src` matter: its pointer may be null.
  static Result<Pool> plan(const TensorView& src, const PoolOptions& options,
                           const Context& context = {});

  Pool(Pool&& other) noexcept;
  Pool& operator=(Pool&& other) noexcept;
  ~Pool();

  // `src` must be laid out as planned. `dst` may have any pitch.
  Status run(const TensorView& src, const MutableTensorView& dst,
             const Context& context = {}) const;

  Type output_type() const { return src_.type(); }
  // With no padding, in the source's order and on its device.
  TensorLayout output_layout() const { return {output_shape_, src_.order(), 0, src_.device()}; }

 private:
  struct State;
  Pool();

  TensorView src_;
  TensorShape output_shape_;
  std::unique_ptr<State> state_;
};

}  // namespace sylvite
