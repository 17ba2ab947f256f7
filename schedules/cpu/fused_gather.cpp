#include "schedules/cpu/fused_gather.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/gathered_blocks.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"
#include "schedules/knob.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::i64;
using ConciseCasts::u32;
using Internal::VectorReduce;

constexpr int kFetchedTogether = 4;  // Stores to one cache line in a row can share a cycle.
constexpr int kPrefetchRows = 10, kRowsForRetry = 8;

// Where all of a step's blocks lie.
enum Region { kAnywhere, kInterior, kBeyond };

class Builder {
 public:
  Builder(Code& code, const Fusion& fusion, const Constants& constants, const Image& stage,
          const Exprs& guides, Array remembered, const Target& target)
      : code_(code),
        fusion_(fusion),
        constants_(constants),
        stage_(stage),
        src_(stage.inputs().front()),
        kind_(*stage.as<Gather>()),
        pixels_(guides.front().type().lanes()),
        channels_(src_.fixed_channels()),
        vector_bytes_(target.natural_vector_size(UInt(8))),
        may_hang_(kind_.stand_in && kind_.side > 1),
        guides_(readers_of(guides)),
        remembered_(std::move(remembered)),
        offsets_(code.allocate(Int(32), pixels_)),
        blocks_(code, constants, stage, pixels_, field_types(), target) {}

  Step::Pixels build() {
    const Expr is_usual = code_.let(has_usual_size(fusion_, stage_));
    const Array found = code_.allocate(Int(32), 1);
    code_.add(found.store(0, int{kAnywhere}));
    // A step that crosses the source's edge, or lies beyond it, mostly has others like it below.
    const Array rows_to_wait = remembered_.from(1);
    const Expr waits = code_.let(rows_to_wait.load(0));
    if (kind_.interior) {
      const Expr skips = kind_.interior->keeps_lines && kind_.interior->has_border_value_beyond;
      code_.when(is_usual && skips && waits != 0, [&] { look_beyond(found); });
      code_.when(is_usual && waits <= 0 && found.load(0) != int{kBeyond},
                 [&] { locate_interior(found); });
      code_.add(rows_to_wait.store(0, select(found.load(0) == int{kAnywhere},
                                             (max(waits, 0) + kRowsForRetry - 1) % kRowsForRetry,
                                             found.load(0) == int{kBeyond}, -1, 0)));
    }
    const Expr region = code_.let(found.load(0)), is_interior = region == int{kInterior};
    code_.when(
        region == int{kBeyond}, [&] { blocks_.fill_with_border(); },
        [&] {
          code_.when(
              is_interior, [&] { fetch(blocks_.slot(), kind_.side > 2 ? 1 : 2); },
              [&] { fetch_from_anywhere(is_usual); });
          blocks_.blend(is_interior);
        });
    return blocks_.result();
  }

 private:
  // The columns and the rows of each pixel's block, as (pixel, cell). -1 stands for the border
  // value.
  using Cells = std::array<Array, 2>;
  using Reader = std::function<Expr(const Expr& first, int lanes)>;

  // A pixel's own column and row need no array.
  std::vector<Reader> readers_of(const Exprs& guides) {
    std::vector<Reader> readers;
    for (const Expr& guide : guides) {
      if (guide.type().is_scalar()) {
        readers.emplace_back([=](const Expr&, int) { return guide; });
      } else if (const auto* ramp = guide.as<Internal::Ramp>()) {
        readers.emplace_back([x = ramp->base](const Expr& first, int lanes) {
          return counting_from(x + first, lanes);
        });
      } else {
        const Array values = code_.allocate(guide.type().element_of(), pixels_);
        code_.add(values.store(0, guide));
        readers.emplace_back(
            [=](const Expr& first, int lanes) { return values.load(first, lanes); });
      }
    }
    return readers;
  }

  Exprs guides_at(const Expr& first, int lanes) const {
    Exprs values;
    for (const Reader& guide : guides_) values.push_back(guide(first, lanes));
    return with_coefficients(values, stage_, constants_);
  }

  std::vector<Type> field_types() const {
    const Exprs located = kind_.locate(guides_at(0, 1), false);
    std::vector<Type> types;
    for (size_t i = 2; i < located.size(); ++i) types.push_back(located[i].type());
    return types;
  }

  // Unsigned, since a block that is outside may be anywhere.
  Expr offset_of(const Expr& x, const Expr& y) const {
    return i32(u32(y) * u32(stride_of(fusion_.buffer_of(src_))) + u32(x) * channels_);
  }

  // The values after the first two are a block's fields.
  void store_fields(const Expr& first, const Exprs& located) {
    for (size_t i = 2; i < located.size(); ++i)
      code_.add(blocks_.field(i - 2).store(first, located[i]));
  }

  // Finds a step to be beyond the source from its ends alone, where both lie past one side.
  void look_beyond(const Array& region) {
    Exprs guides;
    for (const Reader& guide : guides_) {
      const Expr first = guide(0, 1), last = guide(pixels_ - 1, 1);
      guides.push_back(Internal::Shuffle::make_concat({first, last}));
    }
    const Exprs ends = together_in_each_lane(
        code_, 2, with_coefficients(guides, stage_, constants_), [&](const Exprs& values) {
          const Exprs located = kind_.interior->locate(values);
          const auto bit = [](const Expr& holds, int place) {
            return select(holds, 1 << place, 0);
          };
          const int margin = kind_.side + 1, most = kind_.most_usual_side;
          Expr sides = 0, is_near = Internal::const_true();
          for (const int axis : {0, 1}) {
            sides = sides | bit(located[axis] < -margin, 2 * axis) |
                    bit(located[axis] > extent_along(axis) + margin, 2 * axis + 1);
            is_near = is_near && located[axis] > -most && located[axis] < most;
          }
          return Exprs{select(is_near, sides, 0)};
        });
    const auto end = [&](int i) { return Internal::Shuffle::make_extract_element(ends[0], i); };
    code_.when((end(0) & end(1)) != 0, [&] { code_.add(region.store(0, int{kBeyond})); });
  }

  // Locates as if every block were inside, and keeps each lane's least and greatest x and y.
  void locate_interior(const Array& region) {
    const int lanes = vector_bytes_ / 4;
    const Array ends = code_.allocate(Int(32), 4 * lanes);
    const auto least = [&](int axis) { return ends.load(axis * lanes, lanes); };
    const auto most = [&](int axis) { return ends.load((2 + axis) * lanes, lanes); };
    for (int i = 0; i < 4; ++i)
      code_.add(ends.store(i * lanes, each_repeated(i < 2 ? INT32_MAX : INT32_MIN, lanes)));
    const auto formula = [&](const Exprs& values) {
      Exprs located = kind_.interior->locate(values);
      located.push_back(offset_of(located[0], located[1]));
      return located;
    };
    code_.loop("interior", pixels_ / (2 * lanes), [&](const Expr& piece) {
      const Expr first = piece * (2 * lanes);
      Exprs located = together_in_each_lane(code_, 2 * lanes, guides_at(first, 2 * lanes), formula);
      code_.add(offsets_.store(first, located.back()));
      located.pop_back();
      store_fields(first, located);
      for (const int axis : {0, 1}) {
        const Expr low = rearranged(located[axis], lanes, [](int i) { return i; });
        const Expr high = rearranged(located[axis], lanes, [&](int i) { return lanes + i; });
        code_.add(ends.store(axis * lanes, min(least(axis), min(low, high))));
        code_.add(ends.store((2 + axis) * lanes, max(most(axis), max(low, high))));
      }
    });
    const auto all = [](const Expr& holds) {
      return VectorReduce::make(VectorReduce::And, holds, 1);
    };
    const Expr &width = src_.extent().width, &height = src_.extent().height;
    const int columns_in_slot = (blocks_.slot() + channels_ - 1) / channels_, side = kind_.side;
    code_.when(
        all(min(least(0), least(1)) >= 0 && most(0) <= width - columns_in_slot &&
            most(1) <= height - side),
        [&] { code_.add(region.store(0, int{kInterior})); },
        [&] {
          const Expr is_beyond = all(most(0) < -side || least(0) > width + side ||
                                     most(1) < -side || least(1) > height + side);
          code_.when(kind_.interior->has_border_value_beyond && is_beyond,
                     [&] { code_.add(region.store(0, int{kBeyond})); });
        });
  }

  // A block that hangs over the edge is first fetched from inside, and then again with care.
  void fetch_from_anywhere(const Expr& is_usual) {
    const Array hangs = code_.allocate(Int(32), pixels_), any = code_.allocate(Int(32), 1);
    const std::array<Array, 2> corners = {code_.allocate(Int(32), pixels_),
                                          code_.allocate(Int(32), pixels_)};
    code_.add(any.store(0, cast<int>(!is_usual)));
    code_.when(is_usual, [&] {
      locate(hangs, corners);
      fetch(kind_.side * channels_, kind_.interior ? 1 : 2);
      if (may_hang_)
        code_.add(any.store(0, VectorReduce::make(VectorReduce::Max, hangs.load(0, pixels_), 1)));
    });
    code_.when(any.load(0) != 0, [&] {
      const Array border = code_.allocate(src_.type(), channels_);
      for (int channel = 0; channel < channels_; ++channel)
        code_.add(border.store(channel, constants_(kind_.border[channel])));
      const Cells cells = {code_.allocate(Int(32), kind_.side * pixels_),
                           code_.allocate(Int(32), kind_.side * pixels_)};
      // A large block hangs wherever it is outside, and a small one only along a wrapped edge.
      const Expr by_vectors = may_hang_ && kind_.side > 2 ? is_usual : Internal::const_false();
      code_.when(by_vectors, [&] { find_cells_by_vectors(corners, cells); });
      code_.loop("careful", pixels_, [&](const Expr& x) {
        code_.when(!is_usual, [&] { locate_one(x, corners); });
        code_.when(may_hang_ ? !is_usual || hangs.load(x) != 0 : Internal::const_true(), [&] {
          code_.when(!by_vectors, [&] { find_cells(x, corners, cells); });
          fetch_carefully(x, cells, border);
        });
      });
    });
  }

  void locate(const Array& hangs, const std::array<Array, 2>& corners) {
    // A warp locates in f64, of which more lanes would not stay in registers.
    const int lanes = vector_bytes_ / (kind_.stand_in ? 4 : 2);
    const auto formula = [&](const Exprs& values) {
      Exprs located = kind_.locate(values, false);
      const auto inside = [&](const Expr& first, const Expr& extent) {
        return may_hang_ ? max(min(first, extent - kind_.side), 0) : first;
      };
      const Expr x = inside(located[0], src_.extent().width);
      const Expr y = inside(located[1], src_.extent().height);
      const Expr overhang = ((x ^ located[0]) | (y ^ located[1])) & INT32_MAX;
      located.insert(located.end(), {overhang, offset_of(x, y)});
      return located;
    };
    code_.loop("located", pixels_ / lanes, [&](const Expr& piece) {
      Exprs located = together_in_each_lane(code_, lanes, guides_at(piece * lanes, lanes), formula);
      code_.add(offsets_.store(piece * lanes, located.back()));
      located.pop_back();
      if (may_hang_) {
        code_.add(hangs.store(piece * lanes, located.back()));
        for (const int axis : {0, 1}) code_.add(corners[axis].store(piece * lanes, located[axis]));
      }
      located.pop_back();
      store_fields(piece * lanes, located);
    });
  }

  // Later rows are taken to go down the source, unless this one has gone up from the row above.
  void prefetch_later_rows() {
    const Expr middle = code_.let(offsets_.load(pixels_ / 2));
    const Expr stride = i64(stride_of(fusion_.buffer_of(src_)));
    const Expr rises = i64(remembered_.load(0)) - middle > stride / 2;
    const Expr ahead = code_.let(stride * select(rises, -kPrefetchRows, kPrefetchRows));
    code_.add(remembered_.store(0, middle));
    const int interval = std::min(8, power_of_two_within(64 / (channels_ * src_.type().bytes())));
    for (int x = 0; x < pixels_; x += interval)
      code_.add(prefetch_of(fusion_.buffer_of(src_), src_.type(), offsets_.load(x) + ahead, 0));
  }

  // So many elements of each row of each block, in a loop of so many groups.
  void fetch(int elements, int groups) {
    const std::string buffer = fusion_.buffer_of(src_);
    prefetch_later_rows();
    std::vector<Array> rows;
    for (int row = 0; row < kind_.side; ++row)
      rows.push_back(code_.point_to(src_.type(), row_of(buffer, src_.type(), row).address()));
    code_.loop("fetched", pixels_ / (groups * kFetchedTogether), [&](const Expr& piece) {
      for (int group = 0; group < groups; ++group) {
        const Expr x = (piece * groups + group) * kFetchedTogether;
        Exprs at;
        for (int i = 0; i < kFetchedTogether; ++i) at.push_back(code_.let(offsets_.load(x + i)));
        for (int row = 0; row < kind_.side; ++row) {
          for (int i = 0; i < kFetchedTogether; ++i)
            code_.add(blocks_.row_of_block(x + i, row).store(0, rows[row].load(at[i], elements)));
        }
      }
    });
  }

  void locate_one(const Expr& x, const std::array<Array, 2>& corners) {
    const auto formula = [&](const Exprs& values) { return kind_.locate(values, true); };
    const Exprs located = together_in_each_lane(code_, 1, guides_at(x, 1), formula);
    for (const int axis : {0, 1}) code_.add(corners[axis].store(x, located[axis]));
    store_fields(x, located);
  }

  const Expr& extent_along(int axis) const {
    return axis == 0 ? src_.extent().width : src_.extent().height;
  }

  void find_cells(const Expr& x, const std::array<Array, 2>& corners, const Cells& cells) {
    for (const int axis : {0, 1}) {
      const Exprs found = cells_along(code_, kind_, corners[axis].load(x), extent_along(axis));
      for (int i = 0; i < kind_.side; ++i) code_.add(cells[axis].store(i * pixels_ + x, found[i]));
    }
  }

  void find_cells_by_vectors(const std::array<Array, 2>& corners, const Cells& cells) {
    if (!kind_.stand_in_nearby) return;
    const int lanes = vector_bytes_ / 4, pieces = pixels_ / lanes;
    for (const int axis : {0, 1}) {
      const Expr& extent = extent_along(axis);
      const auto formula = [&](const Exprs& v) {
        return Exprs{select(u32(v[0]) < u32(extent), v[0], kind_.stand_in_nearby(v[0], extent))};
      };
      code_.loop("cells", kind_.side * pieces, [&](const Expr& i) {
        const Expr index = corners[axis].load(i % pieces * lanes, lanes) + i / pieces;
        code_.add(cells[axis].store(i * lanes, in_each_lane(lanes, {index}, formula)[0]));
      });
    }
  }

  void fetch_carefully(const Expr& x, const Cells& cells, const Array& border) {
    Exprs columns, rows;
    for (int i = 0; i < kind_.side; ++i) {
      columns.push_back(code_.let(cells[0].load(i * pixels_ + x)));
      rows.push_back(code_.let(cells[1].load(i * pixels_ + x)));
    }
    const auto copy_all = [&](bool may_be_border) {
      for (int cell = 0; cell < kind_.side * kind_.side; ++cell) {
        const int row = cell / kind_.side, column = cell % kind_.side;
        const Array inside = row_of(fusion_.buffer_of(src_), src_.type(), rows[row])
                                 .from(cast<int64_t>(columns[column]) * channels_);
        const Array to = blocks_.row_of_block(x, row).from(column * channels_);
        const auto copy = [&](const Array& from) {
          code_.add(to.store(0, from.load(0, channels_)));
        };
        code_.when(
            may_be_border ? (columns[column] | rows[row]) < 0 : Internal::const_false(),
            [&] { copy(border); }, [&] { copy(inside); });
      }
    };
    if (kind_.side <= 2) return copy_all(true);
    const Expr ends = columns.front() | columns.back() | rows.front() | rows.back();
    code_.when(ends < 0, [&] { copy_all(true); }, [&] { copy_all(false); });
  }

  Code& code_;
  const Fusion& fusion_;
  const Constants& constants_;
  Image stage_, src_;
  const Gather& kind_;
  int pixels_, channels_, vector_bytes_;
  bool may_hang_;
  std::vector<Reader> guides_;
  Array remembered_, offsets_;
  GatheredBlocks blocks_;
};

}  // namespace

Step::Pixels gather_step(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& guides, const Array& remembered,
                         const Target& target) {
  return Builder(code, fusion, constants, stage, guides, remembered, target).build();
}

}  // namespace sylvite::gen
