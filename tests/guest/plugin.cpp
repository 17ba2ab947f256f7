// A shared object with a copy of Sylvite of its own.
#include <sylvite/sylvite.h>

extern "C" [[gnu::visibility("default")]] double sum_on_three_threads(const uint8_t* pixels,
                                                                      int side) {
  return sylvite::sum(sylvite::image(pixels, {side, side}), {}, {3}).value()[0];
}
