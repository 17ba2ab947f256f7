// Finds from a few corners which parts of a long strip of a gather's output lie outside the source,
// and which inside.
#pragma once

#include "schedules/fused/code.h"
#include "schedules/fused/step.h"

namespace sylvite::gen {

// Of a strip's units.
struct UnitRange {
  Expr first, end;

  Expr count() const { return end - first; }
  Expr has(const Expr& unit) const {
    return Halide::cast<uint32_t>(unit - first) < Halide::cast<uint32_t>(count());
  }
};

struct GatherStrip {
  Expr length;  // In pixels.
  int unit;     // The same.
  // The guides at these places along one of its two long sides.
  std::function<Exprs(const Expr& along, const Expr& is_far_side)> guides_at;
};

struct StripParts {
  UnitRange near;    // The blocks of any other unit give just the border value, if there is one.
  UnitRange inside;  // Whole units, whose blocks are a pixel or more from the source's edges.
};

// Unless the gather keeps lines, all is near and nothing is inside.
StripParts parts_of(Code& code, const Fusion& fusion, const Constants& constants,
                    const Image& stage, const GatherStrip& strip);

}  // namespace sylvite::gen
