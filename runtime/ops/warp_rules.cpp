#include "ops/warp_rules.h"

#include <cfloat>
#include <cinttypes>

#include "core/float_mode.h"
#include "ops/border.h"

namespace sylvite::detail {

Status check_sampling(const Argument& src, const RemapOptions& options) {
  SYLVITE_TRY(check_choice(src.op, kSamplingMethods, options.interpolation));
  if (options.interpolation > Interpolation::floor && !kFiveTypes.has(src.view.type())) {
    const Status refusal = refuse_type(src.op, src.name, src.view.type(), kFiveTypes);
    return failure(refusal.code(), "%s, unless the interpolation is nearest", refusal.message());
  }
  return check_border(src.op, options.border, options.border_value, src.view);
}

// A determinant that is within the rounding of its terms says nothing.
Status check_matrix(const char* op, const Matrix& matrix) {
  const DefaultFloatMode float_mode;
  double determinant = 0, terms = 0;
  for (int i = 0; i < 3; ++i) {
    const double down = matrix[i] * (matrix[3 + (i + 1) % 3] * matrix[6 + (i + 2) % 3]);
    const double up = matrix[i] * (matrix[3 + (i + 2) % 3] * matrix[6 + (i + 1) % 3]);
    determinant += down - up;
    terms += std::fabs(down) + std::fabs(up);
  }
  for (const double entry : matrix) {
    if (!(std::fabs(entry) <= 1e100))
      return failure(StatusCode::invalid_argument,
                     "%s: matrix has %g; each entry must be finite, and at most 1e100", op, entry);
  }
  if (std::fabs(determinant) > std::max(4 * DBL_EPSILON * terms, 1e-100)) return {};
  return failure(StatusCode::invalid_argument, "%s: matrix is singular", op);
}

Result<Motion> rotation(const char* op, const RotateOptions& options) {
  const int64_t degrees = options.degrees, turns = (degrees / 90 % 4 + 4) % 4;
  if (degrees % 90 == 0) return Motion{turns >= 2, turns == 1 || turns == 2, turns % 2 == 1};
  return failure(StatusCode::invalid_argument,
                 "%s: options.degrees is %" PRId64
                 "; it must be a multiple of 90, and warp_affine takes any other",
                 op, degrees);
}

Result<Motion> padding(const char* op, const PadOptions& options) {
  for (const auto& [side, pixels] : {std::pair{"top", options.top},
                                     {"bottom", options.bottom},
                                     {"left", options.left},
                                     {"right", options.right}}) {
    if (pixels < 0 || pixels > kMaxExtent) {
      return failure(StatusCode::invalid_argument,
                     "%s: options.%s is %" PRId64 "; it must be 0 to 2^31-1", op, side,
                     int64_t{pixels});
    }
  }
  return Motion{false, false, false, options};
}

}  // namespace sylvite::detail
