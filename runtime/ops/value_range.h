#pragma once

#include <cstdint>

#include "sylvite/view.h"

namespace sylvite::detail {

struct ValueRange {
  int64_t least;
  int64_t most;
};

// Of an integer type.
inline ValueRange range_of(Type type) {
  const int64_t count = int64_t{1} << (8 * size_of(type));
  const bool is_signed = type == Type::s8 || type == Type::s16 || type == Type::s32;
  return is_signed ? ValueRange{-count / 2, count / 2 - 1} : ValueRange{0, count - 1};
}

}  // namespace sylvite::detail
