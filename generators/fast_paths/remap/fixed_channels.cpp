#include "generators/fast_paths/remap/fixed_channels.h"

#include "generators/ops/blend.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

class Builder {
 public:
  Builder(const RemapArguments& arguments, const RemapBlocking& blocking)
      : in_(arguments),
        sampling_(arguments.sampling),
        blend_(sampling_.type, blocking.register_bits),
        padded_(blocking.pads_three && arguments.channels == 3),
        tries_plain_blend_(blocking.branches && sampling_.type.is_float()) {}

  RemapStages build() {
    s_.sampled_channels = padded_ ? 4 : in_.channels;
    s_.run_length = !sampling_.bilinear ? in_.channels : padded_ ? 4 : 2 * in_.channels;
    define_located();
    s_.sampled = Func("sampled");
    s_.sampled(s_.channel, s_.x, s_.y) = sampling_.bilinear ? bilinear() : nearest();
    s_.output = Func("output");
    s_.output(s_.channel, s_.x, s_.y) = s_.sampled(s_.channel, s_.x, s_.y);
    OutputImageParam pixels = s_.output.output_buffer();
    pixels.dim(0).set_extent(in_.channels).dim(1).set_stride(in_.channels);
    return s_;
  }

 private:
  void define_located() {
    const Located at = locate(sampling_, in_.maps[0](s_.x, s_.y), in_.maps[1](s_.x, s_.y));
    std::vector<Expr> fields = packed(sampling_, at, in_.channels, in_.row_step);
    for (size_t i = 0; i < fields.size(); ++i) {
      fields[i] = branch(in_.planned, in_.plan[i](s_.x, s_.y), fields[i]);
    }
    if (!sampling_.bilinear) {
      const Expr outside = fields[0] == kOutside;
      const Type bits = UInt(sampling_.type.bits());
      fields = {select(outside, 0, fields[0]), select(outside, bits.max(), bits.min())};
    }
    s_.located = Func("located");
    s_.located(s_.x, s_.y) = Tuple(fields);
  }

  Expr located(int field) const { return s_.located(s_.x, s_.y)[field]; }
  Expr border() const { return cast(sampling_.type, mux(s_.channel, in_.border)); }

  // Consecutive elements, from `start` past the located pixel's first, and `row` rows down.
  Func fetch(int start, int row) {
    const Var& element = s_.channel;
    Func run("fetched");
    run(element, s_.x, s_.y) = in_.src(unchecked(located(0) + start + element), row);
    s_.fetched.push_back(run);
    return run;
  }

  // By a mask, which spreads over a pixel's channels as a plain shuffle; a condition does not.
  Expr nearest() {
    // A spare channel is never fetched.
    const Expr channel = padded_ ? unsafe_promise_clamped(s_.channel, 0, 2) : s_.channel;
    const Expr value = reinterpret(located(1).type(), fetch(0, 0)(channel, s_.x, s_.y));
    const Expr outside = reinterpret(value.type(), border());
    return reinterpret(sampling_.type, (value & ~located(1)) | (outside & located(1)));
  }

  std::array<Expr, 2> taps_of_row(int row) {
    const Func run = fetch(0, row);
    const Expr left = run(s_.channel, s_.x, s_.y);
    if (!padded_) return {left, run(s_.channel + in_.channels, s_.x, s_.y)};
    // Both runs of four lie within the pair's six elements. The spare channel reads one past.
    const Expr shifted = unsafe_promise_clamped(s_.channel + 1, 0, 3);
    return {left, fetch(2, row)(shifted, s_.x, s_.y)};
  }

  Expr bilinear() {
    const auto [across, down, coverage] = blend_.weights(located(1), located(2), 1, 1);
    s_.weights = Func("weights");
    s_.weights(s_.x, s_.y) = Tuple(across, down, coverage);
    const Tuple weights = s_.weights(s_.x, s_.y);
    const auto top = taps_of_row(0);
    const auto bottom = taps_of_row(1);
    const std::array<Expr, 4> taps = {top[0], top[1], bottom[0], bottom[1]};
    const Expr careful = blend_.sample(taps, border(), {weights[0], weights[1], weights[2]});
    if (!tries_plain_blend_) return careful;
    const Expr near_edge = branch(bits_of(weights[2]) != 0, careful, border());
    return plain_blend_or(taps, located(1), located(2), near_edge);
  }

  RemapStages s_;
  const RemapArguments& in_;
  const Sampling& sampling_;
  Blend blend_;
  bool padded_;
  bool tries_plain_blend_;
};

}  // namespace

RemapStages remap_fixed_channels(const RemapArguments& arguments, const RemapBlocking& blocking) {
  return Builder(arguments, blocking).build();
}

}  // namespace sylvite::gen
