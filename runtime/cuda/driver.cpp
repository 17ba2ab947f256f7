#include "cuda/driver.h"

#include <dlfcn.h>

#include "core/failure.h"

namespace sylvite::detail::cuda {
namespace {

Driver calls;

// Returns the first symbol that the library lacks, or null.
const char* find_calls(void* library) {
  const char* missing = nullptr;
  const auto find = [&](auto*& call, const char* symbol) {
    call = reinterpret_cast<decltype(+call)>(dlsym(library, symbol));
    if (call == nullptr && missing == nullptr) missing = symbol;
  };
  find(calls.init, "cuInit");
  find(calls.error_name, "cuGetErrorName");
  find(calls.device_get, "cuDeviceGet");
  find(calls.device_get_attribute, "cuDeviceGetAttribute");
  find(calls.primary_context_retain, "cuDevicePrimaryCtxRetain");
  find(calls.context_get_current, "cuCtxGetCurrent");
  find(calls.context_get_device, "cuCtxGetDevice");
  find(calls.context_get_id, "cuCtxGetId");
  find(calls.context_push, "cuCtxPushCurrent_v2");
  find(calls.context_pop, "cuCtxPopCurrent_v2");
  find(calls.module_load, "cuModuleLoadData");
  find(calls.module_get_function, "cuModuleGetFunction");
  find(calls.launch, "cuLaunchKernel");
  find(calls.allocate, "cuMemAlloc_v2");
  find(calls.release, "cuMemFree_v2");
  find(calls.copy_2d, "cuMemcpy2DAsync_v2");
  find(calls.copy_on_device, "cuMemcpyDtoDAsync_v2");
  find(calls.copy_to_host, "cuMemcpyDtoHAsync_v2");
  find(calls.copy_to_device, "cuMemcpyHtoDAsync_v2");
  find(calls.stream_get_id, "cuStreamGetId");
  find(calls.stream_is_capturing, "cuStreamIsCapturing");
  find(calls.stream_wait, "cuStreamSynchronize");
  find(calls.event_create, "cuEventCreate");
  find(calls.event_record, "cuEventRecord");
  find(calls.event_query, "cuEventQuery");
  const char* needed_but_missing = missing;  // The rest are optional.
  find(calls.get_version, "cuDriverGetVersion");
  find(calls.launch_with, "cuLaunchKernelEx");
  return needed_but_missing;
}

Status open_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    return failure(StatusCode::device_failure, "no CUDA driver (%s)", dlerror());
  }
  if (const char* missing = find_calls(library)) {
    return failure(StatusCode::device_failure,
                   "the CUDA driver lacks %s; one for CUDA 12 or later is needed", missing);
  }
  return check("CUDA", "start the driver", calls.init(0));
}

}  // namespace

Status load_driver(const char* op) {
  static const Status opened = open_driver();
  return opened.ok() ? opened : failure(opened.code(), "%s: %s", op, opened.message());
}

const Driver& driver() {
  return calls;
}

Status check(const char* op, const char* action, Error error) {
  if (error == kSuccess) return {};
  const char* error_name = nullptr;
  calls.error_name(error, &error_name);
  return failure(error == kOutOfMemory ? StatusCode::out_of_memory : StatusCode::device_failure,
                 "%s: could not %s: %s (%d)", op, action,
                 error_name != nullptr ? error_name : "unknown CUDA error", error);
}

}  // namespace sylvite::detail::cuda
