// The one loop of resampling on a CPU: a weighted sum of lines, with the same weights in every
// lane.
#pragma once

#include "schedules/fused/resample_job.h"

namespace sylvite::gen {

// The weights of consecutive outputs; see runtime/ops/resize_axis.h.
class WeightTable {
 public:
  struct Taps {
    Expr first, count;
    Array words;
    Exprs loaded = {};  // The first words, if they are in registers.

    Expr word(const Expr& index) const;
  };

  // The first word of `memory` is that of output `start`, a multiple of a group.
  WeightTable(Code& code, const Resample::Axis& axis, Type type, Array memory, Expr start)
      : code_(code),
        axis_(axis),
        type_(type),
        memory_(std::move(memory)),
        start_(std::move(start)) {}

  static Expr words_for_output(const Resample::Axis& axis, Type type);

  // Output i is the axis's `offset + i`.
  void fill(const Resample& how, const Expr& outputs, const Expr& offset) const;
  Taps at(const Expr& output) const;
  // The first pixels of a group's outputs, of which this is the first.
  Array firsts_from(const Expr& output) const;

 private:
  Code& code_;
  Resample::Axis axis_;
  Type type_;
  Array memory_;
  Expr start_;
};

class LineSums {
 public:
  // How many taps its code is written out for. kAnyTaps is a loop.
  using Form = int;
  static constexpr Form kAnyTaps = 0;
  // A vector of the source's type, from one of an output's lines.
  using Loader = std::function<Expr(const Expr& line)>;

  LineSums(Code& code, Type type, const Halide::Target& target)
      : code_(code), type_(type), target_(target) {}

  int vector_bytes() const { return target_.natural_vector_size(Halide::UInt(8)); }
  // Two vectors share the work of finding a line, but no more than a cache line's worth.
  int lanes() const { return std::min(2 * vector_bytes(), 64) / type_.bytes(); }
  // Writes `body` once for each form, and chooses among them.
  void in_form_for(const Expr& taps, const std::function<void(Form)>& body) const;
  // Loads an output's weights once, for all the vectors of its line.
  WeightTable::Taps ready(Form form, WeightTable::Taps taps, const Expr& axis_taps) const;
  Expr sum(Form form, const WeightTable::Taps& taps, const Expr& bits, const Loader& load) const;
  Expr fine_sum(Form form, const WeightTable::Taps& taps, const Expr& bits,
                const Loader& load) const;

 private:
  Expr between(const WeightTable::Taps& taps, const Loader& load) const;
  Exprs fixed_sums(Form form, const WeightTable::Taps& taps, const Expr& shift,
                   const Loader& load) const;
  Expr real_sum(Form form, const WeightTable::Taps& taps, const Loader& load) const;
  Expr packed(Type element, const Expr& a, const Expr& b) const;
  bool is_x86() const { return target_.arch == Halide::Target::X86; }

  Code& code_;
  Type type_;
  Halide::Target target_;
};

}  // namespace sylvite::gen
