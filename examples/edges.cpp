// Finds the strongest vertical edge with two kernels that baked_kernels.cmake builds.
#include <sylvite/custom/gaussian5.h>
#include <sylvite/custom/sobel_x.h>
#include <sylvite/sylvite.h>

#include <cstdio>
#include <vector>

namespace sv = sylvite;

int main() {
  const sv::ImageLayout layout{.width = 640, .height = 480};
  std::vector<uint8_t> step(layout.width * layout.height), smooth(step.size());
  std::vector<int16_t> slope(step.size());
  for (size_t i = 0; i < step.size(); ++i) step[i] = i % layout.width < 200 ? 40 : 200;

  sv::Status status =
      sv::custom::gaussian5(sv::image(step.data(), layout), sv::image(smooth.data(), layout));
  if (status)
    status = sv::custom::sobel_x(sv::image(smooth.data(), layout), sv::image(slope.data(), layout));
  if (!status) {
    std::fprintf(stderr, "%s\n", status.message());
    return 1;
  }
  const sv::MinMaxLoc found = sv::min_max_loc(sv::image(slope.data(), layout)).value();
  std::printf("the steepest slope is %g, in column %d\n", found.max,
              static_cast<int>(found.max_at.x));
}
