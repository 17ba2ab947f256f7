// The parts of Halide's runtime that the host side of a CUDA kernel calls. The build renames them
// in each object (cmake/halide_symbols.txt), so a program's own Halide runtime is left alone.
#include <HalideRuntime.h>

#include <array>

#include "core/kernel.h"
#include "cuda/session.h"

namespace {

constexpr size_t kMaxArguments = 576;  // preprocess has the most.

using sylvite::detail::cuda::Session;

Session& session_of(void* user_context) {
  return *static_cast<sylvite::detail::Call*>(user_context)->session;
}

}  // namespace

extern "C" {

int sylvite_halide_initialize_kernels(void* user_context, void** state, const char* ptx, int) {
  session_of(user_context).use({state, ptx});
  return 0;
}

int sylvite_halide_run(void* user_context, void*, const char* function, int blocks_x, int blocks_y,
                       int blocks_z, int threads_x, int threads_y, int threads_z, int shared_bytes,
                       const size_t*, void* const* arguments, const int8_t* is_buffer) {
  std::array<void*, kMaxArguments> values;
  for (size_t i = 0; i < values.size() && arguments[i] != nullptr; ++i) {
    values[i] =
        is_buffer[i] != 0 ? &static_cast<halide_buffer_t*>(arguments[i])->device : arguments[i];
  }
  session_of(user_context)
      .launch(function,
              {{blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z}, shared_bytes},
              values.data());
  return 0;
}

// See schedules/cuda/launch.h.
int sylvite_halide_multiprocessors(void* user_context) {
  return session_of(user_context).attribute(Session::Attribute::multiprocessors);
}

int sylvite_halide_f64_slowness(void* user_context) {
  return session_of(user_context).attribute(Session::Attribute::f64_slowness);
}

// Stages that pass from one launch to the next live in the call's scratch.
int sylvite_halide_device_malloc(void* user_context, halide_buffer_t* buffer, const void*) {
  if (buffer->device == 0) {
    buffer->device =
        session_of(user_context).take_scratch(buffer->number_of_elements() * buffer->type.bytes());
  }
  return 0;
}

// The rest have nothing to do: views are on the device already, no stage has a host copy, and the
// session owns scratch and modules. There is no copy to the host, so that a stage left there by
// mistake fails to link.
int sylvite_halide_copy_to_device(void*, halide_buffer_t*, const void*) {
  return 0;
}
int sylvite_halide_device_free(void*, halide_buffer_t*) {
  return 0;
}
void sylvite_halide_device_free_as_destructor(void*, void*) {}
void sylvite_halide_finalize_kernels(void*, void*) {}
void* sylvite_halide_host_copy_malloc(void*, size_t) {
  return nullptr;
}
void sylvite_halide_host_copy_free(void*, void*) {}
const void* sylvite_halide_device_interface() {
  return nullptr;
}

}  // extern "C"
