#pragma once

#include <array>

#include "cuda/device_scope.h"
#include "cuda/modules.h"
#include "cuda/scratch_pool.h"
#include "sylvite/context.h"

namespace sylvite::detail::cuda {

struct LaunchShape {
  std::array<int, 3> blocks;
  std::array<int, 3> threads;
  int shared_bytes;
};

// One op's use of a CUDA device: its context, its stream and its scratch.
//
// Kernels cannot stop on an error, so the first one is kept, and later launches are dropped.
class Session {
 public:
  Session(const char* op, const Context& context) : op_(op), context_(context) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  Status open(Device device, size_t scratch_bytes);
  const Status& status() const { return status_; }

  Address take_scratch(size_t bytes);
  // Of the device, by the driver's numbers. The slowness is f32's rate over f64's.
  enum class Attribute { multiprocessors = 16, f64_slowness = 87 };
  int attribute(Attribute which);
  void use(const KernelCode& code) { code_ = code; }
  void launch(const char* function, const LaunchShape& shape, void** arguments);
  // Puts whole 32-bit words on the stream. `host` is not needed once this returns.
  Status upload(Address device, const void* host, size_t bytes);
  // Waits for the stream.
  Status download(void* host, Address device, size_t bytes);
  Status wait();

 private:
  const char* op_;
  const Context& context_;
  DeviceScope scope_;
  Slab* slab_ = nullptr;
  Address scratch_ = 0;
  Address scratch_end_ = 0;
  KernelCode code_;
  Status status_;
};

}  // namespace sylvite::detail::cuda
