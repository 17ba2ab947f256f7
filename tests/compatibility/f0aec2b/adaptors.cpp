#include <sylvite/adaptors/dlpack.h>
#include <sylvite/adaptors/halide.h>
#include <sylvite/sylvite.h>

#include "check.h"

namespace sv = sylvite;

int main() {
  float values[] = {1, 2, 3, 4, 5, 6};
  int64_t shape[] = {1, 1, 2, 3};
  const DLTensor planes{values, {kDLCPU, 0}, 4, {kDLFloat, 32, 1}, shape, nullptr, 0};
  const DLTensor plane{values, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape + 2, nullptr, 0};
  const sv::MutableTensorView tensor = sv::view_of(planes, sv::TensorOrder::channels_first).value();
  const sv::MutableImageView image = sv::view_of(plane).value();
  CHECK(tensor.shape() == sv::TensorShape(1, 1, 2, 3) && image.width() == 3);
  CHECK(sv::sum(image).value()[0] == 21);

  const sv::MutableImageView written =
      sv::view_of(Halide::Runtime::Buffer<float>(values, 3, 2)).value();
  const sv::ImageView read =
      sv::view_of(Halide::Runtime::Buffer<const float>(values, 2, 3)).value();
  CHECK(written.data() == values && written.width() == 3 && read.height() == 3);
  return failures;
}
