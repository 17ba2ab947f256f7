// The arithmetic of a block of a direct convolution.
//
// For dot products of two or four elements, a row's elements are dealt among as many phases. With
// each lane's elements neighbours, every load is already in the order that the products want, and
// other channels meet taps of zero. Where there are four phases and a constant three or four
// channels, a shuffle within each 16 bytes picks one channel's elements instead.
#pragma once

#include "schedules/cpu/direct_bands.h"
#include "schedules/fused/lanes.h"

namespace sylvite::gen {

int phases_of(const ConvolveArguments& in, const Halide::Target& target);

class DirectSums {
 public:
  // Lays out the taps.
  DirectSums(Code& code, const ConvolveArguments& in, const DirectBlocking& blocking);

  // How far past the first window's first element a load may start.
  Expr farthest_load() const;
  // The first window starts at `x` of the `cells`, and its output is `x` of the `outputs`. The
  // first of those is written last, so that a row may be given again in place of later ones.
  void write_block(const std::vector<Array>& cells, const std::vector<Array>& outputs,
                   const Expr& x) const;

 private:
  int tap_rows() const { return in_.is_separable() ? 1 : height_; }
  Expr tap_along(const Expr& column, int row) const;
  void for_each_step(const Code::LoopBody& body) const;
  Expr offset_of(int phase, const Expr& step) const;
  Array word_of(const Expr& step, int row, int phase) const;
  void lay_out_words() const;
  Expr operand(const Array& row, const Expr& offset) const;
  Expr factor(const Expr& step, int row, int phase) const;
  Expr with_product(const Expr& sum, const Expr& operand, const Expr& factor) const;
  std::vector<Exprs> sums_along(const std::vector<Array>& cells, const Expr& first) const;
  std::vector<Exprs> sums_down(const std::vector<Exprs>& along) const;
  Expr packed(Type element, const Expr& a, const Expr& b) const;
  Expr finished(const Exprs& sums) const;

  Code& code_;
  const ConvolveArguments& in_;
  const DirectBlocking& blocking_;
  int height_, phases_, lanes_;
  bool picks_;
  bool permutes_;  // A load that straddles two cache lines costs more than a pick from two vectors.
  bool signs_bytes_;  // Arm's dot products take both operands as signed.
  Expr spread_;       // From one tap to the next, in a dot product.
  Expr stride_;       // From one step's load to the next's.
  Expr steps_;
  Array words_;  // The taps of each dot product.
};

}  // namespace sylvite::gen
