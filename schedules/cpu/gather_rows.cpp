#include "schedules/cpu/gather_rows.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/bands.h"
#include "schedules/cpu/fused_gather.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/cpu/transposes.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u32;
using Internal::Shuffle;
using Internal::VectorReduce;

constexpr int kPieceColumns = 8, kBandRows = kPiecePixels / kPieceColumns;
constexpr int kSegments = 15;  // Of a band, which are tested for lying outside by their corners.
constexpr int kOutputBytesAhead = 256, kPrefetchRows = 12;

class Builder {
 public:
  Builder(Code& code, const Fusion& fusion, const RowBlocking& blocking)
      : code_(code),
        fusion_(fusion),
        blocking_(blocking),
        stage_(fusion.stored.front().image),
        kind_(*stage_.as<Gather>()),
        channels_(stage_.fixed_channels()) {}

  void write() {
    for (const bool from_memory : {false, true}) constants_.work_out(code_, fusion_, from_memory);
    const auto write_task = [&](const BandLoop& for_each_band) {
      constants_.repeat_literals(code_);
      const Array pattern = border_pattern();
      for_each_band([&](const Expr& top) { write_band(top, pattern); });
    };
    share_bands(code_, {fusion_.width, fusion_.height, kBandRows, blocking_.task_pixels},
                write_task);
  }

 private:
  struct Range {
    Expr first, end;
  };

  Array border_pattern() {
    Exprs pixel;
    for (int i = 0; i < channels_; ++i) pixel.push_back(constants_(kind_.border[i]));
    return pattern_of(code_, pixel, channels_, kPatternBytes / stage_.type().bytes(),
                      kind_.interior->has_border_value_beyond);
  }

  Exprs guides(const Expr& x, const Expr& y) const {
    Exprs values;
    for (const Image& guide : fusion_.operands_of(stage_))
      values.push_back(guide.as<Coordinate>()->is_row ? y : x);
    return values;
  }

  // A bit for each side of the source that a block lies well past.
  Expr sides_passed(const Exprs& guides) const {
    const Exprs located = kind_.interior->locate(guides);
    const Extent& size = stage_.inputs().front().extent();
    const int margin = kind_.side + 1, most = kind_.most_usual_side;
    Expr sides = 0, is_near = Internal::const_true();
    for (const int axis : {0, 1}) {
      const Expr &at = located[axis], &extent = axis == 0 ? size.width : size.height;
      sides = sides | select(at<-margin, 1 << 2 * axis, at> extent + margin, 2 << 2 * axis, 0);
      is_near = is_near && at > -most && at < most;
    }
    return select(is_near, sides, 0);
  }

  // The pieces but for those at each end whose segment has all of its corners past one side.
  Range near_pieces(const Expr& top, const Expr& pieces) {
    constexpr int kEdges = kSegments + 1;
    const Expr in_segment = code_.let(divided_up(pieces, kSegments));
    const Array near = started(code_, (1 << kSegments) - 1);
    code_.when(has_usual_size(fusion_, stage_) && kind_.interior->keeps_lines, [&] {
      const Expr edges = cast(UInt(32, kEdges), counting_from(0, kEdges));
      const Expr x = code_.let(cast(
          Int(32, kEdges), min(edges * u32(in_segment * kPieceColumns), u32(fusion_.width - 1))));
      Expr sides = each_repeated(-1, kEdges);
      for (const Expr& y : {top, row_at(top, kBandRows - 1)}) {
        sides = sides & together_in_each_lane(
                            code_, kEdges, with_coefficients(guides(x, y), stage_, constants_),
                            [&](const Exprs& values) { return Exprs{sides_passed(values)}; })[0];
      }
      sides = code_.let(sides);
      const Expr next = rearranged(sides, kEdges, [](int i) { return std::min(i + 1, kSegments); });
      const Expr bits = select((sides & next) == 0, each_repeated(u32(1), kEdges) << edges, 0);
      code_.add(near.store(0, i32(VectorReduce::make(VectorReduce::Add, bits, 1))));
    });
    const Expr bits = code_.let(u32(near.load(0)));
    const Expr end = code_.let(min((32 - i32(count_leading_zeros(bits))) * in_segment, pieces));
    return {code_.let(min(i32(count_trailing_zeros(bits)) * in_segment, end)), end};
  }

  Array output_row(const Expr& y) const {
    return row_of(fusion_.stored.front().buffer, stage_.type(), y);
  }

  void fill_outside(const Range& near, const Expr& top, const Array& pattern) {
    const auto column_of = [&](const Expr& piece) {
      return i32(min(u32(piece) * kPieceColumns, u32(fusion_.width)));
    };
    code_.loop("ends", 2 * min(fusion_.height - top, kBandRows), [&](const Expr& index) {
      const Expr is_right = index % 2 == 1;
      const Expr left = code_.let(select(is_right, column_of(near.end), 0));
      const Expr columns = select(is_right, fusion_.width, column_of(near.first)) - left;
      const Array to = output_row(top + index / 2).from(i64(left) * channels_);
      fill_row(code_, code_.point_to(stage_.type(), to.address()), code_.let(columns * channels_),
               pattern, blocking_.target);
    });
  }

  // The last piece overlaps the one before it, and the last band repeats its last row.
  Expr left_of(const Expr& piece) const {
    return max(min(piece * kPieceColumns, fusion_.width - kPieceColumns), 0);
  }
  Expr row_at(const Expr& top, const Expr& row) const { return min(top + row, fusion_.height - 1); }

  Exprs guides_at(const Expr& top, const Expr& piece, const Expr& pixel, int lanes) const {
    const Expr left = left_of(piece), row = pixel / kPieceColumns;
    if (lanes <= kPieceColumns)
      return guides(counting_from(left + pixel % kPieceColumns, lanes), row_at(top, row));
    Exprs x, y;
    for (int i = 0; i < lanes / kPieceColumns; ++i) {
      x.push_back(counting_from(left, kPieceColumns));
      y.push_back(each_repeated(row_at(top, row + i), kPieceColumns));
    }
    return guides(Shuffle::make_concat(x), Shuffle::make_concat(y));
  }

  // `addresses` are those of the band's rows.
  void store(const Array& addresses, const Expr& piece, const Expr& pixel,
             const Step::Pixels& pixels) {
    const int lanes = pixels.elements.type().lanes();
    const int in_row = std::min(lanes, kPieceColumns * pixels.stride);
    const Expr x = code_.let(i64(left_of(piece) + pixel % kPieceColumns) * channels_);
    const Expr all = code_.let(pixels.elements);
    for (int row = 0; row < lanes / in_row; ++row) {
      const Array to = code_.point_to(stage_.type(), addresses.load(pixel / kPieceColumns + row));
      if (blocking_.prefetch_elements > 0 && in_row * to.type.bytes() >= kLaneBytes)
        code_.add(prefetch_of(to.name, to.type, x, kOutputBytesAhead));
      const Expr part = rearranged(all, in_row, [&](int i) { return row * in_row + i; });
      code_.add(to.store(x, without_spares(part, channels_)));
    }
  }

  // An image narrower than a piece goes through a copy.
  void write_band(const Expr& top, const Array& pattern) {
    const Expr is_narrow = fusion_.width < kPieceColumns;
    const Expr pieces = code_.let(divided_up(fusion_.width, kPieceColumns));
    const Range near = near_pieces(top, pieces);
    const Expr& fills = kind_.interior->has_border_value_beyond;
    const int piece_elements = kPieceColumns * channels_;
    const Array spare = code_.allocate(stage_.type(), kBandRows * piece_elements);
    const Array addresses = code_.allocate(UInt(64), kBandRows);
    for (int row = 0; row < kBandRows; ++row) {
      code_.add(addresses.store(row, select(is_narrow, spare.from(row * piece_elements).address(),
                                            output_row(row_at(top, row)).address())));
    }
    GatherRun run{code_.let(select(fills, near.first, 0)),
                  code_.let(select(fills, near.end - near.first, pieces))};
    run.guides_at = [&](const Expr& piece, const Expr& pixel, int lanes) {
      return guides_at(top, piece, pixel, lanes);
    };
    run.sink = [&](const Expr& piece, const Expr& pixel, const Step::Pixels& pixels) {
      store(addresses, piece, pixel, pixels);
    };
    run.elements_ahead = [](const Expr&, const Array& offsets) {
      const Expr down = i64(offsets.load((kBandRows - 1) * kPieceColumns)) - offsets.load(0);
      return down * (kPrefetchRows / (kBandRows - 1));
    };
    run.may_be_inside = [&](const Expr& piece) {
      return u32(piece - near.first) < u32(near.end - near.first);
    };
    code_.when(run.pieces < pieces, [&] { fill_outside(near, top, pattern); });
    gather_run(code_, fusion_, constants_, stage_, run, blocking_.target);
    code_.loop("narrow", select(is_narrow && run.pieces > 0, kBandRows, 0), [&](const Expr& row) {
      copy_few(code_, spare.from(row * piece_elements), output_row(row_at(top, row)),
               fusion_.width * channels_);
    });
  }

  Code& code_;
  const Fusion& fusion_;
  const RowBlocking& blocking_;
  Image stage_;
  const Gather& kind_;
  int channels_;
  Constants constants_;
};

}  // namespace

bool only_gathers(const Fusion& fusion) {
  if (fusion.stored.size() != 1 || !fusion.folded.empty()) return false;
  const Image& stage = fusion.stored.front().image;
  const std::vector<Image> guides = fusion.operands_of(stage);
  return stage.as<Gather>() != nullptr && stage.as<Gather>()->interior &&
         fusion.buffer_of(stage).empty() &&
         std::all_of(guides.begin(), guides.end(),
                     [](const Image& guide) { return guide.as<Coordinate>() != nullptr; });
}

void write_gather_rows(Code& code, const Fusion& fusion, const RowBlocking& blocking) {
  Builder(code, fusion, blocking).write();
}

}  // namespace sylvite::gen
