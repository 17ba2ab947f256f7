// What norm, norm_diff and normalize share.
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
inline Fold norm_fold(const char* op, const ImageView& src, const ImageView* other, Norm norm,
                      const std::optional<ImageView>& mask,
                      const std::array<FoldKernels, 3>& kernels) {
  return {op,
          kernels[static_cast<size_t>(norm)],
          FoldChannels::merged,
          1,
          src,
          mask,
          other,
          norm == Norm::l2};
}

Fold describe_norm(const char* op, const ImageView& src, Norm norm,
                   const std::optional<ImageView>& mask);

}  // namespace sylvite::detail
