// A histogram's options, checked, for the library and for pipelines.
#pragma once

#include <cinttypes>
#include <cmath>

#include "core/failure.h"
#include "ops/filter_limits.h"
#include "ops/value_range.h"
#include "sylvite/histogram.h"

namespace sylvite::detail {

struct Bins {
  int count;
  double low, high;
};

inline Result<Bins> bins_for(const char* op, Type source, const HistogramOptions& options) {
  constexpr StatusCode kInvalid = StatusCode::invalid_argument;
  if (options.bins < 1 || options.bins > kMostBins)
    return failure(kInvalid, "%s: options.bins is %" PRId64 "; it must be 1 to 65536", op,
                   int64_t{options.bins});
  if (source == Type::f32 && !(options.low && options.high))
    return failure(kInvalid, "%s: give options.low and options.high for f32", op);
  const ValueRange whole = range_of(source);
  const double low = options.low.value_or(whole.least),
               high = options.high.value_or(whole.most + 1);
  if (!(low < high))
    return failure(kInvalid, "%s: options.low is %g and options.high %g; low must be the less", op,
                   low, high);
  if (low < -1e150 || high > 1e150)
    return failure(kInvalid, "%s: options.low and options.high must be -1e150 to 1e150", op);
  return Bins{static_cast<int>(options.bins), low, high};
}

}  // namespace sylvite::detail
