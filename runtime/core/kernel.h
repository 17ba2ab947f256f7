// Generated kernels, and how one is chosen and run.
#pragma once

#include <HalideRuntime.h>

#include <array>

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

// One row of variants.cmake: a kernel for each type and variant, in that order.
struct KernelTable {
  const Kernel* kernels;
  int variants;

  const Kernel& find(Type type, int variant) const {
    return kernels[static_cast<int>(type) * variants + variant];
  }
};

// One call of an op. It reaches the hooks that kernels call as Halide's user context.
struct Call {
  const char* op;
  const Context& context;
  Device device;
  cuda::Session* session = nullptr;  // Needed on CUDA.
  TaskOrder order = TaskOrder::forwards;
};

inline bool is_built(const Kernel& kernel, Device device) {
  return (device.is_cuda() ? kernel.cuda : kernel.cpu[0]) != nullptr;
}

// For a kernel that has no baseline: whether this processor, under the context's cap, can run it.
inline bool can_run(const Kernel& kernel, const Context& context) {
  return kernel.cpu[usable_level(context.max_isa)] != nullptr;
}

Status not_built(const char* op, const Kernel& kernel, Device device);

// The kernel must have a name.
inline Status check_built(const char* op, const Kernel& kernel, Device device) {
  return is_built(kernel, device) ? Status() : not_built(op, kernel, device);
}

// `arguments` leaves its first place for the user context.
Status run(const Kernel& kernel, Call& call, void** arguments);

// A halide_buffer_t over someone else's memory.
template <int Dimensions>
class KernelBuffer {
 public:
  KernelBuffer(const void* data, Device device,
               const std::array<halide_dimension_t, Dimensions>& shape)
      : shape_(shape) {
    if (device.is_cuda()) {
      buffer_.device = reinterpret_cast<uintptr_t>(data);
    } else {
      buffer_.host = static_cast<uint8_t*>(const_cast<void*>(data));
    }
    buffer_.dimensions = Dimensions;
    buffer_.dim = shape_.data();
  }
  KernelBuffer(const KernelBuffer&) = delete;
  KernelBuffer& operator=(const KernelBuffer&) = delete;
  ~KernelBuffer() = default;

  halide_buffer_t* get() { return &buffer_; }

 private:
  std::array<halide_dimension_t, Dimensions> shape_;
  halide_buffer_t buffer_ = {};
};

}  // namespace sylvite::detail
