#include "schedules/cpu/direct_sums.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/transposes.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/x86_packs.h"

namespace sylvite::gen {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Internal::Shuffle;
using Internal::VectorReduce;

constexpr int kMostSteps = 9;
constexpr int kFloatLanes = 16;  // Of AVX-512.

int phases_of(const ConvolveArguments& in, const Target& target) {
  if (in.form == Form::bytes) return 4;
  return in.pairs_bytes || (in.src.type().bits() == 16 && target.arch == Target::X86) ? 2 : 1;
}

DirectSums::DirectSums(Code& code, const ConvolveArguments& in, const DirectBlocking& blocking)
    : code_(code),
      in_(in),
      blocking_(blocking),
      height_(static_cast<int>(*Internal::as_const_int(in.filter.window.height))),
      phases_(phases_of(in, blocking.target)),
      lanes_(blocking.width / phases_),
      picks_(phases_ == 4 && Internal::as_const_int(in.src.extent().channels).value_or(1) > 1),
      permutes_(in.src.type().is_float() && blocking.target.has_feature(Target::AVX512_Skylake) &&
                Internal::as_const_int(in.filter.window.width).value_or(0) == 3),
      signs_bytes_(phases_ == 4 && blocking.target.arch == Target::ARM) {
  const Expr &channels = in.src.extent().channels, &width = in.filter.window.width;
  const auto named = [&](const Expr& value) { return code.let(Internal::simplify(value)); };
  spread_ = picks_ ? 1 : channels;
  if (phases_ == 4) {
    stride_ = named(picks_ ? 4 * channels : 4);
    steps_ = named((width - 1) * spread_ / 4 + 1);
  } else {
    // Two phases share their loads, and the second's taps start an element later.
    const Expr pairs_taps = Internal::make_bool(phases_ == 2) && channels == 1;
    stride_ = named(select(pairs_taps, 2, channels));
    steps_ = named(select(pairs_taps, width / 2 + 1, width));
  }
  if (phases_ == 1) return;
  words_ = code.allocate(UInt(32), kMostSteps * tap_rows() * 2);
  lay_out_words();
}

Expr DirectSums::farthest_load() const {
  return permutes_ ? kFloatLanes : offset_of(phases_ - 1, steps_ - 1);
}

Expr DirectSums::tap_along(const Expr& column, int row) const {
  return in_.is_separable() ? in_.filter.tap(1, column) : in_.filter.tap(column, row);
}

void DirectSums::for_each_step(const Code::LoopBody& body) const {
  using Internal::ForType;
  code_.loop("along", steps_, body, is_const(steps_) ? ForType::Unrolled : ForType::Serial);
}

Expr DirectSums::offset_of(int phase, const Expr& step) const {
  return step * stride_ + (picks_ ? 4 * phase : phases_ == 4 ? phase : 0);
}

Array DirectSums::word_of(const Expr& step, int row, int phase) const {
  return words_.from((step * tap_rows() + row) * 2 + (phases_ == 2 ? phase : 0));
}

void DirectSums::lay_out_words() const {
  const Expr& width = in_.filter.window.width;
  const int bits = in_.src.type().bits();
  for_each_step([&](const Expr& step) {
    for (int phase = 0; phase < (phases_ == 2 ? 2 : 1); ++phase) {
      Exprs words(tap_rows(), u32(0));
      for (int i = 0; i < 32 / bits; ++i) {
        const Expr place = step * (phases_ == 4 ? 4 : stride_) + i % phases_ - phase;
        const Expr column =
            code_.let(Internal::simplify(clamp(pixel_of(max(place, 0), spread_), 0, width - 1)));
        for (int row = 0; row < tap_rows(); ++row) {
          const Expr tap = u32(cast(UInt(bits), tap_along(column, row)));
          words[row] = words[row] | select(column * spread_ == place, tap, 0) << bits * i;
        }
      }
      for (int row = 0; row < tap_rows(); ++row)
        code_.add(word_of(step, row, phase).store(0, words[row]));
    }
  });
}

Expr DirectSums::operand(const Array& row, const Expr& offset) const {
  if (permutes_ && !Internal::is_const_zero(Internal::simplify(offset))) {
    Exprs vectors;
    for (int i = 0; i < lanes_; i += kFloatLanes) {
      vectors.push_back(picked_from_pair(row.load(i, kFloatLanes),
                                         row.load(i + kFloatLanes, kFloatLanes),
                                         counting_from(i32(offset), kFloatLanes)));
    }
    return code_.let(Shuffle::make_concat(vectors));
  }
  Expr values = row.load(offset, blocking_.width);
  if (picks_) {
    const int channels = in_.src.fixed_channels();
    values = rearranged(code_.let(values), blocking_.width, [&](int i) {
      return i / kLaneBytes * kLaneBytes + i / 4 % 4 + i % 4 * channels;
    });
  }
  const Type type = values.type();
  const bool is_moved = signs_bytes_ || type.element_of() == UInt(16);
  return code_.let(is_moved ? cast(type.with_code(Type::Int), values ^ 1 << (type.bits() - 1))
                            : values);
}

Expr DirectSums::factor(const Expr& step, int row, int phase) const {
  if (phases_ == 1) return code_.let(tap_along(step, row));
  const Type type = Int(in_.src.type().bits(), blocking_.width);
  const Expr word = word_of(step, row, phase).load(0);
  return code_.let(reinterpret(type, each_repeated(word, type.lanes() * type.bytes() / 4)));
}

// x86 adds pairs of products of bytes only with saturation, which these sums never reach.
Expr DirectSums::with_product(const Expr& sum, const Expr& operand, const Expr& factor) const {
  const Type type = sum.type();
  if (phases_ == 1) return sum + cast(type, operand) * cast(type.element_of(), factor);
  const Expr products = cast(type.with_lanes(blocking_.width), widening_mul(operand, factor));
  return sum +
         VectorReduce::make(type.bits() == 16 ? VectorReduce::SaturatingAdd : VectorReduce::Add,
                            products, lanes_);
}

// As (row, phase). If the taps do not separate, these are the whole sums.
std::vector<Exprs> DirectSums::sums_along(const std::vector<Array>& cells,
                                          const Expr& first) const {
  const int rows = static_cast<int>(cells.size()) - tap_rows() + 1;
  const Type type = in_.is_separable() ? in_.across_type() : in_.sum_type();
  const Expr start = signs_bytes_ ? 128 * in_.total
                     : in_.form == Form::separable16_along || in_.src.type() == UInt(16)
                         ? (in_.is_separable() ? in_.across_start : in_.start)
                         : 0;
  std::vector<Array> sums;
  for (int i = 0; i < rows * phases_; ++i) {
    sums.push_back(code_.allocate(type, lanes_));
    code_.add(sums.back().store(0, each_repeated(cast(type, start), lanes_)));
  }
  for_each_step([&](const Expr& step) {
    std::vector<Exprs> factors(phases_);
    for (int i = 0; i < phases_ * tap_rows(); ++i)
      factors[i / tap_rows()].push_back(factor(step, i % tap_rows(), i / tap_rows()));
    for (int y = 0; y < static_cast<int>(cells.size()); ++y) {
      for (int phase = 0; phase < phases_; ++phase) {
        const Expr values =
            operand(cells[y].from(first), i64(step) * i64(stride_) + offset_of(phase, 0));
        for (int row = std::max(y - rows + 1, 0); row < std::min(y + 1, tap_rows()); ++row) {
          const Array& sum = sums[(y - row) * phases_ + phase];
          code_.add(sum.store(0, with_product(sum.load(0, lanes_), values, factors[phase][row])));
        }
      }
    }
  });
  std::vector<Exprs> all(rows);
  for (int i = 0; i < rows * phases_; ++i)
    all[i / phases_].push_back(code_.let(sums[i].load(0, lanes_)));
  return all;
}

std::vector<Exprs> DirectSums::sums_down(const std::vector<Exprs>& along) const {
  const Type type = in_.sum_type(), vector = type.with_lanes(lanes_);
  std::vector<Exprs> all(blocking_.rows);
  for (int i = 0; i < blocking_.rows * phases_; ++i) {
    const auto sum = [&](int down) { return cast(vector, along[i / phases_ + down][i % phases_]); };
    Expr total = cast(type, in_.form == Form::separable16_along ? in_.start : 0);
    for (int down = 0, up = height_ - 1; down < height_; ++down, --up) {
      if (in_.is_symmetric && down > up) break;
      const Expr rows = in_.is_symmetric && down < up ? sum(down) + sum(up) : sum(down);
      total = total + rows * cast(type, in_.filter.tap(0, down));
    }
    all[i / phases_].push_back(code_.let(total));
  }
  return all;
}

// See packed_in_lanes(). An SSE2 or NEON register is one such lane.
Expr DirectSums::packed(Type element, const Expr& a, const Expr& b) const {
  if (blocking_.target.has_feature(Target::AVX2)) return code_.let(packed_in_lanes(element, a, b));
  return saturating_cast(element.with_lanes(2 * a.type().lanes()), Shuffle::make_concat({a, b}));
}

// A row's outputs, from the sums of its phases.
Expr DirectSums::finished(const Exprs& sums) const {
  const Type result = in_.filter.result;
  const auto divided = [&](const Exprs& sum) {
    return Exprs{
        (phases_ == 1 ? divide : unsaturated_quotient)(sum[0], in_.filter.division, result)};
  };
  Exprs parts;
  for (const Expr& sum : sums) parts.push_back(code_.let(in_each_lane(lanes_, {sum}, divided)[0]));
  if (phases_ == 1) return parts[0];
  if (phases_ == 4)
    parts = {packed(Int(16), parts[0], parts[1]), packed(Int(16), parts[2], parts[3])};
  // Of the outputs of 16 bytes of the source, those of each phase lie side by side.
  const int group = kLaneBytes / in_.src.type().bytes(), half = group / 2;
  const auto place = [&](int i) {
    return picks_ ? i % group : i % phases_ * (group / phases_) + i % group / phases_;
  };
  if (parts[0].type().bits() > result.bits()) {
    return rearranged(packed(result, parts[0], parts[1]), blocking_.width,
                      [&](int i) { return i / group * group + place(i); });
  }
  return rearranged(Shuffle::make_concat(parts), blocking_.width, [&](int i) {
    return place(i) / half * (blocking_.width / 2) + i / group * half + place(i) % half;
  });
}

// The way to divide is chosen once for the block. The rarest is a loop, to keep the kernel small.
void DirectSums::write_block(const std::vector<Array>& cells, const std::vector<Array>& outputs,
                             const Expr& x) const {
  std::vector<Exprs> sums = sums_along(cells, x);
  if (in_.is_separable()) sums = sums_down(sums);
  const auto store = [&] {
    for (int row = blocking_.rows - 1; row >= 0; --row)
      code_.add(outputs[row].store(x, finished(sums[row])));
  };
  const auto store_in_loop = [&] {
    const Array all = code_.allocate(in_.sum_type(), blocking_.rows * blocking_.width);
    const Array starts = code_.allocate(Int(64), blocking_.rows);
    for (int row = 0; row < blocking_.rows; ++row) {
      code_.add(all.store(row * blocking_.width, Shuffle::make_concat(sums[row])));
      code_.add(starts.store(row, outputs[row].first));
    }
    code_.loop("row", blocking_.rows, [&](const Expr& turn) {
      const Expr row = blocking_.rows - 1 - turn;
      Exprs own;
      for (int phase = 0; phase < phases_; ++phase)
        own.push_back(all.load(row * blocking_.width + phase * lanes_, lanes_));
      code_.add(Array{outputs[0].name, outputs[0].type, starts.load(row)}.store(x, finished(own)));
    });
  };
  const Division& by = in_.filter.division;
  if (in_.filter.result.is_float()) return store();
  const auto by_rounding = [&] { code_.when(by.nearest, store, store); };
  code_.when(by.scale == 1, store, [&] {
    if (in_.sum_type().bits() == 16) return code_.when(by.by_shift, store, by_rounding);
    code_.when(by.in_float, by_rounding, store_in_loop);
  });
}

}  // namespace sylvite::gen
