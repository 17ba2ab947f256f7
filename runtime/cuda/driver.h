// The few calls of the CUDA driver that Sylvite makes, found in libcuda.so.1 on first use, so that
// neither building nor starting a program needs CUDA.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "sylvite/status.h"

namespace sylvite::detail::cuda {

using Error = int;
using Handle = void*;  // A context, module, function, stream or event.
using Address = uint64_t;

constexpr Error kSuccess = 0;
constexpr Error kInvalidValue = 1;
constexpr Error kOutOfMemory = 2;

// The driver's CUDA_MEMCPY2D.
struct Copy2D {
  enum MemoryType : int { kHost = 1, kDevice = 2 };
  struct Side {
    size_t x_bytes = 0;
    size_t y = 0;
    MemoryType memory = kHost;
    const void* host = nullptr;
    Address device = 0;
    Handle array = nullptr;
    size_t pitch = 0;
  };
  Side src;
  Side dst;
  size_t row_bytes = 0;
  size_t height = 0;
};

// The driver's CUlaunchAttribute, and its CUlaunchConfig.
struct LaunchAttribute {
  enum Id : int { kMayStartEarly = 6 } id;
  alignas(8) std::array<int, 16> value;
};
struct LaunchConfig {
  std::array<int, 3> blocks;
  std::array<int, 3> threads;
  int shared_bytes;
  Handle stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

struct Driver {
  Error (*init)(unsigned flags);
  Error (*error_name)(Error, const char** name);
  Error (*device_get)(int* device, int ordinal);
  Error (*device_get_attribute)(int* value, int attribute, int device);
  Error (*primary_context_retain)(Handle* context, int device);
  Error (*context_get_current)(Handle* context);
  Error (*context_get_device)(int* device);
  Error (*context_get_id)(Handle context, unsigned long long* id);
  Error (*context_push)(Handle context);
  Error (*context_pop)(Handle* context);
  Error (*module_load)(Handle* module, const void* image);
  Error (*module_get_function)(Handle* function, Handle module, const char* name);
  Error (*launch)(Handle function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                  unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                  Handle stream, void** arguments, void** extra);
  Error (*allocate)(Address* address, size_t bytes);
  Error (*release)(Address address);
  Error (*copy_2d)(const Copy2D* copy, Handle stream);
  Error (*copy_on_device)(Address to, Address from, size_t bytes, Handle stream);
  Error (*copy_to_host)(void* host, Address device, size_t bytes, Handle stream);
  Error (*copy_to_device)(Address device, const void* host, size_t bytes, Handle stream);
  Error (*stream_get_id)(Handle stream, unsigned long long* id);
  Error (*stream_is_capturing)(Handle stream, int* status);
  Error (*stream_wait)(Handle stream);
  Error (*event_create)(Handle* event, unsigned flags);
  Error (*event_record)(Handle event, Handle stream);
  Error (*event_query)(Handle event);
  // Only for early_start.h. The emulator has neither.
  Error (*get_version)(int* version);
  Error (*launch_with)(const LaunchConfig* config, Handle function, void** arguments, void** extra);
};

// Loads and initializes the driver, once. Fails where there is no driver or no device.
Status load_driver(const char* op);
// Valid after load_driver() has succeeded.
const Driver& driver();

// `action` completes "could not ...".
Status check(const char* op, const char* action, Error error);

}  // namespace sylvite::detail::cuda
