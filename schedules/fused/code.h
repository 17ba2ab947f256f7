// Writes a loop nest out as Halide statements, from top to bottom.
//
// A fused pass has several outputs of several kinds, and rows that slide through rings. Halide's
// scheduling language cannot put those in one loop, and its bounds inference takes minutes on a
// long chain. So these nests state their loops, and Halide simplifies and compiles them.
#pragma once

#include <Halide.h>

#include <functional>
#include <string>
#include <vector>

#include "schedules/fused/scalars.h"

namespace sylvite::gen {

using Halide::Internal::Stmt;

// Elements in memory, counted from `first`.
struct Array {
  std::string name;
  Type type;
  Expr first = 0;
  int alignment = 1;  // A number that every index is known to be a multiple of.

  Array from(const Expr& index) const { return {name, type, first + index, alignment}; }
  Expr load(const Expr& index, int lanes = 1) const;
  Stmt store(const Expr& index, const Expr& value) const;
  // These leave the memory of the other lanes alone.
  Expr load_if(const Expr& lanes_wanted, const Expr& index) const;
  Stmt store_if(const Expr& lanes_wanted, const Expr& index, const Expr& value) const;
  Expr address() const;
};

// One of the kernel's buffers of (element, y), from the start of a row.
Array row_of(const std::string& buffer, Type type, const Expr& y);
// In elements.
Expr stride_of(const std::string& buffer, int axis = 1);

class Code {
 public:
  using Body = std::function<void()>;
  using LoopBody = std::function<void(const Expr& index)>;

  // From here on, a vector is kept as its lanes, unless it is loaded or stored with an alignment.
  void keep_to_scalars() { keeps_to_scalars_ = true; }

  // Works the value out here, and returns its name. Like an array, it lasts until the body that it
  // is in ends.
  Expr let(const Expr& value);
  std::vector<Expr> let_each(std::vector<Expr> values);
  // On the stack, or in a GPU thread's registers.
  Array allocate(Type type, const Expr& count,
                 Halide::MemoryType memory = Halide::MemoryType::Register);
  Array point_to(Type type, const Expr& address);
  void add(const Stmt& statement);

  // From 0. The loop's name ends in `suffix`, by which a pass can find it.
  void loop(const std::string& suffix, const Expr& count, const LoopBody& body,
            Halide::Internal::ForType kind = Halide::Internal::ForType::Serial);
  void when(const Expr& condition, const Body& body, const Body& otherwise = {});

  // Everything that has been written, after names for the pointer, extents and stride of each of
  // these buffers of the kernel's.
  Stmt finish(const std::vector<std::string>& buffers);

 private:
  // Puts one step before the statements that follow it, of which there may be none.
  using Line = std::function<Stmt(const Stmt& rest)>;

  Stmt block_of(const Body& body);
  Expr named(const Expr& value);
  void store_lanes(Scalars scalars, const Array& to, const Expr& value);

  std::vector<Line> lines_;
  bool keeps_to_scalars_ = false;
};

// A register that starts with this value.
inline Array started(Code& code, const Expr& value) {
  const Array array = code.allocate(value.type().element_of(), value.type().lanes());
  code.add(array.store(0, value));
  return array;
}

}  // namespace sylvite::gen
