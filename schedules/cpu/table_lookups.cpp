#include "schedules/cpu/table_lookups.h"

#include "schedules/cpu/transposes.h"
#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Entries = std::function<Expr(int first, int count)>;

Expr by_pieces(const Expr& vector, int lanes, const std::function<Expr(const Expr&)>& map) {
  return gen::by_pieces(Exprs{vector}, lanes, [&](const Exprs& piece) { return map(piece[0]); });
}

// Of a power of two of registers of 32 words, by as many of each index's low bits as that needs.
Expr word_among(const Exprs& registers, const Expr& indexes) {
  if (registers.size() == 2) return picked_from_pair(registers[0], registers[1], indexes);
  const auto middle = registers.begin() + static_cast<ptrdiff_t>(registers.size() / 2);
  return select((indexes & static_cast<int>(16 * registers.size())) != 0,
                word_among({middle, registers.end()}, indexes),
                word_among({registers.begin(), middle}, indexes));
}

Expr on_avx512(Code& code, const Expr& indexes, const Entries& entries) {
  const Type type = entries(0, 1).type();
  const int count = 64 / type.bytes();
  Exprs registers;
  for (int first = 0; first < 256; first += count)
    registers.push_back(code.let(as_elements(16, entries(first, count))));
  if (type.bits() == 16) {
    return by_pieces(indexes, 32, [&](const Expr& some) {
      return word_among(registers, code.let(cast(UInt(16, 32), some)));
    });
  }
  // A word holds two entries, and the indexes of two.
  return by_pieces(as_elements(16, indexes), 32, [&](const Expr& both) {
    const Expr low = code.let(word_among(registers, code.let(both >> 1)));
    const Expr high = code.let(word_among(registers, code.let(both >> 9)));
    return as_elements(8, (select((both & 1) != 0, low >> 8, low) & 255) |
                              (select((both & 256) != 0, high, high << 8) & 0xff00));
  });
}

// Within each half of the table, an index finds its own 16 entries and all before them, and those
// after give 0. So each 16 are held as their difference from the last, and the finds are combined.
Expr on_avx2(Code& code, const Expr& indexes, const Entries& entries) {
  return by_pieces(indexes, 32, [&](const Expr& some) {
    Exprs halves;
    for (const int start : {0, 128}) {
      Expr found, left = code.let(some & 127);
      for (int first = start; first < start + 128; first += kLaneBytes) {
        Expr piece = entries(first, kLaneBytes);
        if (first > start) piece = piece ^ entries(first - kLaneBytes, kLaneBytes);
        const Expr one = shuffled_in_lanes(
            rearranged(piece, 32, [](int i) { return i % kLaneBytes; }), left - (first - start));
        found = found.defined() ? found ^ one : one;
      }
      halves.push_back(found);
    }
    return select(reinterpret(Int(8, 32), some) < 0, halves[1], halves[0]);
  });
}

// An instruction reaches 64 entries, and leaves a lane alone for any other index.
Expr on_neon(const Expr& indexes, const Entries& entries) {
  return by_pieces(indexes, 16, [&](const Expr& some) {
    Expr found;
    for (int first = 0; first < 256; first += 64) {
      Exprs operands = first > 0 ? Exprs{found} : Exprs{};
      for (int i = first; i < first + 64; i += 16) operands.push_back(entries(i, 16));
      operands.push_back(some - first);
      found = instruction(first > 0 ? "aarch64.neon.tbx4.v16i8" : "aarch64.neon.tbl4.v16i8",
                          some.type(), operands);
    }
    return found;
  });
}

}  // namespace

Expr shuffled_in_lanes(const Expr& bytes, const Expr& indexes) {
  return instruction(bytes.type().lanes() == 64 ? "x86.avx512.pshuf.b.512" : "x86.avx2.pshuf.b",
                     bytes.type(), {bytes, indexes});
}

Expr looked_up_in_registers(Code& code, const Target& target, const Expr& indexes,
                            const Entries& entries) {
  const int bits = entries(0, 1).type().bits();
  if (indexes.type().bits() != 8) return {};
  if (bits <= 16 && target.has_feature(Target::AVX512_Skylake))
    return on_avx512(code, indexes, entries);
  if (bits > 8) return {};
  if (target.has_feature(Target::AVX2)) return on_avx2(code, indexes, entries);
  return target.arch == Target::ARM ? on_neon(indexes, entries) : Expr();
}

}  // namespace sylvite::gen
