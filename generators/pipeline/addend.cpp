#include "generators/pipeline/addend.h"

#include <cmath>

namespace sylvite::gen {

using namespace Halide;

constexpr int kShortestRun = 128;  // Widening any more often would cost more than it saves.

Addend::Addend(const FoldInput& input, bool squares)
    : squares_(squares),
      range_(squares ? ValueRange{0, std::pow(input.range.magnitude(), 2)} : input.range),
      narrow_(input.type) {
  if (input.type.is_float() || range_.most > UINT32_MAX) {
    narrow_ = Float(64);  // f32 terms could overflow an f32 sum, however short the run.
  } else if (squares) {
    // Signed if it can be, because the multiply-add instructions are.
    narrow_ = terms_held(Int(32)) >= kShortestRun ? Int(32) : UInt(64);
  } else if (terms_held(narrow_) < kShortestRun) {
    narrow_ = narrow_.widen();
  }
  narrow_ = input.in_register(narrow_);
}

double Addend::terms_held(Type type) const {
  const ValueRange room = ValueRange::of(type);
  return std::min(room.most / range_.most, range_.least < 0 ? room.least / range_.least : HUGE_VAL);
}

int Addend::max_run() const {
  if (narrow_.is_float() || terms_held(narrow_) >= kMaxRun) return kMaxRun;
  return 1 << std::ilogb(terms_held(narrow_));
}

// A value is masked before it is squared, so that the product can be fused with its addition.
Expr Addend::term(const Sample& sample) const {
  const Expr value = narrow_.is_float() ? cast(narrow_, sample.value) : sample.value;
  const Expr kept = sample.value_if_selected(value, cast(value.type(), 0));
  if (!squares_) return cast(narrow_, kept);
  if (narrow_.is_float()) return kept * kept;
  const Expr square = widening_mul(kept, kept);
  return cast(narrow_, narrow_.is_uint() ? cast(UInt(square.type().bits()), square) : square);
}

}  // namespace sylvite::gen
