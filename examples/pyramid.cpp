// Halves a CT-like s16 volume again and again, down to one voxel. Its sides are odd, so each level
// rounds up, and its last windows average only the voxels that they hold.
#include <sylvite/sylvite.h>

#include <cinttypes>
#include <cstdio>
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

}  // namespace

int main() {
  std::vector<int16_t> voxels = draw_phantom();
  for (sv::TensorShape shape = kShape; voxels.size() > 1;) {
    const sv::TensorView level = sv::tensor(voxels.data(), {shape});
    const sv::Pool halve =
        sv::Pool::plan(level, {.kind = sv::PoolKind::average, .window = 2, .ceil = true}).value();
    shape = halve.output_layout().shape;
    std::vector<int16_t> halved(shape.depth() * shape.height() * shape.width());
    const sv::MutableTensorView next = sv::tensor(halved.data(), halve.output_layout());
    if (const sv::Status status = halve.run(level, next); !status) {
      std::fprintf(stderr, "%s\n", status.message());
      return 1;
    }
    const auto [min, max] = sv::min_max(next.storage()).value();
    std::printf("%" PRId64 "x%" PRId64 "x%" PRId64 ": %g to %g\n", shape.depth(), shape.height(),
                shape.width(), min, max);
    voxels = std::move(halved);
  }
}
