// Runs the CUDA schedules, compiled to OpenCL C, on PoCL. Its memory is the host's.
#pragma once

#include <CL/cl.h>

#include <array>
#include <map>
#include <memory>
#include <vector>

#include "support/guarded_memory.h"

namespace sylvite::test::stand_in {

struct Function {
  cl_kernel kernel = nullptr;
  std::vector<size_t> argument_bytes;  // 0 for a buffer. Shared memory follows these.
};

class OpenClDevice {
 public:
  // Returns false if there is no OpenCL device.
  bool open();
  // Null if there is no room. A stray access faults, since the memory lies against a guard page.
  void* allocate(size_t bytes);
  void release(void* memory);
  // These print the cause and return null on failure.
  cl_program compile(const char* source) const;
  static Function* find(cl_program program, const char* name);
  // Has finished when it returns.
  bool run(const Function& function, const std::array<size_t, 3>& blocks,
           const std::array<size_t, 3>& threads, size_t shared_bytes, void** arguments) const;

 private:
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  std::map<void*, std::unique_ptr<GuardedMemory>> allocations_;
};

}  // namespace sylvite::test::stand_in
