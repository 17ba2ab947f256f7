// Runs a kernel that writes to views, on whichever device they are.
#pragma once

#include <array>

#include "core/checks.h"
#include "core/failure.h"
#include "core/kernel.h"

namespace sylvite::detail {

inline halide_dimension_t rows_of(const ImageView& view) {
  return {0, static_cast<int>(view.height()),
          static_cast<int>(view.row_bytes() >> __builtin_ctz(size_of(view.type())))};
}

// (element, y)
inline KernelBuffer<2> buffer_of(const ImageView& view) {
  return {
      view.data(), view.device(), {{{0, static_cast<int>(row_elements(view)), 1}, rows_of(view)}}};
}

// Opens a CUDA session with no scratch, if the call needs one and has none.
Status launch_with(const Kernel& kernel, Call call, void** arguments);

template <class Struct>
Status launch(KernelFor<Struct> found, const Call& call,
              typename KernelFor<Struct>::Arguments&& arguments) {
  return launch_with(found.kernel, call, addresses_of(arguments).data());
}

inline Context for_planning(Context context) {
  context.warm_up = false;
  return context;
}

// On CUDA, waits for the context's stream.
Status finish(const char* op, Device device, const Context& context);

}  // namespace sylvite::detail
