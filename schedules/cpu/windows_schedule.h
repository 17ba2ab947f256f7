// Stencils with strides, on x86 and NEON. A task takes whole rows, and keeps its totals in
// registers or in a tile on the stack.
#pragma once

#include "generators/fast_paths/pool/forms.h"
#include "schedules/cpu/machine.h"
#include "schedules/knob.h"
#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

class WindowsSchedule {
 public:
  // NEON takes four instructions to compare floats and keep a NaN, and one to compare keys.
  static Arithmetic arithmetic(const Halide::Target& target) {
    Arithmetic machine = arithmetic_of(target);
    machine.compares_nan = target.arch == Halide::Target::X86;
    return machine;
  }

  // For any windows. A form may be a faster walk that suits fewer, or a fast path.
  Halide::Func realize(const WindowArguments& in, const Lowering& lowering) const;
  Halide::Func realize(const WindowArguments& in, const PoolForm& form,
                       const Lowering& lowering) const;

 private:
  WindowBlocking blocking(const WindowArguments& in, const Halide::Target& target) const;
  Halide::Func finish(WindowStages& stages, const Image& src, const Lowering& lowering) const;
  Halide::Func place(WindowStages stages, const Image& src, const Lowering& lowering) const;
  Halide::Func place(TileStages stages, const Image& src, const Lowering& lowering) const;

  // Vectors of results that the paths for channels last work on at once. 0 derives it.
  Knob result_vectors_{"result_vectors", 0, 0, 8};
  // The size of a staged tile of rows.
  Knob tile_kib_{"tile_kib", 8, 8, 32};
  // Input below which a task is not split; so also the size at which a second thread wakes.
  Knob task_kib_{"task_kib", 32, 8, 16384};
  // How far ahead the paths without a tile prefetch the source and the output, or 0 for not at all.
  // The walks by channels and by pairs do so only for a source of over 4 MiB.
  Knob prefetch_bytes_{"prefetch_bytes", 0, 0, 65536};
  // How far ahead the paths with a tile do.
  Knob tile_prefetch_bytes_{"tile_prefetch_bytes", 2048, 0, 65536};
};

}  // namespace sylvite::gen
