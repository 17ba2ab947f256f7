// Kernels with their taps baked in, and the same taps given at run time, against the peer's own
// function for each.
#include <sylvite/custom/gaussian5.h>
#include <sylvite/custom/sobel_x.h>

#include "case.h"
#include "inputs.h"
#include "peers/peers.h"
#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

void prepare(Workload& workload, test::Shape size, bool is_sobel, bool is_baked) {
  const std::vector<double> down =
      is_sobel ? std::vector<double>{1, 2, 1} : std::vector<double>{1, 4, 6, 4, 1};
  const std::vector<double> across = is_sobel ? std::vector<double>{-1, 0, 1} : down;
  const auto side = static_cast<int64_t>(down.size());
  const auto taps = test::Pixels::from(
      Type::s16, {side, side}, [&](int64_t i) { return across[i % side] * down[i / side]; });
  const ImageView src = workload.add_input(Input{Type::u8, size});
  const MutableImageView dst = workload.add_output(is_sobel ? Type::s16 : Type::u8, size);
  workload.call = [=](const Context& context) {
    test::require(is_baked ? (is_sobel ? custom::sobel_x : custom::gaussian5)(src, dst, context)
                           : convolve(src, taps.view(), dst,
                                      {is_sobel ? 1 : 256, Rounding::nearest_even}, context));
  };
  add_peers(workload, NamedFilterCall{is_sobel, src, dst});
}

}  // namespace

std::vector<Case> baked_cases(test::Shape size) {
  std::vector<Case> cases;
  for (const bool is_sobel : {false, true}) {
    for (const bool is_baked : {true, false}) {
      const std::string taps = is_baked ? "baked" : "run_time";
      cases.push_back(
          {"custom",
           (is_sobel ? "convolve/sobel_x/" : "convolve/gaussian5/") + taps + "/" + name_of(size),
           [=](Workload& workload) { prepare(workload, size, is_sobel, is_baked); }, taps});
    }
  }
  return cases;
}

}  // namespace sylvite::perf
