#pragma once

#include <Halide.h>

namespace sylvite::gen {

// What a schedule tells a definition or a fast path about its machine. No exact result depends on
// it.
struct Arithmetic {
  int register_bits = 8;           // A narrow state gains nothing from being narrower than this.
  bool compares_nan = true;        // Whether `a < b` can be trusted to be false for a NaN.
  bool converts_half = false;      // Whether an instruction converts f16 to f32 and back.
  bool adds_byte_pairs = false;    // Whether one adds two products of bytes,
  bool adds_byte_quads = false;    // or four.
  bool has_high_products = false;  // Whether one gives the high half of a product of u16.
  bool has_slow_f64 = false;       // Whether f64 may take many times as long as f32.
  Halide::Expr (*card_has_slow_f64)() = nullptr;  // If so, on the host: whether it does.
};

}  // namespace sylvite::gen
