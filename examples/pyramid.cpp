// Projects the brightest voxels of a CT-like s16 volume, and halves it again and again, down to one
// voxel. Its sides are odd, so each level rounds up, and its last windows average only the voxels
// that they hold.
#include <sylvite/sylvite.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace sv = sylvite;

namespace {

constexpr sv::TensorShape kShape(1, 1, 101, 255, 333);

// A ball of soft tissue in air, in Hounsfield units.
std::vector<int16_t> draw_phantom() {
  std::vector<int16_t> voxels;
  for (int z = -50; z <= 50; ++z) {
    for (int y = -127; y <= 127; ++y) {
      for (int x = -166; x <= 166; ++x)
        voxels.push_back(x * x + y * y + 4 * z * z < 10000 ? 40 : -1000);
    }
  }
  return voxels;
}

void require(const sv::Status& status) {
  if (status) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::exit(1);
}

// The area of the body's shadow, in a maximum projection through the slices.
int64_t shadow_of(const sv::TensorView& volume) {
  std::vector<int16_t> pixels(kShape.height() * kShape.width());
  const sv::MutableTensorView projection =
      sv::tensor(pixels.data(), {{1, 1, 1, kShape.height(), kShape.width()}});
  require(sv::reduce_tensor(volume, projection, {sv::ReduceOp::max, sv::TensorAxis::depth}));
  const sv::MutableImageView picture = projection.storage();
  require(sv::threshold(picture, picture, {.level = -500}));
  return *sv::count_non_zero(picture);
}

}  // namespace

int main() {
  std::vector<int16_t> voxels = draw_phantom();
  std::printf("the shadow has %" PRId64 " pixels\n",
              shadow_of(sv::tensor(voxels.data(), {kShape})));
  for (sv::TensorShape shape = kShape; voxels.size() > 1;) {
    const sv::TensorView level = sv::tensor(voxels.data(), {shape});
    const sv::Pool halve =
        sv::Pool::plan(level, {.kind = sv::PoolKind::average, .window = 2, .ceil = true}).value();
    shape = halve.output_layout().shape;
    std::vector<int16_t> halved(shape.depth() * shape.height() * shape.width());
    const sv::MutableTensorView next = sv::tensor(halved.data(), halve.output_layout());
    require(halve.run(level, next));
    const auto [min, max] = sv::min_max(next.storage()).value();
    std::printf("%" PRId64 "x%" PRId64 "x%" PRId64 ": %g to %g\n", shape.depth(), shape.height(),
                shape.width(), min, max);
    voxels = std::move(halved);
  }
}
