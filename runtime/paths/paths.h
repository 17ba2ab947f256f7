// Each op that has fast paths lists them in one table in this folder. A call takes the first row
// that serves it and whose kernel can run, or else the op's definition. So each row's test must be
// enough by itself for its kernel to be right.
#pragma once

#include <atomic>

namespace sylvite::detail {

// For tests and benchmarks. If set, it is asked about each fast path that a call would take, by
// name, and a refusal sends the call on down its table.
using PathFilter = bool (*)(const char* name);
extern std::atomic<PathFilter> fast_path_filter;

inline bool may_take(const char* path) {
  const PathFilter filter = fast_path_filter.load(std::memory_order_relaxed);
  return filter == nullptr || filter(path);
}

// Null stands for the definition. Unrolled, the rows' tests are inlined, which a small call needs.
template <class Table, class Call, class Usable>
const typename Table::value_type* first_path(const Table& table, const Call& call, Usable usable) {
#pragma GCC unroll 32
  for (const auto& path : table) {
    if (path.serves(call) && usable(path)) return &path;
  }
  return nullptr;
}

}  // namespace sylvite::detail
