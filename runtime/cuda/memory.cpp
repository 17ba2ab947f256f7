#include "cuda/memory.h"

#include "core/checks.h"
#include "core/failure.h"
#include "cuda/capture.h"
#include "cuda/device_scope.h"

namespace sylvite::detail::cuda {
namespace {

Copy2D::Side side_of(const ImageView& view) {
  Copy2D::Side side;
  side.memory = view.device().is_cuda() ? Copy2D::kDevice : Copy2D::kHost;
  side.host = view.data();
  side.device = reinterpret_cast<Address>(view.data());
  side.pitch = view.row_bytes();
  return side;
}

// Between device views, the driver may refuse a pitch that cuMemAllocPitch() did not choose. Plain
// copies take any.
Error copy_on_device(const Copy2D& rows, Handle stream) {
  const auto& [src, dst, row_bytes, height] = rows;
  if (src.pitch == row_bytes && dst.pitch == row_bytes)
    return driver().copy_on_device(dst.device, src.device, row_bytes * height, stream);
  if (const Error error = driver().copy_2d(&rows, stream); error != kInvalidValue) return error;
  Error error = kSuccess;
  for (size_t y = 0; y < height && error == kSuccess; ++y) {
    error = driver().copy_on_device(dst.device + y * dst.pitch, src.device + y * src.pitch,
                                    row_bytes, stream);
  }
  return error;
}

}  // namespace

Status allocate(const char* op, Device device, size_t bytes, void** data) {
  DeviceScope scope;
  SYLVITE_TRY(scope.enter(op, device));
  Address address = 0;
  SYLVITE_TRY(check(op, "allocate device memory", driver().allocate(&address, bytes)));
  *data = reinterpret_cast<void*>(address);
  return {};
}

void release(Device device, void* data) {
  DeviceScope scope;
  if (scope.enter("~Image", device).ok()) driver().release(reinterpret_cast<Address>(data));
}

Status copy(const char* op, const ImageView& src, const MutableImageView& dst,
            const Context& context) {
  const Device device = dst.device().is_cuda() ? dst.device() : src.device();
  DeviceScope scope;
  SYLVITE_TRY(scope.enter(op, device));
  const Copy2D rows{side_of(src), side_of(dst), static_cast<size_t>(used_row_bytes(src)),
                    static_cast<size_t>(src.height())};
  if (src.device().is_cuda() && dst.device().is_cuda())
    return check(op, "start the copy", copy_on_device(rows, context.stream));
  SYLVITE_TRY(refuse_if_capturing(op, device, context,
                                  "copy to or from the host before or after the capture"));
  SYLVITE_TRY(check(op, "start the copy", driver().copy_2d(&rows, context.stream)));
  return check(op, "finish the copy", driver().stream_wait(context.stream));
}

}  // namespace sylvite::detail::cuda
