// The pipeline of a seed's recipe. Its arguments come in the order of the nodes: each input, each
// table, the one number where it is first used, and each output.
#include <sylvite/pipeline.h>

#include "recipe.h"

namespace sylvite::test {
namespace {

namespace sp = sylvite::pipeline;

class Definer {
 public:
  explicit Definer(sp::Pipeline& pipeline) : pipeline_(pipeline) {}

  void add(const Node& node) {
    const std::string name = "node" + std::to_string(images_.size());
    const auto index = static_cast<int>(images_.size());
    images_.push_back(node.is_input() ? pipeline_.input(name, node.type, node.channels)
                                      : sp::Image());
    if (node.is_statistic()) {
      statistics_.emplace(index, statistic(node));
      if (node.is_output) pipeline_.output(name + "_out", statistics_.at(index));
      return;
    }
    if (!node.is_input())
      images_.back() = node.op < Op::convolve  ? pointwise(node, name)
                       : node.op == Op::filter ? filter(images_[node.images[0]], node.filter)
                       : node.is_geometry()    ? geometry(node)
                                               : other(node);
    if (node.is_output) pipeline_.output(name + "_out", images_.back());
  }

 private:
  sp::Number level_of(const Node& node) {
    if (node.level.statistic >= 0) return statistics_.at(node.level.statistic).at(0);
    if (node.level.is_argument && !number_) number_ = pipeline_.number("number");
    return node.level.is_argument ? number_.value_or(0) : node.level.constant;
  }

  std::optional<sp::Image> mask_of(const Node& node) const {
    return node.mask >= 0 ? std::optional(images_[node.mask]) : std::nullopt;
  }

  sp::Image pointwise(const Node& node, const std::string& name) {
    const sp::Image& a = images_[node.images[0]];
    const sp::Number level = level_of(node);
    const sp::Operand b =
        node.images.size() > 1 ? sp::Operand(images_[node.images[1]]) : sp::Operand(level);
    const double scale = node.choice == 0 ? 1 : kRecipeAlpha;
    switch (node.op) {
      case Op::add: return sp::add(a, b);
      case Op::subtract: return sp::subtract(a, b);
      case Op::abs_diff: return sp::abs_diff(a, b);
      case Op::minimum: return sp::minimum(a, b);
      case Op::maximum: return sp::maximum(a, b);
      case Op::multiply: return sp::multiply(a, b, {scale});
      case Op::divide: return sp::divide(a, b, {scale});
      case Op::add_weighted:
        return sp::add_weighted(a, b, {kRecipeAlpha, kRecipeBeta, kRecipeFill});
      case Op::bitwise_xor: return sp::bitwise_xor(a, b);
      case Op::bitwise_not: return sp::bitwise_not(a);
      case Op::compare: return sp::compare(a, b, static_cast<Comparison>(node.choice));
      case Op::in_range: return sp::in_range(a, {level, 30000});
      case Op::select: return sp::select(images_[node.mask], a, b);
      case Op::threshold:
        return sp::threshold(a, {level, static_cast<ThresholdKind>(node.choice), kRecipeFill});
      case Op::convert: return sp::convert(a, node.type, {scale, level});
      case Op::lookup: return sp::lookup(a, pipeline_.table(name + "_table", node.type));
      case Op::magnitude:
        return sp::magnitude(a, images_[node.images[1]], node.type,
                             {static_cast<Norm>(node.choice)});
      case Op::mix_channels:
        return sp::mix_channels(a, {{node.integers.data(), node.integers.size()}, kRecipeFill});
      default: return sp::to_gray(a, {static_cast<ChannelOrder>(node.choice)});
    }
  }

  sp::Image other(const Node& node) {
    const sp::Image& src = images_[node.images[0]];
    const auto border = static_cast<Border>(node.choice);
    const double constant = node.level.constant;
    const std::vector<int>& integers = node.integers;
    switch (node.op) {
      case Op::convolve:
        return sp::convolve(src, node.taps, node.type,
                            {integers[0], static_cast<Rounding>(integers[1]), border, constant});
      case Op::shift: return sp::shift(src, integers[0], integers[1], {border, constant});
      case Op::remap:
        return sp::remap(src, images_[node.images[1]], images_[node.images[2]],
                         {static_cast<Interpolation>(integers[0]), border, constant});
      case Op::normalize:
        return sp::normalize(src, node.type,
                             {static_cast<NormalizeBy>(node.choice), constant, 3, mask_of(node)});
      case Op::checkered:
        return sp::map(node.type, {src}, [](const Halide::Expr& value) {
          return value + (sp::x() % 3) * 7 - (sp::y() % 2) * 50;
        });
      case Op::reduce:
        return sp::reduce(src, node.type, {ReduceOp::max, static_cast<ReduceTo>(node.choice % 2)});
      case Op::integral: return sp::integral(src);
      default: return sp::pool(src, kRecipePooling);
    }
  }

  sp::Image geometry(const Node& node) {
    const sp::Image& src = images_[node.images[0]];
    const sp::Size size{node.integers[1], node.integers[2]};
    if (node.op == Op::resize) return sp::resize(src, size, resizing(node));
    if (node.op == Op::through_yuv)
      return sp::yuv_to_rgb(sp::rgb_to_yuv(src, colouring(node)), colouring(node));
    if (node.op == Op::warp) {
      sp::Matrix matrix;
      for (const MatrixRow& row : kRecipeMatrix.rows) matrix.emplace_back(row.begin(), row.end());
      return sp::warp_perspective(src, matrix, size, warping(node));
    }
    switch (node.integers[0]) {
      case 0: return sp::flip(src, {true, node.choice % 2 == 0});
      case 1: return sp::transpose(src);
      case 2: return sp::rotate(src, {node.choice % 2 == 0 ? 90 : 270});
      default: return sp::pad(src, margins(node));
    }
  }

  static sp::Image filter(const sp::Image& src, const FilterJob& job) {
    sp::Taps cells;
    for (auto row = job.cells.begin(); row != job.cells.end(); row += job.size.columns)
      cells.emplace_back(row, row + job.size.columns);
    const sp::ElementOptions window{cells.empty() ? job.size : 0, cells};
    const Border border = job.border;
    const BorderValue& value = job.border_value;
    switch (job.op) {
      case FilterOp::gaussian_blur:
        return sp::gaussian_blur(src, {job.size, job.sigma, border, value});
      case FilterOp::box_blur: return sp::box_blur(src, {job.size, border, value});
      case FilterOp::sobel:
        return sp::sobel(src, job.result, {job.dx, job.dy, job.size.rows, border, value});
      case FilterOp::scharr: return sp::scharr(src, job.result, {job.dx, job.dy, border, value});
      case FilterOp::laplacian:
        return sp::laplacian(src, job.result, {job.size.rows, border, value});
      case FilterOp::convolve_separable:
        return sp::convolve_separable(src, job.row_taps, job.column_taps, job.result,
                                      {border, value});
      case FilterOp::convolve:
        return sp::convolve(src, cells, job.result, {1, Rounding::nearest_even, border, value});
      case FilterOp::erode: return sp::erode(src, window);
      case FilterOp::dilate: return sp::dilate(src, window);
      case FilterOp::morphology: return sp::morphology(src, {job.morphology, window.size, cells});
      case FilterOp::median_blur: return sp::median_blur(src, {job.size.rows});
      case FilterOp::adaptive_threshold:
        return sp::adaptive_threshold(src, {job.size, job.offset, job.inverted});
      case FilterOp::equalize: return sp::equalize(src);
      case FilterOp::histogram:
        return sp::histogram(src, {job.counting.bins, job.counting.low, job.counting.high});
      default: return sp::threshold(src, {sp::otsu_level(src)});
    }
  }

  sp::Statistic statistic(const Node& node) {
    const sp::Image& src = images_[node.images[0]];
    const sp::NormOptions by_norm{static_cast<Norm>(node.choice), mask_of(node)};
    switch (node.op) {
      case Op::sum: return sp::sum(src, {mask_of(node)});
      case Op::abs_sum: return sp::abs_sum(src, {mask_of(node)});
      case Op::sqr_sum: return sp::sqr_sum(src, {mask_of(node)});
      case Op::norm: return sp::norm(src, by_norm);
      case Op::norm_diff: return sp::norm_diff(src, images_[node.images[1]], by_norm);
      case Op::min_max: return sp::min_max(src, {mask_of(node)});
      case Op::min_max_loc: return sp::min_max_loc(src, {mask_of(node)});
      case Op::count_non_zero: return sp::count_non_zero(src, {mask_of(node)});
      default: return sp::mean_std_dev(src, {mask_of(node)});
    }
  }

  sp::Pipeline& pipeline_;
  std::vector<sp::Image> images_;
  std::map<int, sp::Statistic> statistics_;
  std::optional<sp::Number> number_;
};

}  // namespace
}  // namespace sylvite::test

void define(sylvite::pipeline::Pipeline& pipeline) {
  sylvite::test::Definer definer(pipeline);
  for (const sylvite::test::Node& node : sylvite::test::Recipe(pipeline.parameter("seed")).nodes)
    definer.add(node);
}
