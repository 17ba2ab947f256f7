#include "schedules/cuda/resample_tiles.h"

#include "ops/resize_axis.h"
#include "schedules/cuda/threads.h"
#include "schedules/cuda/tile_weights.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreadsShift = 8, kThreads = 1 << kThreadsShift, kWarps = kThreads / kWarp;
constexpr int kMostWords = 5000;
constexpr int kWidestShift = 7, kHighestShift = 6, kMostHalvings = 11;
// Tiles of under 128 pixels are only for windows that need the room.
constexpr int kMostHalvingsForBlocks = 6;
// A thread works on so many values at once, which share their weights.
constexpr int kTogetherShift = 2, kTogether = 1 << kTogetherShift;

struct TileShape {
  // A tile's height and width are halved in turn.
  explicit TileShape(const Expr& halvings)
      : across_shift(kWidestShift - halvings / 2), down_shift(kHighestShift - (halvings + 1) / 2) {}

  Expr width() const { return 1 << u32(across_shift); }
  Expr height() const { return 1 << u32(down_shift); }
  Expr across(const ResampleOutput& dst) const {
    return ((dst.width - 1) >> u32(across_shift)) + 1;
  }
  Expr count(const ResampleOutput& dst) const {
    return across(dst) * (((dst.height - 1) >> u32(down_shift)) + 1);
  }

  Expr across_shift, down_shift;
};

// With no plan, each works out its own weights in f64, so a Jetson wants no more than fill it.
Expr enough_blocks(Code& code) {
  return multiprocessors(code) * 9 / 2;
}

Expr most_taps(const Resample& how) {
  return max(how.across.taps, how.down.taps);
}

// The u64 of shared memory that a tile takes, as an f32, since they may be any number.
Expr words_for(const Resample& how, const TileShape& shape, const Expr& kept_pixel_bytes) {
  const Expr width = f32(shape.width()), height = f32(shape.height());
  // With a few pixels more, for rounding and for chroma that lies between them.
  const auto span = [](const Resample::Axis& axis, const Expr& outputs) {
    return (outputs - 1) * f32(axis.from) / f32(axis.to) + f32(axis.taps) + 8;
  };
  const Expr between =
      select(how.across_first, width * span(how.down, height), height * span(how.across, width));
  const auto of_both = [&](const auto& words) {
    return words(width, f32(how.across.taps)) + words(height, f32(how.down.taps));
  };
  const Expr words = of_both(TileWeights::kept_words) + 1 +
                     max(of_both(TileWeights::passing_words), between * f32(kept_pixel_bytes) / 8);
  return select(max(how.across.bits, how.down.bits) > detail::kMostWeightBits, 2.0F * kMostWords,
                words);
}

// On the host: the largest tile that fits and that leaves enough blocks. `words` gives its memory.
void with_tiles(Code& code, const ResampleOutput& dst, const Expr& least_tiles,
                const std::function<Expr(const TileShape&)>& words,
                const std::function<void(const TileShape&, const Expr& bytes)>& body,
                const Code::Body& otherwise) {
  const Array halvings = started(code, 0), taken = started(code, 0.0F);
  code.loop("halving", kMostHalvings + 1, [&](const Expr& turn) {
    code.when(halvings.load(0) == turn, [&] {
      const TileShape shape(turn);
      code.add(taken.store(0, words(shape)));
      const Expr are_few = turn < kMostHalvingsForBlocks && shape.count(dst) < least_tiles;
      code.add(halvings.store(0, turn + i32(taken.load(0) > kMostWords || are_few)));
    });
  });
  const Expr chosen = code.let(halvings.load(0));
  code.when(
      chosen <= kMostHalvings, [&] { body(TileShape(chosen), code.let(8 * i32(taken.load(0)))); },
      otherwise);
}

// Some rows of elements, in the source, in shared memory or in the output.
using Rows = std::function<Array(const Expr& row)>;

// The same elements, from a start that is worked out once.
Array with_named_start(Code& code, const Array& line) {
  return {line.name, line.type, code.let(line.first)};
}

class Tile {
 public:
  // `index` counts an output's tiles, and `memory` is of u64.
  Tile(Code& code, const ResampleJob& job, const ResampleOutput& dst, const TileShape& shape,
       const Expr& index, const Expr& thread, const Array& memory)
      : code_(code),
        job_(job),
        shape_(shape),
        thread_(thread),
        passing_(memory.from(code.let(columns_words(TileWeights::kept_words) +
                                      TileWeights::kept_words(shape.height(), job.how.down.taps)))),
        columns(code, job, job.how.across, shape.across_shift, memory, passing_),
        rows(code, job, job.how.down, shape.down_shift,
             memory.from(columns_words(TileWeights::kept_words)),
             passing_.from(columns_words(TileWeights::passing_words))) {
    const auto [band, column] = split(code, index, shape.across(dst));
    left = code.let(column * shape.width());
    top = code.let(band * shape.height());
    width = code.let(min(dst.width - left, shape.width()));
    height = code.let(min(dst.height - top, shape.height()));
  }

  void copy_planned(const PlannedWeights& plan) const {
    columns.copy_planned(plan.across, left, thread_, kThreads);
    rows.copy_planned(plan.down, top, kThreads - 1 - thread_, kThreads);
    wait_for_block(code_);
  }

  // With no plan, this comes first, and then weigh().
  void locate() const {
    for_each_entry([&](const Expr& entry) { columns.locate(entry, i64(left) - job_.left + entry); },
                   [&](const Expr& entry) { rows.locate(entry, i64(top) - job_.top + entry); });
  }

  void weigh() const {
    columns.weigh_taps(thread_, kThreads);
    rows.weigh_taps(kThreads - 1 - thread_, kThreads);
    wait_for_block(code_);
    for_each_entry([&](const Expr& entry) { columns.normalize(entry); },
                   [&](const Expr& entry) { rows.normalize(entry); });
  }

  // It takes the place of what weigh() no longer needs.
  Array between() const {
    return {passing_.name, job_.type, passing_.first * (8 / job_.type.bytes())};
  }

  // For so many elements of each of the tile's rows. A warp takes a piece of one row at a time.
  void go_down(const Rows& from, const Rows& to, const Expr& elements) const {
    constexpr int kPiece = kTogether * kWarp;
    const Expr warp = warp_of(thread_), pieces = divided_up(elements, kPiece) * shape_.height();
    code_.loop("piece", divided_up(pieces - warp, kWarps), [&](const Expr& turn) {
      const Expr piece = code_.let(turn * kWarps + warp),
                 row = code_.let(piece & (shape_.height() - 1));
      const Expr first = code_.let((piece >> u32(shape_.down_shift)) * kPiece + lane_of(thread_));
      const Expr spare = code_.let(elements - 1 - first);
      const auto take = [&](const std::function<Expr(int)>& offset_of, bool are_all_inside) {
        Exprs offsets(kTogether);
        for (int i = 0; i < kTogether; ++i) offsets[i] = code_.let(offset_of(i));
        const Exprs sums = rows.sums(row, kTogether, [&](const Expr& y) {
          const Array start = with_named_start(code_, from(y).from(first));
          Exprs values(kTogether);
          for (int i = 0; i < kTogether; ++i) values[i] = code_.let(start.load(offsets[i]));
          return values;
        });
        const Array start = with_named_start(code_, to(row).from(first));
        for (int i = 0; i < kTogether; ++i)
          code_.when(Expr(are_all_inside) != 0 || i * kWarp <= spare,
                     [&] { code_.add(start.store(i * kWarp, sums[i])); });
      };
      code_.when(row < height && spare >= 0, [&] {
        code_.when(
            spare + lane_of(thread_) >= kPiece - 1,
            [&] { take([](int i) { return i * kWarp; }, true); },
            [&] { take([&](int i) { return min(i * kWarp, spare); }, false); });
      });
    });
  }

  // Shares out the elements of the tile's columns, in so many rows, by groups of 2^shift rows.
  void for_each_element(const Expr& count, const Expr& shift,
                        const std::function<void(const Expr& element, const Expr& column,
                                                 const Expr& row)>& body) const {
    const Expr& channels = job_.channels;
    for_each_line((((count - 1) >> u32(shift)) + 1) * channels, [&](const Expr& line) {
      const Expr group = code_.let(pixel_of(line, channels));
      const Expr element = code_.let((line - group * channels) * shape_.width() + own_column());
      const Expr column = code_.let(pixel_of(element, channels));
      code_.when(column < width, [&] { body(element, column, code_.let(group << u32(shift))); });
    });
  }

  void go_across(const Rows& from, const Rows& to, const Expr& count) const {
    const Expr& channels = job_.channels;
    for_each_element(
        count, kTogetherShift, [&](const Expr& element, const Expr& column, const Expr& row) {
          std::vector<Array> lines;
          for (int i = 0; i < kTogether; ++i) {
            const Array line = from(min(row + i, count - 1)).from(element - column * channels);
            lines.push_back(with_named_start(code_, line));
          }
          const auto values = [&](const Expr& x) {
            Exprs all;
            for (const Array& line : lines) all.push_back(held(code_, line.load(x * channels)));
            return all;
          };
          const Exprs sums = columns.sums(column, kTogether, values);
          for (int i = 0; i < kTogether; ++i)
            code_.when(row + i < count, [&] { code_.add(to(row + i).store(element, sums[i])); });
        });
  }

  // Shares out so many lines, each of which takes as many threads as the tile is wide.
  void for_each_line(const Expr& count, const Code::LoopBody& body) const {
    const Expr own = thread_ >> u32(shape_.across_shift),
               apart = kThreads >> u32(shape_.across_shift);
    code_.loop("line", (count - own + (apart - 1)) >> u32(kThreadsShift - shape_.across_shift),
               [&](const Expr& turn) { body(code_.let(turn * apart + own)); });
  }
  // The thread's place in its line.
  Expr own_column() const { return code_.let(thread_ & (shape_.width() - 1)); }

 private:
  Expr columns_words(Expr (*words)(const Expr&, const Expr&)) const {
    return words(shape_.width(), job_.how.across.taps);
  }

  // Columns and rows go to different warps. The block then waits.
  void for_each_entry(const Code::LoopBody& of_column, const Code::LoopBody& of_row) const {
    code_.when(thread_ < shape_.width(), [&] { of_column(thread_); });
    code_.when(kThreads - 1 - thread_ < shape_.height(), [&] { of_row(kThreads - 1 - thread_); });
    wait_for_block(code_);
  }

  Code& code_;
  const ResampleJob& job_;
  const TileShape& shape_;
  Expr thread_;
  Array passing_;

 public:
  TileWeights columns, rows;
  Expr left, top, width, height;
};

Rows rows_of(Code& code, const ResampleJob& job, const ResampleJob::Plane& plane,
             const Expr& element) {
  const Array source = code.point_to(job.type, plane.address + u64(element) * job.type.bytes());
  const Expr pitch = code.let(plane.pitch), shift = code.let(u32(plane.shift_y));
  return [=](const Expr& y) { return source.from(i64((y + job.phase_y) >> shift) * i64(pitch)); };
}

// A fine value from a window of one or two pixels a side, down first. `cell` takes a column and a
// row.
Expr blended(const Tile& tile, const TileWeights::Window& across, const TileWeights::Window& down,
             const std::function<Expr(size_t, size_t)>& cell) {
  Exprs columns;
  for (size_t x = 0; x < across.pixels.size(); ++x) {
    Exprs cells;
    for (size_t y = 0; y < down.pixels.size(); ++y) cells.push_back(cell(x, y));
    columns.push_back(tile.rows.sum(down, cells));
  }
  return tile.columns.sum(across, columns, true);
}

void resize_tile(Code& code, const ResizeJob& job, const Tile& tile) {
  const ResampleJob& source = job.source;
  const Expr& channels = source.channels;
  const Expr length = code.let(tile.width * channels);
  const Rows output = [&](const Expr& row) {
    return row_of(job.dst.buffer, job.dst.type, tile.top + row).from(tile.left * channels);
  };
  const auto down_first = [&] {
    const Expr start = held(code, tile.columns.first(0) * channels),
               span = held(code, tile.columns.end() * channels - start);
    const Rows kept = [&](const Expr& row) { return tile.between().from(row * span); };
    tile.go_down(rows_of(code, source, source.plane(0), start), kept, span);
    wait_for_block(code);
    tile.go_across([&](const Expr& row) { return kept(row).from(-start); }, output, tile.height);
  };
  const auto across_first = [&] {
    const Expr start = held(code, tile.rows.first(0));
    const Rows kept = [&](const Expr& row) { return tile.between().from(row * length); };
    const Rows input = rows_of(code, source, source.plane(0), 0);
    tile.go_across([&](const Expr& row) { return input(start + row); }, kept,
                   held(code, tile.rows.end() - start));
    wait_for_block(code);
    tile.go_down([&](const Expr& y) { return kept(y - start); }, output, length);
  };
  code.when(
      job.plan.is_planned, [&] { tile.copy_planned(job.plan); },
      [&] {
        tile.locate();
        tile.weigh();
      });
  code.when(source.how.across_first, across_first, down_first);
}

// Three channels of a frame, of which the last may repeat.
std::vector<ResampleJob::Channel> channels_of(Code& code, const ResampleJob& source) {
  std::vector<ResampleJob::Channel> channels;
  for (int i = 0; i < 3; ++i) {
    const ResampleJob::Channel own = source.channel(min(i, source.channels - 1));
    channels.push_back(
        {code.let(own.plane), code.let(own.step), code.let(own.shift_x), code.let(own.offset)});
  }
  return channels;
}

Expr element_of(const ResampleJob& source, const ResampleJob::Channel& channel, const Expr& x) {
  return ((x + source.phase_x) >> u32(channel.shift_x)) * channel.step + channel.offset;
}

// The fine values of a row of the thread's column.
using FinePixels = std::function<Exprs(const Expr& row)>;

FinePixels from_short_windows(Code& code, const ResampleJob& source, const Tile& tile, int taps) {
  const TileWeights::Window across = tile.columns.window(tile.own_column(), taps);
  std::vector<std::vector<Rows>> columns;
  for (const ResampleJob::Channel& channel : channels_of(code, source)) {
    columns.emplace_back();
    for (const Expr& x : across.pixels)
      columns.back().push_back(
          rows_of(code, source, source.plane(channel.plane), element_of(source, channel, x)));
  }
  return [&, across, columns, taps](const Expr& row) {
    const TileWeights::Window down = tile.rows.window(row, taps);
    Exprs pixel;
    for (const std::vector<Rows>& of_channel : columns) {
      const auto cell = [&](size_t x, size_t y) {
        return held(code, of_channel[x](down.pixels[y]).load(0));
      };
      pixel.push_back(i16(blended(tile, across, down, cell)));
    }
    return pixel;
  };
}

// Goes down each plane. A kept row has their elements in turn.
FinePixels from_kept_rows(Code& code, const ResampleJob& source, const Tile& tile) {
  Exprs starts, spans, places = {0};
  for (int i = 0; i < 3; ++i) {
    const ResampleJob::Plane plane = source.plane(i);
    const auto sample = [&](const Expr& x) { return (x + source.phase_x) >> u32(plane.shift_x); };
    starts.push_back(held(code, sample(tile.columns.first(0)) * plane.step));
    const Expr span = (sample(tile.columns.end() - 1) + 1) * plane.step - starts[i];
    spans.push_back(held(code, select(i < source.planes, span, 0)));
    places.push_back(code.let(places[i] + spans[i]));
  }
  const Rows kept = [&, places](const Expr& row) { return tile.between().from(row * places[3]); };
  code.loop("plane", source.planes, [&](const Expr& i) {
    const Expr place = code.let(mux(i, places));
    tile.go_down(
        rows_of(code, source, source.plane(i), mux(i, starts)),
        [&](const Expr& row) { return kept(row).from(place); }, code.let(mux(i, spans)));
  });
  wait_for_block(code);
  std::vector<ResampleJob::Channel> channels = channels_of(code, source);
  for (ResampleJob::Channel& own : channels)
    own.offset = code.let(
        own.offset + mux(own.plane, {-starts[0], places[1] - starts[1], places[2] - starts[2]}));
  return [&, kept, channels](const Expr& row) {
    const auto values = [&](const Expr& x) {
      Exprs pixel;
      for (const ResampleJob::Channel& own : channels)
        pixel.push_back(kept(row).load(element_of(source, own, x)));
      return pixel;
    };
    return tile.columns.sums(tile.own_column(), 3, values, true);
  };
}

void preprocess_tile(Code& code, const PreprocessJob& job, const ResampleJob& source,
                     const Tile& tile, const Expr& item) {
  const auto write = [&](const FinePixels& fine) {
    const Expr column = tile.own_column();
    code.when(column < tile.width, [&] {
      tile.for_each_line(tile.height, [&](const Expr& row) {
        write_pixel(code, job, source, item, code.let(tile.left + column), code.let(tile.top + row),
                    [&] { return fine(row); });
      });
    });
  };
  const auto overlaps = [](const Expr& start, const Expr& count, const Expr& corner,
                           const Expr& size) {
    return start + count > corner && i64(start) - corner < size;
  };
  tile.locate();
  // A tile that is all padding reads nothing, and so needs no weights.
  const Expr has_pixels = overlaps(tile.left, tile.width, source.left, source.how.across.to) &&
                          overlaps(tile.top, tile.height, source.top, source.how.down.to);
  code.when(
      most_taps(source.how) == 1 || !has_pixels,
      [&] { write(from_short_windows(code, source, tile, 1)); },
      [&] {
        tile.weigh();
        code.when(
            most_taps(source.how) == 2, [&] { write(from_short_windows(code, source, tile, 2)); },
            [&] { write(from_kept_rows(code, source, tile)); });
      });
}

}  // namespace

void resize_by_tiles(Code& code, const ResizeJob& job, const BlockRunner& runner) {
  const ResampleJob& source = job.source;
  const auto words = [&](const TileShape& shape) {
    return words_for(source.how, shape, source.channels * source.type.bytes());
  };
  const auto launch = [&](const TileShape& shape, const Expr& bytes) {
    launch_blocks(code, shape.count(job.dst), kThreads, bytes, [&](const Launched& own) {
      resize_tile(
          code, job,
          Tile(code, source, job.dst, shape, own.block, own.thread, {own.shared, UInt(64)}));
    });
  };
  with_tiles(code, job.dst, enough_blocks(code), words, launch,
             [&] { resize_by_blocks(code, job, runner); });
}

void preprocess_by_tiles(Code& code, const PreprocessJob& job, const BlockRunner& runner) {
  constexpr int kMostPixelBytes = 4;
  const auto words = [&](const TileShape& shape) {
    const Array most = started(code, 0.0F), items{job.items_buffer, UInt(64)};
    code.loop("item", job.items, [&](const Expr& item) {
      const Resample how = job.source(code, items.from(item * kItemWords)).how;
      const Expr kept = select(most_taps(how) > 2, kMostPixelBytes, 0);
      code.add(most.store(0, max(most.load(0), words_for(how, shape, kept))));
    });
    return most.load(0) + kItemWords;
  };
  const auto launch = [&](const TileShape& shape, const Expr& bytes) {
    Expr thread;
    BlockRunner in_tile = runner;
    in_tile.workers = [&](int count, const Code::LoopBody& body) {
      code.when(thread < count, [&] { body(thread); });
      wait_for_block(code);
    };
    const ItemReader read_item = item_reader(code, job, in_tile);
    const Expr each = code.let(shape.count(job.dst));
    launch_blocks(code, each * job.items, kThreads, bytes, [&](const Launched& own) {
      thread = own.thread;
      const auto [item, index] = split(code, own.block, each);
      const Array memory{own.shared, UInt(64)};
      const ResampleJob source = read_item(item, memory);
      const Tile tile(code, source, job.dst, shape, index, thread, memory.from(kItemWords));
      preprocess_tile(code, job, source, tile, item);
    });
  };
  with_tiles(code, job.dst, divided_up(enough_blocks(code), job.items), words, launch,
             [&] { preprocess_by_blocks(code, job, runner); });
}

}  // namespace sylvite::gen
