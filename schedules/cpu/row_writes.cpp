#include "schedules/cpu/row_writes.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/transposes.h"
#include "schedules/fused/step.h"

namespace sylvite::gen {

using namespace Halide;
using Internal::Call;

void copy_few(Code& code, const Array& from, const Array& to, const Expr& count) {
  const Expr bytes = cast(UInt(64), count * to.type.bytes());
  code.add(Internal::Evaluate::make(Call::make(
      Handle(), "memcpy",
      {reinterpret(Handle(), to.address()), reinterpret(Handle(), from.address()), bytes},
      Call::Extern)));
}

void copy_short(Code& code, const Array& from, const Array& to, const Expr& count,
                const Target& target) {
  if (!target.has_feature(Target::AVX512_Skylake)) return copy_few(code, from, to, count);
  const int lanes = target.natural_vector_size(to.type);
  const Type place = UInt(std::min(to.type.bits(), 32));
  code.loop("copied", divided_up(count, lanes), [&](const Expr& index) {
    const Expr left = code.let(cast(place, min(count - index * lanes, lanes)));
    const Expr is_wanted = code.let(cast(place.with_lanes(lanes), counting_from(0, lanes)) < left);
    code.add(to.store_if(is_wanted, index * lanes, from.load_if(is_wanted, index * lanes)));
  });
}

void clear_few(Code& code, const Array& to, const Expr& count) {
  const Expr bytes = cast(UInt(64), count * to.type.bytes());
  code.add(Internal::Evaluate::make(Call::make(
      Handle(), "memset", {reinterpret(Handle(), to.address()), 0, bytes}, Call::Extern)));
}

void write_row(Code& code, const Array& to, const Expr& items, int step, int elements,
               const std::function<Expr(const Expr& first)>& values) {
  const Array spare = code.allocate(to.type, step * elements);
  const Expr is_narrow = items < step, last = code.let(max(items - step, 0));
  const Array row = code.point_to(to.type, select(is_narrow, spare.address(), to.address()));
  code.loop("step", divided_up(items, step), [&](const Expr& index) {
    const Expr first = code.let(min(index * step, last));
    code.add(row.store(first * elements, values(first)));
  });
  code.when(is_narrow, [&] { copy_few(code, spare, to, items * elements); });
}

void for_each_step(Code& code, const Expr& items, int step,
                   const std::function<void(const Expr& index, const Expr& first)>& body) {
  code.loop("step", divided_up(items, step), [&](const Expr& index) {
    body(index, code.let(cast<int64_t>(min(index * step, items - step))));
  });
}

// Small elements move first within each 16 bytes, and then by whole words.
Expr without_spares(const Expr& pixels, int channels) {
  if (stride_for(channels) == channels) return pixels;
  const Type type = pixels.type();
  const int in_lane = kLaneBytes / type.bytes(), lanes = type.lanes() / 4 * 3;
  const auto kept = [](int i) { return i / 3 * 4 + i % 3; };
  if (type.bytes() >= 4 || type.lanes() < in_lane) return rearranged(pixels, lanes, kept);
  const Expr words = as_elements(32, rearranged(pixels, type.lanes(), [&](int i) {
                                   return i / in_lane * in_lane + kept(i % in_lane) % in_lane;
                                 }));
  return reinterpret(type.with_lanes(lanes), rearranged(words, words.type().lanes() / 4 * 3, kept));
}

Array pattern_of(Code& code, const std::vector<Expr>& values, const Expr& channels, int count,
                 const Expr& is_needed) {
  const Array pattern = code.allocate(values[0].type(), count + kChannelCycle);
  code.loop("element", select(is_needed, kChannelCycle, 0), [&](const Expr& i) {
    const Expr value = code.let(mux(i - pixel_of(i, channels) * channels, values));
    for (int first = 0; first < count; first += kChannelCycle)
      code.add(pattern.store(first + i, value));
  });
  return pattern;
}

void fill_row(Code& code, const Array& to, const Expr& count, const Array& pattern,
              const Target& target) {
  const int step = kPatternBytes / to.type.bytes(), third = step / 3;
  const auto by_steps = [&] {
    code.loop("filled", divided_up(count, step), [&](const Expr& index) {
      const Expr at = code.let(min(index * step, count - step));
      for (int first = 0; first < step; first += third)
        code.add(to.store(at + first, pattern.load(first, third)));
    });
  };
  const auto by_copy = [&] { copy_short(code, pattern, to, count, target); };
  code.when(count >= step, by_steps, [&] { code.when(count > 0, by_copy); });
}

}  // namespace sylvite::gen
