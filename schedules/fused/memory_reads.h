// One pixel of each kind of stage that reads its source in memory, at any size and place. A GPU's
// thread reads so, and a CPU where its vectors cannot.
#pragma once

#include "schedules/fused/step.h"

namespace sylvite::gen {

// What a gather finds for one pixel of guides.
struct GatheredPixel {
  Exprs located;             // What its blend takes.
  std::vector<Exprs> block;  // Each channel of each pixel.
};

// `guides`, and then the gather's coefficients.
Exprs with_coefficients(Exprs guides, const Image& stage, const Constants& constants);
// A block's columns or rows, from its first. -1 stands for the border value.
Exprs cells_along(Code& code, const Gather& kind, const Expr& start, const Expr& extent);
GatheredPixel gather_one(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& located);
// Whether the source's extents are such that a gather may locate without `huge`, and its offsets
// fit an i32.
Expr has_usual_size(const Fusion& fusion, const Image& stage);

// The channels of a subsampled or a binned stage.
Exprs pixel_at(const Fusion& fusion, const Image& stage, const Expr& x, const Expr& y);
// One of the two rows of a binned stage's source.
Array binned_row(const Fusion& fusion, const Image& stage, const Expr& y, int which);
Array subsampled_row(const Fusion& fusion, const Image& stage, const Expr& y);

}  // namespace sylvite::gen
