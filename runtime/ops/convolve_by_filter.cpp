#include "ops/convolve_by_filter.h"

#include <algorithm>
#include <cmath>

#include "core/float_mode.h"
#include "ops/box_call.h"
#include "ops/smooth_factors.h"

namespace sylvite::detail {
namespace {

double tap_of(const PreparedTaps& taps, int x, int y) {
  const int index = x * kTapsStride + y + 1;
  if (taps.source == Type::f32) return taps.tables.whole.floats[index];
  return taps.tables.whole.integers[index];
}

template <class Test>
bool holds_for_each_tap(const PreparedTaps& taps, Test test) {
  for (int x = 0; x < taps.width; ++x) {
    for (int y = 0; y < taps.height; ++y) {
      if (!test(tap_of(taps, x, y), x, y)) return false;
    }
  }
  return true;
}

// The column and the row of the largest tap.
std::pair<int, int> pivot_of(const PreparedTaps& taps) {
  std::pair<int, int> pivot = {0, 0};
  double largest = 0;
  holds_for_each_tap(taps, [&](double tap, int x, int y) {
    if (std::fabs(tap) > largest) pivot = {x, y};
    largest = std::max(largest, std::fabs(tap));
    return true;
  });
  return pivot;
}

// An undefined border replicates in convolve's own kernels, and no result should show the path.
Border border_of(const PreparedConvolve& prepared) {
  return prepared.border == Border::undefined ? Border::replicate : prepared.border;
}

BorderValue border_value_of(const PreparedConvolve& prepared) {
  const std::array<float, 4>& value = prepared.border_value;
  return {value[0], value[1], value[2], value[3]};
}

}  // namespace

bool has_filter_kernels(const ImageView& src) {
  return is_built(kernels::separable(src.type(), TapsForm::real).kernel, src.device()) &&
         is_built(kernels::box(src.type(), Wide{false}).kernel, src.device()) &&
         (src.type() != Type::f32 || is_built(kernels::mean_down(src.type()).kernel, src.device()));
}

// A real tap may have been rounded.
bool is_mean(const PreparedTaps& taps) {
  const DefaultFloatMode float_mode;
  const double first = tap_of(taps, 0, 0), slack = taps.source == Type::f32 ? 0x1p-22 : 0;
  return std::fabs(first * taps.width * taps.height - taps.scale) <= slack * taps.scale &&
         holds_for_each_tap(taps, [&](double tap, int, int) { return tap == first; });
}

Status convolve_by_box(const PreparedConvolve& prepared, const ImageView& src,
                       const MutableImageView& dst, const Call& call) {
  Workspace workspace(call.op, call.context, call.device);  // These boxes take no memory.
  return run_box(
      workspace,
      {WindowSide::centred(prepared.taps.height), WindowSide::centred(prepared.taps.width),
       border_of(prepared), border_value_of(prepared)},
      src, dst, prepared.taps.nearest ? BoxRounding::half_even : BoxRounding::toward_zero);
}

// Each of the four taps that are compared may have been rounded once or twice.
bool has_real_factors(const PreparedTaps& taps) {
  const DefaultFloatMode float_mode;
  const auto [column, row] = pivot_of(taps);
  const double pivot = tap_of(taps, column, row);
  const double gain = std::fabs(pivot) / taps.scale;
  const auto is_product = [&, column = column, row = row](double tap, int x, int y) {
    const double error = tap * pivot - tap_of(taps, x, row) * tap_of(taps, column, y);
    const bool stays_normal = tap == 0 || std::fabs(tap / pivot) > 0x1p-60;  // Once it is scaled.
    return std::isfinite(tap) && stays_normal &&
           std::fabs(error) <= 0x1p-21 * std::fabs(tap * pivot);
  };
  return gain > 0x1p-40 && gain < 0x1p40 && holds_for_each_tap(taps, is_product);
}

// The taps down are scaled exactly, to total under 1, so that the first pass cannot overflow.
Status convolve_by_factors(const PreparedConvolve& prepared, const ImageView& src,
                           const MutableImageView& dst, const Call& call) {
  const DefaultFloatMode float_mode;
  const PreparedTaps& taps = prepared.taps;
  const auto [column, row] = pivot_of(taps);
  double total = 0;
  for (int y = 0; y < taps.height; ++y) total += std::fabs(tap_of(taps, column, y));
  const double share = std::ldexp(1.0, -1 - std::ilogb(total));
  SeparableTaps factors;
  factors.rows = WindowSide::centred(taps.height);
  factors.columns = WindowSide::centred(taps.width);
  for (int y = 0; y < taps.height; ++y) factors.down[y] = tap_of(taps, column, y) * share;
  for (int x = 0; x < taps.width; ++x)
    factors.across[x] = tap_of(taps, x, row) / (factors.down[row] * taps.scale);
  Workspace workspace(call.op, call.context, call.device);
  return launch_separable(workspace, factors, border_of(prepared), border_value_of(prepared), src,
                          dst);
}

bool has_smooth_factors(const PreparedTaps& taps) {
  SeparableTaps factors;
  return is_built(kernels::convolve_smooth(taps.source).kernel, Device::cpu()) &&
         find_smooth_factors(taps, factors);
}

Status convolve_smoothly(const PreparedConvolve& prepared, const ImageView& src,
                         const MutableImageView& dst, const Call& call) {
  SeparableTaps factors;
  find_smooth_factors(prepared.taps, factors);
  const FilterTable table(factors);
  FilterPass pass{factors.rows, factors.columns, border_of(prepared), border_value_of(prepared),
                  table.bytes.data()};
  pass.division = factors.division;
  return launch_filter(kernels::convolve_smooth(src.type()), call, pass, src, dst);
}

bool has_whole_factors(const PreparedTaps& taps) {
  return taps.is_separable &&
         is_built(kernels::convolve_factored(taps.source).kernel, Device::cuda());
}

Status convolve_by_whole_factors(const PreparedConvolve& prepared, const ImageView& src,
                                 const MutableImageView& dst, const Call& call) {
  const PreparedTaps& taps = prepared.taps;
  SeparableTaps factors;
  factors.rows = WindowSide::centred(taps.height);
  factors.columns = WindowSide::centred(taps.width);
  factors.form = TapsForm::signed16;
  std::copy_n(&taps.tables.factors[1], taps.height, factors.down.begin());
  std::copy_n(&taps.tables.factors[kTapsStride + 1], taps.width, factors.across.begin());
  const FilterTable table(factors);
  FilterPass pass{factors.rows, factors.columns, border_of(prepared), border_value_of(prepared),
                  table.bytes.data()};
  pass.division = {taps.scale, taps.nearest ? 1 : 0};
  return launch_filter(kernels::convolve_factored(src.type()), call, pass, src, dst);
}

}  // namespace sylvite::detail
