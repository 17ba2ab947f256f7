#include "schedules/cpu/picked_pairs.h"

#include "schedules/cpu/transposes.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;
using Internal::Shuffle;

constexpr int kMostPieceShift = 2;

// Whether any piece holds the windows of as many pixels as it then serves.
Expr fits(const Resample::Axis& axis, const PickedPairs::Layout& layout, int piece_shift) {
  const Expr pixels = (8 >> piece_shift) >> u32(layout.slot_shift);
  // The most samples, and then pixels, from the first window's start to the last one's.
  const Expr samples = mux(layout.step - 1, {15, 7, 4, 3});
  const Expr between = (samples << u32(layout.shift)) - (axis.taps - 1);
  return pixels > 0 && i64(pixels - 1) * axis.from <= i64(between) * axis.to;
}

// From a to b, by a weight that is negated.
Expr mixed(const Expr& a, const Expr& b, const Expr& weight) {
  const int repeats = a.type().lanes() / weight.type().lanes();
  return a + rounding_mul_shift_right(a - b, each_repeated(weight, repeats), 15);
}

}  // namespace

PickedPairs::Table PickedPairs::Table::allocate(Code& code, int slots) {
  return {code.allocate(UInt(32), slots / 2), code.allocate(UInt(16), slots),
          code.allocate(Int(16), slots)};
}

bool PickedPairs::runs_on(const Target& target) {
  return target.arch == Target::ARM || target.has_feature(Target::AVX2);
}

Expr PickedPairs::suits(const Resample& how, const Layout& layout) {
  return max(how.across.taps, how.down.taps) <= 2 && layout.row_bytes >= kLaneBytes &&
         (layout.slot_shift == 2 || fits(how.across, layout, kMostPieceShift));
}

Expr PickedPairs::weight_of(const WeightTable::Taps& taps) {
  return i16((taps.word(0) >> 16) * -2);
}

// A load fills only 16 bytes, so under AVX-512 wider vectors would take as many shuffles.
PickedPairs::PickedPairs(Code& code, const Resample& how, Layout layout, Table table,
                         const TileBlocking& blocking)
    : code_(code),
      layout_(std::move(layout)),
      table_(std::move(table)),
      blocking_(blocking),
      halves_(blocking.target.arch == Target::ARM ? 1 : 2),
      piece_shift_(
          code.let(select(fits(how.across, layout_, 0), 0, fits(how.across, layout_, 1), 1, 2))),
      pixel_shift_(code.let(u32(3 - piece_shift_ - layout_.slot_shift))) {}

// The last vector's spare slots must still load from the row.
void PickedPairs::start_strip(const Expr& width) const {
  code_.add(table_.starts.store(((width - 1) >> pixel_shift_) + 1,
                                Internal::make_zero(UInt(32, halves_ << kMostPieceShift))));
}

Expr PickedPairs::start_of(const Expr& x) const {
  return ((x + layout_.phase) >> u32(layout_.shift)) * layout_.step;
}

// A pixel is spread as four slots, of which the next overwrites any spare.
void PickedPairs::add(const Expr& x, const WeightTable::Taps& taps) const {
  const Expr piece = code_.let(x >> pixel_shift_), first = code_.let(start_of(taps.first));
  code_.when(x == piece << pixel_shift_, [&] {
    code_.add(table_.starts.store(piece, u32(min(first, layout_.row_bytes - kLaneBytes))));
  });
  const Expr start = code_.let(i32(table_.starts.load(piece)));
  const Expr both = first - start + ((start_of(taps.first + taps.count - 1) - start) << 8);
  const Expr slot = code_.let(x << u32(layout_.slot_shift));
  Exprs offsets;
  for (const Expr& offset : layout_.offsets) offsets.push_back(u16(offset * 0x101));
  code_.add(table_.places.store(slot, each_repeated(u16(both), 4) + Shuffle::make_concat(offsets)));
  code_.add(table_.weights.store(slot, each_repeated(weight_of(taps), 4)));
}

// Every piece is shuffled by all the places, and each slot then keeps its own piece's.
Expr PickedPairs::pairs_in(const Array& row, const Exprs& starts, const Expr& places) const {
  const int pieces = static_cast<int>(starts.size()) / halves_;
  Exprs picks;
  for (int piece = 0; piece < pieces; ++piece) {
    Exprs halves;
    for (int half = 0; half < halves_; ++half)
      halves.push_back(row.load(starts[half * pieces + piece], kLaneBytes));
    const Expr bytes = instruction(halves_ == 1 ? "aarch64.neon.tbl1.v16i8" : "x86.avx2.pshuf.b",
                                   places.type(), {Shuffle::make_concat(halves), places});
    picks.push_back(as_elements(32, code_.let(bytes)));
  }
  for (int run = 4 / pieces; picks.size() > 1; run *= 2) {
    std::vector<int> order(lanes() / 2);
    for (int i = 0; i < lanes() / 2; ++i) order[i] = i / run % 2 * lanes() / 2 + i;
    for (size_t i = 0; i < picks.size() / 2; ++i)
      picks[i] = code_.let(Shuffle::make({picks[2 * i], picks[2 * i + 1]}, order));
    picks.resize(picks.size() / 2);
  }
  return code_.let(as_elements(8, picks[0]));
}

void PickedPairs::resample(const Array& upper, const Array& lower, const Expr& weight,
                           const Expr& width, int fine_bits, const Expr& ahead,
                           const Array& line) const {
  enum Rows { kOne, kMean, kWeighed };
  const auto write_vector = [&](const Expr& index, int pieces, Rows rows) {
    Exprs starts;
    for (int i = 0; i < pieces; ++i)
      starts.push_back(code_.let(i64(table_.starts.load(index * pieces + i))));
    const Expr places = code_.let(as_elements(8, table_.places.load(index * lanes(), lanes())));
    const auto picked = [&](const Array& row) {
      for (int i = 0; i < pieces && blocking_.prefetches; i += 4)
        code_.add(prefetch_of(row.name, row.type, starts[i], ahead));
      return pairs_in(row, starts, places);
    };
    const Expr above = picked(upper), below = rows == kOne ? Expr() : picked(lower);
    const Expr first = rows == kMean ? code_.let(rounding_halving_add(above, below)) : above;
    const auto column = [&](int which) {
      const auto of = [&](const Expr& pairs) {
        return code_.let(bits_of(as_elements(16, pairs) >> 8 * which & 255));
      };
      return code_.let(rows == kWeighed ? mixed(of(above), of(below), weight) : of(first))
             << fine_bits;
    };
    const Expr weights = table_.weights.load(index * lanes(), lanes());
    code_.add(line.store(index * lanes(), mixed(column(0), column(1), weights)));
  };
  const Expr vectors = code_.let(divided_up(width << u32(layout_.slot_shift), lanes()));
  const Expr chosen =
      code_.let(select(weight == 0, int{kOne}, weight == INT16_MIN / 2, int{kMean}, int{kWeighed}));
  for (int shift = 0; shift <= kMostPieceShift; ++shift) {
    for (const Rows rows : {kOne, kMean, kWeighed}) {
      code_.when(piece_shift_ == shift && chosen == int{rows}, [&] {
        code_.loop("vector", vectors,
                   [&](const Expr& i) { write_vector(i, halves_ << shift, rows); });
      });
    }
  }
}

}  // namespace sylvite::gen
