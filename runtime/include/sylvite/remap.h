// dst(x, y) = src(map_x(x, y), map_y(x, y)).
//
//   Types      u8, u16, s16, f32, f64; for nearest and floor, any. dst is of src's kind
//   Channels   1 to 4
//   Maps       two f32 planes, or one f32 image of (x, y) pairs; dst has their size
//   Borders    all
//
// A NaN coordinate, or an empty source, gives the border value. On CUDA, a remap is one launch on
// the context's stream, needs no scratch and does not wait. docs/ops.md gives the accuracy.
#pragma once

#include <array>

#include "sylvite/border.h"
#include "sylvite/context.h"
#include "sylvite/image.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

enum class Interpolation {
  nearest,  // In remap, it rounds half to even.
  floor,
  bilinear,
  bicubic,
  lanczos,  // These two are only for resize and preprocess.
  area,
};

struct RemapOptions {
  Interpolation interpolation = Interpolation::bilinear;
  Border border = Border::constant;
  BorderValue border_value = 0;
};

Status remap(const ImageView& src, const ImageView& map_x, const ImageView& map_y,
             const MutableImageView& dst, const RemapOptions& options = {},
             const Context& context = {});
Status remap(const ImageView& src, const ImageView& map_xy, const MutableImageView& dst,
             const RemapOptions& options = {}, const Context& context = {});

// Maps converted once, for many frames. It gives the same bits as remap(), and threads may share
// it. For each output pixel it holds 4 to 12 bytes.
class Remap {
 public:
  // Only the type, shape, pitch and device of `src` matter: its pointer may be null. The maps are
  // not needed once this returns, and on CUDA it waits for the stream.
  static Result<Remap> plan(const ImageView& src, const ImageView& map_x, const ImageView& map_y,
                            const RemapOptions& options = {}, const Context& context = {});
  static Result<Remap> plan(const ImageView& src, const ImageView& map_xy,
                            const RemapOptions& options = {}, const Context& context = {});

  // `src` must be laid out as planned. `dst` may have any pitch.
  Status run(const ImageView& src, const MutableImageView& dst, const Context& context = {}) const;

  Type output_type() const { return src_.type(); }
  // With no padding, on the source's device.
  ImageLayout output_layout() const;

 private:
  Remap() = default;
  static Result<Remap> convert(const ImageView& src, const ImageView& map_x, const ImageView* map_y,
                               const RemapOptions& options, const Context& context);

  ImageView src_;
  RemapOptions options_;
  std::array<Image, 3> fields_;
  bool takes_fast_path_ = false;
};

}  // namespace sylvite
