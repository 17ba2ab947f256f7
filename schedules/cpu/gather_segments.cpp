#include "schedules/cpu/gather_segments.h"

#include "generators/pipeline/expressions.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;
using Internal::VectorReduce;

constexpr int kEdges = 16, kSegments = kEdges - 1;
constexpr int kAnySide = 15, kIsInside = 16;

// A bit for each side of the source that a block lies well past, or kIsInside.
Expr place_of(const Image& stage, const Exprs& guides) {
  const Gather& kind = *stage.as<Gather>();
  const Exprs located = kind.interior->locate(guides);
  const Extent& size = stage.inputs().front().extent();
  const int margin = kind.side + 1, most = kind.most_usual_side;
  Expr sides = 0, is_near = Internal::const_true(), is_inside = is_near;
  for (const int axis : {0, 1}) {
    const Expr &at = located[axis], &extent = axis == 0 ? size.width : size.height;
    sides = sides | select(at < -margin, 1 << 2 * axis, extent + margin < at, 2 << 2 * axis, 0);
    is_near = is_near && at > -most && at < most;
    is_inside = is_inside && at > 0 && at < extent - kind.side;
  }
  // Only pixels that are copied gain from being known to be inside.
  return select(is_inside && kind.side == 1, kIsInside, is_near, sides, 0);
}

}  // namespace

StripParts parts_of(Code& code, const Fusion& fusion, const Constants& constants,
                    const Image& stage, const GatherStrip& strip) {
  const Expr units = code.let(divided_up(strip.length, strip.unit));
  const Expr in_segment = code.let(divided_up(units, kSegments));
  // A bit for each segment that is near, and above those one for each that is inside.
  const Array flags = started(code, u32((1 << kSegments) - 1));
  code.when(has_usual_size(fusion, stage) && stage.as<Gather>()->interior->keeps_lines, [&] {
    const Expr edges = cast(UInt(32, kEdges), counting_from(0, kEdges));
    const Expr along = code.let(
        cast(Int(32, kEdges), min(edges * u32(in_segment * strip.unit), u32(strip.length - 1))));
    const Array both = started(code, each_repeated(-1, kEdges));
    code.loop("side", 2, [&](const Expr& side) {
      const Exprs guides = with_coefficients(strip.guides_at(along, side == 1), stage, constants);
      const auto formula = [&](const Exprs& values) { return Exprs{place_of(stage, values)}; };
      const Expr own = together_in_each_lane(code, kEdges, guides, formula)[0];
      code.add(both.store(0, both.load(0, kEdges) & own));
    });
    const Expr places = code.let(both.load(0, kEdges));
    const Expr shared = code.let(
        places & rearranged(places, kEdges, [](int i) { return std::min(i + 1, kSegments); }));
    const auto all = [](int bits) { return each_repeated(u32(bits), kEdges); };
    const Expr bits =
        select(shared == kIsInside, all(1 | 1 << kEdges), (shared & kAnySide) == 0, all(1), all(0));
    code.add(flags.store(0, VectorReduce::make(VectorReduce::Add, bits << edges, 1)));
  });
  const auto range = [&](const Expr& first, const Expr& end, const Expr& most) {
    const Expr last = code.let(i32(min(end * u32(in_segment), u32(most))));
    return UnitRange{code.let(i32(min(first * u32(in_segment), u32(last)))), last};
  };
  const Expr near = code.let(flags.load(0) & ((1 << kEdges) - 1));
  const Expr inside = code.let(flags.load(0) >> kEdges);
  const Expr first_inside = code.let(count_trailing_zeros(inside) & (kEdges - 1));
  return {range(count_trailing_zeros(near), 32 - count_leading_zeros(near), units),
          range(first_inside, first_inside + count_trailing_zeros(~(inside >> first_inside)),
                strip.length / strip.unit)};
}

}  // namespace sylvite::gen
