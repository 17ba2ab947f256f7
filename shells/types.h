// Between the library's element types and Halide's.
#pragma once

#include <Halide.h>

#include "core/words.h"

namespace sylvite::gen {

inline Halide::Type halide_type(sylvite::Type type) {
  const char kind = detail::word_for(type)[0];
  const auto code = kind == 'f'   ? Halide::Type::Float
                    : kind == 's' ? Halide::Type::Int
                                  : Halide::Type::UInt;
  return {code, 8 * size_of(type), 1};
}

// `type` must be one of them.
inline sylvite::Type public_type(Halide::Type type) {
  int index = 0;
  while (halide_type(static_cast<sylvite::Type>(index)) != type) ++index;
  return static_cast<sylvite::Type>(index);
}

}  // namespace sylvite::gen
