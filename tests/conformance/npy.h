#pragma once

#include <filesystem>
#include <vector>

#include "support/pixels.h"

namespace sylvite::test {

struct Array {
  std::vector<size_t> extents;
  // An image if there are two or three extents; with more, a channels-first tensor's storage.
  Pixels pixels;
};

// Throws unless the array has 2 to 5 extents.
Array read_npy(const std::filesystem::path& path);

}  // namespace sylvite::test
