// The fast paths of `convolve`. generators/variants.cmake describes
// their forms.
#pragma once

#include <array>

#include "ops/convolve_taps.h"
#include "paths/paths.h"

namespace sylvite::detail {

// On a CPU, sylvite_add_kernel() makes taps of up to this size constants in a direct kernel.
constexpr int kMostDirectTaps = 9;

struct ConvolveCall {
  const PreparedTaps& taps;
  bool is_cuda;
  int64_t row_elements = 0, channels = 1;  // 0 elements where the image is not known.

  bool is_integer() const { return taps.source != Type::f32; }
  bool is_narrow() const { return taps.source == Type::u8 && !is_cuda; }
  bool is_separable16() const { return is_narrow() && taps.is_separable && taps.fits_16_bits; }
  bool may_pair_bytes() const { return is_separable16() && taps.may_pair_bytes; }
  // Baked factors are cheaper than bytes, however few.
  bool has_bytes() const {
    return is_narrow() && taps.has_bytes && (!taps.is_separable || row_elements > 0);
  }
  bool has_words() const {
    return is_integer() && taps.source != Type::u8 && taps.result == taps.source && !is_cuda;
  }
  // The direct kernels' heights are odd. The tables end in a row of zeros, which changes no sum of
  // integers, but would spread an infinity.
  int direct_height() const { return taps.height | 1; }
  // The direct forms save the tile's copy. They would copy a row shorter than a block both ways.
  bool suits_direct(int most_height) const {
    const bool has_height = is_integer() ? taps.height > 1 : taps.height % 2 == 1;
    return row_elements >= (taps.source == Type::u8 ? 64 : 32) && taps.width <= kMostDirectTaps &&
           has_height && direct_height() <= most_height;
  }
  // One chain of sums stays within the bound on f32's error up to this size.
  bool suits_direct_floats() const { return !is_integer() && !is_cuda && suits_direct(7); }
};

enum class ConvolveLoops { tiled, direct, direct_3x3 };

struct ConvolvePath {
  const char* name;
  ConvolveLoops loops;
  Form form;
  bool (*serves)(const ConvolveCall&);
};

constexpr std::array<ConvolvePath, 14> kConvolvePaths = {{
    {"convolve/direct_3x3", ConvolveLoops::direct_3x3, Form::separable16,
     [](auto& call) {
       return call.may_pair_bytes() && call.suits_direct(3) && call.taps.width == 3;
     }},
    {"convolve/direct", ConvolveLoops::direct, Form::separable16,
     [](auto& call) { return call.may_pair_bytes() && call.suits_direct(7); }},
    // With two channels, half of each dot product would be of zeros.
    {"convolve/direct_bytes", ConvolveLoops::direct, Form::bytes,
     [](auto& call) {
       return call.has_bytes() && call.suits_direct(kMostDirectTaps) &&
              (call.channels != 2 || (call.taps.width <= 5 && !call.taps.fits_16_bits));
     }},
    {"convolve/direct_pairs", ConvolveLoops::direct, Form::full16,
     [](auto& call) {
       return call.has_bytes() && call.taps.fits_16_bits && call.taps.sums.most <= INT16_MAX &&
              call.suits_direct(5);
     }},
    {"convolve/direct_separable_words", ConvolveLoops::direct, Form::separable,
     [](auto& call) { return call.has_words() && call.taps.is_separable && call.suits_direct(5); }},
    {"convolve/direct_words", ConvolveLoops::direct, Form::full,
     [](auto& call) { return call.has_words() && call.suits_direct(3); }},
    {"convolve/direct_floats_3x3", ConvolveLoops::direct_3x3, Form::full,
     [](auto& call) {
       return call.suits_direct_floats() && call.taps.width == 3 && call.taps.height == 3;
     }},
    {"convolve/direct_floats", ConvolveLoops::direct, Form::full,
     [](auto& call) { return call.suits_direct_floats(); }},
    // It has no narrower vectors than 64 bytes on x86, and a shorter row is staged by elements.
    {"convolve/bytes", ConvolveLoops::tiled, Form::bytes,
     [](auto& call) {
       return call.has_bytes() && !call.taps.is_separable && !call.taps.fits_16_bits &&
              (call.row_elements == 0 || call.row_elements >= 64);
     }},
    {"convolve/separable16", ConvolveLoops::tiled, Form::separable16,
     [](auto& call) { return call.is_separable16(); }},
    {"convolve/separable16_along", ConvolveLoops::tiled, Form::separable16_along,
     [](auto& call) {
       return call.is_narrow() && call.taps.is_separable && call.taps.fits_16_bits_along;
     }},
    // On CUDA it is only for baked taps. Its second pass costs as much as 12x12 products, and for
    // u8, whose products go in pairs, more than any window's.
    {"convolve/separable", ConvolveLoops::tiled, Form::separable,
     [](auto& call) {
       return call.taps.is_separable &&
              (!call.is_cuda ||
               (call.taps.source != Type::u8 && call.taps.width * call.taps.height > 144));
     }},
    {"convolve/full16", ConvolveLoops::tiled, Form::full16,
     [](auto& call) { return call.is_narrow() && call.taps.fits_16_bits; }},
    {"convolve/full", ConvolveLoops::tiled, Form::full,
     [](auto& call) { return call.is_integer() && !call.is_cuda; }},
}};

// The definition reads the same table and constants as Form::full.
inline Form form_of(const ConvolvePath* path) {
  return path != nullptr ? path->form : Form::full;
}

// For sylvite_add_kernel(), whose generator and wrapper must agree without knowing the image.
inline const ConvolvePath* path_for_baked_taps(const PreparedTaps& taps, bool is_cuda,
                                               bool adds_byte_quads) {
  return first_path(kConvolvePaths, ConvolveCall{taps, is_cuda}, [&](const ConvolvePath& path) {
    return path.form != Form::bytes || adds_byte_quads;
  });
}

}  // namespace sylvite::detail
