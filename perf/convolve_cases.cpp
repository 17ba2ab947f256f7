#include <memory>
#include <set>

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

// Taps from -4 to 4, whose sums fit 16 bits, and any type's range.
ConvolveCall call_with_small_taps(Type type) {
  ConvolveCall call;
  call.taps = Pixels::from(type == Type::f32 ? type : Type::s16, {5, 5},
                           [](int64_t i) { return static_cast<double>(i * i % 9 - 4); });
  call.options.scale = 3;
  return call;
}

Case convolve_case(Type type, Type result, test::Shape shape, const std::string& kind,
                   const ConvolveCall& wanted) {
  const auto prepare = [=](Workload& workload) {
    ConvolveCall call = wanted;
    const ImageView src = workload.add_input(random_pixels(type, shape));
    const MutableImageView dst = workload.add_output(result, shape);
    const auto plan = std::make_shared<Convolve>(
        Convolve::plan(src, call.taps.view(), result, call.options).value());
    workload.call = [=](const Context& context) { test::require(plan->run(src, dst, context)); };
    call.src = src;
    call.ours = dst;
    add_peers(workload, call);
  };
  return {"convolve",
          std::string("convolve/") + name(type) + "_to_" + name(result) + "/c" +
              std::to_string(shape.channels) + "/" + name_of(wanted.taps.shape()) + "/" + kind +
              "/" + name_of(shape),
          prepare, kind};
}

}  // namespace

std::vector<Case> convolve_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases;
  for (const int channels : choose<int>(breadth, {1, 3}, {1, 3, 4})) {
    const test::Shape shape{size.width, size.height, channels};
    for (const Type result : {Type::u8, Type::s16}) {
      for (const bool separable : {false, true}) {
        for (const test::Shape taps : {test::Shape{3, 3}, {5, 5}, {7, 7}, {9, 9}, {3, 7}}) {
          cases.push_back(convolve_case(Type::u8, result, shape, separable ? "separable" : "full",
                                        call_with(taps, separable)));
        }
      }
    }
  }
  for (const Type type : choose<Type>(breadth, {}, {Type::u8, Type::u16, Type::s16, Type::f32})) {
    for (const Type result : std::set{type, type == Type::u8 ? Type::s16 : type}) {
      cases.push_back(convolve_case(type, result, size, "small", call_with_small_taps(type)));
      if (type != Type::f32)
        cases.push_back(convolve_case(type, result, size, "separable", call_with({5, 5}, true)));
    }
  }
  // For the tiled kernels that no benchmark's taps reach.
  for (const Type result : choose<Type>(breadth, {}, {Type::u8, Type::s16})) {
    for (const test::Shape taps : {test::Shape{7, 2}, {11, 3}})
      cases.push_back(convolve_case(Type::u8, result, size, "separable", call_with(taps, true)));
    cases.push_back(convolve_case(Type::u8, result, size, "full", call_with({11, 11}, false)));
  }
  return cases;
}

}  // namespace sylvite::perf
