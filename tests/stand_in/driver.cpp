// A libcuda.so.1 for machines with no GPU. It holds the runtime to the real driver's rules on
// contexts and launch sizes, records what is asked of it, and runs each launch at once on PoCL.
#include "cuda/driver.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

#include "stand_in/opencl_device.h"
#include "stand_in/record.h"

using sylvite::detail::cuda::Address;
using sylvite::detail::cuda::Copy2D;
using sylvite::test::stand_in::Function;
using sylvite::test::stand_in::OpenClDevice;

namespace {

enum : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNoDevice = 100,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kInvalidContext = 201,
  kNotFound = 500,
  kNotReady = 600,
  kLaunchFailed = 719,
};

std::mutex mutex;
OpenClDevice device;
int primary_context;
thread_local std::vector<void*> context_stack;

template <class T, class Value>
int answer(T* place, const Value& value) {
  *place = value;
  return kSuccess;
}

// Runs `action` under the lock, if this thread has a context.
template <class Action>
int in_context(Action action) {
  const std::lock_guard lock(mutex);
  return context_stack.empty() ? kInvalidContext : action();
}

bool within_limits(const std::array<size_t, 3>& blocks, const std::array<size_t, 3>& threads,
                   size_t shared_bytes) {
  const size_t block_size = threads[0] * threads[1] * threads[2];
  return blocks[0] >= 1 && blocks[0] <= INT32_MAX && blocks[1] >= 1 && blocks[1] <= 65535 &&
         blocks[2] >= 1 && blocks[2] <= 65535 && block_size >= 1 && block_size <= 1024 &&
         threads[2] <= 64 && shared_bytes <= size_t{48} * 1024;
}

char* pointer_of(const Copy2D::Side& side) {
  return side.memory == Copy2D::kHost ? static_cast<char*>(const_cast<void*>(side.host))
                                      : reinterpret_cast<char*>(side.device);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

sylvite::test::stand_in::Record sylvite_stand_in_record;
static auto& record = sylvite_stand_in_record;

int cuInit(unsigned) {
  const std::lock_guard lock(mutex);
  return device.open() ? kSuccess : kNoDevice;
}
int cuGetErrorName(int, const char** name) {
  return answer(name, "an error of the stand-in driver");
}
int cuDeviceGet(int* found, int ordinal) {
  return ordinal == 0 ? answer(found, 0) : kInvalidDevice;
}

int cuDevicePrimaryCtxRetain(void** context, int) {
  return answer(context, &primary_context);
}
int cuCtxGetCurrent(void** context) {
  return answer(context, context_stack.empty() ? nullptr : context_stack.back());
}
int cuCtxSetCurrent(void* context) {
  return answer(&context_stack, std::vector<void*>{context});
}
int cuCtxGetDevice(int* found) {
  return in_context([&] { return answer(found, 0); });
}
int cuCtxGetId(void*, unsigned long long* id) {
  return answer(id, 1);
}
int cuCtxPushCurrent_v2(void* context) {
  context_stack.push_back(context);
  return kSuccess;
}
int cuCtxPopCurrent_v2(void** context) {
  return in_context([&] {
    *context = context_stack.back();
    context_stack.pop_back();
    return kSuccess;
  });
}

int cuModuleLoadData(void** module, const char* source) {
  return in_context([&] {
    ++record.module_loads;
    *module = device.compile(source);
    return *module != nullptr ? kSuccess : kInvalidImage;
  });
}
int cuModuleGetFunction(void** function, cl_program module, const char* name) {
  return in_context([&] {
    *function = OpenClDevice::find(module, name);
    return *function != nullptr ? kSuccess : kNotFound;
  });
}
int cuLaunchKernel(const Function* function, unsigned blocks_x, unsigned blocks_y,
                   unsigned blocks_z, unsigned threads_x, unsigned threads_y, unsigned threads_z,
                   unsigned shared_bytes, void* stream, void** arguments, void**) {
  const std::array<size_t, 3> blocks = {blocks_x, blocks_y, blocks_z};
  const std::array<size_t, 3> threads = {threads_x, threads_y, threads_z};
  return in_context([&] {
    if (!within_limits(blocks, threads, shared_bytes)) return kInvalidValue;
    if (std::exchange(record.fail_next_launch, false)) return kLaunchFailed;
    record.launch_streams.push_back(stream);
    if (record.skips_launches) return kSuccess;
    return device.run(*function, blocks, threads, shared_bytes, arguments) ? kSuccess
                                                                           : kLaunchFailed;
  });
}

int cuMemAlloc_v2(void** memory, size_t bytes) {
  return in_context([&] {
    ++record.allocations;
    *memory = device.allocate(bytes);
    return *memory != nullptr ? kSuccess : kOutOfMemory;
  });
}
int cuMemFree_v2(void* memory) {
  return in_context([&] {
    device.release(memory);
    return kSuccess;
  });
}
int cuMemcpy2DAsync_v2(const Copy2D* copy, void*) {
  return in_context([&] {
    ++record.copies;
    for (size_t y = 0; y < copy->height; ++y) {
      std::memcpy(pointer_of(copy->dst) + y * copy->dst.pitch,
                  pointer_of(copy->src) + y * copy->src.pitch, copy->row_bytes);
    }
    return kSuccess;
  });
}
int cuMemcpyDtoHAsync_v2(void* host, const void* memory, size_t bytes, void*) {
  return in_context([&] {
    ++record.copies;
    std::memcpy(host, memory, bytes);
    return kSuccess;
  });
}
int cuMemcpyHtoDAsync_v2(void* memory, const void* host, size_t bytes, void*) {
  return in_context([&] {
    ++record.uploads;
    std::memcpy(memory, host, bytes);
    return kSuccess;
  });
}
int cuMemsetD32Async(unsigned* memory, unsigned word, size_t count, void*) {
  return in_context([&] {
    std::fill_n(memory, count, word);
    return kSuccess;
  });
}

int cuStreamCreate(uintptr_t* stream, unsigned) {
  static uintptr_t made = 16;  // Past the handles of the default streams.
  return in_context([&] { return answer(stream, ++made); });
}
int cuStreamDestroy_v2(void*) {
  return kSuccess;
}
int cuStreamGetId(void* stream, unsigned long long* id) {
  return answer(id, reinterpret_cast<Address>(stream));
}
int cuStreamIsCapturing(void*, int* status) {
  return answer(status, record.is_capturing ? 1 : 0);
}
int cuStreamSynchronize(void*) {
  return in_context([&] { return answer(&record.waits, record.waits + 1); });
}

// Work finishes as it is launched, so every event has happened.
int cuEventCreate(void** event, unsigned) {
  return in_context([&] { return answer(event, &primary_context); });
}
int cuEventRecord(void*, void*) {
  return in_context([] { return kSuccess; });
}
int cuEventQuery(void*) {
  return record.is_busy ? kNotReady : kSuccess;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
