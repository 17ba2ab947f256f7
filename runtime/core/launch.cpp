#include "core/launch.h"

#include "cuda/session.h"

namespace sylvite::detail {

Status launch_with(const Kernel& kernel, Call call, void** arguments) {
  if (!can_run(kernel, call.device, call.context)) return not_built(call.op, kernel, call.device);
  if (!call.device.is_cuda()) return run(kernel, call, arguments);
  cuda::Session own(call.op, call.context);
  if (call.session == nullptr) {
    SYLVITE_TRY(own.open(call.device, 0));
    call.session = &own;
  }
  SYLVITE_TRY(run(kernel, call, arguments));
  return call.session->status();
}

Status finish(const char* op, Device device, const Context& context) {
  if (!device.is_cuda()) return {};
  cuda::Session session(op, context);
  SYLVITE_TRY(session.open(device, 0));
  return session.wait();
}

}  // namespace sylvite::detail
