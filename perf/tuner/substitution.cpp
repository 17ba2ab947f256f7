#include "tuner/substitution.h"

#include <dlfcn.h>

#include <mutex>

#include "core/kernel.h"

namespace sylvite::tuner {
namespace {

std::string substituted_name;
EntryPoint substituted_entry = nullptr;
std::set<std::string>* recorded = nullptr;
std::mutex recording;

std::string isa_for(const detail::Kernel& kernel, const detail::Call& call) {
  return call.device.is_cuda() ? "cuda" : name(detail::isa_at(detail::level_for(kernel, call)));
}

}  // namespace

// detail::run(), by the names that the linker's --wrap gives it.
Status library_run(const detail::Kernel& kernel, detail::Call& call,
                   void** arguments) asm("__real_" SYLVITE_RUN_SYMBOL);
Status tuner_run(const detail::Kernel& kernel, detail::Call& call,
                 void** arguments) asm("__wrap_" SYLVITE_RUN_SYMBOL);

Status tuner_run(const detail::Kernel& kernel, detail::Call& call, void** arguments) {
  if (recorded != nullptr) {
    const std::lock_guard lock(recording);
    recorded->insert(kernel.name + ("." + isa_for(kernel, call)));
    return {};
  }
  // A candidate must not be given rows that are too short for its vectors.
  if (substituted_name != kernel.name ||
      isa_for(kernel, call) != isa_for(kernel, call.with_vectors_within(INT64_MAX)))
    return library_run(kernel, call, arguments);
  return library_run({kernel.name, {substituted_entry}, substituted_entry}, call, arguments);
}

EntryPoint load(const std::filesystem::path& candidate) {
  void* library = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "candidate_argv") : nullptr;
  if (entry == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<EntryPoint>(entry);
}

void substitute(const std::string& name, EntryPoint entry) {
  substituted_name = name;
  substituted_entry = entry;
}

std::set<std::string> kernels_behind(const std::function<void()>& call) {
  static std::set<std::string> ids;
  ids.clear();
  recorded = &ids;
  call();
  recorded = nullptr;
  return ids;
}

}  // namespace sylvite::tuner
