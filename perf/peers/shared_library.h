// A GPU peer's library is opened when first used, so that a bundle also runs where it is missing.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace sylvite::perf {

class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& file)
      : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL)) {}

  bool is_installed() const { return handle_ != nullptr; }
  void* find(const char* name) const { return is_installed() ? dlsym(handle_, name) : nullptr; }

  // Throws if the function returns a status other than 0.
  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    auto* function = reinterpret_cast<Function*>(find(name));
    const int status = function != nullptr ? static_cast<int>(function(arguments...)) : -1;
    if (status != 0) throw std::runtime_error(name + (" failed: " + std::to_string(status)));
  }

 private:
  void* handle_;
};

}  // namespace sylvite::perf

#define SYLVITE_CALL(library, function, ...) \
  (library).call<decltype(function)>(#function, __VA_ARGS__)
