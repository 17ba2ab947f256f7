// The reductions that write an image: reduce, normalize and the integrals.
#include <cmath>

#include "case.h"
#include "inputs.h"
#include "peers/peers.h"
#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

Case reduce_case(Type type, test::Shape shape, const ReduceOptions& options) {
  const bool to_row = options.to == ReduceTo::row;
  const std::string direction = to_row ? "to_row" : "to_column";
  const std::string op = std::array{"sum", "avg", "min", "max"}[static_cast<int>(options.op)];
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(random_pixels(type, shape));
    const MutableImageView dst =
        workload.add_output(options.op >= ReduceOp::min ? type : Type::f32,
                            {to_row ? shape.width : 1, to_row ? 1 : shape.height, shape.channels});
    workload.call = [=](const Context& context) {
      test::require(reduce(src, dst, options, context));
    };
    add_peers(workload, ReduceCall{src, options, dst});
  };
  return {"reduce",
          std::string("reduce/") + name(type) + "/c" + std::to_string(shape.channels) + "/" + op +
              "/" + direction + "/" + name_of(shape),
          prepare, direction};
}

Case normalize_case(Type type, Type result, test::Shape size, const std::string& norm,
                    const NormalizeOptions& options, bool masked) {
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(random_pixels(type, size));
    const MutableImageView dst = workload.add_output(result, size);
    workload.inputs.push_back(src);  // Each of the two passes reads it.
    NormalizeOptions chosen = options;
    if (masked) chosen.mask = workload.add_input(centred_disc(size));
    workload.call = [=](const Context& context) {
      test::require(normalize(src, dst, chosen, context));
    };
    add_peers(workload, NormalizeCall{src, chosen, dst});
  };
  const std::string types = name(type) + (result == type ? "" : std::string("_to_") + name(result));
  return {"normalize",
          "normalize/" + types + "/" + norm + (masked ? "/disc/" : "/") + name_of(size), prepare};
}

Case integral_case(Type type, Type result, test::Shape size, bool squares) {
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(random_pixels(type, size));
    const MutableImageView dst = workload.add_output(result, {size.width + 1, size.height + 1});
    workload.call = [=](const Context& context) {
      test::require((squares ? sqr_integral : integral)(src, dst, context));
    };
    if (!squares) add_peers(workload, IntegralCall{src, dst});
  };
  const std::string op = squares ? "sqr_integral/" : "integral/";
  const std::string wide = result == Type::f64 && !squares ? "_to_f64/" : "/";
  return {"integral", op + name(type) + wide + name_of(size), prepare,
          squares ? "squares" : "values"};
}

}  // namespace

std::vector<Case> reduce_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases;
  for (const Type type :
       choose(breadth, {Type::u8, Type::u16, Type::s16, Type::f32}, test::kSevenTypes)) {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const ReduceOp op : {ReduceOp::sum, ReduceOp::avg, ReduceOp::max, ReduceOp::min}) {
        for (const ReduceTo to : {ReduceTo::row, ReduceTo::column}) {
          cases.push_back(reduce_case(type, {size.width, size.height, channels}, {op, to}));
        }
      }
    }
  }
  return cases;
}

std::vector<Case> tall_and_wide_reduce_cases() {
  std::vector<Case> cases;
  for (const test::Shape size : {test::Shape{8, 262144}, {128, 16384}, {262144, 8}}) {
    for (const Type type : {Type::u8, Type::f32}) {
      for (const ReduceTo to : {ReduceTo::row, ReduceTo::column})
        cases.push_back(reduce_case(type, size, {ReduceOp::sum, to}));
    }
  }
  return cases;
}

// Alpha keeps integer results from vanishing.
std::vector<Case> normalize_cases(test::Shape size, Breadth breadth) {
  const auto count = static_cast<double>(size.width * size.height);
  const std::array<std::pair<const char*, NormalizeOptions>, 4> norms = {
      {{"inf", {NormalizeBy::inf, 200}},
       {"l1", {NormalizeBy::l1, 100 * count}},
       {"l2", {NormalizeBy::l2, 100 * std::sqrt(count)}},
       {"min_max", {NormalizeBy::min_max, 10, 200}}}};
  std::vector<Case> cases;
  for (const Type type : {Type::u8, Type::u16, Type::f32, Type::f64}) {
    for (const auto& [norm, options] : norms)
      cases.push_back(normalize_case(type, type, size, norm, options, false));
  }
  for (const Type type : choose(breadth, {}, test::kSevenTypes)) {
    for (const Type result : {type, Type::u8, Type::f32}) {
      for (const bool masked : {false, true}) {
        cases.push_back(
            normalize_case(type, result, size, norms[3].first, norms[3].second, masked));
      }
    }
  }
  return cases;
}

std::vector<Case> integral_cases(test::Shape size, Breadth breadth) {
  const Type whole = size.width * size.height <= INT32_MAX / 255 ? Type::s32 : Type::u32;
  std::vector<Case> cases = {integral_case(Type::u8, whole, size, false),
                             integral_case(Type::u8, Type::f64, size, true)};
  for (const Type type : choose<Type>(breadth, {}, {Type::u8, Type::u16, Type::f32})) {
    for (const bool squares : {false, true})
      cases.push_back(integral_case(type, Type::f64, size, squares));
  }
  return cases;
}

}  // namespace sylvite::perf
