// Scratch for calls whose context brings none. A slab stays with its stream, so that a warm call
// allocates nothing. The driver does not say when a stream is destroyed, so once a context's slabs
// total 64 MiB, a new stream takes the one that has lain idle longest.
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
