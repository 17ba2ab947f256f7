#include "pipelines/unfused.h"

#include <list>
#include <map>

#include "ops/pipeline_steps.h"
#include "reference/border.h"
#include "reference/stored.h"
#include "support/frame.h"
#include "support/placed_image.h"

namespace sylvite::test {
namespace {

using reference::bordered;

// The two ops that only a pipeline has.
Pixels by_hand(const Node& node, const Pixels& src) {
  const Shape shape = src.shape();
  return Pixels::from(node.type, shape, [&](int64_t i) {
    const int64_t x = i / shape.channels % shape.width, y = i / shape.channels / shape.width;
    if (node.op == Op::checkered)
      return reference::stored_as(node.type, src[i] + static_cast<double>(x % 3 * 7 - y % 2 * 50));
    const int64_t column = x + node.integers[0], row = y + node.integers[1];
    const auto border = static_cast<Border>(node.choice);
    if (border == Border::constant &&
        (column < 0 || column >= shape.width || row < 0 || row >= shape.height))
      return reference::stored_as(node.type, node.level.constant);
    return src.at(bordered(column, shape.width, border), bordered(row, shape.height, border),
                  static_cast<int>(i % shape.channels));
  });
}

class Caller {
 public:
  Caller(const Node& node, const Unfused& so_far, const Backend& backend)
      : node_(node), so_far_(so_far), backend_(backend), context_(backend.context()) {}

  Pixels call() {
    const PlacedImage dst(blank_result(), backend_.device, Placement::dense);
    require(node_.op < Op::convolve  ? pointwise(dst.view())
            : node_.is_statistic()   ? statistic(dst.view())
            : node_.op == Op::filter ? filter(dst.view())
            : node_.is_geometry()    ? geometry(dst.view())
                                     : other(dst.view()));
    return dst.read_back();
  }

 private:
  MutableImageView place(const Pixels& pixels) {
    return placed_.emplace_back(pixels, backend_.device, Placement::dense).view();
  }
  ImageView image(size_t index) { return place(so_far_.results[node_.images[index]]); }
  std::optional<ImageView> mask() {
    return node_.mask >= 0 ? std::optional(place(so_far_.results[node_.mask])) : std::nullopt;
  }
  ReduceOptions reducing() const {
    return {ReduceOp::max, static_cast<ReduceTo>(node_.choice % 2)};
  }

  Pixels blank_result() const {
    const Op op = node_.op;
    const ImageView src = so_far_.results[node_.images[op == Op::remap ? 1 : 0]].view();
    if (node_.is_statistic()) {
      const int count = op <= Op::sqr_sum        ? node_.channels
                        : op == Op::mean_std_dev ? 2 * node_.channels
                        : op == Op::min_max      ? 2
                        : op == Op::min_max_loc  ? 6
                                                 : 1;
      return {Type::f64, {count, 1}};
    }
    ImageLayout size = src.layout();
    if (op == Op::warp || op == Op::resize) size = {node_.integers[1], node_.integers[2]};
    if (op == Op::move && node_.integers[0] > 0) size = {src.height(), src.width()};
    if (op == Op::move && node_.integers[0] == 3)
      size = {src.width() + node_.integers[1], src.height() + node_.integers[2] + 1};
    if (op == Op::filter && node_.filter.op == FilterOp::histogram)
      size = node_.filter.layout_from(src);
    if (op == Op::reduce) size = detail::reduced_size(src, reducing());
    if (op == Op::integral) size = detail::integral_size(src);
    if (op == Op::pool) {
      const Result<ImageLayout> pooled = detail::pooled_size(src, kRecipePooling);
      require(pooled.status());
      size = pooled.value();
    }
    return {node_.type, {size.width, size.height, node_.channels}};
  }

  Status pointwise(const MutableImageView& dst) {
    const Level& own = node_.level;
    const double level = own.statistic >= 0 ? so_far_.results[own.statistic][0]
                         : own.is_argument  ? so_far_.number
                                            : own.constant;
    const ImageView a = image(0);
    const Operand b = node_.images.size() > 1 ? Operand(image(1)) : level;
    const double scale = node_.choice == 0 ? 1 : kRecipeAlpha;
    switch (node_.op) {
      case Op::add: return add(a, b, dst, context_);
      case Op::subtract: return subtract(a, b, dst, context_);
      case Op::abs_diff: return abs_diff(a, b, dst, context_);
      case Op::minimum: return minimum(a, b, dst, context_);
      case Op::maximum: return maximum(a, b, dst, context_);
      case Op::multiply: return multiply(a, b, dst, {scale}, context_);
      case Op::divide: return divide(a, b, dst, {scale}, context_);
      case Op::add_weighted:
        return add_weighted(a, b, dst, {kRecipeAlpha, kRecipeBeta, kRecipeFill}, context_);
      case Op::bitwise_xor: return bitwise_xor(a, b, dst, context_);
      case Op::bitwise_not: return bitwise_not(a, dst, context_);
      case Op::compare:
        return compare(a, b, dst, {static_cast<Comparison>(node_.choice)}, context_);
      case Op::in_range: return in_range(a, dst, {level, 30000}, context_);
      case Op::select: return select(place(so_far_.results[node_.mask]), a, b, dst, context_);
      case Op::threshold:
        return threshold(a, dst, {level, static_cast<ThresholdKind>(node_.choice), kRecipeFill},
                         context_);
      case Op::convert: return convert(a, dst, {scale, level}, context_);
      case Op::lookup: return lookup(a, place(so_far_.tables.back()), dst, context_);
      case Op::magnitude:
        return magnitude(a, b.image(), dst, {static_cast<Norm>(node_.choice)}, context_);
      case Op::mix_channels:
        return mix_channels(a, dst, {{node_.integers.data(), node_.integers.size()}, kRecipeFill},
                            context_);
      default: return to_gray(a, dst, {static_cast<ChannelOrder>(node_.choice)}, context_);
    }
  }

  Pixels taps_for(Type source) const {
    const auto width = static_cast<int64_t>(node_.taps[0].size());
    return Pixels::from(source == Type::f32 ? Type::f32 : Type::s16,
                        {width, static_cast<int64_t>(node_.taps.size())},
                        [&](int64_t i) { return node_.taps[i / width][i % width]; });
  }

  Status other(const MutableImageView& dst) {
    const ImageView src = image(0);
    const auto border = static_cast<Border>(node_.choice);
    const double constant = node_.level.constant;
    const std::vector<int>& integers = node_.integers;
    switch (node_.op) {
      case Op::convolve:
        return convolve(src, taps_for(src.type()).view(), dst,
                        {integers[0], static_cast<Rounding>(integers[1]), border, constant},
                        context_);
      case Op::remap:
        return remap(src, image(1), image(2), dst,
                     {static_cast<Interpolation>(integers[0]), border, constant}, context_);
      case Op::normalize:
        return normalize(src, dst, {static_cast<NormalizeBy>(node_.choice), constant, 3, mask()},
                         context_);
      case Op::reduce: return reduce(src, dst, reducing(), context_);
      case Op::integral: return integral(src, dst, context_);
      default: return detail::pool_image(src, dst, kRecipePooling, context_);
    }
  }

  Status filter(const MutableImageView& dst) {
    const ImageView src = image(0);
    if (node_.filter.op != FilterOp::otsu_level) return node_.filter.run(src, dst, context_);
    const Result<int64_t> level = otsu_level(src, context_);
    return level ? threshold(src, dst, {static_cast<double>(level.value())}, context_)
                 : level.status();
  }

  Status through_yuv(const ImageView& src, const MutableImageView& dst) {
    std::vector<MutableImageView> planes;
    for (const Shape shape : plane_shapes(colouring(node_).format, {src.width(), src.height()}))
      planes.push_back(place({Type::u8, shape}));
    require(rgb_to_yuv(src, planes_of(planes), colouring(node_), context_));
    return yuv_to_rgb(planes_of(planes), dst, colouring(node_), context_);
  }

  Status geometry(const MutableImageView& dst) {
    const ImageView src = image(0);
    if (node_.op == Op::resize) return resize(src, dst, resizing(node_), context_);
    if (node_.op == Op::through_yuv) return through_yuv(src, dst);
    if (node_.op == Op::warp)
      return warp_perspective(src, kRecipeMatrix, dst, warping(node_), context_);
    switch (node_.integers[0]) {
      case 0: return flip(src, dst, {true, node_.choice % 2 == 0}, context_);
      case 1: return transpose(src, dst, context_);
      case 2: return rotate(src, dst, {node_.choice % 2 == 0 ? 90 : 270}, context_);
      default: return pad(src, dst, margins(node_), context_);
    }
  }

  Status statistic(const MutableImageView& out) {
    const ImageView src = image(0);
    const NormOptions by_norm{static_cast<Norm>(node_.choice), mask()};
    switch (node_.op) {
      case Op::sum: return sum_into(src, out, {by_norm.mask}, context_);
      case Op::abs_sum: return abs_sum_into(src, out, {by_norm.mask}, context_);
      case Op::sqr_sum: return sqr_sum_into(src, out, {by_norm.mask}, context_);
      case Op::norm: return norm_into(src, out, by_norm, context_);
      case Op::norm_diff: return norm_diff_into(src, image(1), out, by_norm, context_);
      case Op::min_max: return min_max_into(src, out, {by_norm.mask}, context_);
      case Op::min_max_loc: return min_max_loc_into(src, out, {by_norm.mask}, context_);
      case Op::count_non_zero: return count_non_zero_into(src, out, {by_norm.mask}, context_);
      default: return mean_std_dev_into(src, out, {by_norm.mask}, context_);
    }
  }

  const Node& node_;
  const Unfused& so_far_;
  const Backend& backend_;
  Context context_;
  std::list<PlacedImage> placed_;
};

}  // namespace

Unfused::Unfused(const Recipe& recipe, const std::array<Shape, 2>& sizes, const Backend& backend,
                 Dice& dice)
    : number(dice.between(-10, 600) / 2.0) {
  std::map<int, Shape> known = {{0, sizes[0]}, {1, sizes[1]}};
  for (const Node& node : recipe.nodes) {
    const bool has_table = node.op == Op::lookup;
    tables.push_back(
        has_table
            ? dice.pixels(node.type, {1 << 8 * size_of(results[node.images[0]].type()), 1}, false)
            : Pixels());
    const Shape shape{known[node.size].width, known[node.size].height, node.channels};
    if (node.op == Op::input) {
      results.push_back(dice.pixels(node.type, shape, dice.one_in(4)));
    } else if (node.op == Op::map_input) {
      const auto reach = static_cast<int>(std::max(sizes[0].width, sizes[0].height)) + 2;
      results.push_back(Pixels::from(Type::f32, shape, [&](int64_t) {
        return dice.between(-24, 16 * dice.pick({reach, 4})) / 16.0;
      }));
    } else if (node.op == Op::shift || node.op == Op::checkered) {
      results.push_back(by_hand(node, results[node.images[0]]));
    } else {
      results.push_back(Caller(node, *this, backend).call());
      if (!node.is_statistic()) known[node.size] = results.back().shape();
    }
  }
}

}  // namespace sylvite::test
