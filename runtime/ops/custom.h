// What the wrappers that sylvite_add_kernel() writes have in common.
#pragma once

#include <cinttypes>
#include <tuple>

#include "core/failure.h"
#include "sylvite/view.h"

namespace sylvite::detail {

// In what is baked in, an extent of 0 is free.
struct CallShape {
  Type source, result;
  int64_t width, height, channels;
};

inline Status check_baked(const char* op, const CallShape& baked, const CallShape& given) {
  for (const auto& [argument, wanted, type] :
       {std::tuple{"src", baked.source, given.source}, {"dst", baked.result, given.result}}) {
    if (type == wanted) continue;
    return failure(StatusCode::invalid_argument, "%s: %s is %s; the kernel was built for %s", op,
                   argument, name(type), name(wanted));
  }
  for (const auto& [extent, wanted, value] : {std::tuple{"width", baked.width, given.width},
                                              {"height", baked.height, given.height},
                                              {"channel count", baked.channels, given.channels}}) {
    if (wanted == 0 || value == wanted) continue;
    return failure(StatusCode::invalid_argument,
                   "%s: the %s of src is %" PRId64 "; the kernel was built for %" PRId64, op,
                   extent, value, wanted);
  }
  return {};
}

}  // namespace sylvite::detail
