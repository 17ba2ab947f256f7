// An opcode such as cvt.rn.f32.s32, and the decoders that give its instruction a handler.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "fault.h"
#include "kernel.h"

namespace ptx {

// Decoders take the modifiers that they implement. One that is left over is an error.
class Opcode {
 public:
  explicit Opcode(const std::string& text) {
    std::istringstream parts(text);
    std::getline(parts, name_, '.');
    for (std::string part; std::getline(parts, part, '.');) modifiers_.push_back(part);
  }

  bool is(std::string_view name) const { return name_ == name; }
  bool is_spent() const { return modifiers_.empty(); }

  bool take(std::string_view modifier) { return take_any({modifier}) == 0; }
  // Takes the first modifier that is among `choices`, and gives its index there, or -1.
  int take_any(std::initializer_list<std::string_view> choices) {
    for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
      const auto found = std::find(choices.begin(), choices.end(), *modifier);
      if (found == choices.end()) continue;
      modifiers_.erase(modifier);
      return static_cast<int>(found - choices.begin());
    }
    return -1;
  }

  // Each of these takes a type, if there is one of its kind, and calls visit(T{}).
  void take_integer(auto visit) {
    switch (take_any({"s16", "s32", "s64", "u16", "b16", "u32", "b32", "u64", "b64"})) {
      case 0: return visit(int16_t{});
      case 1: return visit(int32_t{});
      case 2: return visit(int64_t{});
      case 3 ... 4: return visit(uint16_t{});
      case 5 ... 6: return visit(uint32_t{});
      case 7 ... 8: return visit(uint64_t{});
      default: return;
    }
  }
  void take_float(auto visit) {
    switch (take_any({"f16", "f32", "f64"})) {
      case 0: return visit(_Float16{});
      case 1: return visit(float{});
      case 2: return visit(double{});
      default: return;
    }
  }
  // The first type, whatever its kind.
  void take_type(auto visit) {
    const auto first = std::find_if(modifiers_.begin(), modifiers_.end(), [](const auto& part) {
      return part.size() > 1 && part[0] != 'v' && std::isdigit(part[1]);
    });
    if (first == modifiers_.end()) return;
    if (first->front() == 'f') return take_float(visit);
    if (first->back() != '8') return take_integer(visit);
    if (take_any({"s8", "u8", "b8"}) == 0) return visit(int8_t{});
    visit(uint8_t{});
  }

 private:
  std::string name_;
  std::vector<std::string> modifiers_;
};

inline void expect_operands(const Instruction& in, size_t destinations, size_t sources) {
  if (in.dst_count != destinations || in.src_count != sources) fail(kInvalidPtx, "wrong operands");
}

// Each sets in.run if the opcode is one of its own. The operands are in place already.
void decode_arithmetic(Opcode& op, Instruction& in);
void decode_access(Opcode& op, Instruction& in, Kernel& kernel);
void decode_exchange(Opcode& op, Instruction& in);

}  // namespace ptx
