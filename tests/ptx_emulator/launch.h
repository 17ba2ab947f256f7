// Running a kernel, and what that cost.
#pragma once

#include "heap.h"
#include "kernel.h"
#include "record.h"

namespace ptx {

// From the environment. docs/emulator.md describes them.
struct Options {
  std::string profile;
  uint64_t sample = 0;
  bool strict = false;
  bool counts_requests = false;  // Which takes time.
};

struct Extent {
  uint32_t x, y, z;

  uint64_t count() const { return uint64_t{x} * y * z; }
  std::array<uint64_t, 3> place_of(uint64_t index) const {
    return {index % x, index / x % y, index / x / y};
  }
  friend std::ostream& operator<<(std::ostream& out, Extent e) {
    return out << e.x << 'x' << e.y << 'x' << e.z;
  }
};

struct Launch {
  const Kernel* kernel;
  Extent grid;
  Extent block;
  size_t shared_bytes;
  std::vector<uint8_t> parameters;
};

void check_limits(const Launch& launch);
Counts run(const Launch& launch, Heap& heap, const Options& options);
void append_profile(const std::string& path, const Launch& launch, const Counts& counts);

}  // namespace ptx
