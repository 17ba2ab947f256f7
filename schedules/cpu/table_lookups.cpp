#include "schedules/cpu/table_lookups.h"

#include <numeric>

#include "schedules/cpu/transposes.h"
#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Internal::Shuffle;
using Entries = std::function<Expr(int first, int count)>;

constexpr int kGivesZero = 0x80, kPastAnyGroup = 0x50;

Expr by_pieces(const Expr& vector, int lanes, const std::function<Expr(const Expr&)>& map) {
  return gen::by_pieces(Exprs{vector}, lanes, [&](const Exprs& piece) { return map(piece[0]); });
}

Expr shuffled_in_lanes(const Expr& bytes, const Expr& indexes) {
  return instruction(bytes.type().lanes() == 64 ? "x86.avx512.pshuf.b.512" : "x86.avx2.pshuf.b",
                     bytes.type(), {bytes, indexes});
}

// The same, where an index that is not of its own 16 bytes gets its top bit, and so gives 0.
Expr found_in_lanes(const Expr& words, const Expr& indexes) {
  const Expr to_top = Internal::make_const(indexes.type(), kGivesZero - kLaneBytes);
  return shuffled_in_lanes(as_elements(8, words), saturating_add(indexes, to_top));
}

// So many of these bytes over and over, from the one given.
Expr in_turn(Code& code, const Exprs& bytes, int first, int count) {
  return rearranged(code.let(Shuffle::make_concat(bytes)), count,
                    [&](int i) { return (first + i) % static_cast<int>(bytes.size()); });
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

// A group is the fewest pixels that fill a whole number of 16 bytes, both before and after. Each 16
// bytes of a register work on a group of their own, so few shuffles cross between them.
Expr picked_by_shuffles(Code& code, const Target& target, const Expr& elements, int channels,
                        const Exprs& picks, const Exprs& fills) {
  const Type type = elements.type().element_of();
  const int size = type.bytes(), vector_bytes = target.natural_vector_size(UInt(8));
  const int from = channels * size, to = static_cast<int>(picks.size()) * size;
  const int pixels = elements.type().lanes() / channels, lanes = vector_bytes / kLaneBytes;
  const int group = kLaneBytes / std::gcd(std::gcd(from, to), kLaneBytes);
  if (!target.has_feature(Target::AVX2) || pixels % (group * lanes) != 0) return {};
  const int read = group * from / kLaneBytes, written = group * to / kLaneBytes;

  Exprs pixel_indexes, pixel_fills;
  for (int i = 0; i < to; ++i) {
    const Expr& pick = picks[i / size];
    const Expr fill = reinterpret(UInt(type.bits()), fills[i / size]) >> i % size * 8;
    pixel_indexes.push_back(cast<uint8_t>(select(pick < 0, kPastAnyGroup, pick * size + i % size)));
    pixel_fills.push_back(select(pick < 0, cast<uint8_t>(fill), cast<uint8_t>(0)));
  }
  const auto repeated = [&](const Exprs& bytes, int piece) {
    return rearranged(code.let(Shuffle::make_concat(bytes)), vector_bytes,
                      [&](int i) { return (piece * kLaneBytes + i % kLaneBytes) % to; });
  };
  const Expr halves = code.let(as_elements(64, elements));
  Exprs results;
  if (from == to && group * from > kLaneBytes) {
    // No byte moves more than 8 places, so two registers that lie 8 to each side hold its source.
    for (int first = 0; first < pixels * to; first += vector_bytes) {
      Expr result = in_turn(code, pixel_fills, first, vector_bytes);
      for (const int side : {-1, 1}) {
        Exprs starts;
        for (int i = first; i < first + vector_bytes; ++i)
          starts.emplace_back(static_cast<uint8_t>(i % kLaneBytes - i % to - 8 * side));
        const Expr bytes = rearranged(halves, 2 * lanes, [&](int i) {
          return std::clamp(first / 8 + side + i, 0, pixels * to / 8 - 1);
        });
        const Expr indexes =
            in_turn(code, pixel_indexes, first, vector_bytes) + Shuffle::make_concat(starts);
        result = code.let(result | found_in_lanes(bytes, indexes));
      }
      results.push_back(as_elements(64, result));
    }
    return reinterpret(elements.type(), Shuffle::make_concat(results));
  }
  for (int first = 0; first < pixels / group; first += lanes) {
    for (int piece = 0; piece < written; ++piece) {
      const auto pixel_start = [&](int i) {
        return (piece * kLaneBytes + i % kLaneBytes) / to * from;
      };
      Expr result = repeated(pixel_fills, piece);
      for (int source = pixel_start(0) / kLaneBytes;
           source * kLaneBytes < pixel_start(kLaneBytes - 1) + from; ++source) {
        Exprs starts;
        for (int i = 0; i < vector_bytes; ++i)
          starts.emplace_back(static_cast<uint8_t>(pixel_start(i) - source * kLaneBytes));
        const Expr indexes = repeated(pixel_indexes, piece) + Shuffle::make_concat(starts);
        const Expr bytes = rearranged(halves, 2 * lanes, [&](int i) {
          return ((first + i / 2) * read + source) * 2 + i % 2;
        });
        // Unless each is named, Halide moves the shuffle out of reach of the indexes that it
        // shares.
        result = code.let(result | found_in_lanes(bytes, indexes));
      }
      results.push_back(as_elements(64, result));
    }
  }
  const Expr ordered =
      rearranged(code.let(Shuffle::make_concat(results)), pixels * to / 8, [&](int i) {
        const int own = i / 2 / written, piece = i / 2 % written;
        return ((own / lanes * written + piece) * lanes + own % lanes) * 2 + i % 2;
      });
  return reinterpret(type.with_lanes(pixels * to / size), ordered);
}

}  // namespace sylvite::gen
