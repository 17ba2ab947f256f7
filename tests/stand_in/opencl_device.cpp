#include "stand_in/opencl_device.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <string>

namespace sylvite::test::stand_in {

bool OpenClDevice::open() {
  if (queue_ != nullptr) return true;
  std::array<cl_platform_id, 8> platforms = {};
  cl_uint count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &count);
  for (cl_uint i = 0; i < count && device_ == nullptr; ++i) {
    clGetDeviceIDs(platforms.at(i), CL_DEVICE_TYPE_CPU, 1, &device_, nullptr);
  }
  if (device_ == nullptr) return false;
  context_ = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr);
  queue_ = clCreateCommandQueueWithProperties(context_, device_, nullptr, nullptr);
  return queue_ != nullptr;
}

void* OpenClDevice::allocate(size_t bytes) try {
  constexpr size_t kWidestLoad = 16;
  const size_t loads = (bytes + kWidestLoad - 1) / kWidestLoad;
  // The size picks the guarded end, so that a seed repeats its fault.
  auto memory = std::make_unique<GuardedMemory>(loads * kWidestLoad, loads % 3 == 0);
  void* data = memory->data();
  allocations_[data] = std::move(memory);
  return data;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void OpenClDevice::release(void* memory) {
  allocations_.erase(memory);
}

cl_program OpenClDevice::compile(const char* source) const {
  // Halide's OpenCL C calls this without defining it.
  std::array<const char*, 2> parts = {"#define halide_count_leading_zeros clz\n", source};
  cl_program program =
      clCreateProgramWithSource(context_, parts.size(), parts.data(), nullptr, nullptr);
  if (clBuildProgram(program, 1, &device_, "-w -cl-kernel-arg-info", nullptr, nullptr) ==
      CL_SUCCESS) {
    return program;
  }
  std::string log(1 << 16, '\0');
  clGetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
  std::cerr << log.data() << "\n";
  return nullptr;
}

Function* OpenClDevice::find(cl_program program, const char* name) {
  static const std::map<std::string, size_t> kScalarBytes = {
      {"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"int", 4},
      {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}};
  Function function{clCreateKernel(program, name, nullptr), {}};
  if (function.kernel == nullptr) {
    std::cerr << "no OpenCL kernel " << name << "\n";
    return nullptr;
  }
  cl_uint count = 0;
  clGetKernelInfo(function.kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  for (cl_uint i = 0; i + 1 < count; ++i) {
    std::array<char, 64> text = {};
    clGetKernelArgInfo(function.kernel, i, CL_KERNEL_ARG_TYPE_NAME, text.size(), text.data(),
                       nullptr);
    const std::string type = text.data();
    function.argument_bytes.push_back(type.back() == '*' ? 0 : kScalarBytes.at(type));
  }
  return new Function(function);
}

bool OpenClDevice::run(const Function& function, const std::array<size_t, 3>& blocks,
                       const std::array<size_t, 3>& threads, size_t shared_bytes,
                       void** arguments) const {
  cl_int error = CL_SUCCESS;
  cl_uint i = 0;
  for (const size_t bytes : function.argument_bytes) {
    error |= bytes == 0
                 ? clSetKernelArgSVMPointer(function.kernel, i, *static_cast<void**>(arguments[i]))
                 : clSetKernelArg(function.kernel, i, bytes, arguments[i]);
    ++i;
  }
  error |= clSetKernelArg(function.kernel, i, std::max<size_t>(shared_bytes, 1), nullptr);
  const std::array<size_t, 3> grid = {blocks[0] * threads[0], blocks[1] * threads[1],
                                      blocks[2] * threads[2]};
  return error == CL_SUCCESS &&
         clEnqueueNDRangeKernel(queue_, function.kernel, 3, nullptr, grid.data(), threads.data(), 0,
                                nullptr, nullptr) == CL_SUCCESS &&
         clFinish(queue_) == CL_SUCCESS;
}

}  // namespace sylvite::test::stand_in
