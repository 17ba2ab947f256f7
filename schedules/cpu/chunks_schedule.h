// An image's extremes and their first places, on x86 and NEON. To track a place in every lane would
// halve the speed, so each chunk of a few KiB gives only its values. The first chunk that holds an
// extreme is then searched for it.
#pragma once

#include <string>

#include "generators/pipeline/fold.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

// For one channel, in rows of at least a vector.
struct LocatingJob {
  Statistic extremes;     // The values alone.
  std::string src, mask;  // Buffers.
  Expr width;             // Of the image, whose rows may arrive joined into one.
  std::string results;    // A buffer for those of make_located_extremes().
};

class ChunksSchedule {
 public:
  void realize(const LocatingJob& job, const Lowering& lowering) const;

 private:
  // Input below which a task is not split. As much is searched before a second thread wakes.
  Knob task_kib_{"task_kib", 128, 16, 16384};
  // How far ahead to prefetch, except on AMD, or 0 for not at all.
  Knob prefetch_bytes_{"prefetch_bytes", 4096, 0, 65536};
};

}  // namespace sylvite::gen
