#include "schedules/cpu/x86_channels.h"

#include "schedules/cpu/transposes.h"
#include "schedules/fused/code.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

// Eight pixels that are loaded with the four bytes before them lie four in each half of a register.
// The first and the last eight are loaded by halves, so that no other byte is read.
Expr loaded_in_words(const Internal::Load& load) {
  const int eights = load.type.lanes() / 24;
  const Array bytes{load.name, UInt(8), load.index.as<Internal::Ramp>()->base};
  Exprs registers;
  for (int i = 0; i < eights; ++i) {
    const int low = i == 0 ? 0 : -4, high = i == eights - 1 ? 8 : 12;
    const Array own = bytes.from(24 * i);
    const Expr both = high - low == 16
                          ? own.load(low, 32)
                          : Internal::Shuffle::make_concat({own.load(low, 16), own.load(high, 16)});
    registers.push_back(rearranged(both, 32, [&](int at) {
      return (at < 16 ? -low : 28 - high) + at % 16 / 4 * 3 + std::min(at % 4, 2);
    }));
  }
  return Internal::Shuffle::make_concat(registers);
}

// Each half of three registers is loaded with eight pixels of its own. A channel's elements then
// lie at different places in the three, so two blends bring them together.
Expr plane_of_sixteen(const Array& elements, int channel) {
  Exprs registers;
  for (int i = 0; i < 3; ++i) {
    // As wider elements, so that Halide does not join this shuffle with the next.
    const auto half = [&](int first) { return as_elements(64, elements.load(first + 8 * i, 8)); };
    registers.push_back(reinterpret(elements.type.with_lanes(16),
                                    Internal::Shuffle::make_concat({half(0), half(24)})));
  }
  std::vector<int> blend(16);
  const auto place_of = [&](int pixel) { return pixel / 8 * 8 + (pixel * 3 + channel) % 8; };
  for (int pixel = 0; pixel < 16; ++pixel)
    blend[place_of(pixel)] = (pixel % 8 * 3 + channel) / 8 * 16 + place_of(pixel);
  const Expr bytes = as_elements(8, Internal::Shuffle::make(registers, blend));
  return reinterpret(elements.type.with_lanes(16),
                     rearranged(bytes, 32, [&](int i) { return 2 * place_of(i / 2) + i % 2; }));
}

// Whether it loads whole groups of three-channel pixels of that many bits, on AVX2.
bool loads_triples(const Expr& load, int stride, int bits, int group, const Target& target) {
  return load.as<Internal::Load>() != nullptr && stride == 3 && load.type().bits() == bits &&
         load.type().lanes() % (3 * group) == 0 && target.arch == Target::X86 &&
         target.natural_vector_size(UInt(8)) == 32;
}

// Each four pixels move to 16 bytes of their own as words, and then spread out within them.
Expr padded_to_four(const Expr& bytes) {
  const int pixels = bytes.type().lanes() / 3;
  const Expr spread = rearranged(as_elements(32, bytes), pixels,
                                 [](int i) { return i / 4 * 3 + std::min(i % 4, 2); });
  return rearranged(as_elements(8, spread), 4 * pixels,
                    [](int i) { return i / 16 * 16 + i % 16 / 4 * 3 + std::min(i % 4, 2); });
}

}  // namespace

Expr loaded_as_words(const Expr& load, int stride, const Target& target) {
  const bool suits = load.type().is_uint() && loads_triples(load, stride, 8, 8, target);
  return suits ? loaded_in_words(*load.as<Internal::Load>()) : Expr();
}

Exprs loaded_as_planes(const Expr& load, int stride, const Target& target) {
  if (!loads_triples(load, stride, 16, 16, target)) return {};
  const auto& plain = *load.as<Internal::Load>();
  const Array elements{plain.name, load.type().element_of(),
                       plain.index.as<Internal::Ramp>()->base};
  Exprs planes;
  for (int channel = 0; channel < 3; ++channel) {
    Exprs pieces;
    for (int first = 0; first < load.type().lanes(); first += 48)
      pieces.push_back(plane_of_sixteen(elements.from(first), channel));
    planes.push_back(Internal::Shuffle::make_concat(pieces));
  }
  return planes;
}

Expr pixels_in_words(const Expr& elements, int stride) {
  return stride == 3 ? as_elements(32, padded_to_four(elements))
                     : as_elements(elements.type().bits() * stride, elements);
}

Expr plane_by_words(const Expr& elements, int stride, int channel) {
  const Type type = elements.type().element_of();
  if (type.bits() * stride > 32) return {};
  const Expr words = pixels_in_words(elements, stride);
  const int pixels = words.type().lanes();
  return reinterpret(type.with_lanes(pixels),
                     cast(UInt(type.bits(), pixels), words >> channel * type.bits()));
}

Expr interleaved_by_lanes(const Exprs& planes) {
  const Type type = planes.front().type();
  const int within = 16 / type.bytes(), pieces = type.lanes() / within;
  const auto count = static_cast<int>(planes.size());
  if (count < 2 || type.bytes() > 2 || pieces < 2) return {};
  Exprs parts;
  for (int part = 0; part < count; ++part) {
    const bool is_high = part % 2 == 1;
    const auto pair = [&](int first) {
      return as_elements(2 * type.bits(),
                         zipped_in_lanes(planes[first], planes[first + 1], part >= 2));
    };
    if (count == 2) {
      parts.push_back(as_elements(64, zipped_in_lanes(planes[0], planes[1], is_high)));
      continue;
    }
    std::vector<int> picks(type.lanes());
    for (int i = 0; i < type.lanes(); ++i) {
      const int element = part * within + i % within;
      picks[i] = element % 3 * type.lanes() + i / within * within + element / 3;
    }
    parts.push_back(as_elements(64, count == 3 ? Internal::Shuffle::make(planes, picks)
                                               : zipped_in_lanes(pair(0), pair(2), is_high)));
  }
  const Expr ordered =
      rearranged(Internal::Shuffle::make_concat(parts), 2 * count * pieces,
                 [&](int i) { return i / 2 % count * 2 * pieces + i / (2 * count) * 2 + i % 2; });
  return reinterpret(type.with_lanes(count * type.lanes()), ordered);
}

}  // namespace sylvite::gen
