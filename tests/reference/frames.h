#pragma once

#include <vector>

#include "reference/expected.h"
#include "support/frame.h"

namespace sylvite::test::reference {

std::vector<Expected> yuv_to_rgb(const std::vector<Pixels>& planes, const YuvOptions& options);
// One plane after another.
std::vector<Expected> rgb_to_yuv(const Pixels& src, const YuvOptions& options);
Rect placement(Shape frame, Shape item, const PreprocessOptions& options);
// One item, with its channels first.
std::vector<Expected> preprocess(const std::vector<Pixels>& planes, const Rect& region, Type type,
                                 Shape size, const PreprocessOptions& options);

}  // namespace sylvite::test::reference
