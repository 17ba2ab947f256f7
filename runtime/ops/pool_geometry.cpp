#include "ops/pool_geometry.h"

#include <algorithm>
#include <cinttypes>

#include "core/failure.h"
#include "core/tensor_checks.h"
#include "descriptors.h"
#include "ops/value_range.h"

namespace sylvite::detail {
namespace {

constexpr StatusCode kInvalid = StatusCode::invalid_argument;

Status check_kind(const char* op, Type type, const PoolOptions& options) {
  const bool is_float = type == Type::f16 || type == Type::f32;
  SYLVITE_TRY(check_choice(op, "kind", options.kind));
  if ((options.kind == PoolKind::l2 || options.kind == PoolKind::lp) && !is_float) {
    return failure(StatusCode::unsupported, "%s: src is %s; %s takes f32 or f16", op, name(type),
                   word_for(options.kind));
  }
  if (options.kind == PoolKind::lp && !(options.p > 0))
    return failure(kInvalid, "%s: options.p is %g; it must be above 0", op, options.p);
  if (options.kind != PoolKind::lp && options.p != 2)
    return failure(kInvalid, "%s: options.p is %g, but only lp takes one", op, options.p);
  const ValueRange range = is_float ? ValueRange{0, 0} : range_of(type);
  if (options.zero_point >= range.least && options.zero_point <= range.most) return {};
  return failure(kInvalid,
                 "%s: options.zero_point is %" PRId64 "; for %s it must be %" PRId64 " to %" PRId64,
                 op, int64_t{options.zero_point}, name(type), range.least, range.most);
}

constexpr int64_t kNever = INT64_MAX;

// The least count for which count * step % modulus is from `least` to `most`, which are positive
// and under the modulus. As in Euclid's algorithm, it takes a logarithmic number of steps.
int64_t first_multiple_within(int64_t step, int64_t modulus, int64_t least, int64_t most) {
  step %= modulus;
  if (step == 0) return kNever;
  int64_t wraps = 0;
  if ((least + step - 1) / step * step > most)
    wraps = first_multiple_within(modulus, step, step - most % step, step - least % step);
  return wraps == kNever ? kNever : (wraps * modulus + least + step - 1) / step;
}

// Of a window's cells, the first that is not in the padding before the axis.
int64_t first_cell_inside(const PoolAxis& axis, int64_t output) {
  const int64_t start = output * axis.stride - axis.pad;
  const int64_t skipped = start >= 0 ? 0 : (axis.dilation - 1 - start) / axis.dilation;
  return skipped < axis.window ? start + skipped * axis.dilation : kNever;
}

// The first window whose cells fall on both sides of the axis and not in it.
int64_t first_to_step_over(const PoolAxis& axis) {
  const int64_t cell = first_cell_inside(axis, 0);
  if (axis.dilation <= axis.size || cell >= axis.size) return kNever;
  return first_multiple_within(axis.stride, axis.dilation, axis.size - cell,
                               axis.dilation - 1 - cell);
}

// One axis of the options.
class AxisReader {
 public:
  AxisReader(const char* op, const char* name, int index, int axes)
      : op_(op), name_(name), index_(index), axes_(axes) {}

  Status find(int64_t size, const PoolOptions& options, PoolAxis& axis) {
    SYLVITE_TRY(read_options(size, options));
    const int64_t span = (window_ - 1) * dilation_ + 1;
    const int64_t outputs = options.padding == Padding::given
                                ? outputs_given(size, span, options.ceil)
                                : pad_to_same(size, span, options.padding);
    if (outputs == 0 && options.padding == Padding::given) {
      return failure(kInvalid,
                     "%s: the window spans %" PRId64 " in %s, but the padded %s is %" PRId64, op_,
                     span, name_, name_, size + before_ + after_);
    }
    if (std::max(size + before_ + after_, (outputs - 1) * stride_ + span) > kMaxExtent) {
      return failure(kInvalid, "%s: the padded %s is past the limit of 2^31-1", op_, name_);
    }
    const auto narrow = [](int64_t value) { return static_cast<int>(value); };
    axis = {narrow(size),
            narrow(outputs),
            narrow(window_),
            narrow(outputs > 1 ? stride_ : std::min<int64_t>(stride_, 2)),
            narrow(window_ > 1 ? dilation_ : 1),
            narrow(before_),
            narrow(counts_ != 0 ? -before_ : 0),
            narrow(counts_ != 0 ? size + after_ : size)};
    return check_windows(axis);
  }

 private:
  Status read(const char* field, const PerAxis& values, int64_t least, int64_t& value) const {
    if (values.size() != 1 && values.size() != axes_) {
      return failure(kInvalid, "%s: options.%s has %d values; for this tensor it needs 1 or %d",
                     op_, field, values.size(), axes_);
    }
    value = values[index_];
    if (value >= least && value <= kMaxExtent) return {};
    return failure(kInvalid,
                   "%s: options.%s is %" PRId64 " in %s; it must be %" PRId64 " to 2^31-1", op_,
                   field, value, name_, least);
  }

  Status read_options(int64_t size, const PoolOptions& options) {
    const Status window = read("window", options.window, 1, window_);
    if (window_ != kWholeAxis) SYLVITE_TRY(window);
    if (window_ == kWholeAxis) window_ = std::max<int64_t>(size, 1);
    stride_ = window_;
    if (options.stride.size() > 0) SYLVITE_TRY(read("stride", options.stride, 1, stride_));
    SYLVITE_TRY(read("dilation", options.dilation, 1, dilation_));
    SYLVITE_TRY(read("pad_before", options.pad_before, 0, before_));
    SYLVITE_TRY(read("pad_after", options.pad_after, 0, after_));
    SYLVITE_TRY(read("count_padding", options.count_padding, 0, counts_));
    SYLVITE_TRY(check_choice(op_, "padding", options.padding));
    if (options.padding == Padding::given || before_ + after_ == 0) return {};
    return failure(kInvalid, "%s: options.padding is same, but padding is also given in %s", op_,
                   name_);
  }

  int64_t outputs_given(int64_t size, int64_t span, bool ceil) const {
    const int64_t travel = size + before_ + after_ - span + (ceil ? stride_ - 1 : 0);
    if (travel < 0) return 0;
    const int64_t last = travel / stride_;
    return ceil && last > 0 && last * stride_ >= size + before_ ? last : last + 1;
  }

  int64_t pad_to_same(int64_t size, int64_t span, Padding padding) {
    const int64_t outputs = (size + stride_ - 1) / stride_;
    const int64_t total = std::max<int64_t>((outputs - 1) * stride_ + span - size, 0);
    before_ = padding == Padding::same ? total / 2 : total - total / 2;
    after_ = total - before_;
    return outputs;
  }

  // Between the first and the last, a window can miss only by stepping over the whole axis.
  Status check_windows(const PoolAxis& axis) const {
    if (axis.outputs == 0) return {};
    const int64_t last = axis.outputs - 1;
    for (const int64_t output : {int64_t{0}, std::min(first_to_step_over(axis), last), last}) {
      if (first_cell_inside(axis, output) < axis.size) continue;
      return failure(kInvalid, "%s: window %" PRId64 " in %s holds only padding", op_, output,
                     name_);
    }
    return {};
  }

  const char* op_;
  const char* name_;
  int index_, axes_;
  int64_t window_ = 0, stride_ = 0, dilation_ = 0, before_ = 0, after_ = 0, counts_ = 0;
};

// A window of whole dense rows, or of whole slices, is one longer row.
void join_whole_axes(const TensorView& src, PoolGeometry& geometry) {
  auto& [kind, channels, volumes, zero_point, x, y, z, output, p] = geometry;
  for (int joins = 0; joins < 2 && is_dense(src.storage()) && x.is_whole() && y.is_whole();
       ++joins) {
    const int64_t size = int64_t{x.size} * y.size;
    if (size * channels > kMaxExtent) return;
    x.size = x.window = x.counted_end = static_cast<int>(size);
    x.counted_begin = 0;
    y = std::exchange(z, {});
  }
}

}  // namespace

Status find_geometry(const char* op, const TensorView& src, const PoolOptions& options,
                     PoolGeometry& geometry) {
  SYLVITE_TRY(check_source(ops::pool, {op, "src", src.storage()}));
  SYLVITE_TRY(check_kind(op, src.type(), options));
  const TensorShape& shape = src.shape();
  const int axes = shape.spatial_axes();
  auto& [kind, channels, volumes, zero_point, x, y, z, output, p] = geometry;
  if (axes == 3) SYLVITE_TRY(AxisReader(op, "depth", 0, axes).find(shape.depth(), options, z));
  SYLVITE_TRY(AxisReader(op, "height", axes - 2, axes).find(shape.height(), options, y));
  SYLVITE_TRY(AxisReader(op, "width", axes - 1, axes).find(shape.width(), options, x));
  if (int64_t{x.window} * y.window > kMaxElements / z.window) {
    return failure(kInvalid, "%s: the window has more than 2^32-1 cells", op);
  }
  kind = options.kind;
  p = std::clamp(options.p, 0x1p-40, 0x1p40);  // Past these, no f32 result changes.
  channels = static_cast<int>(inner_channels(shape, src.order()));
  volumes = static_cast<int>(shape.batch() * volumes_in_sample(shape, src.order()));
  zero_point = static_cast<int>(options.zero_point);
  output = axes == 3 ? TensorShape(shape.batch(), shape.channels(), z.outputs, y.outputs, x.outputs)
                     : TensorShape(shape.batch(), shape.channels(), y.outputs, x.outputs);
  join_whole_axes(src, geometry);
  return check_tensor_layout(op, "the output", {nullptr, src.type(), {output, src.order()}});
}

}  // namespace sylvite::detail
