// Random options for a filter, from anything that has Dice's between(), one_in() and pick().
#pragma once

#include <cmath>

#include "filter_job.h"

namespace sylvite::test {

template <class Dice>
class DrawnFilter {
 public:
  // No side passes `most_side`, which is 5 or more.
  DrawnFilter(Dice& dice, FilterOp op, Type type, int most_side)
      : job{op, type}, dice_(dice), type_(type), most_side_(most_side) {
    job.border = dice.pick(
        {Border::constant, Border::replicate, Border::reflect101, Border::reflect, Border::wrap});
    job.border_value = dice.between(type == Type::s16 ? -255 : 0, 255);
    const int rows = side();
    job.size = {rows, dice.one_in(2) ? rows : side()};
    if (op == FilterOp::gaussian_blur) draw_gaussian();
    if (op >= FilterOp::sobel && op <= FilterOp::convolve)
      job.result = dice.pick({type, Type::s16, Type::f32});
    if (op >= FilterOp::sobel && op <= FilterOp::laplacian) draw_derivative();
    if (op == FilterOp::convolve_separable || op == FilterOp::convolve) draw_taps();
    if (op >= FilterOp::erode && op <= FilterOp::morphology) draw_element();
    if (op == FilterOp::median_blur) job.size = dice.pick({3, 5});
    job.offset = dice.between(-12, 12) / 2.0;
    job.inverted = dice.one_in(2);
    if (op == FilterOp::adaptive_threshold) job.result = Type::u8;
    if (op == FilterOp::laplacian && dice.one_in(2)) job.size = 1;
    if (op == FilterOp::histogram) draw_bins();
    if (op == FilterOp::otsu_level) job.result = Type::f64;
  }

  FilterJob job;

 private:
  int side() { return dice_.between(1, std::min(dice_.pick({5, 5, 15, 40, 4095}), most_side_)); }
  void limit_size(int64_t most) {
    job.size = {std::min<int64_t>(job.size.rows, most), std::min<int64_t>(job.size.columns, most)};
  }

  void draw_gaussian() {
    limit_size(255);
    job.size = {job.size.rows | 1, job.size.columns | 1};
    if (dice_.one_in(2)) job.sigma = {dice_.between(1, 40) / 13.0, dice_.between(1, 40) / 13.0};
    if (job.sigma.rows > 0 && dice_.one_in(3)) job.size = 0;
  }

  void draw_derivative() {
    job.size = job.op == FilterOp::scharr ? 3 : dice_.pick({3, 3, 5, 7});
    const int most = job.op == FilterOp::scharr ? 1 : static_cast<int>(job.size.rows) - 1;
    job.dx = dice_.between(0, most);
    job.dy = job.op == FilterOp::scharr ? 1 - job.dx : dice_.between(job.dx == 0 ? 1 : 0, most);
  }

  // Large ones cancel, so that f32 would not come near enough.
  std::vector<double> taps(int64_t count, bool are_whole) {
    const double unit =
        are_whole ? 1 : dice_.pick({0.03, 0.03, 900.0}) / static_cast<double>(count);
    std::vector<double> values(count);
    for (double& tap : values) tap = static_cast<float>(dice_.between(-30, 33) * unit);
    return values;
  }

  void draw_taps() {
    const bool is_separable = job.op == FilterOp::convolve_separable;
    limit_size(is_separable ? 255 : 31);
    if (is_separable) job.row_taps = taps(job.size.columns, dice_.one_in(5));
    if (is_separable) job.column_taps = taps(job.size.rows, dice_.one_in(5));
    const bool is_real = type_ == Type::f32 || type_ == Type::f64;
    job.taps_type = dice_.pick({is_real ? type_ : Type::s16, Type::f32, Type::f64});
    if (!is_separable)
      job.cells = taps(job.size.rows * job.size.columns, job.taps_type == Type::s16);
    job.is_planned = dice_.one_in(2);
  }

  void draw_element() {
    job.morphology = static_cast<MorphologyOp>(dice_.between(0, 4));
    if (dice_.one_in(2)) return;
    limit_size(31);
    const int holes = dice_.pick({2, 7});
    job.cells.resize(job.size.rows * job.size.columns);
    for (double& cell : job.cells) cell = dice_.one_in(holes) ? 0 : 9;
    job.cells[dice_.between(0, static_cast<int>(job.cells.size()) - 1)] = 1;
  }

  void draw_bins() {
    job.result = Type::u32;
    job.counting.bins =
        dice_.one_in(2) ? 1 << dice_.between(0, dice_.one_in(9) ? 16 : 9) : dice_.between(1, 300);
    if (type_ != Type::f32 && dice_.one_in(2)) return;
    const int reach = type_ == Type::u8 ? 300 : 2000;
    const int low = dice_.between(-reach / 2, reach / 2);
    job.counting.low = low;
    job.counting.high =
        low + (dice_.one_in(2) ? 1 << dice_.between(0, 15) : dice_.between(1, 4 * reach));
  }

  Dice& dice_;
  Type type_;
  int most_side_;
};

}  // namespace sylvite::test
