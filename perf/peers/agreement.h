#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

#include "case.h"

namespace sylvite::perf {

// Throws unless the peer's value is within `relative` of ours, or within `absolute`.
inline void require_close(double ours, double theirs, double relative, double absolute = 0) {
  if (std::fabs(ours - theirs) <= std::fabs(ours) * relative + absolute) return;
  throw std::runtime_error("the peer gives " + std::to_string(theirs) + " where we give " +
                           std::to_string(ours));
}

// Element by element. `excused` is the share of them that may differ by more.
inline void require_close(const ImageView& ours, const ImageView& theirs, double absolute,
                          double excused = 0) {
  const test::Pixels a = download(ours);
  const test::Pixels b = download(theirs);
  if (a.bytes() == b.bytes()) return;
  auto excuses = static_cast<int64_t>(excused * static_cast<double>(a.size()));
  for (int64_t i = 0; i < a.size(); ++i) {
    if (std::fabs(a[i] - b[i]) <= absolute || excuses-- > 0) continue;
    require_close(a[i], b[i], 0, absolute);
  }
}

// Of a pointwise op. Libraries differ in what is not finite, and in how they round.
inline void require_same_elements(const ImageView& ours, const ImageView& theirs) {
  const test::Pixels a = download(ours), b = download(theirs);
  if (a.bytes() == b.bytes()) return;
  for (int64_t i = 0; i < a.size(); ++i) {
    if (std::isfinite(a[i]) && a[i] != b[i])
      require_close(a[i], b[i], 1e-5, test::is_float(ours.type()) ? 1e-2 : 1);
  }
}

// Of resampled photographs, in 255ths of the type's span. Libraries differ at the image's edges,
// and in which way a tie goes.
inline void require_alike(const ImageView& ours, const ImageView& theirs, double levels) {
  const auto side = static_cast<double>(std::min(ours.width(), ours.height()));
  require_close(ours, theirs, span_of(ours.type()) * levels / 255, 0.02 + 8 / side);
}

constexpr double kBlendLevels = 3, kPickLevels = 24;

}  // namespace sylvite::perf
