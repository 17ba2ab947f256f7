#include "ops/workspace.h"

#include <sys/mman.h>

#include "core/checks.h"
#include "core/failure.h"

namespace sylvite::detail {
namespace {

// glibc maps a block this large afresh for each call, and small pages then take longer to fault in
// than a filter takes.
constexpr size_t kLeastMappedBytes = size_t{32} << 20, kHugePage = size_t{2} << 20;

size_t whole_lines(size_t bytes) {
  return (bytes + 63) / 64 * 64;
}

}  // namespace

size_t Workspace::bytes_like(const ImageView& view) {
  return whole_lines(used_row_bytes(view) * view.height());
}

Status Workspace::open(size_t bytes, size_t table_bytes) {
  if (call_.device.is_cuda()) {
    const size_t all = whole_lines(bytes) + whole_lines(table_bytes);
    if (all > std::max(cuda_scratch_bytes(), context_.scratch_bytes)) context_.scratch = nullptr;
    call_.session = &session_;
    return session_.open(call_.device, all);
  }
  if (bytes == 0) return {};
  const size_t unit = bytes < kLeastMappedBytes ? 64 : kHugePage,
               whole = (bytes + unit - 1) / unit * unit;
  memory_.reset(static_cast<char*>(std::aligned_alloc(unit, whole)));
  if (memory_ && unit == kHugePage) madvise(memory_.get(), whole, MADV_HUGEPAGE);
  if (memory_) return {};
  return failure(StatusCode::out_of_memory, "%s: no memory for %zu bytes of scratch", call_.op,
                 bytes);
}

void* Workspace::take(size_t bytes) {
  if (call_.device.is_cuda()) return reinterpret_cast<void*>(session_.take_scratch(bytes));
  used_ += bytes;
  return memory_.get() + (used_ - bytes);
}

MutableImageView Workspace::image_like(const ImageView& view) {
  return {take(bytes_like(view)),
          view.type(),
          {view.width(), view.height(), view.channels(), 0, view.device()}};
}

Status Workspace::send(const void*& table, size_t bytes) {
  if (!call_.device.is_cuda() || bytes == 0) return {};
  const cuda::Address address = session_.take_scratch(bytes);
  SYLVITE_TRY(session_.upload(address, table, bytes));
  table = reinterpret_cast<const void*>(address);
  return {};
}

}  // namespace sylvite::detail
