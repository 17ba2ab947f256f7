// Instructions that pass values between the lanes of a warp.
#include "machine.h"
#include "opcode.h"

namespace ptx {
namespace {

// The lanes that `lane` names in the last operand, less those that have exited.
Mask members(const Instruction& in, const Warp& warp, Mask active, uint32_t lane) {
  const Mask named = static_cast<Mask>(warp[in.src[in.src_count - 1]][lane]) & warp.live;
  if ((named & ~active) != 0 || (named >> lane & 1) == 0) {
    fail(kLaunchFailed, "lanes 0x", std::hex, active, " are here, but the mask has 0x", named);
  }
  return named;
}

void shuffle(const Instruction& in, Warp& warp, Mask active) {
  enum { kUp, kDown, kButterfly, kIndex };
  Lanes values = {}, in_range = {};
  for_each_lane(active, [&](int lane) {
    const auto b = static_cast<int>(warp[in.src[1]][lane] & 31);
    const auto clamp = static_cast<int>(warp[in.src[2]][lane] & 31);
    const auto segment = static_cast<int>(warp[in.src[2]][lane] >> 8 & 31);
    const int bound = (lane & segment) | (clamp & ~segment);
    const int wanted =
        std::array{lane - b, lane + b, lane ^ b, (lane & segment) | (b & ~segment)}[in.mode];
    in_range[lane] = in.mode == kUp ? wanted >= bound : wanted <= bound;
    const int source = in_range[lane] ? wanted : lane;
    const bool is_there = members(in, warp, active, lane) >> source & 1;
    values[lane] = is_there ? warp[in.src[0]][source] : kPoison * uint64_t{0x01010101};
  });
  warp.write(in.dst[0], values, active);
  warp.write(in.dst[1], in_range, active);
}

void vote(const Instruction& in, Warp& warp, Mask active) {
  const Mask ayes = warp.where(in.src[0]);
  for_each_lane(active, [&](int lane) {
    const Mask all = members(in, warp, active, lane);
    const Mask some = ayes & all;
    warp[in.dst[0]][lane] =
        std::array<Mask, 4>{some == all, some != 0, some == all || some == 0, some}[in.mode];
  });
}

}  // namespace

void decode_exchange(Opcode& op, Instruction& in) {
  int mode = -1;
  if (op.is("shfl") && op.take("sync") && op.take("b32")) {
    expect_operands(in, in.dst_count == 2 ? 2 : 1, 4);
    mode = op.take_any({"up", "down", "bfly", "idx"});
  } else if (op.is("vote") && op.take("sync") && op.take_any({"pred", "b32"}) >= 0) {
    expect_operands(in, 1, 2);
    mode = op.take_any({"all", "any", "uni", "ballot"});
  }
  if (mode < 0) return;
  in.mode = mode;
  in.run = op.is("shfl") ? shuffle : vote;
}

}  // namespace ptx
