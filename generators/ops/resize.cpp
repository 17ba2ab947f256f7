#include "generators/ops/resize.h"

#include "ops/resize_axis.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::f64;
using ConciseCasts::i32;
using ConciseCasts::u64;
using Axis = Resample::Axis;
using Filter = detail::ResizeFilter;

Expr has(const Axis& axis, Filter filter) {
  return axis.filter == static_cast<int>(filter);
}

Expr only_picks(const Axis& axis) {
  return axis.filter <= static_cast<int>(Filter::floor);
}

Expr widening(const Axis& axis) {
  const Expr widens = axis.filter >= static_cast<int>(Filter::wide_linear);
  return f64(select(widens, max(axis.from, axis.to), axis.to)) / f64(axis.to);
}

// The pixels whose centres are nearer than this to an output's have a weight.
Expr reach(const Axis& axis) {
  Expr pixels = 1;
  for (const Filter filter : {Filter::cubic, Filter::wide_cubic, Filter::lanczos})
    pixels = select(has(axis, filter), detail::reach_of(filter), pixels);
  return select(has(axis, Filter::area), (f64(axis.from) / f64(axis.to) + 1) / 2,
                f64(pixels) * widening(axis));
}

Expr rounded_down(const Expr& real) {
  const Expr nearest = rounded(real);
  return nearest - select(nearest > real, f64(1), f64(0));
}

// The centre is a whole number of pixels and a fraction, in exact arithmetic.
Resample::Footprint locate(const Axis& axis, const Expr& output) {
  const Expr halves = (2 * u64(output) + u64(!has(axis, Filter::floor))) * u64(axis.from);
  const Expr whole = halves / (2 * u64(axis.to));
  const Expr fraction = f64(cast<uint32_t>(halves - whole * 2 * u64(axis.to))) / (2 * f64(axis.to));
  const Expr pixel = f64(i32(whole)), centre = fraction - Expr(0.5);
  const Expr first = max(pixel + rounded_down(centre - reach(axis)) + 1, 0);
  const Expr end = min(pixel - rounded_down(0 - centre - reach(axis)), f64(axis.from));
  return {select(only_picks(axis), i32(whole), i32(strict_float(first))),
          clamp(i32(strict_float(end - first)), 1, axis.taps),
          strict_float(first - pixel - centre)};
}

// Keys' kernel.
Expr cubic(const Expr& distance, const Expr& a) {
  const Expr x = min(absolute(distance), 2);
  return select(x < 1, ((a + 2) * x - (a + 3)) * x * x + 1, a * (x - 1) * (x - 2) * (x - 2));
}

// sinc(x) sinc(x / 3), by sin(3t) = 3 sin(t) - 4 sin(t)^3. Each device's own sine would differ.
Expr lanczos(const Expr& x) {
  const Expr angle = x * Expr(M_PI / 3), square = angle * angle;
  Expr sinc = f64(1);
  for (int term = 11; term > 0; --term)
    sinc = 1 - square * Expr(1.0 / (2 * term * (2 * term + 1))) * sinc;
  return sinc * sinc * (1 - Expr(4.0 / 3) * sinc * sinc * square);
}

// The edge pixels also take the weights of those that they stand for.
Expr replicating_cubic(const Axis& axis, const Expr& pixel, const Expr& distance) {
  const Expr outwards = select(pixel == 0, f64(-1), pixel == axis.from - 1, f64(1), f64(4));
  const Expr a(-0.75);
  return cubic(distance, a) + cubic(distance + outwards, a) + cubic(distance + 2 * outwards, a);
}

Expr weight(const Axis& axis, const Resample::Footprint& at, const Expr& tap) {
  const Expr distance = at.distance + f64(tap), x = distance * (1 / widening(axis));
  Expr chosen = strict_float(max(1 - absolute(x), 0));
  for (const auto& [applies, value] : std::vector<std::pair<Expr, Expr>>{
           {only_picks(axis), f64(1)},
           {has(axis, Filter::cubic), replicating_cubic(axis, at.first + tap, distance)},
           {has(axis, Filter::wide_cubic), cubic(x, Expr(-0.5))},
           {has(axis, Filter::lanczos), lanczos(x)},
           {has(axis, Filter::area), clamp(reach(axis) - absolute(distance), 0, 1)}})
    chosen = branch(applies, strict_float(value), chosen);
  return chosen;
}

}  // namespace

// The pass that makes the image higher comes last, so the cost follows input plus output.
Resample resize(const Axis& across, const Axis& down) {
  return {across, down, down.to > down.from, locate, weight};
}

}  // namespace sylvite::gen
