// Items that each fold many values. Where the items are too few to fill a GPU, several threads of a
// block share each one, and then merge their totals.
#pragma once

#include "schedules/cuda/threads.h"

namespace sylvite::gen {

class Sharers {
 public:
  static constexpr int kEnoughThreads = 1 << 18;

  // On the host. `items` and `wanted`, which is the threads for each, are u32. Neighbouring threads
  // take neighbouring items, or with `are_neighbours` the same one.
  Sharers(Code& code, int threads, const Expr& items, const Expr& wanted,
          const Expr& are_neighbours)
      : code_(code), threads_(threads), items_(items) {
    const int bits = __builtin_ctz(threads);
    depth_ = code.let(31 - count_leading_zeros(min(wanted, threads) | 1));
    sharer_shift_ = code.let(select(are_neighbours, 0, bits - depth_));
    item_shift_ = code.let(select(are_neighbours, depth_, 0));
    in_block_ = code.let(Halide::cast<uint32_t>(threads) >> depth_);
  }

  // The logarithm of the threads for each item.
  const Expr& depth() const { return depth_; }

  // `body` is given a u32 item and the thread's place among its sharers, and updates `totals`,
  // which start as `identity`. One thread then calls `finish` with the merged totals.
  using Body = std::function<void(const Expr& item, const Expr& sharer, const Array& totals)>;
  void launch(int count, const Expr& identity, const Body& body,
              const std::function<Expr(const Expr&, const Expr&)>& merge,
              const std::function<void(const Expr& item, const Array& totals)>& finish) const {
    using namespace Halide::ConciseCasts;
    const int bytes = threads_ * count * identity.type().bytes();
    launch_blocks(
        code_, i32((items_ - 1) / in_block_ + 1), threads_, bytes, [&](const Launched& own) {
          const Expr item = code_.let(u32(own.block) * in_block_ +
                                      (u32(own.thread) >> item_shift_ & (in_block_ - 1)));
          const Expr sharer = code_.let(own.thread >> sharer_shift_ & ((1 << depth_) - 1));
          const Array totals = code_.allocate(identity.type(), count),
                      shared{own.shared, identity.type(), own.thread};
          for (int i = 0; i < count; ++i) code_.add(totals.store(i, identity));
          code_.when(item < items_, [&] { body(item, sharer, totals); });
          // At each level, the later half of the sharers that are left hand their totals to the
          // earlier.
          code_.loop("level", i32(depth_), [&](const Expr& level) {
            const Expr half = code_.let(1 << (depth_ - 1 - u32(level)));
            code_.when(sharer >= half && sharer < 2 * half, [&] {
              for (int i = 0; i < count; ++i) code_.add(shared.store(i * threads_, totals.load(i)));
            });
            wait_for_block(code_);
            code_.when(sharer < half, [&] {
              for (int i = 0; i < count; ++i) {
                const Expr other = code_.let(shared.load(i * threads_ + (half << sharer_shift_)));
                code_.add(totals.store(i, merge(totals.load(i), other)));
              }
            });
          });
          code_.when(item < items_ && sharer == 0, [&] { finish(item, totals); });
        });
  }

 private:
  Code& code_;
  int threads_;
  Expr items_, depth_, sharer_shift_, item_shift_, in_block_;
};

}  // namespace sylvite::gen
