// Lowering passes that widen and narrow integers in fewer of x86's instructions than Halide takes.
// On other targets they do nothing.
#pragma once

#include <Halide.h>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// Adds unsigned neighbours, truths or the squares of bytes and of i16, as it widens them where they
// lie: by masks, shifts and multiply-adds, with no shuffle. A square may land in another lane of
// its sum, so it is for sums of squares whose lanes are all added up.
void add_neighbours_in_place(const Lowering& lowering);

// Halide narrows with AVX2's packs even under AVX-512, which takes three times the instructions.
void pack_whole_vectors(const Lowering& lowering);

// For unsigned elements that are widened to 32 bits, mapped one by one, and saturated to their
// first type: takes them out of their words and puts them back by shifts. AVX2's shuffles take
// longer.
void map_within_words(const Lowering& lowering);

// Widens the even or the odd elements of an unsigned vector by a mask or a shift.
void widen_alternate_elements_in_place(const Lowering& lowering);

// For rounded products of 16-bit fractions that are never both -1, and so need no saturation.
void multiply_fractions_unchecked(const Lowering& lowering);
// The same, only within the loops of this name.
void multiply_fractions_unchecked_in(const Lowering& lowering, const std::string& loop);

}  // namespace sylvite::gen
