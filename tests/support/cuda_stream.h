// A stream of the caller's own, made as a program without the CUDA Toolkit would.
#pragma once

#include <dlfcn.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace sylvite::test {

// Calls the driver by name, and throws if that fails. Pass exactly the types that it declares.
template <class... Arguments>
void call_cuda(const char* symbol, Arguments... arguments) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  const auto call = reinterpret_cast<int (*)(Arguments...)>(dlsym(library, symbol));
  const int error = library != nullptr && call != nullptr ? call(arguments...) : -1;
  if (error != 0) throw std::runtime_error(symbol + (" failed: " + std::to_string(error)));
}

// Non-blocking, in device 0's primary context, which it makes current on this thread.
class CudaStream {
 public:
  CudaStream() {
    void* context = nullptr;
    call_cuda("cuInit", 0U);
    call_cuda("cuDevicePrimaryCtxRetain", &context, 0);
    call_cuda("cuCtxSetCurrent", context);
    call_cuda("cuStreamCreate", &stream_, 1U);
  }
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;
  ~CudaStream() {
    try {
      call_cuda("cuStreamDestroy_v2", stream_);
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
  }

  void* get() const { return stream_; }
  void wait() const { call_cuda("cuStreamSynchronize", stream_); }

 private:
  void* stream_ = nullptr;
};

}  // namespace sylvite::test
