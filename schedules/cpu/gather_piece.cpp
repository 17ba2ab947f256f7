#include "schedules/cpu/gather_piece.h"

#include "generators/pipeline/expressions.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;
using Internal::VectorReduce;

constexpr int kFetchedTogether = 4;  // Stores to one cache line in a row can share a cycle.

Expr in_all_lanes(const Expr& holds) {
  return VectorReduce::make(VectorReduce::And, holds, 1);
}

}  // namespace

GatherPiece::GatherPiece(const GatherSpace& space, const Expr& index)
    : space_(space),
      code_(space.code),
      src_(space.stage.inputs().front()),
      buffer_(space.fusion.buffer_of(src_)),
      kind_(*space.stage.as<Gather>()),
      channels_(src_.fixed_channels()),
      may_hang_(kind_.stand_in && kind_.side > 1),
      index_(index),
      region_(space.regions.from(index % kPiecesUnderWay)),
      offsets_(space.offsets.from(index % kPiecesUnderWay * kPiecePixels)),
      copies_(space.blocks.copies(index)) {}

void GatherPiece::locate() const {
  code_.add(region_.store(0, int{kAnywhere}));
  code_.when(space_.is_usual && space_.run.may_be_inside(index_), [&] { locate_interior(); });
}

void GatherPiece::fetch() const {
  by_region([&] { copy_blocks(space_.blocks.slot()); }, [] {}, [&] { fetch_from_anywhere(); });
}

void GatherPiece::blend() const {
  const GatheredBlocks& blocks = space_.blocks;
  const auto sink = [&](const Expr& first, const Step::Pixels& pixels) {
    space_.run.sink(index_, first, pixels);
  };
  by_region(
      [&] {
        blocks.blend(index_, blocks.has_long_slots() ? rows_in_place() : copies_, true, sink);
      },
      [&] { blocks.fill_with_border(sink); },
      [&] {
        if (blocks.has_long_slots()) fetch_from_anywhere();
        blocks.blend(index_, copies_, false, sink);
      });
}

void GatherPiece::by_region(const Code::Body& interior, const Code::Body& beyond,
                            const Code::Body& anywhere) const {
  if (!kind_.interior) return anywhere();
  const Expr region = code_.let(region_.load(0));
  code_.when(region == int{kInterior}, interior,
             [&] { code_.when(region == int{kBeyond}, beyond, anywhere); });
}

Exprs GatherPiece::guides_at(const Expr& first, int lanes) const {
  return with_coefficients(space_.run.guides_at(index_, first, lanes), space_.stage,
                           space_.constants);
}

const Expr& GatherPiece::extent_along(int axis) const {
  return axis == 0 ? src_.extent().width : src_.extent().height;
}

// Unsigned, since a block that is outside may be anywhere.
Expr GatherPiece::offset_of(const Expr& x, const Expr& y) const {
  return i32(u32(y) * u32(stride_of(buffer_)) + u32(x) * channels_);
}

// The values after the first two are a block's fields.
void GatherPiece::store_fields(const Expr& first, const Exprs& located) const {
  for (size_t i = 2; i < located.size(); ++i)
    code_.add(space_.blocks.field(i - 2, index_).store(first, located[i]));
}

void GatherPiece::locate_interior() const {
  const int lanes = std::min(space_.vector_bytes / 2, kPiecePixels), side = kind_.side;
  const int columns_in_slot = (space_.blocks.slot() + channels_ - 1) / channels_;
  const auto formula = [&](const Exprs& values) {
    Exprs located = kind_.interior->locate(values);
    located.push_back(offset_of(located[0], located[1]));
    return located;
  };
  // Whether each block starts from `least` on, and less than `past` beyond the source's extents.
  const auto starts_within = [&](const Exprs& corner, int least, std::array<int, 2> past) {
    Expr holds = Internal::const_true(lanes);
    for (const int axis : {0, 1}) {
      const Expr count = u32(max(extent_along(axis) + (past[axis] - least), 0));
      holds = holds && cast(UInt(32, lanes), corner[axis]) + -least < each_repeated(count, lanes);
    }
    return holds;
  };
  const Array are_inside = started(code_, 1), are_beyond = started(code_, 1);
  const auto locate_some = [&](const Expr& index) {
    const Expr first = index * lanes;
    Exprs located = together_in_each_lane(code_, lanes, guides_at(first, lanes), formula);
    code_.add(offsets_.store(first, located.back()));
    located.pop_back();
    store_fields(first, located);
    const auto require = [&](const Array& flag, const Expr& holds) {
      code_.add(flag.store(0, flag.load(0) & i32(in_all_lanes(holds))));
    };
    require(are_inside, starts_within(located, 0, {1 - columns_in_slot, 1 - side}));
    require(are_beyond, !starts_within(located, -side, {side + 1, side + 1}));
  };
  // Four copies of this would be a large part of the kernel.
  const int turns = kPiecePixels / lanes;
  code_.loop("located", turns, locate_some,
             turns > 2 ? Internal::ForType::Serial : Internal::ForType::Unrolled);
  code_.when(
      are_inside.load(0) != 0, [&] { code_.add(region_.store(0, int{kInterior})); },
      [&] {
        code_.when(kind_.interior->has_border_value_beyond && are_beyond.load(0) != 0,
                   [&] { code_.add(region_.store(0, int{kBeyond})); });
      });
}

std::vector<Array> GatherPiece::first_rows() const {
  std::vector<Array> rows;
  for (int row = 0; row < kind_.side; ++row)
    rows.push_back(code_.point_to(src_.type(), row_of(buffer_, src_.type(), row).address()));
  return rows;
}

GatheredBlocks::RowOf GatherPiece::rows_in_place() const {
  prefetch_later_rows();
  return [rows = first_rows(), offsets = offsets_](const Expr& pixel, int row) {
    return rows[row].from(offsets.load(pixel));
  };
}

// A block that hangs over the edge is first fetched from inside, and then again with care.
void GatherPiece::fetch_from_anywhere() const {
  const Expr& is_usual = space_.is_usual;
  const Array hangs = code_.allocate(Int(32), kPiecePixels), any = started(code_, i32(!is_usual));
  const Corners corners = {code_.allocate(Int(32), kPiecePixels),
                           code_.allocate(Int(32), kPiecePixels)};
  code_.when(is_usual, [&] {
    locate_anywhere(hangs, corners);
    copy_blocks(kind_.side * channels_);
    if (may_hang_) code_.add(any.store(0, i32(!in_all_lanes(hangs.load(0, kPiecePixels) == 0))));
  });
  code_.when(any.load(0) != 0, [&] {
    const Array border = code_.allocate(src_.type(), channels_);
    for (int channel = 0; channel < channels_; ++channel)
      code_.add(border.store(channel, space_.constants(kind_.border[channel])));
    const Cells cells = {code_.allocate(Int(32), kind_.side * kPiecePixels),
                         code_.allocate(Int(32), kind_.side * kPiecePixels)};
    // A large block hangs wherever it is outside, and a small one only along a wrapped edge.
    const Expr by_vectors = may_hang_ && kind_.side > 2 ? is_usual : Internal::const_false();
    code_.when(by_vectors, [&] { find_cells_by_vectors(corners, cells); });
    code_.loop("careful", kPiecePixels, [&](const Expr& x) {
      code_.when(!is_usual, [&] { locate_one(x, corners); });
      code_.when(may_hang_ ? !is_usual || hangs.load(x) != 0 : Internal::const_true(), [&] {
        code_.when(!by_vectors, [&] { find_cells(x, corners, cells); });
        fetch_carefully(x, cells, border);
      });
    });
  });
}

void GatherPiece::locate_anywhere(const Array& hangs, const Corners& corners) const {
  // A warp locates in f64, of which more lanes would not stay in registers.
  const int lanes = std::min(space_.vector_bytes / (kind_.stand_in ? 4 : 2), kPiecePixels);
  const auto formula = [&](const Exprs& values) {
    Exprs located = kind_.locate(values, false);
    const auto inside = [&](int axis) {
      return may_hang_ ? max(min(located[axis], extent_along(axis) - kind_.side), 0)
                       : located[axis];
    };
    const Expr x = inside(0), y = inside(1);
    const Expr overhang = ((x ^ located[0]) | (y ^ located[1])) & INT32_MAX;
    located.insert(located.end(), {overhang, offset_of(x, y)});
    return located;
  };
  code_.loop("located", kPiecePixels / lanes, [&](const Expr& index) {
    const Expr first = index * lanes;
    Exprs located = together_in_each_lane(code_, lanes, guides_at(first, lanes), formula);
    code_.add(offsets_.store(first, located.back()));
    located.pop_back();
    if (may_hang_) {
      code_.add(hangs.store(first, located.back()));
      for (const int axis : {0, 1}) code_.add(corners[axis].store(first, located[axis]));
    }
    located.pop_back();
    store_fields(first, located);
  });
}

void GatherPiece::locate_one(const Expr& x, const Corners& corners) const {
  const auto formula = [&](const Exprs& values) { return kind_.locate(values, true); };
  const Exprs located = together_in_each_lane(code_, 1, guides_at(x, 1), formula);
  for (const int axis : {0, 1}) code_.add(corners[axis].store(x, located[axis]));
  store_fields(x, located);
}

void GatherPiece::prefetch_later_rows() const {
  prefetch_blocks(code_, {buffer_, src_.type()}, offsets_, channels_,
                  space_.run.elements_ahead(index_, offsets_));
}

// So many elements of each row of each block.
void GatherPiece::copy_blocks(int elements) const {
  const int groups = kind_.side > 2 ? 1 : 2;
  prefetch_later_rows();
  const std::vector<Array> rows = first_rows();
  // Whatever a spare float held before might be subnormal, and so slow to blend.
  const auto padded = [&](const Expr& run) {
    if (!src_.type().is_float()) return run;
    return rearranged(run, space_.blocks.slot(), [&](int i) { return std::min(i, elements - 1); });
  };
  code_.loop("fetched", kPiecePixels / (groups * kFetchedTogether), [&](const Expr& index) {
    for (int group = 0; group < groups; ++group) {
      const Expr x = (index * groups + group) * kFetchedTogether;
      Exprs at;
      for (int i = 0; i < kFetchedTogether; ++i) at.push_back(code_.let(offsets_.load(x + i)));
      for (int row = 0; row < kind_.side; ++row) {
        for (int i = 0; i < kFetchedTogether; ++i)
          code_.add(copies_(x + i, row).store(0, padded(rows[row].load(at[i], elements))));
      }
    }
  });
}

void GatherPiece::find_cells(const Expr& x, const Corners& corners, const Cells& cells) const {
  for (const int axis : {0, 1}) {
    const Exprs found = cells_along(code_, kind_, corners[axis].load(x), extent_along(axis));
    for (int i = 0; i < kind_.side; ++i)
      code_.add(cells[axis].store(i * kPiecePixels + x, found[i]));
  }
}

void GatherPiece::find_cells_by_vectors(const Corners& corners, const Cells& cells) const {
  if (!kind_.stand_in_nearby) return;
  const int lanes = space_.vector_bytes / 4, vectors = kPiecePixels / lanes;
  for (const int axis : {0, 1}) {
    const Expr& extent = extent_along(axis);
    const auto formula = [&](const Exprs& v) {
      return Exprs{select(u32(v[0]) < u32(extent), v[0], kind_.stand_in_nearby(v[0], extent))};
    };
    code_.loop("cells", kind_.side * vectors, [&](const Expr& i) {
      const Expr index = corners[axis].load(i % vectors * lanes, lanes) + i / vectors;
      code_.add(cells[axis].store(i * lanes, in_each_lane(lanes, {index}, formula)[0]));
    });
  }
}

void GatherPiece::fetch_carefully(const Expr& x, const Cells& cells, const Array& border) const {
  Exprs columns, rows;
  for (int i = 0; i < kind_.side; ++i) {
    columns.push_back(code_.let(cells[0].load(i * kPiecePixels + x)));
    rows.push_back(code_.let(cells[1].load(i * kPiecePixels + x)));
  }
  const auto copy_all = [&](bool may_be_border) {
    for (int cell = 0; cell < kind_.side * kind_.side; ++cell) {
      const int row = cell / kind_.side, column = cell % kind_.side;
      const Array inside =
          row_of(buffer_, src_.type(), rows[row]).from(cast<int64_t>(columns[column]) * channels_);
      const Array to = copies_(x, row).from(column * channels_);
      const auto copy = [&](const Array& from) { code_.add(to.store(0, from.load(0, channels_))); };
      code_.when(
          may_be_border ? (columns[column] | rows[row]) < 0 : Internal::const_false(),
          [&] { copy(border); }, [&] { copy(inside); });
    }
  };
  if (kind_.side <= 2) return copy_all(true);
  const Expr ends = columns.front() | columns.back() | rows.front() | rows.back();
  code_.when(ends < 0, [&] { copy_all(true); }, [&] { copy_all(false); });
}

}  // namespace sylvite::gen
