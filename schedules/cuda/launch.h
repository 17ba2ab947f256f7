// A launch, in a nest that is written out as statements.
#pragma once

#include "schedules/cuda/machine.h"
#include "schedules/cuda/workers.h"

namespace sylvite::gen {

struct Launched {
  Expr block, thread;
  std::string shared;  // The name of the block's shared memory.
};

inline void launch_blocks(Code& code, const Expr& blocks, int threads, const Expr& shared_bytes,
                          const std::function<void(const Launched&)>& body) {
  using namespace Halide::Internal;
  const auto in_block = [&](const Expr& block) {
    const std::string shared =
        !is_const_zero(shared_bytes)
            ? code.allocate(Halide::UInt(8), shared_bytes, Halide::MemoryType::GPUShared).name
            : "";
    const auto in_thread = [&](const Expr& thread) { body({block, thread, shared}); };
    code.loop(gpu_thread_name(0), threads, in_thread, ForType::GPUThread);
  };
  code.loop(gpu_block_name(0), blocks, in_block, ForType::GPUBlock);
}

// On the host: the device's SMs, of which an H100 has 132 and a Jetson 4 to 16. No result may
// depend on them, so they do not shape a sum of floats.
inline Expr multiprocessors(Code& code) {
  return code.let(asked_of_card("sylvite_halide_multiprocessors"));
}

// On the host: where one of the kernel's buffers starts, as a u64.
inline Expr device_address(const std::string& buffer) {
  using namespace Halide::Internal;
  return Call::make(Halide::UInt(64), Call::buffer_get_device,
                    {Variable::make(Halide::type_of<halide_buffer_t*>(), buffer + ".buffer")},
                    Call::Extern);
}

inline void wait_for_block(Code& code) {
  using namespace Halide::Internal;
  const int fence = static_cast<int>(CodeGen_GPU_Dev::MemoryFenceType::Shared);
  code.add(Evaluate::make(
      Call::make(Halide::Int(32), Call::gpu_thread_barrier, {fence}, Call::Intrinsic)));
}

inline Workers workers_in_blocks(Code& code, int threads) {
  const auto launch = [=, &code](const Expr& blocks, int bytes, const auto& body) {
    launch_blocks(code, blocks, threads, bytes,
                  [&](const Launched& own) { body(Worker{own.block, own.thread, own.shared}); });
  };
  return {threads, launch, [&code] { wait_for_block(code); }};
}

}  // namespace sylvite::gen
