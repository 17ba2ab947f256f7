// A step of a subsampled or a binned stage on a CPU, by whole vectors of its source.
#pragma once

#include "schedules/fused/step.h"

namespace sylvite::gen {

struct ScaledStep {
  Expr x, y;
  int pixels;
  bool is_last;  // Only a row's last step may reach past the source.
};

// One for each channel.
Exprs scaled_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                    const Halide::Target& target);

}  // namespace sylvite::gen
