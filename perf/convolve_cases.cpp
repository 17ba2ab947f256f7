#include <memory>

#include "case.h"
#include "inputs.h"
#include "peers/peers.h"
#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

using test::Pixels;

Pixels binomial(int64_t count) {
  std::vector<double> row = {1};
  for (int64_t i = 1; i < count; ++i) {
    row.push_back(row.back() * static_cast<double>(count - i) / static_cast<double>(i));
  }
  return Pixels::row_of(Type::s16, row);
}

// Separable taps are binomial. Full ones are random, from -32 to 95, which needs 32-bit sums. The
// scale is their sum, and rounding is the peers'.
ConvolveCall call_with(test::Shape size, bool separable) {
  ConvolveCall call;
  std::mt19937 random(7);
  if (separable) {
    call.across = binomial(size.width);
    call.down = binomial(size.height);
  }
  int64_t scale = 0;
  call.taps = Pixels::from(Type::s16, size, [&](int64_t i) {
    const double tap = separable ? call.across[i % size.width] * call.down[i / size.width]
                                 : static_cast<double>(random() % 128) - 32;
    scale += static_cast<int64_t>(tap);
    return tap;
  });
  call.options = {scale, Rounding::nearest_even};
  return call;
}

void prepare(Workload& workload, test::Shape shape, Type result, ConvolveCall call) {
  const ImageView src = workload.add_input(random_pixels(Type::u8, shape));
  const MutableImageView dst = workload.add_output(result, shape);
  const auto plan = std::make_shared<Convolve>(
      Convolve::plan(src, call.taps.view(), result, call.options).value());
  workload.call = [=](const Context& context) { test::require(plan->run(src, dst, context)); };
  call.src = src;
  call.ours = dst;
  add_peers(workload, call);
}

}  // namespace

std::vector<Case> convolve_cases(test::Shape size) {
  std::vector<Case> cases;
  for (const int channels : {1, 3}) {
    const test::Shape shape{size.width, size.height, channels};
    for (const Type result : {Type::u8, Type::s16}) {
      for (const bool separable : {false, true}) {
        const std::string kind = separable ? "separable" : "full";
        for (const test::Shape taps : {test::Shape{3, 3}, {5, 5}, {7, 7}, {9, 9}, {3, 7}}) {
          cases.push_back({"convolve",
                           std::string("convolve/u8_to_") + name(result) + "/c" +
                               std::to_string(channels) + "/" + name_of(taps) + "/" + kind + "/" +
                               name_of(size),
                           [=](Workload& workload) {
                             prepare(workload, shape, result, call_with(taps, separable));
                           },
                           kind});
        }
      }
    }
  }
  return cases;
}

}  // namespace sylvite::perf
