#include "cuda/modules.h"

#include <memory>
#include <mutex>
#include <new>

#include "core/failure.h"
#include "cuda/early_start.h"

namespace sylvite::detail::cuda {
namespace {

// Each kernel has a list of these. It only grows, so that readers need no lock.
struct LoadedFunction {
  uint64_t context_id;
  const char* name;
  Handle module;
  Function function;
  const LoadedFunction* next;
};

std::mutex loading_mutex;

const LoadedFunction* list_of(const KernelCode& code) {
  return static_cast<LoadedFunction*>(__atomic_load_n(code.state, __ATOMIC_ACQUIRE));
}

// With no name, any function in that context.
const LoadedFunction* search(const KernelCode& code, uint64_t context_id, const char* name) {
  for (const LoadedFunction* entry = list_of(code); entry != nullptr; entry = entry->next) {
    if (entry->context_id == context_id && (name == nullptr || entry->name == name)) return entry;
  }
  return nullptr;
}

Status load_module(const char* op, const char* ptx, bool starts_early, Handle* module) {
  std::unique_ptr<char[]> rewritten;
  if (starts_early) {
    rewritten.reset(new (std::nothrow) char[rewrite_to_start_early(ptx, nullptr) + 1]());
    if (!rewritten) return failure(StatusCode::out_of_memory, "%s: no memory for a kernel", op);
    rewrite_to_start_early(ptx, rewritten.get());
  }
  return check(op, "load the kernel",
               driver().module_load(module, starts_early ? rewritten.get() : ptx));
}

}  // namespace

Result<Function> find_function(const char* op, const KernelCode& code, uint64_t context_id,
                               const char* name) {
  if (const LoadedFunction* loaded = search(code, context_id, name)) return loaded->function;
  const std::lock_guard lock(loading_mutex);
  if (const LoadedFunction* loaded = search(code, context_id, name)) return loaded->function;

  LoadedFunction entry{context_id, name, nullptr, {}, list_of(code)};
  if (const LoadedFunction* sibling = search(code, context_id, nullptr)) {
    entry.module = sibling->module;
    entry.function.starts_early = sibling->function.starts_early;
  } else {
    entry.function.starts_early = can_start_early();
    SYLVITE_TRY(load_module(op, code.ptx, entry.function.starts_early, &entry.module));
  }
  SYLVITE_TRY(check(op, "find the kernel",
                    driver().module_get_function(&entry.function.handle, entry.module, name)));
  auto* kept = new (std::nothrow) LoadedFunction(entry);
  if (kept == nullptr) return failure(StatusCode::out_of_memory, "%s: no memory for a kernel", op);
  __atomic_store_n(code.state, kept, __ATOMIC_RELEASE);
  return entry.function;
}

}  // namespace sylvite::detail::cuda
