// What norm and norm_diff share.
#pragma once

#include <array>

#include "core/failure.h"
#include "ops/fold.h"

namespace sylvite::detail {

inline Status check_norm(const char* op, Norm norm) {
  if (norm == Norm::inf || norm == Norm::l1 || norm == Norm::l2) return {};
  return failure(StatusCode::invalid_argument, "%s: options.norm is not inf, l1 or l2", op);
}

// `kernels` are for inf, l1 and l2, in that order.
inline Fold norm_fold(const char* op, const ImageView& src, const ImageView* other,
                      const NormOptions& options, const std::array<FoldKernels, 3>& kernels) {
  return {op,
          kernels[static_cast<size_t>(options.norm)],
          FoldChannels::merged,
          1,
          src,
          options.mask,
          other,
          options.norm == Norm::l2};
}

}  // namespace sylvite::detail
