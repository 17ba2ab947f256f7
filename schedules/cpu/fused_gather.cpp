#include "schedules/cpu/fused_gather.h"

#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kUnrolledFetches = 8;
constexpr int kFetchedTogether = 4;  // Stores to one cache line in a row can share a cycle.
constexpr int kPrefetchInterval = 8, kPrefetchRows = 10;

// Consecutive elements of one row of a block, as fetched for every pixel of the step.
struct Fetched {
  int row, start, length;
  Array values;
};

class Builder {
 public:
  Builder(Code& code, const Fusion& fusion, const Constants& constants, const Image& stage,
          const Exprs& guides)
      : code_(code),
        fusion_(fusion),
        constants_(constants),
        stage_(stage),
        src_(stage.inputs().front()),
        kind_(*stage.as<Gather>()),
        pixels_(guides.front().type().lanes()),
        channels_(src_.fixed_channels()),
        is_padded_(channels_ == 3 && kind_.side > 1),
        may_hang_(kind_.stand_in && kind_.side > 1) {
    // Each three-channel pixel is a run of four, which lies within the block's row.
    for (int row = 0; row < kind_.side; ++row) {
      for (int column = 0; column < (is_padded_ ? kind_.side : 1); ++column) {
        const int length = is_padded_ ? 4 : kind_.side * channels_;
        runs_.push_back({row, std::min(3 * column, kind_.side * channels_ - length), length,
                         code_.allocate(src_.type(), pixels_ * length)});
      }
    }
    for (const Expr& guide : guides) guides_.push_back(reader_of(guide));
    const Exprs located = kind_.locate(guides_at(0, 1), false);
    for (size_t i = 2; i < located.size(); ++i)
      located_.push_back(code_.allocate(located[i].type(), pixels_));
  }

  // A block that hangs over the edge is first fetched from inside, and then again with care.
  Step::Pixels build(const Target& target) {
    const int vector_bytes = target.natural_vector_size(UInt(8));
    const Expr is_usual = code_.let(has_usual_size(fusion_, stage_));
    const Array hangs = code_.allocate(Int(32), pixels_), any = code_.allocate(Int(32), 1);
    code_.add(any.store(0, cast<int>(!is_usual)));
    code_.when(is_usual, [&] {
      // A warp locates in f64, of which more lanes would not stay in registers.
      fetch_runs(locate(hangs, vector_bytes / (kind_.stand_in ? 4 : 2)));
      if (!may_hang_) return;
      code_.add(any.store(
          0, Internal::VectorReduce::make(Internal::VectorReduce::Max, hangs.load(0, pixels_), 1)));
    });
    code_.when(any.load(0) != 0, [&] {
      code_.loop("careful", pixels_, [&](const Expr& x) {
        code_.when(may_hang_ ? !is_usual || hangs.load(x) != 0 : Internal::const_true(),
                   [&] { fetch_carefully(x); });
      });
    });
    return blend(vector_bytes);
  }

 private:
  using Reader = std::function<Expr(const Expr& first, int lanes)>;

  // A pixel's own column and row need no array.
  Reader reader_of(const Expr& guide) {
    if (guide.type().is_scalar()) return [=](const Expr&, int) { return guide; };
    if (const auto* ramp = guide.as<Internal::Ramp>()) {
      return [x = ramp->base](const Expr& first, int lanes) {
        return counting_from(x + first, lanes);
      };
    }
    const Array values = code_.allocate(guide.type().element_of(), pixels_);
    code_.add(values.store(0, guide));
    return [=](const Expr& first, int lanes) { return values.load(first, lanes); };
  }

  Exprs guides_at(const Expr& first, int lanes) const {
    Exprs values;
    for (const Reader& guide : guides_) values.push_back(guide(first, lanes));
    return with_coefficients(values, stage_, constants_);
  }

  // Where a pixel of the block starts among the runs.
  std::pair<const Fetched&, int> place_of(int cell) const {
    const int row = cell / kind_.side, column = cell % kind_.side;
    const Fetched& run = runs_[is_padded_ ? cell : row];
    return {run, column * channels_ - run.start};
  }

  // Returns each block's offset in the source.
  Array locate(const Array& hangs, int lanes) {
    const Array offsets = code_.allocate(Int(32), pixels_);
    const auto formula = [&](const Exprs& values) {
      Exprs located = kind_.locate(values, false);
      const auto inside = [&](const Expr& first, const Expr& extent) {
        return may_hang_ ? max(min(first, extent - kind_.side), 0) : first;
      };
      const Expr x = inside(located[0], src_.extent().width);
      const Expr y = inside(located[1], src_.extent().height);
      located[0] = ((x ^ located[0]) | (y ^ located[1])) & INT32_MAX;
      located[1] = y * stride_of(fusion_.buffer_of(src_)) + x * channels_;
      return located;
    };
    code_.loop("located", pixels_ / lanes, [&](const Expr& piece) {
      Exprs located = together_in_each_lane(code_, lanes, guides_at(piece * lanes, lanes), formula);
      if (may_hang_) code_.add(hangs.store(piece * lanes, located[0]));
      code_.add(offsets.store(piece * lanes, located[1]));
      for (size_t i = 0; i < located_.size(); ++i)
        code_.add(located_[i].store(piece * lanes, located[i + 2]));
    });
    return offsets;
  }

  void fetch_runs(const Array& offsets) {
    const std::string buffer = fusion_.buffer_of(src_);
    for (int x = 0; x < pixels_; x += kPrefetchInterval) {
      const Array ahead = row_of(buffer, src_.type(), kPrefetchRows).from(offsets.load(x));
      code_.add(prefetch_of(buffer, src_.type(), ahead.first, 0));
    }
    std::vector<Array> rows;
    for (const Fetched& run : runs_) {
      rows.push_back(code_.point_to(
          src_.type(), row_of(buffer, src_.type(), run.row).from(run.start).address()));
    }
    const int unrolled = runs_.size() > 4 ? kFetchedTogether : kUnrolledFetches;
    code_.loop("fetched", pixels_ / unrolled, [&](const Expr& piece) {
      for (int i = 0; i < unrolled; i += kFetchedTogether) {
        const Expr x = piece * unrolled + i;
        Exprs at;
        for (int j = 0; j < kFetchedTogether; ++j) at.push_back(code_.let(offsets.load(x + j)));
        for (size_t run = 0; run < runs_.size(); ++run) {
          const int length = runs_[run].length;
          for (int j = 0; j < kFetchedTogether; ++j)
            code_.add(runs_[run].values.store((x + j) * length, rows[run].load(at[j], length)));
        }
      }
    });
  }

  void fetch_carefully(const Expr& x) {
    const auto formula = [&](const Exprs& values) { return kind_.locate(values, true); };
    const GatheredPixel found =
        gather_one(code_, fusion_, constants_, stage_,
                   together_in_each_lane(code_, 1, guides_at(x, 1), formula));
    for (size_t i = 0; i < located_.size(); ++i) code_.add(located_[i].store(x, found.located[i]));
    for (size_t cell = 0; cell < found.block.size(); ++cell) {
      const auto [run, first] = place_of(static_cast<int>(cell));
      for (int channel = 0; channel < channels_; ++channel)
        code_.add(run.values.store(x * run.length + first + channel, found.block[cell][channel]));
    }
  }

  Step::Pixels blend(int vector_bytes) {
    const int stride = is_padded_ ? 4 : channels_;
    const int bytes = kind_.side > 2 ? 4 : src_.type().bytes();  // A large block is blended in f32.
    const int count = std::max(vector_bytes / bytes / (stride == 3 ? 4 : stride), 1);
    const int lanes = count * stride;
    Exprs border;
    for (int channel = 0; channel < stride; ++channel)
      border.push_back(constants_(kind_.border[channel]));
    const Expr borders = code_.let(rearranged(code_.let(Internal::Shuffle::make_concat(border)),
                                              lanes, [&](int i) { return i % stride; }));
    const auto fields = static_cast<int>(located_.size());
    const auto formula = [&](const Exprs& values) {
      return Exprs{kind_.blend({values.begin(), values.begin() + fields},
                               {values.begin() + fields, values.end() - 1}, values.back())};
    };
    const Array blended = code_.allocate(src_.type(), pixels_ * stride);
    code_.loop(kBlendLoop, pixels_ / count, [&](const Expr& piece) {
      Exprs operands;
      for (const Array& field : located_)
        operands.push_back(each_repeated(code_.let(field.load(piece * count, count)), stride));
      for (int cell = 0; cell < kind_.side * kind_.side; ++cell) {
        const auto [run, first] = place_of(cell);
        const Expr values =
            code_.let(run.values.load(piece * count * run.length, count * run.length));
        operands.push_back(
            rearranged(values, lanes, [&, length = run.length, start = first](int i) {
              return i / stride * length + std::min(start + i % stride, length - 1);
            }));
      }
      operands.push_back(borders);
      code_.add(blended.store(piece * lanes, in_each_lane(lanes, operands, formula)[0]));
    });
    return {code_.let(blended.load(0, pixels_ * stride)), stride};
  }

  Code& code_;
  const Fusion& fusion_;
  const Constants& constants_;
  Image stage_, src_;
  const Gather& kind_;
  int pixels_, channels_;
  bool is_padded_, may_hang_;
  std::vector<Reader> guides_;
  std::vector<Fetched> runs_;
  std::vector<Array> located_;
};

}  // namespace

Step::Pixels gather_step(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& guides, const Target& target) {
  return Builder(code, fusion, constants, stage, guides).build(target);
}

}  // namespace sylvite::gen
