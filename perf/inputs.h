// Inputs that take longer to make than a case takes to time. The last few are kept.
#pragma once

#include <string>

#include "support/pixels.h"

namespace sylvite::perf {

// What `make` returned for this name and shape. It lasts until several others have been asked for.
const test::Pixels& remembered(const std::string& name, test::Shape shape,
                               const std::function<test::Pixels()>& make);

enum class Content {
  random,
  unsaturated,  // Random pixels soon reach both ends of their type, where a search may stop.
  flat,
  photograph,  // Shading, edges and a little noise, which stay short of those ends.
};

// The image that a case works on.
struct Input {
  Type type;
  test::Shape shape;
  Content content = Content::random;
  int64_t margin = 0;  // If not 0, it is a region, with this many pixels on either side.

  const test::Pixels& pixels(int seed = 0) const;
  std::string pixel_name() const;  // Such as "u8/c3".
  // How a case's name ends, such as "region/640x480".
  std::string size_name() const;
};

// How far apart two values of an input may lie.
double span_of(Type type);

std::string name_of(test::Shape size);

// A mask that selects the largest centred disc.
const test::Pixels& centred_disc(test::Shape size);

// One axis of a lens's distortion, whose corners look past those of a source of the same size.
const test::Pixels& lens_map(test::Shape size, int axis);

}  // namespace sylvite::perf
