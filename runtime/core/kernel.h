// Generated kernels, and how one is chosen and run.
#pragma once

#include <array>

#include "core/arguments.h"
#include "core/isa.h"
#include "core/thread_pool.h"
#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite::detail {

namespace cuda {
class Session;
}

// Takes a pointer to each argument, the user context first.
using EntryPoint = int (*)(void** arguments);

struct Kernel {
  const char* name = nullptr;  // Null where the op has no such kernel.
  std::array<EntryPoint, kIsaLevels> cpu = {};
  EntryPoint cuda = nullptr;
  const char* left_out_by = nullptr;  // The build option, if it is not the device's own.
};

// A kernel, and the struct of its arguments.
template <class Struct>
struct KernelFor {
  using Arguments = Struct;
  const Kernel& kernel;
};

// A value's place along one axis of a table, or -1 if the table has no such value.
struct AxisPlace {
  int index, count;
};

template <auto... Values, class Axis>
constexpr AxisPlace place_among(Axis value) {
  int index = 0;
  const bool found = ((Values == value || (++index, false)) || ...);
  return {found ? index : -1, sizeof...(Values)};
}

extern const Kernel kNoKernel;

// A table is one row of variants.cmake. It has a kernel for each type and each value of each axis.
template <class... Places>
const Kernel& find_kernel(const Kernel* table, Type type, Places... places) {
  if (((places.index < 0) || ...)) return kNoKernel;
  int index = static_cast<int>(type);
  ((index = index * places.count + places.index), ...);
  return table[index];
}

// One call of an op. It reaches the hooks that kernels call as Halide's user context.
struct Call {
  const char* op;
  const Context& context;
  Device device;
  cuda::Session* session = nullptr;  // Needed on CUDA.
  TaskOrder order = TaskOrder::forwards;
  int64_t most_vector_bytes = INT64_MAX;  // An ISA with wider ones would leave them part empty.

  Call with_vectors_within(int64_t bytes) const {
    Call capped = *this;
    capped.most_vector_bytes = bytes;
    return capped;
  }
  bool masks_loads() const {
    return !device.is_cuda() && has_masked_loads(usable_level(context.max_isa));
  }
};

inline bool is_built(const Kernel& kernel, Device device) {
  return (device.is_cuda() ? kernel.cuda : kernel.cpu[0]) != nullptr;
}

// Unlike is_built(), this allows for a kernel that has no baseline.
inline bool can_run(const Kernel& kernel, Device device, const Context& context) {
  if (is_built(kernel, device)) return true;
  return !device.is_cuda() && kernel.cpu[usable_level(context.max_isa)] != nullptr;
}

Status not_built(const char* op, const Kernel& kernel, Device device);

// The kernel must have a name.
inline Status check_built(const char* op, const Kernel& kernel, Device device) {
  return is_built(kernel, device) ? Status() : not_built(op, kernel, device);
}

// Which of its CPU entry points a call takes.
int level_for(const Kernel& kernel, const Call& call);

// `arguments` leaves its first place for the user context.
Status run(const Kernel& kernel, Call& call, void** arguments);

}  // namespace sylvite::detail
