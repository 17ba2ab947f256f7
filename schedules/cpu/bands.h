// Shares an image among tasks, in bands of a constant height.
#pragma once

#include "generators/pipeline/expressions.h"
#include "schedules/fused/code.h"

namespace sylvite::gen {

struct Bands {
  Expr width, height;
  int rows;
  int least_in_task;  // In the units of the width.
};

// Its body gets the first row of each of a task's bands, of which the image's last may be short.
using BandLoop = std::function<void(const Code::LoopBody&)>;

inline void share_bands(Code& code, const Bands& bands,
                        const std::function<void(const BandLoop&)>& write_task) {
  const Expr count = code.let(select(bands.width == 0, 0, divided_up(bands.height, bands.rows)));
  const Expr in_task = divided_up(bands.least_in_task / bands.rows, max(bands.width, 1));
  const Expr tasks = code.let(divided_up(count, in_task));
  const auto each_task = [&](const Expr& task) {
    write_task([&](const Code::LoopBody& body) {
      const Expr first = code.let(share_start(task, tasks, count));
      code.loop("band", share_start(task + 1, tasks, count) - first,
                [&](const Expr& band) { body(code.let((first + band) * bands.rows)); });
    });
  };
  code.when(tasks > 0,
            [&] { code.loop("task", tasks, each_task, Halide::Internal::ForType::Parallel); });
}

}  // namespace sylvite::gen
