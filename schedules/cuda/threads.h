// What one thread of a written nest has, and how it works with the rest of its warp.
#pragma once

#include "generators/pipeline/expressions.h"
#include "schedules/cuda/launch.h"
#include "schedules/cuda/machine.h"

namespace sylvite::gen {

// A name could be moved past a wait or into a branch, but a store to a register cannot.
inline Expr held(Code& code, const Expr& value) {
  return started(code, value).load(0);
}

inline Expr lane_of(const Expr& thread) {
  return thread & (kWarp - 1);
}

inline Expr warp_of(const Expr& thread) {
  return thread >> 5;
}

// The quotient and the remainder, of numbers that are not negative.
inline std::pair<Expr, Expr> split(Code& code, const Expr& number, const Expr& divisor) {
  using namespace Halide::ConciseCasts;
  const Expr quotient = code.let(i32(u32(number) / u32(divisor)));
  return {quotient, code.let(number - quotient * divisor)};
}

// One worker's share of `count` items: every `workers`th, from its own number. All are u32.
inline void share(Code& code, const Expr& count, const Expr& worker, const Expr& workers,
                  const Code::LoopBody& body) {
  using namespace Halide::ConciseCasts;
  code.loop("round", i32(select(count == 0, 0, (count - 1) / workers + 1)), [&](const Expr& round) {
    const Expr before = code.let(u32(round) * workers);
    code.when(worker < count - before, [&] { body(code.let(before + worker)); });
  });
}

// Another lane's value. With "up" it is that of the lane `which` earlier, if there is one; with
// "idx" that of lane `which`; and with "bfly" that whose number differs in those bits. The whole
// warp must take part.
inline Expr shuffled(Code& code, const std::string& mode, const Expr& value, const Expr& which) {
  using namespace Halide::ConciseCasts;
  using Halide::Internal::Call;
  const auto word = [&](const Expr& bits) {
    return u32(
        held(code, Call::make(Halide::Int(32), "llvm.nvvm.shfl.sync." + mode + ".i32",
                              {-1, i32(bits), which, mode == "up" ? 0 : kWarp - 1}, Call::Extern)));
  };
  const Expr bits = reinterpret(Halide::UInt(value.type().bits()), value), low = word(bits);
  return reinterpret(value.type(), value.type().bits() <= 32
                                       ? cast(bits.type(), low)
                                       : u64(low) | u64(word(bits >> 32)) << 32);
}

}  // namespace sylvite::gen
