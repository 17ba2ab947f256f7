// Where a resampling's short windows lie far apart along a row, their pixels are first copied side
// by side. The pixels between them are then never summed or transposed.
#pragma once

#include "schedules/cpu/resample_tiles.h"

namespace sylvite::gen {

Expr has_sparse_windows(const ResampleJob& job);

inline Expr window_elements(const ResampleJob& job) {
  return job.how.across.taps * job.plane(0).step;
}

// The windows of one tile, in rows of `length` elements. None is looked at unless `is_sparse`.
class SparseWindows {
 public:
  SparseWindows(Code& code, const ResampleJob& job, const Tile& tile, const Expr& is_sparse,
                const Expr& length);

  // Copies those of one row. If `ahead` is defined, it prefetches as many elements further on.
  void copy(const Array& from, const Array& to, const Expr& ahead) const;

 private:
  Code& code_;
  const ResampleJob& job_;
  const Tile& tile_;
  Expr grouped_;  // How many are in groups whose every window may be moved as one vector.
  Expr moved_;    // The elements of that vector.
};

}  // namespace sylvite::gen
