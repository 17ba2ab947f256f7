#include "schedules/cpu/channel_picks.h"

#include <numeric>

#include "schedules/cpu/table_lookups.h"
#include "schedules/cpu/transposes.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Internal::Shuffle;

constexpr int kGivesZero = 0x80, kPastAnyGroup = 0x50;

// A group is the fewest pixels that fill a whole number of 16 bytes, both before and after.
int group_of(int from, int to) {
  return kLaneBytes / std::gcd(std::gcd(from, to), kLaneBytes);
}

// Both ways give 64-bit words.
class Picker {
 public:
  Picker(Code& code, int vector_bytes, const Expr& elements, int channels, const Exprs& picks,
         const Exprs& fills)
      : code_(code),
        vector_bytes_(vector_bytes),
        lanes_(vector_bytes / kLaneBytes),
        pixels_(elements.type().lanes() / channels),
        from_(channels * elements.type().bytes()),
        to_(static_cast<int>(picks.size()) * elements.type().bytes()),
        words_(code.let(as_elements(64, elements))) {
    const int size = elements.type().bytes();
    for (int i = 0; i < to_; ++i) {
      const Expr& pick = picks[i / size];
      const Expr fill = reinterpret(UInt(8 * size), fills[i / size]) >> i % size * 8;
      indexes_.push_back(cast<uint8_t>(select(pick < 0, kPastAnyGroup, pick * size + i % size)));
      fills_.push_back(select(pick < 0, cast<uint8_t>(fill), cast<uint8_t>(0)));
    }
  }

  // For pixels that keep their size. No byte moves more than 8 places, so two registers that lie 8
  // to each side hold its source.
  Expr from_each_side() const {
    Exprs results;
    for (int first = 0; first < pixels_ * to_; first += vector_bytes_) {
      const auto place = [&](int i) { return first + i; };
      Expr result = in_turn(fills_, place);
      for (const int side : {-1, 1}) {
        const auto start = [&](int i) { return i % kLaneBytes - place(i) % to_ - 8 * side; };
        const auto word = [&](int i) {
          return std::clamp(first / 8 + side + i, 0, pixels_ * to_ / 8 - 1);
        };
        result = with_found(result, word, in_turn(indexes_, place), start);
      }
      results.push_back(as_elements(64, result));
    }
    return Shuffle::make_concat(results);
  }

  // Each 16 bytes of a register work on a group of their own, so few shuffles cross between them.
  Expr by_groups() const {
    const int group = group_of(from_, to_);
    const int read = group * from_ / kLaneBytes, written = group * to_ / kLaneBytes;
    Exprs results;
    for (int first = 0; first < pixels_ / group; first += lanes_) {
      for (int piece = 0; piece < written; ++piece) {
        const auto place = [&](int i) { return piece * kLaneBytes + i % kLaneBytes; };
        const auto pixel_start = [&](int i) { return place(i) / to_ * from_; };
        Expr result = in_turn(fills_, place);
        for (int source = pixel_start(0) / kLaneBytes;
             source * kLaneBytes < pixel_start(kLaneBytes - 1) + from_; ++source) {
          const auto start = [&](int i) { return pixel_start(i) - source * kLaneBytes; };
          const auto word = [&](int i) { return ((first + i / 2) * read + source) * 2 + i % 2; };
          result = with_found(result, word, in_turn(indexes_, place), start);
        }
        results.push_back(as_elements(64, result));
      }
    }
    return rearranged(code_.let(Shuffle::make_concat(results)), pixels_ * to_ / 8, [&](int i) {
      const int own = i / 2 / written, piece = i / 2 % written;
      return ((own / lanes_ * written + piece) * lanes_ + own % lanes_) * 2 + i % 2;
    });
  }

 private:
  using OfLane = std::function<int(int)>;

  // For each byte of a register, which has this place in the output: its own of a pixel's bytes.
  Expr in_turn(const Exprs& bytes, const OfLane& place) const {
    return rearranged(code_.let(Shuffle::make_concat(bytes)), vector_bytes_,
                      [&](int i) { return place(i) % to_; });
  }

  // Adds the bytes that lie in these of the source's words. An index counts from its pixel's start,
  // and one that is not of its own 16 bytes gets its top bit, and so gives 0.
  Expr with_found(const Expr& result, const OfLane& word, const Expr& indexes,
                  const OfLane& start) const {
    Exprs starts;
    for (int i = 0; i < vector_bytes_; ++i) starts.emplace_back(static_cast<uint8_t>(start(i)));
    const Expr to_top = Internal::make_const(indexes.type(), kGivesZero - kLaneBytes);
    // Unless each is named, Halide moves the shuffle out of reach of the indexes that it shares.
    return code_.let(
        result | shuffled_in_lanes(as_elements(8, rearranged(words_, 2 * lanes_, word)),
                                   saturating_add(indexes + Shuffle::make_concat(starts), to_top)));
  }

  Code& code_;
  int vector_bytes_, lanes_, pixels_;
  int from_, to_;  // The bytes of a pixel.
  Expr words_;
  Exprs indexes_, fills_;  // For each byte of an output's pixel.
};

}  // namespace

Expr picked_by_shuffles(Code& code, const Target& target, const Expr& elements, int channels,
                        const Exprs& picks, const Exprs& fills) {
  const Type type = elements.type();
  const int vector_bytes = target.natural_vector_size(UInt(8)), pixels = type.lanes() / channels;
  const int count = static_cast<int>(picks.size()), from = channels * type.bytes();
  const int group = group_of(from, count * type.bytes());
  if (!target.has_feature(Target::AVX2) || pixels % (group * vector_bytes / kLaneBytes) != 0)
    return {};
  const Picker picker(code, vector_bytes, elements, channels, picks, fills);
  const bool stays_near = count == channels && group * from > kLaneBytes;
  return reinterpret(type.with_lanes(pixels * count),
                     stays_near ? picker.from_each_side() : picker.by_groups());
}

}  // namespace sylvite::gen
