// The calls of convolve that a filter's kernel does with less work.
#pragma once

#include "ops/convolve_call.h"

namespace sylvite::detail {

bool has_filter_kernels(const ImageView& src);

// Whether the taps are equal, and the scale their sum.
bool is_mean(const PreparedTaps& taps);
Status convolve_by_box(const PreparedConvolve& prepared, const ImageView& src,
                       const MutableImageView& dst, const Call& call);

// Whether f32 taps are the products of a row and a column, as nearly as f32 can hold those.
bool has_real_factors(const PreparedTaps& taps);
Status convolve_by_factors(const PreparedConvolve& prepared, const ImageView& src,
                           const MutableImageView& dst, const Call& call);

// Whether u8 taps are a blur's; see runtime/ops/smooth_factors.h.
bool has_smooth_factors(const PreparedTaps& taps);
Status convolve_smoothly(const PreparedConvolve& prepared, const ImageView& src,
                         const MutableImageView& dst, const Call& call);

// Whether integer taps separate, and CUDA's kernel for those has been built.
bool has_whole_factors(const PreparedTaps& taps);
Status convolve_by_whole_factors(const PreparedConvolve& prepared, const ImageView& src,
                                 const MutableImageView& dst, const Call& call);

}  // namespace sylvite::detail
