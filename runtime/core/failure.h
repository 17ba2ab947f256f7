#pragma once

#include "sylvite/status.h"

// Returns from the calling function if `expression`, a Status, is an error.
#define SYLVITE_TRY(expression)                                      \
  do {                                                               \
    if (const ::sylvite::Status tried = (expression); !tried.ok()) { \
      return tried;                                                  \
    }                                                                \
  } while (false)

namespace sylvite::detail {

[[gnu::cold, gnu::format(printf, 2, 3)]] Status failure(StatusCode code, const char* format, ...);

}  // namespace sylvite::detail
