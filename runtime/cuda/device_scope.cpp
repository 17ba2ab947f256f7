#include "cuda/device_scope.h"

#include "core/failure.h"

namespace sylvite::detail::cuda {

Status DeviceScope::enter(const char* op, Device device) {
  SYLVITE_TRY(load_driver(op));
  if (driver().device_get(&device_, device.index) != kSuccess) {
    return failure(StatusCode::device_failure, "%s: there is no CUDA device %d", op, device.index);
  }
  Handle context = nullptr;
  int current = -1;
  if (driver().context_get_current(&context) != kSuccess || context == nullptr ||
      driver().context_get_device(&current) != kSuccess || current != device_) {
    // Never released: modules, scratch and images outlive the call.
    SYLVITE_TRY(check(op, "open the device", driver().primary_context_retain(&context, device_)));
    SYLVITE_TRY(check(op, "enter the primary context", driver().context_push(context)));
    pushed_ = true;
  }
  return check(op, "identify the context", driver().context_get_id(context, &context_id_));
}

DeviceScope::~DeviceScope() {
  Handle popped = nullptr;
  if (pushed_) driver().context_pop(&popped);
}

}  // namespace sylvite::detail::cuda
