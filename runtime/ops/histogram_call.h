#pragma once

#include "descriptors.h"
#include "ops/histogram_rules.h"
#include "ops/workspace.h"

namespace sylvite::detail {

// Everything has been checked. `counts` is on the call's device.
Status launch_histogram(const Call& call, const ImageView& src,
                        const std::optional<ImageView>& mask, const Bins& bins, void* counts);

// Opens the workspace, with `more_bytes` to spare, and counts each value of one channel. Then, if
// `out` is null, it takes those bytes for it; and writes Otsu's level there, or else equalize()'s
// table.
Status find_levels(Workspace& workspace, const ImageView& src, bool is_otsu, void*& out,
                   size_t more_bytes);

}  // namespace sylvite::detail
