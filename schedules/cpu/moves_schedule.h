// The fast paths of flip, transpose, rotate and pad on x86 and NEON.
#pragma once

#include "schedules/fused/move.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class MovesSchedule {
 public:
  void write_padded(Code& code, const Move& move, const Margins& margins,
                    const Halide::Target& target) const;
  void write_reversed(Code& code, const Move& move, const Halide::Target& target) const;
  void write_transposed(Code& code, const Move& move, const Halide::Target& target) const;

 private:
  // Shares out `count` pieces of work of `bytes` each.
  void in_tasks(Code& code, const Expr& count, const Expr& bytes,
                const std::function<void(const Expr& first, const Expr& count)>& body) const;

  // The bytes of the output, in KiB, below which a task is not split.
  Knob task_kib_{"task_kib", 128, 1, 16384};
};

}  // namespace sylvite::gen
