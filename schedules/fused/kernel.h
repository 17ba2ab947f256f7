#pragma once

#include "schedules/fused/code.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/written_nests.h"

namespace sylvite::gen {

// The Func that a generator must have as its output. Only the name of its buffer matters.
inline Halide::Func stand_in_output(Type type = Halide::UInt(8), int dimensions = 2) {
  // Halide honours strict operations only in a kernel in whose Funcs it finds one.
  const std::vector<Halide::Var> axes(dimensions);
  Halide::Func output("output");
  output(axes) = cast(type, Halide::strict_float(Halide::cast<float>(axes[0]) * 2));
  return output;
}

// Makes what `code` holds the kernel's body, ahead of the passes that its schedule asks for next.
// `buffers` names all of the kernel's own.
inline void make_body(Code& code, const std::vector<std::string>& buffers,
                      const Lowering& lowering) {
  replace_body(lowering, code.finish(buffers));
  sink_into_branches(lowering.where_it_applies());
}

}  // namespace sylvite::gen
