// Stencils with strides, on CUDA: one launch. A thread takes an element or four channels, of a few
// rows; several threads share a wide window.
#pragma once

#include "generators/fast_paths/pool/forms.h"
#include "schedules/cuda/machine.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class WindowsSchedule {
 public:
  static Arithmetic arithmetic(const Halide::Target& target) { return arithmetic_of(target); }

  Halide::Func realize(const WindowArguments& in, const Lowering& lowering) const;
  // The caches do what a tile would, so there is none for the forms that stage one.
  Halide::Func realize(const WindowArguments& in, const PoolForm& form,
                       const Lowering& lowering) const;

 private:
  // Warps in a block; twice its power of two where threads share windows.
  Knob warps_{"warps", 4, 1, 8};
  // Output rows for each thread, where windows are small or share rows. 0 derives it.
  Knob result_vectors_{"result_vectors", 0, 0, 4};
};

}  // namespace sylvite::gen
