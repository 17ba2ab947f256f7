// The words for each enum's values, in their order. Messages, Python, the conformance runner and
// the generators' parameters all take them from here.
#pragma once

#include <array>
#include <cstddef>

#include "sylvite/convolve.h"
#include "sylvite/morphology.h"
#include "sylvite/normalize.h"
#include "sylvite/pointwise.h"
#include "sylvite/pool.h"
#include "sylvite/preprocess.h"
#include "sylvite/reduce.h"
#include "sylvite/remap.h"
#include "sylvite/statistics.h"

namespace sylvite::detail {

// Each is hidden, since a visible inline variable keeps its library from ever being unloaded.
template <class Enum>
inline constexpr std::nullptr_t kWords = nullptr;

template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Border> =
    std::array{"constant", "replicate", "reflect101", "undefined", "reflect", "wrap"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<ChannelOrder> =
    std::array{"rgb", "bgr", "rgba", "bgra"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Comparison> =
    std::array{"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Fit> =
    std::array{"stretch", "letterbox", "crop"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Interpolation> =
    std::array{"nearest", "floor", "bilinear", "bicubic", "lanczos", "area"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<MorphologyOp> =
    std::array{"open", "close", "gradient", "top_hat", "black_hat"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Norm> = std::array{"inf", "l1", "l2"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<NormalizeBy> =
    std::array{"inf", "l1", "l2", "min_max"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Padding> =
    std::array{"given", "same", "same_lower"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<PixelFormat> =
    std::array{"nv12", "nv21", "i420", "yuyv", "uyvy", "rgb", "bgr", "rgba", "bgra", "gray"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<PoolIndexing> =
    std::array{"in_plane", "in_tensor", "in_tensor_by_columns"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<PoolKind> =
    std::array{"max", "average", "l2", "min", "lp"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<PreprocessOrder> =
    std::array{"rgb", "bgr", "gray"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<ReduceOp> =
    std::array{"sum", "avg", "min", "max"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<ReduceTo> = std::array{"row", "column"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Rounding> =
    std::array{"toward_zero", "nearest_even"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<TensorAxis> =
    std::array{"batch", "channels", "depth", "height", "width"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<TensorOrder> =
    std::array{"channels_first", "channels_last", "nc4hw4"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<ThresholdKind> =
    std::array{"binary", "binary_inverted", "truncate", "to_zero", "to_zero_inverted"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<Type> =
    std::array{"u8", "s8", "u16", "s16", "u32", "s32", "f16", "f32", "f64"};
template <>
[[gnu::visibility("hidden")]] inline constexpr auto kWords<YuvMatrix> =
    std::array{"bt601", "bt709"};

template <class Enum>
constexpr const char* word_for(Enum value) {
  return kWords<Enum>[static_cast<size_t>(value)];
}

}  // namespace sylvite::detail
