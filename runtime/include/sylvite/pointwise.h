// Ops whose every pixel comes from the same pixel of their operands.
//
//   Types      u8, u16, s16, f32, unless an op says otherwise; dst has the source's type
//   Channels   1 to 4
//   Operands   b is an image like a, one number, or a number for each channel
//
// Integer results are rounded half to even and saturated, and are the same bits on every device.
// dst may be a source itself, if their pixels are as large. On CUDA, each op is one launch on the
// context's stream, needs no scratch and does not wait. docs/ops.md gives the accuracy.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>

#include "sylvite/context.h"
#include "sylvite/image.h"
#include "sylvite/numbers.h"
#include "sylvite/statistics.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

// An image, one number, or a number for each channel. Beside an integer image, none may be NaN.
class Operand {
 public:
  Operand(const ImageView& image) : image_(image), is_image_(true) {}
  Operand(const Image& image) : Operand(image.view()) {}
  Operand(const Numbers& numbers) : numbers_(numbers) {}
  Operand(double all = 0) : numbers_(all) {}
  Operand(double a, double b) : numbers_(a, b) {}
  Operand(double a, double b, double c) : numbers_(a, b, c) {}
  Operand(double a, double b, double c, double d) : numbers_(a, b, c, d) {}

  bool is_image() const { return is_image_; }
  const ImageView& image() const { return image_; }
  const Numbers& numbers() const { return numbers_; }

 private:
  ImageView image_;
  Numbers numbers_;
  bool is_image_ = false;
};

// These five are exact. For an integer image a number is first rounded, but not saturated, so that
// adding -70 to u8 subtracts.
Status add(const ImageView& a, const Operand& b, const MutableImageView& dst,
           const Context& context = {});
Status subtract(const ImageView& a, const Operand& b, const MutableImageView& dst,
                const Context& context = {});
Status abs_diff(const ImageView& a, const Operand& b, const MutableImageView& dst,
                const Context& context = {});
Status minimum(const ImageView& a, const Operand& b, const MutableImageView& dst,
               const Context& context = {});
Status maximum(const ImageView& a, const Operand& b, const MutableImageView& dst,
               const Context& context = {});

struct ScaleOptions {
  Numbers scale = 1;
};

// a * b * scale
Status multiply(const ImageView& a, const Operand& b, const MutableImageView& dst,
                const ScaleOptions& options = {}, const Context& context = {});
// a * scale / b. An integer divided by 0 gives 0.
Status divide(const ImageView& a, const Operand& b, const MutableImageView& dst,
              const ScaleOptions& options = {}, const Context& context = {});

struct AddWeightedOptions {
  Numbers alpha = 1;
  Numbers beta = 1;
  Numbers gamma = 0;
};

// a * alpha + b * beta + gamma
Status add_weighted(const ImageView& a, const Operand& b, const MutableImageView& dst,
                    const AddWeightedOptions& options, const Context& context = {});

// Of any integer type. A number is whole, and fits the type's bits as either signed or unsigned.
Status bitwise_and(const ImageView& a, const Operand& b, const MutableImageView& dst,
                   const Context& context = {});
Status bitwise_or(const ImageView& a, const Operand& b, const MutableImageView& dst,
                  const Context& context = {});
Status bitwise_xor(const ImageView& a, const Operand& b, const MutableImageView& dst,
                   const Context& context = {});
Status bitwise_not(const ImageView& a, const MutableImageView& dst, const Context& context = {});

enum class Comparison { equal, not_equal, less, less_equal, greater, greater_equal };

struct CompareOptions {
  Comparison op = Comparison::equal;
};

// dst is u8: 255 where `a op b`, and 0 elsewhere. A number is compared as the real value that it
// is. Only not_equal holds for a NaN.
Status compare(const ImageView& a, const Operand& b, const MutableImageView& dst,
               const CompareOptions& options, const Context& context = {});

struct InRangeOptions {
  Numbers low = 0;
  Numbers high = 0;
};

// dst is one channel of u8: 255 where every channel lies from `low` to `high`, both included.
Status in_range(const ImageView& src, const MutableImageView& dst, const InRangeOptions& options,
                const Context& context = {});

// a where the mask, one channel of u8, is not zero, and b elsewhere.
Status select(const ImageView& mask, const ImageView& a, const Operand& b,
              const MutableImageView& dst, const Context& context = {});

// What an element becomes above the level, and what elsewhere, as a NaN is.
enum class ThresholdKind {
  binary,            // value, 0
  binary_inverted,   // 0, value
  truncate,          // The level, rounded down for integers; itself
  to_zero,           // Itself, 0
  to_zero_inverted,  // 0, itself
};

struct ThresholdOptions {
  double level = 0;
  ThresholdKind kind = ThresholdKind::binary;
  Numbers value = 255;
};

Status threshold(const ImageView& src, const MutableImageView& dst, const ThresholdOptions& options,
                 const Context& context = {});

struct ConvertOptions {
  Numbers scale = 1;
  Numbers offset = 0;
};

// src * scale + offset, as the type of dst. Each is u8, s8, u16, s16, s32, f16, f32 or f64.
Status convert(const ImageView& src, const MutableImageView& dst,
               const ConvertOptions& options = {}, const Context& context = {});

// src is u8 or u16. The table is a dense view on its device, of 256 or 65,536 elements of u8, u16
// or f32, which is the type of dst.
Status lookup(const ImageView& src, const ImageView& table, const MutableImageView& dst,
              const Context& context = {});

struct MagnitudeOptions {
  Norm norm = Norm::l2;
};

// The norm of (x, y), which are both s16 or both f32. dst is u8, u16, s16 or f32.
Status magnitude(const ImageView& x, const ImageView& y, const MutableImageView& dst,
                 const MagnitudeOptions& options = {}, const Context& context = {});

// For each of 1 to 4 output channels, a channel of the source, or -1.
class ChannelList {
 public:
  constexpr ChannelList(std::initializer_list<int> channels = {})
      : ChannelList(channels.begin(), channels.size()) {}
  constexpr ChannelList(const int* channels, size_t count) : count_(count) {
    for (size_t i = 0; i < count && i < channels_.size(); ++i) channels_[i] = channels[i];
  }

  // How many were given.
  constexpr size_t size() const { return count_; }
  constexpr int operator[](size_t index) const { return channels_[index]; }

 private:
  std::array<int, 4> channels_ = {};
  size_t count_;
};

struct MixChannelsOptions {
  ChannelList channels = {};
  Numbers fill = 255;  // For -1: one number, or one for each output channel.
};

// Swaps, extracts or repeats channels, or adds or drops alpha.
Status mix_channels(const ImageView& src, const MutableImageView& dst,
                    const MixChannelsOptions& options, const Context& context = {});

enum class ChannelOrder { rgb, bgr, rgba, bgra };

struct ToGrayOptions {
  ChannelOrder order = ChannelOrder::rgb;
};

// 0.299 R + 0.587 G + 0.114 B, of u8, u16 or f32, as one channel. Integers give OpenCV's bits.
Status to_gray(const ImageView& src, const MutableImageView& dst, const ToGrayOptions& options = {},
               const Context& context = {});

}  // namespace sylvite
