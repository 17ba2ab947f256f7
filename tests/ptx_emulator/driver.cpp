// The calls of libcuda.so.1. Work runs as it is submitted, unless its stream is being captured.
#include <cstdio>
#include <functional>
#include <list>
#include <mutex>
#include <utility>

#include "launch.h"
#include "record.h"

namespace ptx {
namespace {

// The driver's CUDA_MEMCPY2D.
struct Copy2D {
  struct Side {
    size_t x_bytes, y;
    enum : int { kHost = 1, kDevice = 2 } memory;
    uint8_t* host;
    uint64_t device;
    void* array;
    size_t pitch;
  } src, dst;
  size_t row_bytes, height;
};

using Graph = std::vector<std::function<void()>>;

Options options_from_environment() {
  const auto variable = [](const char* name) {
    return getenv(name) != nullptr ? getenv(name) : "";
  };
  return {variable("PTX_EMULATOR_PROFILE"),
          std::strtoull(variable("PTX_EMULATOR_SAMPLE"), nullptr, 10),
          std::strtoull(variable("PTX_EMULATOR_STRICT"), nullptr, 10) != 0};
}

struct Device {
  std::mutex mutex;
  Options options = options_from_environment();
  Heap heap;
  std::list<Module> modules;
  std::map<void*, Graph> captures;  // By stream.
  uintptr_t last_stream = 16;       // Past the handles of the default streams.
};

Device& device = *new Device;  // Never destroyed: images are freed while the program exits.
thread_local std::vector<void*> context_stack;
thread_local std::string last_fault;

template <class T, class Value>
int answer(T* place, const Value& value) {
  *place = value;
  return kSuccess;
}

// Runs `action` under the lock, if this thread has a context, and reports its fault.
int in_context(auto action) try {
  if (context_stack.empty()) return kInvalidContext;
  const std::lock_guard lock(device.mutex);
  action();
  return kSuccess;
} catch (const Fault& fault) {
  last_fault = fault.what();
  std::fprintf(stderr, "PTX emulator: %s\n", last_fault.c_str());
  return fault.code;
} catch (const std::bad_alloc&) {
  return kOutOfMemory;
}

void submit(void* stream, std::function<void()> work) {
  const auto capture = device.captures.find(stream);
  capture != device.captures.end() ? capture->second.push_back(std::move(work)) : work();
}

uint8_t* row_of(const Copy2D::Side& side, size_t y, size_t bytes) {
  const size_t offset = (side.y + y) * side.pitch + side.x_bytes;
  return side.memory == side.kHost ? side.host + offset
                                   : device.heap.on_host(side.device + offset, bytes);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Record ptx_emulator_record;
static Record& record = ptx_emulator_record;

int cuInit(unsigned) {
  return kSuccess;
}
// What the thread's last fault was says more than a name would.
int cuGetErrorName(int, const char** name) {
  return answer(name, last_fault.empty() ? "an error of the PTX emulator" : last_fault.c_str());
}
int cuDeviceGet(int* found, int ordinal) {
  return ordinal == 0 ? answer(found, 0) : kInvalidDevice;
}

int cuDeviceGetAttribute(int* value, int attribute, int) {
  constexpr int kMultiprocessorCount = 16, kF32OverF64 = 87, kMostSmsOfJetson = 16;
  const int sms = ptx_emulator_record.multiprocessors;
  if (attribute == kF32OverF64) return answer(value, sms <= kMostSmsOfJetson ? 64 : 2);
  return attribute == kMultiprocessorCount ? answer(value, sms) : kInvalidValue;
}

int cuDevicePrimaryCtxRetain(void** context, int) {
  return answer(context, &device);
}
int cuCtxGetCurrent(void** context) {
  return answer(context, context_stack.empty() ? nullptr : context_stack.back());
}
int cuCtxPushCurrent_v2(void* context) {
  context_stack.push_back(context);
  return kSuccess;
}
int cuCtxPopCurrent_v2(void** context) {
  return in_context([&] {
    if (context != nullptr) *context = context_stack.back();
    context_stack.pop_back();
  });
}
int cuCtxSetCurrent(void* context) {
  if (!context_stack.empty()) context_stack.pop_back();
  return context != nullptr ? cuCtxPushCurrent_v2(context) : kSuccess;
}
int cuCtxGetDevice(int* found) {
  return in_context([&] { *found = 0; });
}
int cuCtxGetId(void*, unsigned long long* id) {
  return answer(id, 1);
}

int cuModuleLoadData(Module** module, const char* source) {
  return in_context([&] {
    ++record.module_loads;
    *module = &device.modules.emplace_back(parse(source));
    for (auto& [name, kernel] : **module) kernel.module = source;
  });
}
int cuModuleGetFunction(const Kernel** kernel, const Module* module, const char* name) {
  return in_context([&] {
    if (!module->contains(name)) fail(kNotFound, "no kernel is called ", name);
    *kernel = &module->at(name);
  });
}
int cuLaunchKernel(const Kernel* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void* stream, void** arguments, void** extra) {
  return in_context([&] {
    if (extra != nullptr) fail(kInvalidValue, "packed arguments are not supported");
    Launch launch{kernel,
                  {grid_x, grid_y, grid_z},
                  {block_x, block_y, block_z},
                  shared_bytes,
                  std::vector<uint8_t>(kernel->parameter_bytes, kPoison)};
    check_limits(launch);
    for (const auto [offset, bytes] : kernel->parameters) {
      std::memcpy(&launch.parameters[offset], *arguments++, bytes);
    }
    if (std::exchange(record.fail_next_launch, false)) fail(kLaunchFailed, "failing, as asked");
    record.launch_streams.push_back(stream);
    if (record.skips_launches) return;
    submit(stream, [launch] {
      Options options = device.options;
      options.counts_requests = !options.profile.empty() || record.counts_blocks > 0;
      if (record.counts_blocks > 0) options.sample = record.counts_blocks;
      const Counts counts = run(launch, device.heap, options);
      if (record.counts_blocks > 0) {
        record.counted.push_back({launch.kernel->name, launch.kernel->module, launch.grid.count(),
                                  launch.block.count(), counts});
      }
      if (!device.options.profile.empty()) append_profile(device.options.profile, launch, counts);
    });
  });
}

int cuMemAlloc_v2(uint64_t* address, size_t bytes) {
  return in_context([&] { ++record.allocations, *address = device.heap.allocate(bytes); });
}
int cuMemFree_v2(uint64_t address) {
  return in_context([&] { device.heap.release(address); });
}
int cuMemcpy2DAsync_v2(const Copy2D* rows, void* stream) {
  // The manual lets a driver refuse any pitch but cuMemAllocPitch's between device addresses.
  if (rows->src.memory == rows->src.kDevice && rows->dst.memory == rows->dst.kDevice &&
      (rows->src.pitch | rows->dst.pitch) % 512 != 0)
    return kInvalidValue;
  return in_context([&] {
    ++record.copies;
    submit(stream, [copy = *rows] {
      const size_t bytes = copy.row_bytes;
      for (size_t y = 0; y < copy.height && bytes > 0; ++y) {
        std::memmove(row_of(copy.dst, y, bytes), row_of(copy.src, y, bytes), bytes);
      }
    });
  });
}
int cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t bytes, void* stream) {
  return in_context([&] {
    ++record.copies;
    submit(stream, [=] {
      std::memmove(device.heap.on_host(to, bytes), device.heap.on_host(from, bytes), bytes);
    });
  });
}
int cuMemcpyDtoHAsync_v2(void* host, uint64_t address, size_t bytes, void* stream) {
  return in_context([&] {
    ++record.copies;
    submit(stream, [=] { std::memcpy(host, device.heap.on_host(address, bytes), bytes); });
  });
}
int cuMemcpyHtoDAsync_v2(uint64_t address, const void* host, size_t bytes, void* stream) {
  return in_context([&] {
    ++record.uploads;
    submit(stream, [=] { std::memcpy(device.heap.on_host(address, bytes), host, bytes); });
  });
}

int cuStreamCreate(uintptr_t* stream, unsigned) {
  return in_context([&] { *stream = ++device.last_stream; });
}
int cuStreamDestroy_v2(void*) {
  return kSuccess;
}
int cuStreamGetId(void* stream, unsigned long long* id) {
  return answer(id, reinterpret_cast<uintptr_t>(stream));
}
int cuStreamIsCapturing(void* stream, int* status) {
  return in_context([&] { *status = device.captures.contains(stream); });
}
int cuStreamSynchronize(void* stream) {
  return in_context([&] {
    if (device.captures.contains(stream)) fail(kCaptureUnsupported, "waiting during a capture");
    ++record.waits;
  });
}

int cuEventCreate(void** event, unsigned) {
  return in_context([&] { *event = &device; });
}
int cuEventRecord(void*, void*) {
  return in_context([] {});
}
int cuEventQuery(void*) {
  return record.is_busy ? kNotReady : kSuccess;
}

int cuStreamBeginCapture_v2(void* stream, int) {
  return in_context([&] { device.captures[stream] = {}; });
}
int cuStreamEndCapture(void* stream, Graph** graph) {
  return in_context([&] {
    if (!device.captures.contains(stream)) fail(kInvalidValue, "the stream is not being captured");
    *graph = new Graph(std::move(device.captures.extract(stream).mapped()));
  });
}
int cuGraphInstantiateWithFlags(Graph** executable, const Graph* graph, unsigned long long) {
  return in_context([&] { *executable = new Graph(*graph); });
}
int cuGraphLaunch(const Graph* executable, void* stream) {
  return in_context([&] {
    for (const auto& work : *executable) submit(stream, work);
  });
}
int cuGraphDestroy(Graph* graph) {
  return in_context([&] { delete graph; });
}
int cuGraphExecDestroy(Graph* executable) {
  return cuGraphDestroy(executable);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace ptx
