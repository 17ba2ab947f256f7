// Kernels round to nearest, keep subnormals and trap on nothing, whatever the program has set.
#pragma once

#include <cstdint>

namespace sylvite::detail {

// Gives this thread the default floating-point mode for as long as it lives. Changing the mode is
// slow, so it does that only for a thread that is in another.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    if (is_changed()) write(kDefault);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() {
    if (is_changed()) write(found_);
  }

 private:
#ifdef __aarch64__
  using Register = uint64_t;  // FPCR
  static constexpr Register kDefault = 0, kStatusFlags = 0;

  static Register read() {
    Register mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(Register mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  using Register = uint32_t;  // MXCSR
  static constexpr Register kDefault = 0x1f80, kStatusFlags = 0x3f;

  static Register read() { return __builtin_ia32_stmxcsr(); }
  static void write(Register mode) { asm volatile("ldmxcsr %0" : : "m"(mode) : "memory"); }
#endif

  bool is_changed() const { return (found_ & ~kStatusFlags) != kDefault; }

  const Register found_ = read();
};

}  // namespace sylvite::detail
