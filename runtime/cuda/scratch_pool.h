// Scratch for calls whose context brings none. A slab passes to another stream only once the work
// that last used it has finished, so there are as many as there have been streams busy at once.
#pragma once

#include "cuda/driver.h"

namespace sylvite::detail::cuda {

struct Slab {
  Address address = 0;
  size_t bytes = 0;
  uint64_t context_id = 0;
  unsigned long long stream_id = 0;
  Handle last_use = nullptr;  // An event.
  Slab* next_free = nullptr;
};

// The context must be current. The slab is the caller's alone until it is returned.
Result<Slab*> borrow_slab(const char* op, uint64_t context_id, Handle stream, size_t bytes);
// After the last use of the slab has been put on the stream.
void return_slab(Slab* slab, Handle stream);

}  // namespace sylvite::detail::cuda
