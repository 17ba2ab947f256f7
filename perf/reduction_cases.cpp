// The reductions that write an image: reduce, normalize and the integrals.
#include <cmath>

#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

Type usual_result(Type type, ReduceOp op) {
  return op >= ReduceOp::min ? type : Type::f32;
}

std::string types_name(Type type, Type result, Type usual) {
  return name(type) + (result == usual ? "" : std::string("_to_") + name(result));
}

Case reduce_case(const Input& input, Type result, const ReduceOptions& options) {
  const test::Shape shape = input.shape;
  const bool to_row = options.to == ReduceTo::row;
  const std::string direction = to_row ? "to_row" : "to_column";
  const std::string op = detail::word_for(options.op);
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(input);
    const MutableImageView dst = workload.add_output(
        result, {to_row ? shape.width : 1, to_row ? 1 : shape.height, shape.channels});
    workload.call = [=](const Context& context) {
      test::require(reduce(src, dst, options, context));
    };
    add_peers(workload, ReduceCall{src, options, dst});
  };
  return {"reduce",
          "reduce/" + types_name(input.type, result, usual_result(input.type, options.op)) + "/c" +
              std::to_string(shape.channels) + "/" + op + "/" + direction + "/" + input.size_name(),
          prepare, direction};
}

// Alpha keeps integer results from vanishing.
NormalizeOptions options_for(NormalizeBy norm, test::Shape shape) {
  const auto count = static_cast<double>(shape.width * shape.height * shape.channels);
  if (norm == NormalizeBy::min_max) return {norm, 10, 200};
  return {norm, std::array{200.0, 100 * count, 100 * std::sqrt(count)}[static_cast<int>(norm)]};
}

Case normalize_case(const Input& input, Type result, NormalizeBy norm, bool masked) {
  const test::Shape size = input.shape;
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(input);
    const MutableImageView dst = workload.add_output(result, size);
    workload.inputs.push_back(workload.inputs[0]);  // Each of the two passes reads it.
    NormalizeOptions chosen = options_for(norm, size);
    if (masked) chosen.mask = workload.add_input(centred_disc(size));
    workload.call = [=](const Context& context) {
      test::require(normalize(src, dst, chosen, context));
    };
    add_peers(workload, NormalizeCall{src, chosen, dst});
  };
  const std::string channels = size.channels > 1 ? "/c" + std::to_string(size.channels) : "";
  return {"normalize",
          "normalize/" + types_name(input.type, result, input.type) + channels + "/" +
              detail::word_for(norm) + (masked ? "/disc/" : "/") + input.size_name(),
          prepare};
}

// s32 is refused where the sums of bytes could overflow it.
Type whole_sums(test::Shape size) {
  return size.width * size.height <= INT32_MAX / 255 ? Type::s32 : Type::u32;
}

Case integral_case(const Input& input, Type result, bool squares) {
  const test::Shape size = input.shape;
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(input);
    const MutableImageView dst = workload.add_output(result, {size.width + 1, size.height + 1});
    workload.call = [=](const Context& context) {
      test::require((squares ? sqr_integral : integral)(src, dst, context));
    };
    // A total is converted to f64, and added to the one above it and to the one on its left.
    if (result == Type::f64)
      workload.arithmetic = {Arithmetic::f64_sums, 3 * size.width * size.height};
    if (!squares) add_peers(workload, IntegralCall{src, dst});
  };
  const std::string op = squares ? "sqr_integral/" : "integral/";
  const std::string wide = result == Type::f64 && !squares ? "_to_f64/" : "/";
  return {"integral", op + name(input.type) + wide + input.size_name(), prepare,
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
          cases.push_back(reduce_case({type, {size.width, size.height, channels}},
                                      usual_result(type, op), {op, to}));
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
        cases.push_back(reduce_case({type, size}, Type::f32, {ReduceOp::sum, to}));
    }
  }
  return cases;
}

std::vector<Case> normalize_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases;
  for (const Type type : {Type::u8, Type::u16, Type::f32, Type::f64}) {
    for (const NormalizeBy norm :
         {NormalizeBy::inf, NormalizeBy::l1, NormalizeBy::l2, NormalizeBy::min_max})
      cases.push_back(normalize_case({type, size}, type, norm, false));
  }
  for (const Type type : choose(breadth, {}, test::kSevenTypes)) {
    for (const Type result : {type, Type::u8, Type::f32}) {
      for (const bool masked : {false, true})
        cases.push_back(normalize_case({type, size}, result, NormalizeBy::min_max, masked));
    }
  }
  return cases;
}

std::vector<Case> integral_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases = {integral_case({Type::u8, size}, whole_sums(size), false),
                             integral_case({Type::u8, size}, Type::f64, true)};
  for (const Type type : choose<Type>(breadth, {}, {Type::u8, Type::u16, Type::f32})) {
    for (const bool squares : {false, true})
      cases.push_back(integral_case({type, size}, Type::f64, squares));
  }
  return cases;
}

Case draw_reduce(test::Dice& dice) {
  const Type type = draw_type(dice, test::kSevenTypes);
  const Input input = draw_input(dice, type, 4);
  const ReduceOptions options{
      dice.weighted<ReduceOp>(
          {{4, ReduceOp::sum}, {3, ReduceOp::avg}, {2, ReduceOp::max}, {1, ReduceOp::min}}),
      dice.pick({ReduceTo::row, ReduceTo::column})};
  const Type wide = type == Type::f64  ? type
                    : type == Type::u8 ? dice.pick({Type::s32, Type::f32, Type::f64})
                                       : dice.pick({Type::f32, Type::f64});
  const bool keeps_type =
      options.op >= ReduceOp::min || (options.op == ReduceOp::avg && dice.one_in(4));
  return reduce_case(input, keeps_type ? type : wide, options);
}

Case draw_normalize(test::Dice& dice) {
  const Type type = draw_type(dice, test::kSevenTypes);
  const Input input = draw_input(dice, type, 4);
  const Type result = dice.weighted<Type>({{4, type}, {3, Type::u8}, {3, Type::f32}});
  const auto norm = dice.weighted<NormalizeBy>({{6, NormalizeBy::min_max},
                                                {2, NormalizeBy::l2},
                                                {1, NormalizeBy::l1},
                                                {1, NormalizeBy::inf}});
  return normalize_case(input, result, norm, dice.one_in(8));
}

Case draw_integral(test::Dice& dice) {
  const Input input = draw_input(dice, draw_type(dice, {Type::u8, Type::u16, Type::f32}), 1);
  const bool squares = dice.one_in(5);
  const bool is_whole = input.type == Type::u8 && !squares && !dice.one_in(4);
  return integral_case(input, is_whole ? whole_sums(input.shape) : Type::f64, squares);
}

}  // namespace sylvite::perf
