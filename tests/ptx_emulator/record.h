// What the emulator has been asked to do, for tests of how the runtime uses the driver.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <string>
#include <vector>

namespace ptx {

// Instructions, requests and accesses are a warp's, however many of its lanes take part.
struct Counts {
  uint64_t blocks = 0;
  uint64_t instructions = 0;
  uint64_t active_lanes = 0;
  uint64_t copies = 0;
  uint64_t f64 = 0;
  uint64_t int64 = 0;
  uint64_t divisions = 0;
  uint64_t barriers = 0;
  uint64_t global_requests = 0;
  uint64_t global_bytes = 0;
  uint64_t load_sectors = 0;
  uint64_t store_sectors = 0;
  uint64_t shared_accesses = 0;
};

struct CountedLaunch {
  std::string kernel;
  const char* module;  // Its PTX, for as long as the program keeps that.
  uint64_t blocks, block_threads;
  Counts counts;  // Of the blocks that were run.
};

// tests/python/device_arrays.py finds `launch_streams` at its start.
struct Record {
  std::vector<void*> launch_streams;
  int allocations = 0;
  int copies = 0;
  int uploads = 0;
  int waits = 0;
  int module_loads = 0;

  // How it is to behave.
  int multiprocessors = 132;  // As an H100 has.
  bool is_busy = false;       // No event has happened.
  bool skips_launches = false;
  bool fail_next_launch = false;
  // If not 0, it runs at most so many blocks of a launch, and adds that to `counted`.
  uint64_t counts_blocks = 0;
  std::vector<CountedLaunch> counted;
};

// Null under a real driver, or none.
inline Record* find_record() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  return library != nullptr ? static_cast<Record*>(dlsym(library, "ptx_emulator_record")) : nullptr;
}

}  // namespace ptx
