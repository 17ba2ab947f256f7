#include "schedules/cpu/gather_rows.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/bands.h"
#include "schedules/cpu/fused_gather.h"
#include "schedules/cpu/gather_copies.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/cpu/transposes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u32;
using Internal::Shuffle;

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
    const UnitRange near = near_bands();
    const auto write_task = [&](const BandLoop& for_each_band) {
      constants_.repeat_literals(code_);
      const Array pattern = border_pattern();
      for_each_band([&](const Expr& top) {
        code_.when(
            near.has(top / kBandRows) || !kind_.interior->has_border_value_beyond,
            [&] { write_band(top, pattern); }, [&] { fill(top, 0, fusion_.width, pattern); });
      });
    };
    share_bands(code_, {fusion_.width, fusion_.height, kBandRows, blocking_.task_pixels},
                write_task);
  }

 private:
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

  UnitRange near_bands() {
    if (!blocking_.may_copy_loops) return {0, INT32_MAX};
    const auto down_the_sides = [&](const Expr& y, const Expr& is_right) {
      return guides(select(is_right, fusion_.width - 1, 0), y);
    };
    return parts_of(code_, fusion_, constants_, stage_, {fusion_.height, kBandRows, down_the_sides})
        .near;
  }

  Array output_row(const Expr& y) const {
    return row_of(fusion_.stored.front().buffer, stage_.type(), y);
  }

  // Short rows that lie end to end are filled as one.
  void fill(const Expr& top, const Expr& left, const Expr& right, const Array& pattern) {
    const Expr length = (right - left) * channels_, rows = min(fusion_.height - top, kBandRows);
    const Expr joins = code_.let(length == stride_of(fusion_.stored.front().buffer) &&
                                 length <= INT32_MAX / kBandRows);
    const Expr elements = code_.let(length * select(joins, rows, 1));
    code_.loop("outside", select(joins, 1, rows), [&](const Expr& row) {
      const Array to = output_row(top + row).from(i64(left) * channels_);
      fill_row(code_, code_.point_to(stage_.type(), to.address()), elements, pattern,
               blocking_.target);
    });
  }

  void fill_ends(const UnitRange& near, const Expr& top, const Array& pattern) {
    const auto column_of = [&](const Expr& piece) {
      return i32(min(u32(piece) * kPieceColumns, u32(fusion_.width)));
    };
    code_.loop("ends", 2, [&](const Expr& end) {
      const Expr left = code_.let(select(end == 0, 0, column_of(near.end)));
      const Expr right = code_.let(select(end == 0, column_of(near.first), fusion_.width));
      code_.when(left < right, [&] { fill(top, left, right, pattern); });
    });
  }

  // The last piece overlaps the one before it, and the last band repeats its last row.
  Expr left_of(const Expr& piece) const {
    return max(min(piece * kPieceColumns, fusion_.width - kPieceColumns), 0);
  }
  Expr row_at(const Expr& top, const Expr& row) const { return min(top + row, fusion_.height - 1); }

  Exprs guides_at(const Expr& top, const Expr& left, const Expr& pixel, int lanes) const {
    const Expr row = pixel / kPieceColumns;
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
    const auto along_the_band = [&](const Expr& x, const Expr& is_bottom) {
      return guides(x, row_at(top, select(is_bottom, kBandRows - 1, 0)));
    };
    const StripParts parts = parts_of(code_, fusion_, constants_, stage_,
                                      {fusion_.width, kPieceColumns, along_the_band});
    const UnitRange &near = parts.near, &inside = parts.inside;
    const Expr& fills = kind_.interior->has_border_value_beyond;
    const int piece_elements = kPieceColumns * channels_;
    const Array spare = code_.allocate(stage_.type(), kBandRows * piece_elements);
    const Array addresses = code_.allocate(UInt(64), kBandRows);
    for (int row = 0; row < kBandRows; ++row) {
      code_.add(addresses.store(row, select(is_narrow, spare.from(row * piece_elements).address(),
                                            output_row(row_at(top, row)).address())));
    }
    const bool copies = kind_.side == 1 && blocking_.may_copy_loops;
    const Expr copied = copies ? code_.let(inside.count()) : 0;
    const auto of_copies = [&](const Expr& left, int pixel, int lanes) {
      return guides_at(top, left, pixel, lanes);
    };
    if (copies)
      code_.when(kind_.interior->keeps_lines && copied > 0, [&] {
        copy_inside(code_, fusion_, constants_, {inside, of_copies, addresses},
                    blocking_.prefetch_elements > 0);
      });
    const auto piece_at = [&](const Expr& index) {
      return index + select(index < inside.first, 0, copied);
    };
    GatherRun run{code_.let(select(fills, near.first, 0)),
                  code_.let(select(fills, near.count(), pieces) - copied)};
    run.guides_at = [&](const Expr& index, const Expr& pixel, int lanes) {
      return guides_at(top, left_of(piece_at(index)), pixel, lanes);
    };
    run.sink = [&](const Expr& index, const Expr& pixel, const Step::Pixels& pixels) {
      store(addresses, piece_at(index), pixel, pixels);
    };
    run.elements_ahead = [](const Expr&, const Array& offsets) { return elements_ahead(offsets); };
    run.may_be_inside = [&](const Expr& index) { return near.has(piece_at(index)); };
    code_.when(fills && near.count() < pieces, [&] { fill_ends(near, top, pattern); });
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
