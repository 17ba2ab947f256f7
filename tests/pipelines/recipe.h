// A random pipeline, as data. random_definition.cpp fuses it, and unfused.cpp makes its calls one
// by one. It is all in this header, since the first of those is compiled alone.
#pragma once

#include <sylvite/sylvite.h>

#include <algorithm>
#include <random>
#include <vector>

#include "../support/drawn_filter.h"

namespace sylvite::test {

enum class Op {
  input,
  map_input,
  add,
  subtract,
  abs_diff,
  minimum,
  maximum,
  multiply,
  divide,
  add_weighted,
  bitwise_xor,
  bitwise_not,
  compare,
  in_range,
  select,
  threshold,
  convert,
  lookup,
  magnitude,
  mix_channels,
  to_gray,
  convolve,
  shift,
  remap,
  normalize,
  checkered,
  reduce,
  integral,
  pool,
  sum,
  abs_sum,
  sqr_sum,
  norm,
  norm_diff,
  min_max,
  min_max_loc,
  count_non_zero,
  mean_std_dev,
  warp,
  move,
  resize,
  through_yuv,
  filter,
};

// A constant, the pipeline's one number, or the first value of an earlier statistic.
struct Level {
  double constant = 0;
  bool is_argument = false;
  int statistic = -1;
};

struct Node {
  Op op;
  Type type;
  int channels;
  int size;                      // Nodes with the same one are as large.
  std::vector<int> images = {};  // Earlier nodes. With no second, a binary op takes the level.
  int mask = -1;
  Level level = {};
  int choice = 0;  // Of the op's enum, or a border.
  std::vector<int> integers = {};
  std::vector<std::vector<double>> taps = {};
  // Whether rounding may differ from the library's, so that nothing may follow it.
  bool is_rough = false;
  bool is_output = false;
  FilterJob filter = {};

  bool is_input() const { return op <= Op::map_input; }
  bool is_statistic() const { return op >= Op::sum && op <= Op::mean_std_dev; }
  bool is_geometry() const { return op >= Op::warp && op <= Op::through_yuv; }
};

class Recipe {
 public:
  explicit Recipe(int seed) : random_(seed) {
    // No call has two draws among its arguments, whose order differs between x86 and Arm.
    const int channels = pick({1, 1, 2, 3, 3, 4});
    add_input(pick({Type::u8, Type::u8, Type::u16, Type::s16, Type::f32}), channels, 0);
    // Only some seeds draw each later group of ops, so that one that has found a fault stays as it
    // was.
    const bool has_filters = seed % 4 == 3 || seed % 4 == 0;
    for (int stages = between(2, 8); stages > 0;) {
      const bool is_added = has_filters && !one_in(3)    ? try_to_add_filter()
                            : seed % 2 == 0 && one_in(2) ? try_to_add_geometry()
                                                         : try_to_add();
      stages -= is_added ? 1 : 0;
    }
    std::vector<bool> is_read(nodes.size());
    for (const Node& node : nodes) {
      for (const int image : node.images) is_read[image] = true;
      if (node.mask >= 0) is_read[node.mask] = true;
    }
    for (size_t i = 0; i < nodes.size(); ++i)
      nodes[i].is_output = !is_read[i] || (!nodes[i].is_input() && one_in(5));
  }

  std::vector<Node> nodes;

 private:
  friend class DrawnFilter<Recipe>;

  int between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
  }

  int add_input(Type type, int channels, int size, Op op = Op::input) {
    nodes.push_back({op, type, channels, size});
    return static_cast<int>(nodes.size()) - 1;
  }

  bool may_be_read(int index) const {
    return !nodes[index].is_statistic() && !nodes[index].is_rough;
  }

  // Mostly a late one, so that chains are long.
  int any_image() {
    for (;;) {
      const int last = static_cast<int>(nodes.size()) - 1;
      const int other = one_in(3) ? 0 : between(0, last);
      const int index = std::max(between(0, last), other);
      if (may_be_read(index) && nodes[index].op != Op::map_input) return index;
    }
  }

  // An earlier node where there is one, which makes diamonds, and otherwise a new input.
  int image_of(Type type, int channels, int size) {
    std::vector<int> found;
    for (int i = 0; i < static_cast<int>(nodes.size()); ++i) {
      const Node& node = nodes[i];
      if (may_be_read(i) && node.type == type && node.channels == channels && node.size == size)
        found.push_back(i);
    }
    if (found.size() < 2 ? !one_in(3) || found.empty() : one_in(6))
      return add_input(type, channels, size);
    return found[between(0, static_cast<int>(found.size()) - 1)];
  }

  Level any_level() {
    for (int i = 0; i < static_cast<int>(nodes.size()); ++i) {
      if (nodes[i].op == Op::min_max && !one_in(3)) return {0, false, i};
    }
    return {between(-20, 400) / 2.0, one_in(2)};
  }

  void draw_taps(Node& node) {
    const int width = pick({1, 2, 3, 3, 3, 5, 5, 9, 31}),
              height = pick({1, 2, 3, 3, 3, 5, 7, width == 31 ? 3 : 29});
    const int reach = pick({2, 2, 9, 40});
    const bool is_separable = one_in(2);
    std::vector<int> along(width);
    for (int& tap : along) tap = between(one_in(4) ? -2 : 0, 4);
    for (int row = 0; row < height; ++row) {
      const int factor = between(-1, reach);
      std::vector<double>& taps = node.taps.emplace_back();
      for (const int tap : along)
        taps.push_back(is_separable ? tap * factor : between(-reach, reach));
    }
    node.integers = {pick({1, 1, 2, 3, 16, 49, 256, 1000}), between(0, 1)};
    if (node.type == Type::u8 && one_in(3)) node.type = Type::s16;
  }

  bool try_to_add() {
    const size_t before = nodes.size();
    Op op = static_cast<Op>(between(static_cast<int>(Op::add), static_cast<int>(Op::mean_std_dev)));
    if (one_in(3))
      op = pick(
          {Op::convolve, Op::convolve, Op::convolve, Op::shift, Op::shift, Op::remap, Op::min_max});
    const int first = any_image();
    const Node src = nodes[first];
    Node node{op, src.type, src.channels, src.size, {first}};
    const bool is_common = src.type == Type::u8 || src.type == Type::u16 || src.type == Type::s16 ||
                           src.type == Type::f32;
    if (!is_common && op != Op::convert &&
        (src.type == Type::f16 || (op != Op::shift && op < Op::sum)))
      return false;
    if (!(op < Op::convolve     ? complete_pointwise(node)
          : node.is_statistic() ? complete_statistic(node)
                                : complete_other(node))) {
      nodes.erase(nodes.begin() + static_cast<int>(before), nodes.end());
      return false;
    }
    nodes.push_back(node);
    return true;
  }

  // The integers are a method, and then a size or an op's own choices.
  bool try_to_add_geometry() {
    const Op op =
        pick({Op::warp, Op::warp, Op::move, Op::resize, Op::through_yuv, Op::through_yuv});
    const int first = any_image();
    const Node src = nodes[first];
    Node node{op, src.type, src.channels, static_cast<int>(nodes.size()) + 2, {first}};
    const bool is_common = src.type == Type::u8 || src.type == Type::u16 || src.type == Type::s16 ||
                           src.type == Type::f32;
    if (op == Op::through_yuv ? src.type != Type::u8 || src.channels < 3
                              : op != Op::move && !is_common)
      return false;
    node.choice = pick({0, 1, 2, 4, 5});
    node.level.constant = between(0, 127);
    node.integers = {between(0, op == Op::resize        ? 5
                                : op == Op::through_yuv ? 2
                                                        : 3),
                     between(1, 90), between(1, 20)};
    if (op == Op::through_yuv || (op == Op::move && node.integers[0] == 0)) node.size = src.size;
    nodes.push_back(node);
    return true;
  }

  // Otsu's level is that of a threshold. An image of counts is the end of its chain.
  bool try_to_add_filter() {
    const auto op = static_cast<FilterOp>(between(0, static_cast<int>(kFilterNames.size()) - 1));
    const int first = any_image();
    const Node src = nodes[first];
    if (!takes(op, src.type, src.channels)) return false;
    Node node{Op::filter, src.type, src.channels, src.size, {first}};
    node.filter = DrawnFilter(*this, op, src.type, 21).job;
    if (op != FilterOp::otsu_level) node.type = node.filter.result;
    if (op == FilterOp::histogram) node.size = static_cast<int>(nodes.size()) + 2;
    if (op == FilterOp::convolve && node.filter.taps_type != Type::s16)
      node.filter.taps_type = src.type == Type::f32 ? Type::f32 : Type::f64;
    node.is_rough =
        op == FilterOp::histogram || (src.type == Type::f32 && node.type == Type::f32 &&
                                      (op == FilterOp::convolve || op == FilterOp::laplacian));
    nodes.push_back(node);
    return true;
  }

  bool complete_pointwise(Node& node) {
    const Type type = node.type;
    const Op op = node.op;
    const bool is_binary = op <= Op::bitwise_xor || op == Op::compare || op == Op::select;
    if (op == Op::magnitude || op == Op::bitwise_xor || (is_binary && !one_in(3))) {
      node.images.push_back(image_of(type, node.channels, node.size));
    } else if (is_binary || op == Op::threshold || op == Op::in_range || op == Op::convert) {
      node.level = any_level();
    }
    node.choice = between(0, op == Op::compare     ? 5
                             : op == Op::threshold ? 4
                             : op == Op::to_gray   ? 1
                                                   : 2);
    if (op == Op::select) node.mask = image_of(Type::u8, 1, node.size);
    if (op == Op::compare || op == Op::in_range) node.type = Type::u8;
    if (op == Op::magnitude || op == Op::convert)
      node.type = pick({Type::u8, Type::u16, Type::s16, Type::f32});
    if (op == Op::convert && one_in(4))
      node.type = pick({Type::s8, Type::s32, Type::f16, Type::f64});
    if (op == Op::lookup) node.type = pick({Type::u8, Type::u16, Type::f32});
    for (int count = op == Op::mix_channels ? between(1, 4) : 0; count > 0; --count)
      node.integers.push_back(between(-1, node.channels - 1));
    if (op == Op::to_gray && (node.channels < 3 || type == Type::s16)) return false;
    if (op == Op::to_gray && node.channels == 4) node.choice += 2;
    if (op == Op::mix_channels) node.channels = static_cast<int>(node.integers.size());
    if (op == Op::in_range || op == Op::to_gray) node.channels = 1;
    if (op == Op::lookup) return type == Type::u8 || type == Type::u16;
    if (op == Op::magnitude) return type == Type::s16 || type == Type::f32;
    return type != Type::f32 || (op != Op::bitwise_xor && op != Op::bitwise_not);
  }

  bool complete_other(Node& node) {
    const bool is_real = node.type == Type::f32;
    const int own_size = static_cast<int>(nodes.size()) + 2;
    node.choice = between(0, 2);
    node.level.constant = between(0, 255);
    switch (node.op) {
      case Op::convolve:
        draw_taps(node);
        node.is_rough = is_real;
        return true;
      case Op::shift:
        node.integers = {between(-3, 3), one_in(8) ? pick({-15, 15}) : between(-2, 2)};
        return true;
      case Op::remap: {
        if (node.size > 1) return false;
        node.size = between(0, 1);
        node.integers = {between(0, 2)};
        node.choice = between(0, 1);
        node.is_rough = node.type != Type::u8 && node.integers[0] == 2;
        for (int axis = 0; axis < 2; ++axis)
          node.images.push_back(add_input(Type::f32, 1, node.size, Op::map_input));
        return node.type != Type::s16;
      }
      case Op::normalize:
        node.choice = is_real ? pick({0, 3}) : between(0, 3);
        node.type = pick({node.type, Type::u8, Type::f32});
        node.is_rough = node.type == Type::f32;
        if (one_in(3)) node.mask = image_of(Type::u8, 1, node.size);
        return true;
      case Op::checkered: return !is_real;
      default:
        node.size = own_size;
        if (node.op == Op::integral) node.type = Type::f64;
        return node.op != Op::integral ||
               (node.channels == 1 && !is_real && nodes[node.images[0]].type != Type::s16);
    }
  }

  bool complete_statistic(Node& node) {
    node.choice = between(0, 2);
    node.is_rough = node.type == Type::f32 || node.type == Type::f64 || node.type == Type::s32 ||
                    node.op == Op::mean_std_dev;
    if (node.op == Op::norm_diff)
      node.images.push_back(image_of(node.type, node.channels, node.size));
    if (one_in(3)) node.mask = image_of(Type::u8, 1, node.size);
    return node.channels == 1 || (node.op != Op::min_max_loc && node.op != Op::count_non_zero);
  }

  std::mt19937 random_;
};

// The options that no node draws.
constexpr double kRecipeAlpha = 0.7, kRecipeBeta = -0.45, kRecipeFill = 77;
inline const PoolOptions kRecipePooling = {PoolKind::max, 3, 2, 1, Padding::same};
constexpr PerspectiveMatrix kRecipeMatrix({0.9, 0.3, -2.25}, {-0.1, 0.7, 1.5}, {0.002, -0.01, 1});

// The options of the geometry that a node does draw.
inline WarpOptions warping(const Node& node) {
  return {node.integers[1] % 2 == 0, static_cast<Interpolation>(node.integers[0]),
          static_cast<Border>(node.choice), node.level.constant};
}

inline ResizeOptions resizing(const Node& node) {
  return {static_cast<Interpolation>(node.integers[0]), node.choice % 2 == 0};
}

inline PadOptions margins(const Node& node) {
  return {node.integers[2],   1, 0, node.integers[1], static_cast<Border>(node.choice),
          node.level.constant};
}

inline YuvOptions colouring(const Node& node) {
  return {static_cast<PixelFormat>(node.integers[0]), static_cast<YuvMatrix>(node.integers[1] % 2),
          node.integers[2] % 2 == 0,
          static_cast<ChannelOrder>(2 * (node.channels - 3) + node.choice % 2)};
}

}  // namespace sylvite::test
