// Correlation (no flip) with taps anchored at (width / 2, height / 2), divided by a scale.
//
//   Types      u8, u16, s16, f32 or f64, to the same type, s16 or f32
//   Channels   1 to 4
//   Taps       1x1 to 31x31 of f32 or f64, or for an integer image s16; one channel, in host memory
//   Borders    all
//
// With s16 taps, integer results are exactly saturate(sum / scale), and taps whose sum could leave
// 32 bits are refused. With real taps they are within 1 of the nearest, whatever `rounding` is. On
// CUDA, a convolution is one launch on the context's stream, and does not wait. convolve() first
// puts the taps in scratch; a plan needs none.
#pragma once

#include <memory>

#include "sylvite/border.h"
#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

enum class Rounding {
  toward_zero,  // -7 / 2 is -3.
  nearest_even,
};

struct ConvolveOptions {
  Integer scale = 1;  // 1 to 2^31 - 2.
  Rounding rounding = Rounding::toward_zero;
  Border border = Border::reflect101;
  BorderValue border_value = 0;
};

Status convolve(const ImageView& src, const ImageView& taps, const MutableImageView& dst,
                const ConvolveOptions& options = {}, const Context& context = {});

// Taps checked and prepared once, for many frames. Threads may share it.
class Convolve {
 public:
  // Only the type, shape, pitch and device of `src` matter: its pointer may be null. The taps are
  // not needed once this returns, and on CUDA it waits for the stream.
  static Result<Convolve> plan(const ImageView& src, const ImageView& taps, Type output_type,
                               const ConvolveOptions& options = {}, const Context& context = {});

  Convolve(Convolve&& other) noexcept;
  Convolve& operator=(Convolve&& other) noexcept;
  ~Convolve();

  // `src` must be laid out as planned. `dst` may have any pitch.
  Status run(const ImageView& src, const MutableImageView& dst, const Context& context = {}) const;

  Type output_type() const { return output_type_; }
  // With no padding, on the source's device.
  ImageLayout output_layout() const;
  // The outputs that do not depend on the border. It is empty if the taps exceed the image.
  Rect valid_region() const { return valid_region_; }

 private:
  struct State;
  Convolve();

  ImageView src_;
  Type output_type_ = Type::u8;
  Rect valid_region_;
  std::unique_ptr<State> state_;
};

}  // namespace sylvite
