#include "schedules/cuda/fused_blocks.h"

#include "generators/pipeline/divisor.h"
#include "ops/pipeline_plan.h"
#include "schedules/cuda/launch.h"
#include "schedules/fused/accumulator.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kMostBlocks = 1 << 20, kMostFoldingBlocks = 1024;
constexpr int kMostFields = 4, kFieldBytes = 8;  // Of any fold's wide state.
static_assert(kMostFoldingBlocks * 4 * kMostFields * kFieldBytes == detail::kPartialBytes);

// The copies of a kept stage in shared memory, whose pixels count from the tile's corner.
struct SharedTile {
  Kept kept;
  std::vector<Array> copies;
  int width;

  Array at(size_t copy, const Expr& x, const Expr& y) const {
    return copies[copy].from(((y + kept.margin.y) * width + x + kept.margin.x) *
                             kept.stage.fixed_channels());
  }
};

struct Corner {
  Expr x = 0, y = 0;
};

class Reader : public Step {
 public:
  // `tiles` are those that have been filled.
  Reader(Code& code, const Fusion& fusion, const Constants& constants, int pixels, const Expr& x,
         const Expr& y, const std::map<Image, SharedTile>& tiles, const Corner& corner)
      : Step(code, fusion, constants, pixels, x, y), x_(x), y_(y), tiles_(tiles), corner_(corner) {}

  void store(const Fusion::Stored& stored) {
    const Expr values = code_.let(elements(stored.image));
    const int packed = elements_in_word(stored.image), bits = stored.image.type().bits();
    Exprs words(values.type().lanes() / packed);
    for (int i = 0; i < values.type().lanes(); ++i) {
      const Expr element = lane_of(values, i);
      Expr& word = words[i / packed];
      if (packed == 1) word = element;
      if (packed > 1)
        word = (word.defined() ? word : u32(0)) | u32(reinterpret(UInt(bits), element))
                                                      << i % packed * bits;
    }
    code_.add(in_buffer(stored.buffer, stored.image)
                  .store(0, code_.let(Internal::Shuffle::make_concat(words))));
  }

 private:
  static Expr lane_of(const Expr& values, int lane) {
    return rearranged(values, 1, [=](int) { return lane; });
  }

  // An aligned step moves small elements as whole words.
  int elements_in_word(const Image& image) const {
    const int bytes = image.type().bytes();
    return bytes < 4 && pixels() * bytes % 4 == 0 ? 4 / bytes : 1;
  }

  // This step's elements, or their words, of an image in one of the kernel's buffers.
  Array in_buffer(const std::string& buffer, const Image& image) const {
    const int packed = elements_in_word(image);
    const Array row = row_of(buffer, image.type(), y_).from(x_ * image.fixed_channels());
    if (packed > 1)
      return {buffer, UInt(32), row.first >> __builtin_ctz(packed), pixels() / packed};
    return {buffer, image.type(), row.first, image.type().bytes() < 4 ? 1 : pixels()};
  }

  Expr loaded(const std::string& buffer, const Image& image) {
    const int lanes = pixels() * image.fixed_channels(), packed = elements_in_word(image),
              bits = image.type().bits();
    const Expr words = code_.let(in_buffer(buffer, image).load(0, lanes / packed));
    Exprs elements(lanes);
    for (int i = 0; i < lanes; ++i) {
      const Expr word = lane_of(words, i / packed);
      elements[i] = packed == 1
                        ? word
                        : reinterpret(image.type(), cast(UInt(bits), word >> i % packed * bits));
    }
    return Internal::Shuffle::make_concat(elements);
  }

  // A step starts at a multiple of 4, so only with three channels must its numbers be turned.
  Expr cycle_of(const Image& stage) {
    Exprs numbers, turned, lanes;
    for (const Expr& number : stage.as<Uniform>()->numbers) numbers.push_back(constants_(number));
    const Expr &channels = stage.extent().channels, first = code_.let(u32(x_) % 3);
    for (int i = 0; i < 3; ++i)
      turned.push_back(
          code_.let(mux(i32(first), {numbers[i], numbers[(i + 1) % 3], numbers[(i + 2) % 3]})));
    for (int i = 0; i < pixels(); ++i) {
      const Expr fixed =
          select(channels == 1, numbers[0], channels == 2, numbers[i % 2], numbers[i % 4]);
      lanes.push_back(i < kChannelCycle ? code_.let(select(channels == 3, turned[i % 3], fixed))
                                        : lanes[i - kChannelCycle]);
    }
    return Internal::Shuffle::make_concat(lanes);
  }

  Expr recalled(const Image& stage) override {
    const int lanes = pixels() * stage.fixed_channels();
    if (const auto tile = tiles_.find(stage); tile != tiles_.end())
      return tile->second.at(0, x_ - corner_.x, y_ - corner_.y).load(0, lanes);
    if (cycles(stage) && pixels() > 1) return cycle_of(stage);
    const std::string buffer = fusion_.buffer_of(stage);
    return buffer.empty() ? Expr() : loaded(buffer, stage);
  }

  Expr neighbours(const Image& reader, int right, const Expr& down) override {
    const SharedTile& tile = tiles_.at(reader.inputs().front());
    return tile.at(tile.kept.copy_for(reader), x_ - corner_.x + right, y_ - corner_.y + down)
        .load(0, reader.fixed_channels());
  }

  Pixels gathered(const Image& stage, const Exprs& guides) override {
    const int channels = stage.fixed_channels();
    const Exprs operands = with_coefficients(guides, stage, constants_);
    const Array pixel = code_.allocate(stage.type(), channels);
    const auto anywhere = [&] { gather_anywhere(stage, operands, pixel); };
    stage.as<Gather>()->interior ? gather_inside(stage, operands, pixel, anywhere) : anywhere();
    return {code_.let(pixel.load(0, channels)), channels};
  }

  // Most blocks lie inside the source, and need no border and no 64-bit index.
  void gather_inside(const Image& stage, const Exprs& operands, const Array& pixel,
                     const Code::Body& otherwise) {
    const Gather& kind = *stage.as<Gather>();
    const Image& src = stage.inputs().front();
    const int channels = stage.fixed_channels();
    const Exprs located = together_in_each_lane(code_, 1, operands, kind.interior->locate);
    const auto starts_inside = [&](const Expr& start, const Expr& extent) {
      return u32(start) < u32(select(has_usual_size(fusion_, stage), extent - (kind.side - 1), 0));
    };
    const auto blend = [&] {
      const std::string buffer = fusion_.buffer_of(src);
      std::vector<Exprs> blocks(channels);
      for (int y = 0; y < kind.side; ++y) {
        const Expr first =
            u32(located[1] + y) * u32(stride_of(buffer)) + u32(located[0]) * channels;
        const Array row{buffer, src.type(), code_.let(cast<int64_t>(first))};
        for (int i = 0; i < kind.side * channels; ++i)
          blocks[i % channels].push_back(code_.let(row.load(i)));
      }
      for (int i = 0; i < channels; ++i)
        code_.add(
            pixel.store(i, kind.interior->blend({located.begin() + 2, located.end()}, blocks[i])));
    };
    code_.when(starts_inside(located[0], src.extent().width) &&
                   starts_inside(located[1], src.extent().height),
               blend, otherwise);
  }

  void gather_anywhere(const Image& stage, const Exprs& operands, const Array& pixel) {
    const Gather& kind = *stage.as<Gather>();
    std::vector<Array> fields;
    for (const Expr& field : kind.locate(operands, false))
      fields.push_back(code_.allocate(field.type(), 1));
    const auto locate = [&](bool huge) {
      const Exprs values = together_in_each_lane(
          code_, 1, operands, [&](const Exprs& v) { return kind.locate(v, huge); });
      for (size_t i = 0; i < fields.size(); ++i) code_.add(fields[i].store(0, values[i]));
    };
    code_.when(has_usual_size(fusion_, stage), [&] { locate(false); }, [&] { locate(true); });
    Exprs located;
    for (const Array& field : fields) located.push_back(field.load(0));
    const GatheredPixel found = gather_one(code_, fusion_, constants_, stage, located);
    for (int channel = 0; channel < stage.fixed_channels(); ++channel) {
      Exprs block;
      for (const Exprs& cell : found.block) block.push_back(cell[channel]);
      code_.add(
          pixel.store(channel, kind.blend(found.located, block, constants_(kind.border[channel]))));
    }
  }

  Exprs scaled(const Image& stage) override {
    std::vector<Exprs> lanes(stage.fixed_channels());
    for (int i = 0; i < pixels(); ++i) {
      const Exprs pixel = pixel_at(fusion_, stage, x_ + i, y_);
      for (size_t channel = 0; channel < pixel.size(); ++channel)
        lanes[channel].push_back(code_.let(pixel[channel]));
    }
    Exprs planes;
    for (const Exprs& plane : lanes) planes.push_back(Internal::Shuffle::make_concat(plane));
    return planes;
  }

  Expr x_, y_;
  const std::map<Image, SharedTile>& tiles_;
  Corner corner_;
};

class Builder {
 public:
  Builder(Code& code, const Fusion& fusion, const BlockShape& shape)
      : code_(code), fusion_(fusion), shape_(shape), kept_(kept_stages(fusion)) {}

  void write() {
    code_.keep_to_scalars();
    constants_.work_out(code_, fusion_, false);
    const std::vector<Image> stages = fusion_.stages();
    const bool gathers = std::any_of(stages.begin(), stages.end(), [&](const Image& stage) {
      return stage.as<Gather>() != nullptr && fusion_.buffer_of(stage).empty();
    });
    const std::function<void()> walk = kept_.empty() && !gathers ? plan_streaming() : plan_tiles();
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

  // Aligned steps take what they can of each row, and single pixels the rest.
  std::function<void()> plan_streaming() {
    const int wide = shape_.pixels;
    const Expr steps = code_.let(wide == 1 ? 0 : select(fusion_.aligned, fusion_.width / wide, 0));
    const Expr rest = code_.let(fusion_.width - steps * wide);
    set_blocks(divided_up_unsigned(u32(steps + rest) * u32(fusion_.height),
                                   u32(shape_.threads * shape_.steps)));
    const auto walk = [this](int pixels, const Expr& first, const Expr& across) {
      return [=, rows = Divisor(max(across, 1))] {
        share(u32(across) * u32(fusion_.height), u32(block_ * shape_.threads + thread_),
              u32(blocks_ * shape_.threads), [&](const Expr& item) {
                const Expr y = code_.let(rows.quotient(item));
                write_sinks(pixels, code_.let(first + i32(item - y * u32(across)) * pixels), i32(y),
                            {});
              });
      };
    };
    return [=, aligned = walk(wide, 0, steps), single = walk(1, steps * wide, rest)] {
      if (wide > 1) aligned();
      single();
    };
  }

  std::function<void()> plan_tiles() {
    const Expr across = code_.let(u32(divided_up(fusion_.width, shape_.tile_width)));
    const Expr tiles = code_.let(across * u32(divided_up(fusion_.height, shape_.tile_height)));
    set_blocks(tiles);
    return [=] {
      share(tiles, u32(block_), u32(blocks_), [&](const Expr& tile) {
        const Expr band = code_.let(tile / across);
        write_tile({code_.let(i32(tile - band * across) * shape_.tile_width),
                    code_.let(i32(band) * shape_.tile_height)});
      });
    };
  }

  // Each thread's share of a tile and its margin, from the tile's corner.
  void for_each_place(Reach margin, const std::function<void(const Expr&, const Expr&)>& body) {
    const int width = shape_.tile_width + 2 * margin.x, height = shape_.tile_height + 2 * margin.y;
    if (shape_.threads % width == 0 && width * height % shape_.threads == 0) {
      const int rows = shape_.threads / width;
      const Expr x = code_.let(thread_ % width - margin.x),
                 y = code_.let(thread_ / width - margin.y);
      return code_.loop("round", height / rows,
                        [&](const Expr& round) { body(x, code_.let(y + round * rows)); });
    }
    share(u32(width * height), u32(thread_), u32(shape_.threads), [&](const Expr& place) {
      body(code_.let(i32(place % width) - margin.x), code_.let(i32(place / width) - margin.y));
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
    for_each_place({}, [&](const Expr& x, const Expr& y) {
      code_.when(x < fusion_.width - corner.x && y < fusion_.height - corner.y,
                 [&] { write_sinks(1, corner.x + x, corner.y + y, corner); });
    });
    if (!kept_.empty()) wait_for_block(code_);
  }

  // A place so far outside the image that nothing reads it may stand for a pixel that is not in the
  // tile, and is then moved to one that is.
  void fill(const SharedTile& tile, size_t copy, const Corner& corner) {
    const Image& stage = tile.kept.stage;
    const BorderRule& border = tile.kept.copies[copy].border;
    const Reach margin = tile.kept.margin;
    const auto store = [&](const Expr& x, const Expr& y, const Expr& from_x, const Expr& from_y,
                           const Expr& outside) {
      Reader step(code_, fusion_, constants_, 1, from_x, from_y, tiles_, corner);
      for (int channel = 0; channel < stage.fixed_channels(); ++channel) {
        Expr value = code_.let(step.plane(stage, channel));
        if (outside.defined() && Internal::is_const_one(border.constant))
          value = select(outside, cast(stage.type(), border.value[channel]), value);
        code_.add(tile.at(copy, x, y).store(channel, value));
      }
    };
    const auto inside = [&](const Expr& x, const Expr& y) {
      store(x, y, corner.x + x, corner.y + y, {});
    };
    const auto bordered = [&](const Expr& x, const Expr& y) {
      const BorderedIndex column(border, corner.x, x, fusion_.width);
      const BorderedIndex row(border, corner.y, y, fusion_.height);
      const auto within = [&](const Expr& index, const Expr& start, int side, int spare) {
        return code_.let(start + clamp(index - start, -spare, side + spare - 1));
      };
      store(x, y, within(column.index, corner.x, shape_.tile_width, margin.x),
            within(row.index, corner.y, shape_.tile_height, margin.y),
            column.outside || row.outside);
    };
    code_.when(
        corner.x >= margin.x && fusion_.width - corner.x >= shape_.tile_width + margin.x &&
            corner.y >= margin.y && fusion_.height - corner.y >= shape_.tile_height + margin.y,
        [&] { for_each_place(margin, inside); }, [&] { for_each_place(margin, bordered); });
  }

  // Each step is a run of its own.
  void write_sinks(int pixels, const Expr& x, const Expr& y, const Corner& corner) {
    Reader step(code_, fusion_, constants_, pixels, x, y, tiles_, corner);
    for (const Fusion::Stored& stored : fusion_.stored) step.store(stored);
    const auto index_of = [&](const Expr& mark) {
      return u32(y) * u32(fusion_.width) + u32(x) + u32(mark);
    };
    for (Accumulator& accumulator : accumulators_) {
      accumulator.take(step, 0, {});
      accumulator.end_run([&](const Expr&) { return Run{pixels, index_of}; });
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
  Constants constants_;
  Expr blocks_, block_, thread_;
  std::string shared_;
  std::map<Image, SharedTile> tiles_;
  std::vector<Accumulator> accumulators_;
};

}  // namespace

void write_by_blocks(Code& code, const Fusion& fusion, const BlockShape& shape) {
  Builder(code, fusion, shape).write();
}

}  // namespace sylvite::gen
