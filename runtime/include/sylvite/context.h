// How a call runs. Nothing in a Context changes a result beyond the documented error bounds.
#pragma once

#include <cstddef>

#include "sylvite/view.h"

namespace sylvite {

enum class Isa {
  baseline,     // SSE2 on x86-64, NEON on aarch64.
  avx2,         // With the rest of x86-64-v3, such as FMA, F16C and BMI2.
  avx512,       // F, CD, BW, DQ and VL.
  avx512_vnni,  // The AVX-512 of Ice Lake and Zen 4.
  neon_dot,     // NEON with the dot-product and fp16 extensions.
  best,         // As a cap: none.
};

// "sse2", "neon", "avx2" and so on.
const char* name(Isa isa);
// Whether this processor can run `isa`.
bool is_supported(Isa isa);

// The caller's own threads. `run` must call task(closure, i) once for each i in [0, count), in any
// order and on any threads, and return when all of those calls have.
struct ParallelFor {
  using Task = void (*)(void* closure, int index);
  void (*run)(void* user, int count, Task task, void* closure) = nullptr;
  void* user = nullptr;
};

struct KernelInfo {
  // As in the catalog and in knob patterns. It lives as long as the library.
  const char* name = "";
  Device device = {};
  Isa isa = Isa::baseline;
};

// Told of each kernel that a call runs, on the calling thread.
struct Observer {
  void (*notify)(void* user, const KernelInfo& kernel) = nullptr;
  void* user = nullptr;
};

struct Context {
  // The most threads to use, the caller's included. 0 is the environment's SYLVITE_THREADS, or
  // else as many as the process's affinity and CPU quota allow.
  int threads = 0;
  // If set, it replaces Sylvite's threads, and `threads` matters only in that 1 bypasses it.
  ParallelFor parallel_for = {};
  Isa max_isa = Isa::best;
  // A cudaStream_t or CUstream. Null is the legacy default stream.
  void* stream = nullptr;
  // Device memory for a CUDA call to work in, on a 16-byte boundary, and busy until the stream has
  // run the call. If null, Sylvite keeps its own, which a graph cannot capture. For a pipeline
  // that is cut and runs on the CPU, it is host memory.
  void* scratch = nullptr;
  size_t scratch_bytes = 0;
  Observer observer = {};
  // Makes an op a warm-up call: it checks its arguments and, on CUDA, loads its code and allocates
  // its scratch, but touches no view. A value that it returns means nothing. Making a plan ignores
  // this.
  bool warm_up = false;
};

// The size of Context::scratch that is enough for any op on CUDA, but for the images that
// docs/cuda.md lists. CPU ops need none.
size_t cuda_scratch_bytes();

}  // namespace sylvite
