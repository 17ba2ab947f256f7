#pragma once

#include "cuda/driver.h"

namespace sylvite::detail::cuda {

// What a kernel's host code hands over on each call.
struct KernelCode {
  void** state = nullptr;  // A pointer of the kernel's own, null at first, for its loaded code.
  const char* ptx = nullptr;
};

struct Function {
  Handle handle = nullptr;
  bool starts_early = false;  // See early_start.h.
};

// Loads the code into the current context the first time that it is asked for there.
// `name` must be one of the kernel's own string constants.
Result<Function> find_function(const char* op, const KernelCode& code, uint64_t context_id,
                               const char* name);

}  // namespace sylvite::detail::cuda
