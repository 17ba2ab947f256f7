// What the fast paths of flip, transpose, rotate and pad take. They know only how many bytes a
// pixel has. A buffer whose rows go upwards has a negative pitch.
#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

struct Move {
  std::string src, dst;  // Buffers of bytes.
  int pixel_bytes;
  Expr src_width, src_height, width, height;
  Expr starts;  // Has each of the low four bits that the address of any row may have.
};

struct Margins {
  Expr left, top, border;
  Array value;  // A pixel's bytes.
};

}  // namespace sylvite::gen
