#include <sylvite/sylvite.h>

int main() {
  const std::array<uint8_t, 4> pixels = {1, 2, 3, 250};
  const auto total = sylvite::sum(sylvite::image(pixels.data(), {2, 2}));
  return total && total.value()[0] == 256 ? 0 : 1;
}
