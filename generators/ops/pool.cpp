#include "generators/ops/pool.h"

#include "generators/ops/averages.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

// Padding holds the zero point, so with that taken from each value, padding adds nothing.
Combiner integer_average(Type type, const Expr& zero_point) {
  const auto term = [=](Type sum, const Expr& value) {
    return cast(sum, value) - cast(sum, zero_point);
  };
  const auto average = [=](const Expr& total, const Expr& cells) {
    return rounded_average(type, total + cast(total.type(), zero_point) * cells, cells);
  };
  return Combiner::adding(type, Int(32), term, average);
}

Combiner real_average(Type type, bool of_squares, const Arithmetic& arithmetic) {
  const auto term = [=](Type sum, const Expr& stored) {
    const Expr value = cast(sum, real_of(stored, arithmetic));
    return of_squares ? value * value : value;
  };
  const auto average = [=](const Expr& total, const Expr& cells) {
    const Expr mean = strict(total, Internal::Call::strict_mul, cast(total.type(), 1) / cells);
    return stored_real(type, of_squares ? sqrt(mean) : mean, arithmetic);
  };
  const bool overflows_f32 = of_squares && type == Float(32);
  return Combiner::adding(type, Float(overflows_f32 ? 64 : 32), term, average);
}

}  // namespace

Windowed pool(const Image& src, Type type, const Windows& windows, PoolKind kind,
              const Expr& zero_point, const Expr& p) {
  const Arithmetic& arithmetic = src.arithmetic();
  if (kind == PoolKind::max) return {windows, src, Combiner::greatest(type, arithmetic)};
  if (kind == PoolKind::min) return {windows, src, Combiner::least(type, arithmetic)};
  if (kind == PoolKind::lp) return {windows, src, norm_of_window(type, p, arithmetic)};
  if (!type.is_float()) return {windows, src, integer_average(type, zero_point)};
  return {windows, src, real_average(type, kind == PoolKind::l2, arithmetic)};
}

}  // namespace sylvite::gen
