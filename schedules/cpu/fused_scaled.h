// A step of a subsampled or a binned stage on a CPU, by whole vectors of its source.
#pragma once

#include "schedules/fused/step.h"

namespace sylvite::gen {

struct ScaledStep {
  Expr x, y;
  int pixels;
  bool is_last;  // Only a row's last step may reach past the source.
};

// Of a subsampled stage, at the even or the odd pixels of a step that is within the source.
Exprs sampled_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                     int odd);

// Whether it is a binned stage that is faster left interleaved.
bool bins_by_elements(const Image& stage);
Expr binned_elements(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step);

// One for each channel.
Exprs scaled_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                    const Halide::Target& target);

}  // namespace sylvite::gen
