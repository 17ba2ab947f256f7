#include "cuda/memory.h"

#include "core/checks.h"
#include "core/failure.h"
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
  DeviceScope scope;
  SYLVITE_TRY(scope.enter(op, dst.device().is_cuda() ? dst.device() : src.device()));
  const Copy2D rows{side_of(src), side_of(dst), static_cast<size_t>(used_row_bytes(src)),
                    static_cast<size_t>(src.height())};
  SYLVITE_TRY(check(op, "start the copy", driver().copy_2d(&rows, context.stream)));
  if (src.device().is_cuda() && dst.device().is_cuda()) return {};
  return check(op, "finish the copy", driver().stream_wait(context.stream));
}

}  // namespace sylvite::detail::cuda
