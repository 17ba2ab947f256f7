#include "cuda/capture.h"

#include "core/failure.h"
#include "cuda/device_scope.h"

namespace sylvite::detail::cuda {

Status refuse_if_capturing(const char* op, Device device, const Context& context,
                           const char* remedy) {
  if (!device.is_cuda()) return {};
  DeviceScope scope;
  SYLVITE_TRY(scope.enter(op, device));
  int capturing = 0;
  SYLVITE_TRY(
      check(op, "query the stream", driver().stream_is_capturing(context.stream, &capturing)));
  if (capturing == 0) return {};
  return failure(StatusCode::invalid_argument,
                 "%s: this call waits for its stream, which is being captured; %s", op, remedy);
}

}  // namespace sylvite::detail::cuda
