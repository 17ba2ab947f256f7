#include "schedules/cpu/fused_gather.h"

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
  Builder(Code& code, const Fusion& fusion, const Image& stage, const Exprs& guides)
      : code_(code),
        fusion_(fusion),
        stage_(stage),
        src_(stage.inputs().front()),
        kind_(*stage.as<Gather>()),
        guides_(guides),
        pixels_(guides.front().type().lanes()),
        channels_(src_.fixed_channels()),
        is_padded_(channels_ == 3 && kind_.side == 2) {
    // A pair of three-channel pixels is two runs of four, both within its six elements.
    for (int row = 0; row < kind_.side; ++row) {
      for (const int start : is_padded_ ? std::vector{0, 2} : std::vector{0}) {
        const int length = is_padded_ ? 4 : kind_.side * channels_;
        runs_.push_back({row, start, length, code_.allocate(src_.type(), pixels_ * length)});
      }
    }
    const Exprs located = kind_.locate(Exprs(guides.size(), 0.0F), false);
    for (size_t i = 2; i < located.size(); ++i)
      located_.push_back(code_.allocate(located[i].type(), pixels_));
  }

  Step::Pixels build(const Constants& constants, const Target& target) {
    const int vector_bytes = target.natural_vector_size(UInt(8));
    std::vector<Array> guides;
    for (const Expr& guide : guides_) {
      guides.push_back(code_.allocate(guide.type().element_of(), pixels_));
      code_.add(guides.back().store(0, guide));
    }
    code_.when(
        has_usual_size(fusion_, src_), [&] { fetch_runs(locate(guides, vector_bytes / 2)); },
        [&] { fetch_carefully(guides); });
    return blend(constants, vector_bytes);
  }

 private:
  // Where a pixel of the block starts among the runs.
  std::pair<const Fetched&, int> place_of(int cell) const {
    const int row = cell / kind_.side, column = cell % kind_.side;
    const Fetched& run = runs_[is_padded_ ? cell : row];
    return {run, column * channels_ - run.start};
  }

  static Exprs loaded(const std::vector<Array>& arrays, const Expr& first, int lanes) {
    Exprs values;
    for (const Array& array : arrays) values.push_back(array.load(first, lanes));
    return values;
  }

  // Returns each block's offset in the source.
  Array locate(const std::vector<Array>& guides, int lanes) {
    const Array offsets = code_.allocate(Int(32), pixels_);
    const auto formula = [&](const Exprs& values) {
      Exprs located = kind_.locate(values, false);
      located[1] = located[1] * stride_of(fusion_.buffer_of(src_)) + located[0] * channels_;
      return located;
    };
    code_.loop("located", pixels_ / lanes, [&](const Expr& piece) {
      const Exprs located = in_each_lane(lanes, loaded(guides, piece * lanes, lanes), formula);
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
    code_.loop("fetched", pixels_ / kUnrolledFetches, [&](const Expr& piece) {
      for (int i = 0; i < kUnrolledFetches; i += kFetchedTogether) {
        const Expr x = piece * kUnrolledFetches + i;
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

  void fetch_carefully(const std::vector<Array>& guides) {
    code_.loop("careful", pixels_, [&](const Expr& x) {
      const GatheredPixel found =
          gather_one(code_, fusion_, stage_, kind_.locate(loaded(guides, x, 1), true));
      for (size_t i = 0; i < located_.size(); ++i)
        code_.add(located_[i].store(x, found.located[i]));
      for (size_t cell = 0; cell < found.block.size(); ++cell) {
        const auto [run, first] = place_of(static_cast<int>(cell));
        for (int channel = 0; channel < channels_; ++channel)
          code_.add(run.values.store(x * run.length + first + channel, found.block[cell][channel]));
      }
    });
  }

  Step::Pixels blend(const Constants& constants, int vector_bytes) {
    const int stride = is_padded_ ? 4 : channels_;
    const int count = std::max(vector_bytes / src_.type().bytes() / (stride == 3 ? 4 : stride), 1);
    const int lanes = count * stride;
    Exprs border;
    for (int channel = 0; channel < stride; ++channel)
      border.push_back(constants(kind_.border[channel]));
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
      for (const Expr& field : loaded(located_, piece * count, count))
        operands.push_back(each_repeated(code_.let(field), stride));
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
  Image stage_, src_;
  const Gather& kind_;
  const Exprs& guides_;
  int pixels_, channels_;
  bool is_padded_;
  std::vector<Fetched> runs_;
  std::vector<Array> located_;
};

}  // namespace

Step::Pixels gather_step(Code& code, const Fusion& fusion, const Constants& constants,
                         const Image& stage, const Exprs& guides, const Target& target) {
  return Builder(code, fusion, stage, guides).build(constants, target);
}

}  // namespace sylvite::gen
