// What the emulator has been asked to do, for tests of how the runtime uses the driver.
#pragma once

#include <dlfcn.h>

#include <vector>

namespace ptx {

struct Record {
  std::vector<void*> launch_streams;
  int allocations = 0;
  int copies = 0;
  int uploads = 0;
  int waits = 0;
  int module_loads = 0;

  // How it is to behave.
  bool is_busy = false;  // No event has happened.
  bool skips_launches = false;
  bool fail_next_launch = false;
};

// Null under a real driver, or none.
inline Record* find_record() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  return library != nullptr ? static_cast<Record*>(dlsym(library, "ptx_emulator_record")) : nullptr;
}

}  // namespace ptx
