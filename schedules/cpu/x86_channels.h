// Takes channels apart and puts them together on x86, where bytes move cheaply only within 16 of
// them. Each returns nothing where it has no better way than a plain shuffle.
#pragma once

#include "schedules/fused/lanes.h"

namespace sylvite::gen {

// For a load of three-channel u8 on AVX2, whose words cross between a register's halves slowly: the
// same pixels, padded to four bytes.
Expr loaded_as_words(const Expr& load, int stride, const Halide::Target& target);

// The same for three channels of 16 bits: their planes.
Exprs loaded_as_planes(const Expr& load, int stride, const Halide::Target& target);

// Pixels of up to four bytes, each in a word of its own.
Expr pixels_in_words(const Expr& elements, int stride);

// With each pixel in a word of its own, a channel is a shift away, and is then already widened.
Expr plane_by_words(const Expr& elements, int stride, int channel);

// The planes are mixed within each 16 bytes, and then those pieces are put in their order.
Expr interleaved_by_lanes(const Exprs& planes);

}  // namespace sylvite::gen
