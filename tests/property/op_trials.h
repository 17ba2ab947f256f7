// A trial of each kind of op.
#pragma once

#include <sstream>

#include "property/dice.h"
#include "property/trial.h"
#include "reference/pointwise.h"
#include "support/filter_job.h"

namespace sylvite::test {

Trial statistic_trial(Dice& dice);
Trial reduce_trial(Dice& dice);
Trial normalize_trial(Dice& dice);
Trial integral_trial(Dice& dice);
Trial remap_trial(Dice& dice);
Trial convolve_trial(Dice& dice);
// By the equal taps of a mean, or by f32 taps that are the products of a row and a column.
Trial factored_convolve_trial(Dice& dice);
// Of u8, by symmetric factors whose totals and scale lie on both sides of what 16 bits can divide.
Trial blur_convolve_trial(Dice& dice);
Trial pool_trial(Dice& dice);
// By windows of about a thousand cells, or that are too wide for a tile.
Trial wide_pool_trial(Dice& dice);
// It has no `run` if the options do not suit the shape.
Trial trial_of_pool(const Pixels& src, const TensorShape& shape, TensorOrder order,
                    const PoolOptions& options);
Trial min_or_lp_trial(Dice& dice);
Trial pool_indices_trial(Dice& dice);
Trial reduce_tensor_trial(Dice& dice);
Trial reorder_trial(Dice& dice);
Trial reorder_channels_trial(Dice& dice);
Trial f64_reorder_trial(Dice& dice);
Trial resize_trial(Dice& dice);
Trial trial_of_resize(const Pixels& src, Shape size, const ResizeOptions& options, bool planned);
Trial warp_trial(Dice& dice);
// With the types, methods and borders that remap_trial() leaves out.
Trial any_remap_trial(Dice& dice);
Trial f64_remap_trial(Dice& dice);
Trial f64_warp_trial(Dice& dice);
Trial move_trial(Dice& dice);
Trial yuv_to_rgb_trial(Dice& dice);
Trial rgb_to_yuv_trial(Dice& dice);
Trial preprocess_trial(Dice& dice);
// By bilinear, of a few rows that are `ratio` times as wide as the output.
Trial wide_preprocess_trial(Dice& dice, PixelFormat format, double ratio);
Trial filter_trial(FilterOp op, Dice& dice);
Trial f64_filter_trial(Dice& dice);
Trial trial_of_filter(const Pixels& src, const FilterJob& job, const Pixels& mask = {});
Trial pointwise_trial(const detail::OpDescriptor& op, Dice& dice);
// With the types and channels of `job`, and any options.
Trial pointwise_trial(PointwiseJob job, Shape size, Dice& dice);

inline std::string describe(const std::string& op, const Pixels& src) {
  std::ostringstream text;
  text << op << " of " << name(src.type()) << " " << src.shape().width << "x" << src.shape().height
       << "x" << src.shape().channels;
  return text.str();
}

inline std::vector<reference::Expected> exactly(const Pixels& pixels) {
  std::vector<reference::Expected> expected(pixels.size());
  for (int64_t i = 0; i < pixels.size(); ++i) expected[i].value = pixels[i];
  return expected;
}

// What an output holds before the call.
inline Pixels poisoned(Type type, Shape shape) {
  return Pixels::filled(type, shape, 101);
}

}  // namespace sylvite::test
