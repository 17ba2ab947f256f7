#include "schedules/cuda/fused_blocks.h"

#include "generators/pipeline/divisor.h"
#include "ops/pipeline_plan.h"
#include "schedules/cuda/thread_step.h"
#include "schedules/cuda/threads.h"
#include "schedules/fused/accumulator.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kMostBlocks = 1 << 20, kMostFoldingBlocks = 1024;
constexpr int kMostFields = 4, kFieldBytes = 8;  // Of any fold's wide state.
static_assert(kMostFoldingBlocks * 4 * kMostFields * kFieldBytes == detail::kPartialBytes);

std::vector<Image> gathers_of(const Fusion& fusion) {
  std::vector<Image> gathers;
  for (const Image& stage : fusion.stages()) {
    if (stage.as<Gather>() != nullptr && fusion.buffer_of(stage).empty()) gathers.push_back(stage);
  }
  return gathers;
}

class Builder {
 public:
  Builder(Code& code, const Fusion& fusion, const BlockShape& shape)
      : code_(code),
        fusion_(fusion),
        shape_(shape),
        kept_(kept_stages(fusion)),
        gathers_(gathers_of(fusion)) {}

  void write() {
    code_.keep_to_scalars();
    constants_.work_out(code_, fusion_, false);
    const std::function<void()> walk =
        kept_.empty() && gathers_.empty() ? plan_streaming() : plan_tiles();
    launch(blocks_, kept_bytes(kept_, shape_.tile_width, shape_.tile_height), [&] {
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

  // One worker's share of `count` items: every `workers`th, from its own number. All are u32.
  void share(const Expr& count, const Expr& worker, const Expr& workers,
             const Code::LoopBody& body) {
    const Expr rounds = code_.let(i32(divided_up_unsigned(count, workers)));
    code_.loop("round", rounds, [&](const Expr& round) {
      const Expr before = code_.let(u32(round) * workers);
      code_.when(worker < count - before, [&] { body(code_.let(before + worker)); });
    });
  }

  static Expr divided_up_unsigned(const Expr& count, const Expr& divisor) {
    return select(count == 0, u32(0), (count - 1) / divisor + 1);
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
    const Expr steps = code_.let(select(fusion_.aligned, fusion_.width / wide, 0));
    const Expr fours =
        code_.let(narrow == 1 ? 0 : select(fusion_.aligned, 0, fusion_.width / narrow));
    const Expr taken = code_.let(steps * wide + fours * narrow),
               rest = code_.let(fusion_.width - taken);
    set_blocks(divided_up_unsigned(u32(max(steps + fours, rest)) * u32(fusion_.height),
                                   u32(shape_.threads * shape_.steps)));
    const auto walk = [this](const StepShape& shape, const Expr& first, const Expr& across) {
      return [=, rows = Divisor(max(across, 1))] {
        share(u32(across) * u32(fusion_.height), u32(block_) * shape_.threads + u32(thread_),
              u32(blocks_) * shape_.threads, [&](const Expr& item) {
                const Expr y = code_.let(rows.quotient(item));
                const Expr x = code_.let(first + i32(item - y * u32(across)) * shape.pixels);
                ThreadStep step = step_at(x, i32(y), {}, shape);
                write_sinks(step, x, i32(y));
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

  // Rows with gathers go together only as whole pixels, which spares loads and stores.
  Expr has_aligned_pixels() const {
    Expr aligned = Internal::const_true();
    const auto require = [&](const std::string& buffer, const Image& image) {
      const int bytes = image.type().bytes();
      if (buffer.empty() || pixel_alignment(image) == bytes) return;
      const Expr starts = u32(device_address(buffer)) | u32(stride_of(buffer)) * bytes;
      aligned = aligned && (starts & (pixel_alignment(image) - 1)) == 0;
    };
    for (const Image& stage : fusion_.stages()) require(fusion_.buffer_of(stage), stage);
    for (const Image& gather : gathers_)
      require(fusion_.buffer_of(gather.inputs().front()), gather.inputs().front());
    for (const Fusion::Stored& stored : fusion_.stored) require(stored.buffer, stored.image);
    return aligned;
  }

  // LLVM would lift the work of rare branches out of a loop, so only statistics have one.
  std::function<void()> plan_tiles() {
    const Expr across = code_.let(u32(divided_up(fusion_.width, shape_.tile_width)));
    const Expr tiles = code_.let(across * u32(divided_up(fusion_.height, shape_.tile_height)));
    set_blocks(tiles);
    if (!gathers_.empty()) may_go_together_ = code_.let(has_aligned_pixels());
    if (fusion_.folded.empty()) blocks_ = code_.let(i32(tiles));
    return [=, bands = Divisor(max(across, 1))] {
      const auto take = [&](const Expr& tile) {
        const Expr band = code_.let(bands.quotient(tile));
        write_tile({code_.let(i32(tile - band * across) * shape_.tile_width),
                    code_.let(i32(band) * shape_.tile_height)});
      };
      fusion_.folded.empty() ? take(u32(block_)) : share(tiles, u32(block_), u32(blocks_), take);
    };
  }

  ThreadStep step_at(const Expr& x, const Expr& y, const Corner& corner,
                     const StepShape& shape = {}) {
    return {code_, fusion_, constants_, shape, x, y, tiles_, corner};
  }

  // The rows that a thread takes together, of a tile with this margin. Their windows share cells,
  // and their loads overlap.
  int rows_together(Reach margin) const {
    int rows = shape_.rows == 1 ? 1 : shape_.rows + (margin.y % 2 == 1 ? 2 : 0);
    while ((shape_.tile_height + 2 * margin.y) % rows != 0) --rows;
    return rows;
  }

  // Each thread's share of a tile and its margin, from the tile's corner, so many rows at a time.
  void for_each_place(Reach margin, int rows,
                      const std::function<void(const Expr&, const Expr&)>& body) {
    const int width = shape_.tile_width + 2 * margin.x, height = shape_.tile_height + 2 * margin.y;
    share(u32(width * height / rows), u32(thread_), u32(shape_.threads), [&](const Expr& place) {
      body(code_.let(i32(place % width) - margin.x),
           code_.let(i32(place / width) * rows - margin.y));
    });
  }

  // With no branch between the rows, unless they pass the image's end or a gather is near an edge.
  void write_rows(const Expr& x, const Expr& y, int rows, const Corner& corner) {
    const Array left = started(code_, min(fusion_.height - y, rows));
    const auto together = [&] {
      std::vector<ThreadStep> steps;
      for (int row = 0; row < rows; ++row)
        steps.push_back(step_at(x, y + row, corner, {1, !gathers_.empty()}));
      Expr are_plain = Internal::const_true();
      for (const Image& gather : gathers_)
        are_plain = are_plain && ThreadStep::have_plain_blocks(steps, gather);
      code_.when(are_plain, [&] {
        for (ThreadStep& step : steps) step.fetch_plain_blocks();
        for (ThreadStep& step : steps) {
          for (const Image& result : fusion_.results()) step.elements(result);
        }
        for (int row = 0; row < rows; ++row) write_sinks(steps[row], x, y + row);
        code_.add(left.store(0, 0));
      });
    };
    if (rows > 1) code_.when(left.load(0) == rows && may_go_together_, together);
    code_.loop("row", left.load(0), [&](const Expr& row) {
      ThreadStep step = step_at(x, y + row, corner);
      write_sinks(step, x, y + row);
    });
  }

  void write_tile(const Corner& corner) {
    int64_t bytes = 0;
    for (const Kept& kept : kept_) {
      const Type type = kept.stage.type();
      SharedTile tile{kept, {}, shape_.tile_width + 2 * kept.margin.x};
      for (size_t copy = 0; copy < kept.copies.size(); ++copy) {
        tile.copies.push_back({shared_, type, static_cast<int>(bytes / type.bytes())});
        bytes += kept_bytes({kept}, shape_.tile_width, shape_.tile_height) /
                 static_cast<int>(kept.copies.size());
        fill(tile, copy, corner);
      }
      tiles_.emplace(kept.stage, tile);
      wait_for_block(code_);
    }
    const int rows = rows_together({});
    for_each_place({}, rows, [&](const Expr& x, const Expr& y) {
      code_.when(x < fusion_.width - corner.x && y < fusion_.height - corner.y, [&] {
        write_rows(code_.let(corner.x + x), code_.let(corner.y + y), rows, corner);
      });
    });
    if (!fusion_.folded.empty()) wait_for_block(code_);
  }

  // A place so far outside the image that nothing reads it may stand for a pixel that is not in the
  // tile, and is then moved to one that is.
  void fill(const SharedTile& tile, size_t copy, const Corner& corner) {
    const Image& stage = tile.kept.stage;
    const BorderRule& border = tile.kept.copies[copy].border;
    const Reach margin = tile.kept.margin;
    const int rows = rows_together(margin), channels = stage.fixed_channels();
    const auto pixel_at = [&](const Expr& x, const Expr& y) {
      ThreadStep step = step_at(x, y, corner);
      Exprs pixel(channels);
      for (int i = 0; i < channels; ++i) pixel[i] = held(code_, step.plane(stage, i));
      return pixel;
    };
    const auto store = [&](const Expr& x, const Expr& y, const Exprs& pixel) {
      for (int i = 0; i < channels; ++i) code_.add(tile.at(copy, x, y).store(i, pixel[i]));
    };
    const auto inside = [&](const Expr& x, const Expr& y) {
      std::vector<Exprs> pixels(rows);
      for (int row = 0; row < rows; ++row) pixels[row] = pixel_at(corner.x + x, corner.y + y + row);
      for (int row = 0; row < rows; ++row) store(x, y + row, pixels[row]);
    };
    const auto bordered = [&](const Expr& x, const Expr& y) {
      const BorderedIndex column(border, corner.x, x, fusion_.width);
      const BorderedIndex row(border, corner.y, y, fusion_.height);
      const auto within = [&](const Expr& index, const Expr& start, int side, int spare) {
        return code_.let(start + clamp(index - start, -spare, side + spare - 1));
      };
      Exprs pixel = pixel_at(within(column.index, corner.x, shape_.tile_width, margin.x),
                             within(row.index, corner.y, shape_.tile_height, margin.y));
      for (int i = 0; i < channels && Internal::is_const_one(border.constant); ++i)
        pixel[i] =
            select(column.outside || row.outside, cast(stage.type(), border.value[i]), pixel[i]);
      store(x, y, pixel);
    };
    code_.when(
        corner.x >= margin.x && fusion_.width - corner.x >= shape_.tile_width + margin.x &&
            corner.y >= margin.y && fusion_.height - corner.y >= shape_.tile_height + margin.y,
        [&] { for_each_place(margin, rows, inside); },
        [&] { for_each_place(margin, 1, bordered); });
  }

  // Each step is a run of its own.
  void write_sinks(ThreadStep& step, const Expr& x, const Expr& y) {
    for (const Fusion::Stored& stored : fusion_.stored) step.store(stored);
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
  std::vector<Kept> kept_;
  std::vector<Image> gathers_;
  Constants constants_;
  Expr blocks_, block_, thread_;
  Expr may_go_together_ = Internal::const_true();
  std::string shared_;
  std::map<Image, SharedTile> tiles_;
  std::vector<Accumulator> accumulators_;
};

}  // namespace

void write_by_blocks(Code& code, const Fusion& fusion, const BlockShape& shape) {
  Builder(code, fusion, shape).write();
}

}  // namespace sylvite::gen
