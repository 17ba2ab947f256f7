#include "core/kernel.h"

#include "core/failure.h"
#include "core/float_mode.h"
#include "core/thread_pool.h"
#include "paths/paths.h"

namespace sylvite::detail {

const Kernel kNoKernel;
std::atomic<PathFilter> fast_path_filter = nullptr;

Status not_built(const char* op, const Kernel& kernel, Device device) {
  const char* option = device.is_cuda() ? "SYLVITE_CUDA" : "SYLVITE_CPU";
  return failure(StatusCode::not_built, "%s: kernel %s was not built for %s; %s left it out", op,
                 kernel.name, device.is_cuda() ? "CUDA" : "the CPU",
                 kernel.left_out_by != nullptr ? kernel.left_out_by : option);
}

int level_for(const Kernel& kernel, const Call& call) {
  int level = std::min(usable_level(call.context.max_isa), level_within(call.most_vector_bytes));
  while (kernel.cpu[level] == nullptr) --level;
  return level;
}

Status run(const Kernel& kernel, Call& call, void** arguments) {
  KernelInfo info{kernel.name, call.device, Isa::baseline};
  EntryPoint entry = kernel.cuda;
  if (!call.device.is_cuda()) {
    if (call.context.warm_up) return {};
    const int level = level_for(kernel, call);
    entry = kernel.cpu[level];
    info.isa = isa_at(level);
  }
  const Observer& observer = call.context.observer;
  if (observer.notify != nullptr) observer.notify(observer.user, info);

  const DefaultFloatMode float_mode;
  void* user_context = &call;
  arguments[0] = static_cast<void*>(&user_context);
  const int halide_error = entry(arguments);
  arguments[0] = nullptr;
  if (halide_error == 0) return {};
  return failure(StatusCode::device_failure, "%s: kernel %s failed with Halide error %d", call.op,
                 kernel.name, halide_error);
}

}  // namespace sylvite::detail

// The only part of Halide's runtime that CPU kernels call.
extern "C" int sylvite_halide_do_par_for(void* user_context, halide_task_t body, int first,
                                         int count, uint8_t* closure) {
  if (count == 1) return body(user_context, first, closure);
  struct Loop {
    void* user_context;
    halide_task_t body;
    int first;
    uint8_t* closure;
  } loop{user_context, body, first, closure};
  const auto task = [](void* opaque, int index) {
    const Loop& shared = *static_cast<Loop*>(opaque);
    shared.body(shared.user_context, shared.first + index, shared.closure);
  };
  const auto& call = *static_cast<sylvite::detail::Call*>(user_context);
  sylvite::detail::run_tasks(call.context, count, task, &loop, call.order);
  return 0;
}
