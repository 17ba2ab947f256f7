// Loops that write exactly so many elements of a row, by whole vectors.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// A call of memcpy, for a few elements or for a whole row.
void copy_few(Code& code, const Array& from, const Array& to, const Expr& count);
// The same, for elements that seldom fill a vector. AVX-512 masks its loads and stores instead,
// since a call would spill every register.
void copy_short(Code& code, const Array& from, const Array& to, const Expr& count,
                const Halide::Target& target);
// A call of memset, to zero.
void clear_few(Code& code, const Array& to, const Expr& count);

// `values` gives `step` items of `elements` each, from the one given. The last step overlaps the
// one before it. A row of fewer items goes through a copy, so `values` must allow a whole step.
void write_row(Code& code, const Array& to, const Expr& items, int step, int elements,
               const std::function<Expr(const Expr& first)>& values);

// The elements that a pixel takes in a vector, of which three channels leave one spare.
constexpr int stride_for(int channels) {
  return channels == 3 ? 4 : channels;
}
// Such pixels, as a row holds them.
Expr without_spares(const Expr& pixels, int channels);

// Any pixel of up to 16 bytes fits a whole number of times.
constexpr int kPatternBytes = 192;
// At least `count` elements of a row whose every pixel has these values, if `is_needed`.
Array pattern_of(Code& code, const std::vector<Expr>& values, const Expr& channels, int count,
                 const Expr& is_needed);
// `pattern` holds that many bytes, and `count` is of whole pixels.
void fill_row(Code& code, const Array& to, const Expr& count, const Array& pattern,
              const Halide::Target& target);

// The body gets each step's number, and its first item as an i64. There must be items enough for
// one, since the last overlaps the one before it.
void for_each_step(Code& code, const Expr& items, int step,
                   const std::function<void(const Expr& index, const Expr& first)>& body);

}  // namespace sylvite::gen
