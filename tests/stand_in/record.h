// What the stand-in driver has been asked to do.
#pragma once

#include <dlfcn.h>

#include <vector>

namespace sylvite::test::stand_in {

struct Record {
  std::vector<void*> launch_streams;
  int allocations = 0;
  int copies = 0;
  int uploads = 0;
  int waits = 0;
  int module_loads = 0;

  // How it is to behave.
  bool is_capturing = false;
  bool is_busy = false;  // No event has happened.
  bool skips_launches = false;
  bool fail_next_launch = false;
};

// Null under a real driver, or none.
inline Record* record() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  return library != nullptr ? static_cast<Record*>(dlsym(library, "sylvite_stand_in_record"))
                            : nullptr;
}

}  // namespace sylvite::test::stand_in
