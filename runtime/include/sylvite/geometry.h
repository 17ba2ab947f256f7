// Ops that only move whole pixels.
//
//   Types      any; dst has src's type and channels
//   Channels   1 to 4
//
// On CUDA, each is one launch on the context's stream, needs no scratch and does not wait.
#pragma once

#include "sylvite/border.h"
#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

struct FlipOptions {
  bool horizontal = false;  // Left becomes right.
  bool vertical = false;
};

struct RotateOptions {
  Integer degrees = 0;  // Clockwise, and a multiple of 90.
};

struct PadOptions {
  Integer top = 0;
  Integer bottom = 0;
  Integer left = 0;
  Integer right = 0;
  Border border = Border::constant;
  BorderValue border_value = 0;
};

Status flip(const ImageView& src, const MutableImageView& dst, const FlipOptions& options,
            const Context& context = {});
// dst(x, y) = src(y, x).
Status transpose(const ImageView& src, const MutableImageView& dst, const Context& context = {});
Status rotate(const ImageView& src, const MutableImageView& dst, const RotateOptions& options,
              const Context& context = {});
Status pad(const ImageView& src, const MutableImageView& dst, const PadOptions& options,
           const Context& context = {});

}  // namespace sylvite
