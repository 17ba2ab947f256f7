// The fast paths of flip, transpose, rotate and pad on CUDA. A thread moves the widest piece of a
// pixel that the rows' alignment allows, and a transpose goes through a tile in shared memory.
#pragma once

#include "schedules/fused/move.h"
#include "schedules/knob.h"

namespace sylvite::gen {

class MovesSchedule {
 public:
  void write_padded(Code& code, const Move& move, const Margins& margins,
                    const Halide::Target&) const;
  void write_reversed(Code& code, const Move& move, const Halide::Target&) const;
  static void write_transposed(Code& code, const Move& move, const Halide::Target&);

 private:
  // The rows in which a thread moves its piece, unless it transposes.
  Knob thread_rows_{"thread_rows", 8, 1, 16};
};

}  // namespace sylvite::gen
