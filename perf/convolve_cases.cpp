#include <cmath>
#include <memory>
#include <set>

#include "ladders.h"
#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

using test::Pixels;

Type taps_type(Type source) {
  return source == Type::f32 ? source : Type::s16;
}

Pixels binomial(int64_t count) {
  std::vector<double> row = {1};
  for (int64_t i = 1; i < count; ++i) {
    row.push_back(row.back() * static_cast<double>(count - i) / static_cast<double>(i));
  }
  return Pixels::row_of(Type::s16, row);
}

// The outer product of two rows of taps, with a scale that keeps a flat image's value.
ConvolveCall call_with_factors(Type source, const Pixels& across, const Pixels& down) {
  ConvolveCall call;
  call.across = across;
  call.down = down;
  int64_t scale = 0;
  const int64_t width = across.size();
  call.taps = Pixels::from(taps_type(source), {width, down.size()}, [&](int64_t i) {
    const double tap = across[i % width] * down[i / width];
    scale += static_cast<int64_t>(tap);
    return tap;
  });
  call.options = {std::max<int64_t>(scale, 1), Rounding::nearest_even};
  return call;
}

// Separable taps are binomial. Full ones are random, from -32 to 95, which needs 32-bit sums. The
// scale is their sum, and rounding is the peers'.
ConvolveCall call_with(test::Shape size, bool separable) {
  if (separable) return call_with_factors(Type::u8, binomial(size.width), binomial(size.height));
  ConvolveCall call;
  std::mt19937 random(7);
  int64_t scale = 0;
  call.taps = Pixels::from(Type::s16, size, [&](int64_t) {
    const int tap = static_cast<int>(random() % 128) - 32;
    scale += tap;
    return tap;
  });
  call.options = {scale, Rounding::nearest_even};
  return call;
}

// Taps from -4 to 4, whose sums fit 16 bits, and any type's range.
ConvolveCall call_with_small_taps(Type type) {
  ConvolveCall call;
  call.taps = Pixels::from(taps_type(type), {5, 5},
                           [](int64_t i) { return static_cast<double>(i * i % 9 - 4); });
  call.options.scale = 3;
  return call;
}

// Whole numbers that total about 128, so that u16 sums fit 32 bits.
Pixels sampled_gaussian(int64_t count, double sigma) {
  const auto bell = [&](int64_t i) {
    const int64_t distance = i - count / 2;
    return std::exp(static_cast<double>(-distance * distance) / (2 * sigma * sigma));
  };
  double total = 0;
  for (int64_t i = 0; i < count; ++i) total += bell(i);
  return Pixels::from(Type::s16, {count, 1},
                      [&](int64_t i) { return std::round(128 * bell(i) / total); });
}

// Mostly small, odd and square.
test::Shape draw_window(test::Dice& dice, bool may_be_even) {
  const auto side = [&] {
    if (may_be_even && dice.one_in(8)) return draw_by_octave(dice, 1, 31);
    return dice.weighted<int>({{7, 3}, {5, 5}, {3, 7}, {5, draw_by_octave(dice, 8, 31) | 1}});
  };
  const int width = side();
  return {width, dice.one_in(5) ? side() : width};
}

ConvolveCall draw_taps(test::Dice& dice, Filter filter, Type source) {
  const test::Shape size = draw_window(dice, filter != Filter::gaussian);
  const auto any_taps = [&](Type type, test::Shape shape, int least, int most) {
    return Pixels::from(type, shape, [&](int64_t) { return dice.between(least, most); });
  };
  const auto by_rows = [&](const std::function<Pixels(int64_t)>& row_of) {
    const Pixels across = row_of(size.width);
    return call_with_factors(source, across, row_of(size.height));
  };
  ConvolveCall call;
  if (filter == Filter::box) {
    call = by_rows([](int64_t count) { return Pixels::filled(Type::s16, {count, 1}, 1); });
  } else if (filter == Filter::gaussian) {
    const double sigma = static_cast<double>(size.width) * dice.between(15, 30) / 100;
    call = by_rows([&](int64_t count) { return sampled_gaussian(count, sigma); });
    call.sigma = sigma;
  } else if (filter == Filter::sobel) {
    const bool is_small = !dice.one_in(4);
    const Pixels slope = Pixels::row_of(
        Type::s16, is_small ? std::vector<double>{-1, 0, 1} : std::vector<double>{-1, -2, 0, 2, 1});
    const Pixels smooth = binomial(slope.size());
    call = dice.one_in(2) ? call_with_factors(source, slope, smooth)
                          : call_with_factors(source, smooth, slope);
  } else if (filter == Filter::separable) {
    call = by_rows([&](int64_t count) { return any_taps(Type::s16, {count, 1}, 1, 5); });
  } else {
    call.taps = any_taps(taps_type(source), size, -9, 15);
    call.options = {3 * call.taps.size(), Rounding::nearest_even};
  }
  call.filter = filter;
  return call;
}

// A product for each tap, or for each of the two factors'. Equal taps take a running sum, whose
// four additions count as products.
Arithmetic least_products(const Input& input, const ConvolveCall& call) {
  const auto [width, height, channels] = input.shape;
  const int64_t factors = call.across.size() + call.down.size();
  const int64_t each = call.filter == Filter::box ? 4 : factors > 0 ? factors : call.taps.size();
  return {input.type == Type::u8    ? Arithmetic::byte_products
          : input.type == Type::f32 ? Arithmetic::f32_products
                                    : Arithmetic::word_products,
          width * height * channels * std::min(each, call.taps.size())};
}

Case convolve_case(const Input& input, Type result, const std::string& kind,
                   const ConvolveCall& wanted) {
  const test::Shape shape = input.shape;
  const Border border = wanted.options.border;
  const auto prepare = [=](Workload& workload) {
    ConvolveCall call = wanted;
    const ImageView src = workload.add_input(input);
    const MutableImageView dst = workload.add_output(result, shape);
    const auto plan = std::make_shared<Convolve>(
        Convolve::plan(src, call.taps.view(), result, call.options).value());
    workload.call = [=](const Context& context) { test::require(plan->run(src, dst, context)); };
    workload.arithmetic = least_products(input, call);
    call.src = src;
    call.ours = dst;
    add_peers(workload, call);
  };
  return {"convolve",
          std::string("convolve/") + name(input.type) + "_to_" + name(result) + "/c" +
              std::to_string(shape.channels) + "/" + name_of(wanted.taps.shape()) + "/" + kind +
              (border == Border::reflect101 ? "" : "/" + name_of(border)) + "/" + input.size_name(),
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
          cases.push_back(convolve_case({Type::u8, shape}, result, separable ? "separable" : "full",
                                        call_with(taps, separable)));
        }
      }
    }
  }
  for (const Type type : choose<Type>(breadth, {}, {Type::u8, Type::u16, Type::s16, Type::f32})) {
    for (const Type result : std::set{type, type == Type::u8 ? Type::s16 : type}) {
      cases.push_back(convolve_case({type, size}, result, "small", call_with_small_taps(type)));
      if (type != Type::f32)
        cases.push_back(convolve_case({type, size}, result, "separable", call_with({5, 5}, true)));
    }
  }
  // For the tiled kernels that no benchmark's taps reach.
  for (const Type result : choose<Type>(breadth, {}, {Type::u8, Type::s16})) {
    for (const test::Shape taps : {test::Shape{7, 2}, {11, 3}})
      cases.push_back(convolve_case({Type::u8, size}, result, "separable", call_with(taps, true)));
    cases.push_back(convolve_case({Type::u8, size}, result, "full", call_with({11, 11}, false)));
  }
  return cases;
}

std::vector<Ladder> convolve_ladders() {
  std::vector<Ladder> ladders;
  for (const Type type : {Type::u8, Type::u16, Type::f32}) {
    for (const bool is_box : {false, true}) {
      const auto rung = [&](int side, int channels) {
        const Pixels ones = Pixels::filled(Type::s16, {side, 1}, 1);
        ConvolveCall call = call_with_factors(type, ones, ones);
        if (!is_box) {
          call.across = call.down = {};
          call.taps = Pixels::from(taps_type(type), {side, side},
                                   [](int64_t i) { return static_cast<double>(i * i % 37 - 12); });
        }
        const Input input{type, {kLadderWidth, kLadderHeight, channels}, Content::photograph};
        return Rung{convolve_case(input, type, is_box ? "box" : "full", call),
                    is_box ? side : side * side};
      };
      for (const int channels : {1, 3}) {
        ladders.push_back(
            ladder_of("window", 2, 31, 1, [&](int side) { return rung(side, channels); }));
      }
      ladders.push_back(
          ladder_of("channels", 1, 4, 1, [&](int channels) { return rung(5, channels); }));
    }
  }
  return ladders;
}

Case draw_convolve(test::Dice& dice) {
  const Type type = draw_type(dice, {Type::u8, Type::u16, Type::s16, Type::f32});
  Input input = draw_input(dice, type, 4);
  const auto [filter, kind] =
      dice.weighted<std::pair<Filter, std::string>>({{30, {Filter::gaussian, "gaussian"}},
                                                     {20, {Filter::box, "box"}},
                                                     {15, {Filter::sobel, "sobel"}},
                                                     {10, {Filter::separable, "separable"}},
                                                     {25, {Filter::any, "full"}}});
  ConvolveCall call = draw_taps(dice, filter, type);
  call.options.border = dice.weighted<Border>({{12, Border::reflect101},
                                               {4, Border::replicate},
                                               {3, Border::constant},
                                               {1, Border::undefined}});
  if (dice.one_in(4)) call.options.rounding = Rounding::toward_zero;
  limit_work(input, call.taps.size());
  const bool widens = type == Type::u8 && (filter == Filter::sobel || dice.one_in(10));
  return convolve_case(input, widens ? Type::s16 : type, kind, call);
}

}  // namespace sylvite::perf
