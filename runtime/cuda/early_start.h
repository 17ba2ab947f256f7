// From Hopper on, a kernel may be set up on the device while the one before it in its stream still
// runs, which hides most of a launch's cost. NVIDIA calls this programmatic dependent launch.
#pragma once

#include <cstddef>
#include <string_view>

namespace sylvite::detail::cuda {

// Of the current context's device.
bool can_start_early();

// Rewrites a module so that each kernel first waits for all that came before it. Returns the new
// text's length, and writes it unless `rewritten` is null.
size_t rewrite_to_start_early(std::string_view ptx, char* rewritten);

}  // namespace sylvite::detail::cuda
