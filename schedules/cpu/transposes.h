// Transposes by shuffles that stay within 16 bytes, which every machine has.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

constexpr int kLaneBytes = 16;  // x86 shuffles bytes only within so many.

// Within each 16 bytes: the elements of the low or the high half of both, in turn.
Expr zipped_in_lanes(const Expr& a, const Expr& b, bool high);

// Turns 16 bytes of each of as many lines as a vector has units into a vector for each unit of
// those 16 bytes. `piece` loads a line's, and `expand` may then move each vector's bytes within
// its 16.
Exprs transposed(Code& code, int unit_bytes, int vector_bytes,
                 const std::function<Expr(int line)>& piece,
                 const std::function<Expr(const Expr&)>& expand = {});

struct Lines {
  Array first;
  int pitch;
};

// to(line, element) = from(element, line). It rounds `lines` up to a vector's worth, and `elements`
// to 16 bytes.
void transpose_lines(Code& code, const Lines& from, const Lines& to, const Expr& lines,
                     const Expr& elements, int vector_bytes);

}  // namespace sylvite::gen
