#pragma once

#include "sylvite/context.h"
#include "sylvite/status.h"

namespace sylvite::detail::cuda {

// For a call that will wait for its stream, which would ruin a graph's capture. It passes on the
// CPU. `remedy` tells the caller what to do instead.
Status refuse_if_capturing(const char* op, Device device, const Context& context,
                           const char* remedy);

constexpr const char* kPlanBeforehand = "make the plan before the capture begins";

}  // namespace sylvite::detail::cuda
