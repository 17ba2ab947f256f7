// The fast paths of flip, transpose, rotate and pad on x86 and NEON. They know only how many bytes
// a pixel has. A buffer whose rows go upwards has a negative pitch.
#pragma once

#include "schedules/fused/code.h"
#include "schedules/knob.h"

namespace sylvite::gen {

struct Move {
  std::string src, dst;  // Buffers of bytes.
  int pixel_bytes;
  Expr src_width, src_height, width, height;
};

struct Margins {
  Expr left, top, border;
  Array value;  // A pixel's bytes.
};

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
