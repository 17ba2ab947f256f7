// The filters that are not a whole-number convolution. runtime/ops/filter_rules.h gives their taps.
#pragma once

#include "axes/taps_form.h"
#include "generators/pipeline/window_filter.h"

namespace sylvite::gen {

using Taps = std::function<Expr(const Expr& index)>;

struct FilterWindow {
  WindowAxis rows, columns;
};

// In weighted.cpp: gaussian_blur, the derivatives, convolve_separable, and convolve by real taps.
Type tap_type(detail::TapsForm form);
// For smooth16: the result is (sum + half) * multiplier >> (16 + shift). All are u16.
struct ShortDivision {
  Expr half, multiplier, shift;
};
SeparableFilter weighted(const FilterWindow& window, detail::TapsForm form, const Taps& down,
                         const Taps& across, const ShortDivision& division,
                         const Arithmetic& machine);
// The same of integers by symmetric i32 taps, over a power of two. Where no sum reaches 2^24, this
// has the bits of real taps for half the work.
SeparableFilter weighted_exactly(const FilterWindow& window, const Taps& down, const Taps& across,
                                 int divisor);
// convolve of u8 by smooth factors; runtime/ops/smooth_factors.h has their limits. All are i32.
struct SmoothDivision {
  Expr scale, multiplier, is_nearest;
};
SeparableFilter smoothed(const FilterWindow& window, const Taps& down, const Taps& across,
                         const SmoothDivision& division);
// convolve of integers by any i16 factors, whose sums fit an i32.
SeparableFilter factored(const FilterWindow& window, const Taps& down, const Taps& across,
                         const Expr& scale, const Expr& is_nearest);
ListedFilter weighted(const FilterWindow& window, const Expr& count, const Taps& taps);

// A mean is (sum + bias) / area, rounded down; or to nearest, with ties to even, if `bias` is
// negative. A sum of s16 first has one of the others added, by its sign.
struct MeanRounding {
  Expr bias = -1, if_negative = 0, otherwise = 0;
};

// In box_blur.cpp. `flips` is an i32 of the bits that make an integer source unsigned. `is_wide`
// says that a window's sum may pass 32 bits.
SeparableFilter box_blur(const FilterWindow& window, Type type, const Expr& flips, bool is_wide,
                         const MeanRounding& rounding = {});
// Of f32, a window's mean is that of its columns' means. These are the two passes.
SeparableFilter mean_down(const WindowAxis& rows);
SeparableFilter mean_across(const WindowAxis& columns);

// In order_filters.cpp. Values are compared with the bits of `flips` inverted: those of a sign, and
// all of them for a greatest. A NaN beats any number.
SeparableFilter least_of(const FilterWindow& window, const Expr& flips);
ListedFilter least_of(const FilterWindow& window, const Expr& count, const Expr& flips);
SeparableFilter median_of(int side, const Expr& flips);

}  // namespace sylvite::gen
