// Items that each fold many values. Where the items are too few to fill a GPU, several threads of a
// block share each one, and then merge their totals.
#pragma once

#include "schedules/cuda/threads.h"

namespace sylvite::gen {

class Sharers {
 public:
  // On the host: a u32 that fills the device, or for totals that depend on their order, an H100.
  static Expr enough_threads(Code& code, Type total) {
    constexpr int kMost = 1 << 18, kInMultiprocessor = 2048;
    return Halide::cast<uint32_t>(
        total.is_float() ? kMost : min(multiprocessors(code) * kInMultiprocessor, kMost));
  }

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
    const int warp_bits = __builtin_ctz(kWarp);
    in_warp_ = code.let(min(depth_, warp_bits - min(sharer_shift_, warp_bits)));
  }

  // The logarithm of the threads for each item.
  const Expr& depth() const { return depth_; }

  // A thread's part in an item.
  struct Part {
    Expr item;    // A u32. A thread that has none of its own repeats the last.
    Expr sharer;  // Its place among the item's threads.
    Array totals;
    // Every thread must call this once. It merges the totals, and one thread then calls `finish`.
    std::function<void(const Code::Body& finish)> merge;
  };
  using Merge = std::function<Expr(const Expr&, const Expr&)>;

  // A part has `count` totals, which start as `identity`.
  void launch(int count, const Expr& identity, const Merge& merge,
              const std::function<void(const Part&)>& body) const {
    using namespace Halide::ConciseCasts;
    const auto in_block = [&](const Launched& own) {
      const Expr item = code_.let(u32(own.block) * in_block_ +
                                  (u32(own.thread) >> item_shift_ & (in_block_ - 1)));
      const Expr sharer = code_.let(own.thread >> sharer_shift_ & ((1 << depth_) - 1));
      const Array totals = code_.allocate(identity.type(), count);
      for (int i = 0; i < count; ++i) code_.add(totals.store(i, identity));
      body({code_.let(min(item, items_ - 1)), sharer, totals, [&](const Code::Body& finish) {
              merge_totals(totals, count, sharer, {own.shared, identity.type(), own.thread}, merge);
              code_.when(item < items_ && sharer == 0, finish);
            }});
    };
    launch_blocks(code_, i32((items_ - 1) / in_block_ + 1), threads_,
                  threads_ * count * identity.type().bytes(), in_block);
  }

 private:
  // At each level, the later half of the sharers that are left hand their totals to the earlier:
  // through shared memory, and once they are all in one warp, by shuffles.
  void merge_totals(const Array& totals, int count, const Expr& sharer, const Array& shared,
                    const Merge& merge) const {
    using namespace Halide::ConciseCasts;
    const auto merge_with = [&](const std::function<Expr(int)>& other) {
      for (int i = 0; i < count; ++i)
        code_.add(totals.store(i, merge(totals.load(i), code_.let(other(i)))));
    };
    code_.loop("level", i32(depth_ - in_warp_), [&](const Expr& level) {
      const Expr half = code_.let(1 << (depth_ - 1 - u32(level)));
      code_.when(sharer >= half && sharer < 2 * half, [&] {
        for (int i = 0; i < count; ++i) code_.add(shared.store(i * threads_, totals.load(i)));
      });
      wait_for_block(code_);
      code_.when(sharer < half, [&] {
        merge_with([&](int i) { return shared.load(i * threads_ + (half << sharer_shift_)); });
      });
    });
    code_.loop("shuffle", select(sharer >> in_warp_ == 0, i32(in_warp_), 0),
               [&](const Expr& level) {
                 const Expr apart = code_.let(1 << (sharer_shift_ + u32(level)));
                 merge_with([&](int i) { return shuffled(code_, "bfly", totals.load(i), apart); });
               });
  }

  Code& code_;
  int threads_;
  Expr items_, depth_, sharer_shift_, item_shift_, in_block_;
  Expr in_warp_;  // The logarithm of an item's sharers in one warp.
};

}  // namespace sylvite::gen
