#pragma once

#include "cuda/driver.h"
#include "sylvite/view.h"

namespace sylvite::detail::cuda {

// Keeps a context of one device current: the thread's own if it is on that device, and otherwise
// the device's primary context, which the CUDA runtime and PyTorch use too.
class DeviceScope {
 public:
  DeviceScope() = default;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

  Status enter(const char* op, Device device);
  // Unlike the context's handle, this changes when the device is reset.
  uint64_t context_id() const { return context_id_; }
  int device() const { return device_; }  // The driver's handle.

 private:
  int device_ = 0;
  bool pushed_ = false;
  unsigned long long context_id_ = 0;
};

}  // namespace sylvite::detail::cuda
