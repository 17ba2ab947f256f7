#include "schedules/cuda/fused_blocks.h"

#include "generators/pipeline/divisor.h"
#include "ops/pipeline_plan.h"
#include "schedules/cuda/fused_tile.h"
#include "schedules/fused/accumulator.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kMostBlocks = 1 << 20, kMostFoldingBlocks = 1024;
constexpr int kMostFields = 4, kFieldBytes = 8;  // Of any fold's wide state.
static_assert(kMostFoldingBlocks * 4 * kMostFields * kFieldBytes == detail::kPartialBytes);

class Builder {
 public:
  Builder(Code& code, const Fusion& fusion, const BlockShape& shape)
      : code_(code), fusion_(fusion), shape_(shape) {}

  void write() {
    code_.keep_to_scalars();
    constants_.work_out(code_, fusion_, false);
    const bool streams = kept_stages(fusion_).empty() && gathers_of(fusion_).empty();
    const std::function<void()> walk = streams ? plan_streaming() : plan_tiles();
    launch(blocks_, streams ? 0 : SharedTiles(fusion_, shape_.tile).bytes, [&] {
      constants_.work_out(code_, fusion_, true);
      for (const Fusion::Folded& folded : fusion_.folded)
        accumulators_.emplace_back(code_, folded.statistic, 1, false);
      walk();
      for_each_total([&](size_t statistic, int index, const States& partials) {
        merge_in_block(statistic, accumulators_[statistic].total(index),
                       [&](const State& total) { partials.store(code_, block_, total); });
      });
    });
    if (!fusion_.folded.empty()) launch(1, 0, [&] { merge_blocks(); });
  }

 private:
  void launch(const Expr& blocks, int64_t tile_bytes, const Code::Body& body) {
    const int merge_bytes = fusion_.folded.empty() ? 0 : shape_.threads * kMostFields * kFieldBytes;
    const int shared_bytes = std::max(static_cast<int>(tile_bytes), merge_bytes);
    launch_blocks(code_, blocks, shape_.threads, shared_bytes, [&](const Launched& own) {
      block_ = own.block;
      thread_ = own.thread;
      shared_ = own.shared;
      body();
    });
  }

  void set_blocks(const Expr& wanted) {
    const int most = fusion_.folded.empty() ? kMostBlocks : kMostFoldingBlocks;
    blocks_ = code_.let(i32(min(wanted, u32(most))));
  }

  // Whether there are three channels, and some number differs between them.
  Expr cycles_by_three() const {
    Expr differs = Internal::const_false();
    for (const Image& stage : fusion_.stages()) {
      if (!cycles(stage)) continue;
      const auto bits = [&](int i) { return bits_of(constants_(stage.as<Uniform>()->numbers[i])); };
      differs =
          differs || (stage.extent().channels == 3 && (bits(0) != bits(1) || bits(0) != bits(2)));
    }
    return differs;
  }

  // Whole steps take what they can of each row, and single pixels the rest. Where rows are not
  // aligned, a step of small elements is four of them, which share their address.
  std::function<void()> plan_streaming() {
    const int wide = shape_.pixels, narrow = wide > 4 ? 4 : 1;
    const Expr are_aligned = code_.let(has_aligned_steps(fusion_, wide));
    const Expr steps = code_.let(select(are_aligned, fusion_.width / wide, 0));
    const Expr fours = code_.let(narrow == 1 ? 0 : select(are_aligned, 0, fusion_.width / narrow));
    const Expr taken = code_.let(steps * wide + fours * narrow),
               rest = code_.let(fusion_.width - taken);
    const Expr items = u32(max(steps + fours, rest)) * u32(fusion_.height);
    set_blocks(select(items == 0, 0, (items - 1) / (shape_.threads * shape_.steps) + 1));
    const auto walk = [this](const StepShape& shape, const Expr& first, const Expr& across) {
      return [=, rows = Divisor(max(across, 1))] {
        share(code_, u32(across) * u32(fusion_.height), u32(block_) * shape_.threads + u32(thread_),
              u32(blocks_) * shape_.threads, [&](const Expr& item) {
                const Expr y = code_.let(rows.quotient(item));
                const Expr x = code_.let(first + i32(item - y * u32(across)) * shape.pixels);
                const std::map<Image, SharedTile> none;
                ThreadStep step(code_, fusion_, constants_, shape, x, i32(y), none, {});
                for (const Fusion::Stored& stored : fusion_.stored) step.store(stored);
                fold(step, x, i32(y));
              });
      };
    };
    const auto by_steps = [&](int pixels, bool is_aligned, const Expr& count) -> Code::Body {
      const Code::Body plain = walk({pixels, is_aligned}, 0, count);
      if (!cycles_through_channels(fusion_)) return plain;
      return [=, by_three = walk({pixels, is_aligned, true}, 0, count)] {
        code_.when(cycles_by_three(), by_three, plain);
      };
    };
    return [=, aligned = by_steps(wide, true, steps), unaligned = by_steps(narrow, false, fours),
            single = walk({}, taken, rest)] {
      aligned();
      if (narrow > 1) unaligned();
      single();
    };
  }

  // LLVM would lift the work of rare branches out of a loop, so only statistics have one.
  std::function<void()> plan_tiles() {
    const TileShape& shape = shape_.tile;
    const Expr across = code_.let(u32(divided_up(fusion_.width, shape.width)));
    const Expr tiles = code_.let(across * u32(divided_up(fusion_.height, shape.height)));
    set_blocks(tiles);
    if (fusion_.folded.empty()) blocks_ = code_.let(i32(tiles));
    const TileJob job{fusion_,
                      constants_,
                      shape,
                      shape_.threads,
                      code_.let(has_aligned_steps(fusion_, shape.pixels)),
                      [this](ThreadStep& step, const Expr& x, const Expr& y) { fold(step, x, y); }};
    return [=, bands = Divisor(max(across, 1))] {
      const auto take = [&](const Expr& tile) {
        const Expr band = code_.let(bands.quotient(tile));
        write_tile(code_, job, {block_, thread_, shared_},
                   {code_.let(i32(tile - band * across) * shape.width),
                    code_.let(i32(band) * shape.height)});
      };
      if (fusion_.folded.empty()) return take(u32(block_));
      share(code_, tiles, u32(block_), u32(blocks_), [&](const Expr& tile) {
        take(tile);
        wait_for_block(code_);
      });
    };
  }

  // Each step is a run of its own.
  void fold(ThreadStep& step, const Expr& x, const Expr& y) {
    const auto index_of = [&](const Expr& mark) {
      return u32(y) * u32(fusion_.width) + u32(x) + u32(mark);
    };
    for (Accumulator& accumulator : accumulators_) {
      accumulator.take(step, 0, {});
      accumulator.end_run([&](const Expr&) { return Run{step.pixels(), index_of}; });
    }
  }

  // Room for `count` of a statistic's states in `memory`, from this many fields' room into it.
  States states_in(const std::string& memory, size_t statistic, int count,
                   int fields_before) const {
    std::vector<Array> fields;
    for (const Expr& field : fusion_.folded[statistic].statistic.fold->identity()) {
      const int bytes = (fields_before + static_cast<int>(fields.size())) * count * kFieldBytes;
      fields.push_back({memory, field.type(), bytes / field.type().bytes()});
    }
    return States(fields);
  }

  void for_each_total(const std::function<void(size_t, int, const States& partials)>& body) {
    for (size_t i = 0; i < fusion_.folded.size(); ++i) {
      for (int index = 0; index < totals_of(fusion_.folded[i].statistic); ++index) {
        const int fields_before = (static_cast<int>(i) * 4 + index) * kMostFields;
        body(i, index, states_in(kPartialsBuffer, i, kMostFoldingBlocks, fields_before));
      }
    }
  }

  // Merges a state from each thread, as a tree. The first thread then calls `finish`.
  void merge_in_block(size_t statistic, const State& own,
                      const std::function<void(const State&)>& finish) {
    const Fold& fold = *fusion_.folded[statistic].statistic.fold;
    const States states = states_in(shared_, statistic, shape_.threads, 0);
    states.store(code_, thread_, own);
    code_.loop("level", __builtin_ctz(shape_.threads), [&](const Expr& level) {
      const Expr half = code_.let(shape_.threads / 2 >> u32(level));
      wait_for_block(code_);
      code_.when(thread_ < half, [&] {
        states.store(code_, thread_, fold.merge(states.load(thread_), states.load(thread_ + half)));
      });
    });
    code_.when(thread_ == 0, [&] { finish(states.load(0)); });
    wait_for_block(code_);
  }

  void merge_blocks() {
    const Expr count = divided_up(max(blocks_ - thread_, 0), shape_.threads);
    for_each_total([&](size_t statistic, int index, const States& partials) {
      const Fusion::Folded& folded = fusion_.folded[statistic];
      merge_in_block(
          statistic,
          merged(code_, *folded.statistic.fold, partials, thread_, count, shape_.threads),
          [&](const State& total) { store_results(code_, fusion_, folded, index, total); });
    });
  }

  Code& code_;
  const Fusion& fusion_;
  BlockShape shape_;
  Constants constants_;
  Expr blocks_, block_, thread_;
  std::string shared_;
  std::vector<Accumulator> accumulators_;
};

}  // namespace

void write_by_blocks(Code& code, const Fusion& fusion, const BlockShape& shape) {
  Builder(code, fusion, shape).write();
}

}  // namespace sylvite::gen
