#pragma once

#include <filesystem>

#include "support/pixels.h"

namespace sylvite::test {

// An array of shape (height, width) or (height, width, channels). Throws if it is neither.
Pixels read_npy_image(const std::filesystem::path& path);

}  // namespace sylvite::test
