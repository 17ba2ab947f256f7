// A thread's neighbouring elements, moved by as few instructions as their alignment allows.
#pragma once

#include "schedules/fused/code.h"
#include "schedules/lowering/register_moves.h"

namespace sylvite::gen {

// Small elements that are aligned move as whole words. A kernel that has any in its buffers needs
// split_aligned_vectors().
class Words {
 public:
  // With `are_aligned`, the first's index is a multiple of `count`, and its address of the greatest
  // power of two, up to 16, that divides their bytes.
  Words(const Array& first, int count, bool are_aligned = true)
      : type_(first.type),
        count_(count),
        packed_(are_aligned && type_.bytes() < 4 && count * type_.bytes() % 4 == 0
                    ? 4 / type_.bytes()
                    : 1),
        words_{first.name, packed_ > 1 ? Halide::UInt(32) : type_,
               first.first >> __builtin_ctz(packed_)} {
    if (are_aligned && words_.type.bytes() >= 4) words_.alignment = length() & -length();
  }

  // For a first index that is a u32, after which the next runs need no arithmetic.
  void widen_index(Code& code) { words_.first = code.let(Halide::cast<int64_t>(words_.first)); }

  // Those in the same place of a later row. `stride` is in elements.
  Words below(const Expr& rows, const Expr& stride) const {
    Words later = *this;
    later.words_.first += (stride >> __builtin_ctz(packed_)) * rows;
    return later;
  }

  // These elements, or as many that lie so many `runs` of them further on.
  Exprs load(Code& code, int runs = 0) const {
    const Expr words = code.let(words_.load(runs * length(), length()));
    Exprs elements(count_);
    for (int i = 0; i < count_; ++i) {
      const Expr word = lane_in(words, i / packed_);
      elements[i] = packed_ == 1 ? word : reinterpret(type_, cast(bits(), word >> shift_of(i)));
    }
    return elements;
  }

  void store(Code& code, const Exprs& elements) const {
    Exprs words(length());
    for (int i = 0; i < count_; ++i) {
      Expr& word = words[i / packed_];
      if (packed_ > 1) {
        const Expr field = Halide::cast<uint32_t>(reinterpret(bits(), elements[i])) << shift_of(i);
        word = word.defined() ? word | field : field;
      } else {
        // LLVM would make a vector of four neighbouring bytes, on which its back end may abort.
        word = type_.bits() == 8 && count_ >= 4 ? moved(elements[i]) : elements[i];
      }
    }
    code.add(words_.store(0, code.let(Halide::Internal::Shuffle::make_concat(words))));
  }

  void store(Code& code, const Expr& vector) const {
    Exprs elements(count_);
    for (int i = 0; i < count_; ++i) elements[i] = lane_in(vector, i);
    store(code, elements);
  }

 private:
  static Expr lane_in(const Expr& vector, int lane) {
    return rearranged(vector, 1, [=](int) { return lane; });
  }
  int length() const { return count_ / packed_; }
  Type bits() const { return Halide::UInt(type_.bits()); }
  int shift_of(int element) const { return element % packed_ * type_.bits(); }

  Type type_;
  int count_, packed_;
  Array words_;
};

}  // namespace sylvite::gen
