#include "cuda/scratch_pool.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

#include "core/failure.h"

namespace sylvite::detail::cuda {
namespace {

constexpr size_t kMostKeptBytes = size_t{64} << 20;
// Each slab counts as at least this, which keeps the list short.
constexpr size_t kLeastCountedBytes = size_t{256} << 10;

std::mutex pool_mutex;
Slab* free_slabs = nullptr;  // The latest to be used comes first.

Slab* take_free(uint64_t context_id, unsigned long long stream_id, size_t bytes) {
  const std::lock_guard lock(pool_mutex);
  const auto fits = [&](const Slab& slab) {
    return slab.context_id == context_id && slab.bytes >= bytes;
  };
  const auto take = [](Slab** link) { return std::exchange(*link, (*link)->next_free); };
  size_t kept_bytes = 0;
  for (Slab** link = &free_slabs; *link != nullptr; link = &(*link)->next_free) {
    const Slab& slab = **link;
    if (fits(slab) && slab.stream_id == stream_id) return take(link);
    if (slab.context_id == context_id) kept_bytes += std::max(slab.bytes, kLeastCountedBytes);
  }
  if (kept_bytes < kMostKeptBytes) return nullptr;
  Slab** oldest = nullptr;
  for (Slab** link = &free_slabs; *link != nullptr; link = &(*link)->next_free) {
    if (fits(**link) && driver().event_query((*link)->last_use) == kSuccess) oldest = link;
  }
  return oldest != nullptr ? take(oldest) : nullptr;
}

Result<Slab*> make_slab(const char* op, uint64_t context_id, size_t bytes) {
  constexpr unsigned kWithoutTiming = 2;
  std::unique_ptr<Slab> slab(new (std::nothrow) Slab{0, bytes, context_id});
  if (!slab) return failure(StatusCode::out_of_memory, "%s: no memory to track scratch", op);
  SYLVITE_TRY(check(op, "allocate scratch", driver().allocate(&slab->address, bytes)));
  if (const Error error = driver().event_create(&slab->last_use, kWithoutTiming)) {
    driver().release(slab->address);
    return check(op, "create an event", error);
  }
  return slab.release();
}

}  // namespace

Result<Slab*> borrow_slab(const char* op, uint64_t context_id, Handle stream, size_t bytes) {
  int capturing = 0;
  SYLVITE_TRY(check(op, "query the stream", driver().stream_is_capturing(stream, &capturing)));
  if (capturing != 0) {
    return failure(
        StatusCode::invalid_argument,
        "%s: context.scratch is needed while the stream is being captured, of at least %zu bytes",
        op, bytes);
  }
  // The id, since handles are reused, and every thread's default stream has the same one.
  unsigned long long stream_id = 0;
  SYLVITE_TRY(check(op, "identify the stream", driver().stream_get_id(stream, &stream_id)));

  Slab* slab = take_free(context_id, stream_id, bytes);
  Result<Slab*> borrowed = slab != nullptr ? slab : make_slab(op, context_id, bytes);
  if (borrowed.ok()) borrowed.value()->stream_id = stream_id;
  return borrowed;
}

void return_slab(Slab* slab, Handle stream) {
  driver().event_record(slab->last_use, stream);
  const std::lock_guard lock(pool_mutex);
  slab->next_free = free_slabs;
  free_slabs = slab;
}

}  // namespace sylvite::detail::cuda
