#include "schedules/cuda/fused_tile.h"

#include "schedules/cuda/tile_moves.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

using Sink = std::function<void(ThreadStep&, const Expr& x, const Expr& y)>;

// The part of a pass that works these out.
Fusion part_for(const Fusion& whole, const std::vector<Image>& results) {
  Fusion part;
  for (const Image& result : results) part.stored.push_back({result, ""});
  part.given = whole.given;
  return part;
}

class Builder {
 public:
  Builder(Code& code, const TileJob& job, const Launched& own, const Corner& corner)
      : code_(code),
        job_(job),
        fusion_(job.fusion),
        shape_(job.shape),
        thread_{own.thread, job.threads, job.shape, corner},
        corner_(corner),
        columns_(code.let(fusion_.width - corner.x)),
        rows_(code.let(fusion_.height - corner.y)),
        memory_(fusion_, shape_, own.shared) {}

  // The block waits only where a stage reads one that has been filled since it last did.
  void write() {
    std::set<Image> fresh;
    const auto wait = [&] {
      if (!std::exchange(fresh, {}).empty()) wait_for_block(code_);
    };
    for (const SharedTile& tile : memory_.stages) {
      const std::vector<Image> read = loop_for({tile.kept.stage}).stages();
      const auto is_fresh = [&](const Image& stage) { return fresh.count(stage) > 0; };
      if (std::any_of(read.begin(), read.end(), is_fresh)) wait();
      for (size_t copy = 0; copy < tile.copies.size(); ++copy) fill(tile, copy);
      filled_.emplace(tile.kept.stage, tile);
      fresh.insert(tile.kept.stage);
    }
    wait();
    const Fusion last = loop_for(fusion_.results());
    const int rows = rows_together(last, {});
    shape_.pixels == 1 ? write_by_pixels(last, rows) : write_by_steps(last, rows);
  }

 private:
  // What it takes to work these out, from the tiles that have been filled.
  Fusion loop_for(const std::vector<Image>& results) const {
    Fusion loop = part_for(fusion_, results);
    for (const auto& [stage, tile] : filled_) loop.given[stage] = tile.copies.front().name;
    return loop;
  }

  ThreadStep step_at(const Expr& x, const Expr& y, const StepShape& shape = {}) {
    return {code_, fusion_, job_.constants, shape, corner_.x + x, corner_.y + y, filled_, corner_};
  }

  // The rows that a thread takes together, of a tile with this margin. Their windows share cells,
  // and their loads overlap.
  int rows_together(const Fusion& loop, Reach margin) const {
    const bool takes_more = shape_.pixels == 1 && shape_.rows > 1 && margin.y % 2 == 1;
    int rows = std::min(shape_.rows + (takes_more ? 2 : 0), most_rows_of(loop));
    while ((shape_.height + 2 * margin.y) % rows != 0) --rows;
    return rows;
  }

  // The whole steps of a tile and its margin that lie inside the image, so many rows at a time.
  Box inside_of(const SharedTile& tile, int rows) {
    const int margin = tile.kept.margin.y;
    const Expr top = code_.let(max(-corner_.y, -margin));
    return {code_.let(max(-corner_.x, -tile.pad)), top,
            code_.let(min(columns_ & -shape_.pixels, shape_.width + tile.pad)),
            code_.let(top + i32(u32(min(rows_, shape_.height + margin) - top) / rows) * rows)};
  }

  void for_each_step(const SharedTile& tile, const Box& inside, int rows, const AtPlace& body) {
    thread_.for_each_cell(code_, tile.width / shape_.pixels,
                          (shape_.height + 2 * tile.kept.margin.y) / rows, shape_.pixels, rows,
                          [&](const Expr& along, const Expr& down) {
                            const Expr x = along - tile.pad, y = code_.let(inside.top + down);
                            code_.when(x >= inside.left && x < inside.right && y < inside.bottom,
                                       [&] { body(x, y); });
                          });
  }

  // The other pixels that are within the margin of both the tile and the image: whole rows, and
  // then the ends of the rest.
  void for_each_pixel_around(const Box& inside, Reach margin, const AtPlace& body) {
    const Expr is_at_edge = corner_.x < margin.x || corner_.y < margin.y ||
                            inside.right < shape_.width + margin.x ||
                            inside.bottom < shape_.height + margin.y;
    code_.when(is_at_edge, [&] {
      const Expr width = code_.let(min(columns_, shape_.width) + 2 * margin.x);
      const Expr before = code_.let(max(inside.left + margin.x, 0));
      const Expr across = code_.let(min(inside.right + margin.x, width) - before),
                 down = code_.let(inside.bottom - inside.top);
      const Expr in_rows = code_.let((min(rows_, shape_.height) + 2 * margin.y - down) * width);
      const Expr count = code_.let(u32(in_rows + (width - across) * down));
      share(code_, count, u32(thread_.number), u32(job_.threads), [&](const Expr& item) {
        const Expr is_end = code_.let(i32(item) >= in_rows);
        const auto [row, column] = split(code_, i32(item) - select(is_end, in_rows, 0),
                                         code_.let(width - select(is_end, across, 0)));
        const Expr y = row - margin.y;
        body(code_.let(column - margin.x + select(is_end && column >= before, across, 0)),
             code_.let(select(is_end, inside.top + row, y < inside.top, y, y + down)));
      });
    });
  }

  // Up to `rows` steps, one below the other. All are worked out before any goes to the sink, with
  // no branch between them, unless there are fewer or a gather is near an edge. Rows with gathers
  // go together only as whole pixels, which spares loads and stores.
  void write_rows(const Fusion& loop, const Expr& x, const Expr& y, int rows, const Expr& count,
                  const Sink& sink) {
    const std::vector<Image> gathers = gathers_of(loop);
    const auto together = [&](const Code::Body& then) {
      std::vector<ThreadStep> steps;
      steps.reserve(rows);
      for (int row = 0; row < rows; ++row)
        steps.push_back(step_at(x, y + row, {shape_.pixels, !gathers.empty()}));
      Expr are_plain = Internal::const_true();
      for (const Image& gather : gathers)
        are_plain = are_plain && ThreadStep::have_plain_blocks(steps, gather);
      code_.when(are_plain, [&] {
        for (ThreadStep& step : steps) step.fetch_plain_blocks();
        for (ThreadStep& step : steps) {
          for (const Image& result : loop.results()) step.elements(result);
        }
        for (int row = 0; row < rows; ++row) sink(steps[row], x, y + row);
        then();
      });
    };
    if (gathers.empty() && is_const(count)) return together([] {});
    const Array left = started(code_, count);
    if (rows > 1) {
      code_.when(
          left.load(0) == rows && (gathers.empty() ? Internal::const_true() : job_.is_aligned),
          [&] { together([&] { code_.add(left.store(0, 0)); }); });
    }
    code_.loop("row", left.load(0), [&](const Expr& row) {
      ThreadStep step = step_at(x, y + row);
      sink(step, x, y + row);
    });
  }

  void fill_steps(const SharedTile& tile, size_t copy, const Box& inside, int rows) {
    const Image& stage = tile.kept.stage;
    const Sink keep = [&](ThreadStep& step, const Expr& x, const Expr& y) {
      store(tile.at(copy, x, y), code_.let(step.elements(stage)));
    };
    for_each_step(tile, inside, rows, [&](const Expr& x, const Expr& y) {
      write_rows(loop_for({stage}), x, y, rows, rows, keep);
    });
  }

  void store(const Array& to, const Expr& elements) {
    Words(to, elements.type().lanes(), shape_.pixels > 1).store(code_, elements);
  }

  // A place so far outside the image that nothing reads it may stand for a pixel that is not in the
  // tile, and is then moved to one that is.
  void fill(const SharedTile& tile, size_t copy) {
    const Image& stage = tile.kept.stage;
    const BorderRule& border = tile.kept.copies[copy].border;
    const Reach margin = tile.kept.margin;
    const std::string buffer = shape_.pixels > 1 ? fusion_.buffer_of(stage) : "";
    const int rows = buffer.empty() ? rows_together(loop_for({stage}), margin) : 1;
    const Box inside = inside_of(tile, rows);
    buffer.empty() ? fill_steps(tile, copy, inside, rows)
                   : move_tile(code_, thread_, {tile, copy, buffer, inside, true, job_.is_aligned});
    for_each_pixel_around(inside, margin, [&](const Expr& x, const Expr& y) {
      const BorderedIndex column(border, corner_.x, x, fusion_.width);
      const BorderedIndex row(border, corner_.y, y, fusion_.height);
      const auto within = [&](const Expr& place, int side, int spare) {
        return code_.let(clamp(place, -spare, side + spare - 1));
      };
      ThreadStep step = step_at(within(column.index - corner_.x, shape_.width, margin.x),
                                within(row.index - corner_.y, shape_.height, margin.y));
      for (int i = 0; i < stage.fixed_channels(); ++i) {
        Expr value = held(code_, step.plane(stage, i));
        if (Internal::is_const_one(border.constant))
          value = select(column.outside || row.outside, cast(stage.type(), border.value[i]), value);
        code_.add(tile.at(copy, x, y).store(i, value));
      }
    });
  }

  void write_sinks(ThreadStep& step, const Expr& x, const Expr& y) {
    for (const Fusion::Stored& stored : fusion_.stored) step.store(stored);
    job_.fold(step, corner_.x + x, corner_.y + y);
  }

  void write_by_steps(const Fusion& loop, int rows) {
    const SharedTile bare{{}, {}, 0, shape_.width};
    const Box inside = inside_of(bare, rows);
    const Sink keep = [&](ThreadStep& step, const Expr& x, const Expr& y) {
      for (const SharedTile& output : memory_.outputs)
        store(output.at(0, x, y), code_.let(step.elements(output.kept.stage)));
      job_.fold(step, corner_.x + x, corner_.y + y);
    };
    for_each_step(bare, inside, rows,
                  [&](const Expr& x, const Expr& y) { write_rows(loop, x, y, rows, rows, keep); });
    for_each_pixel_around(inside, {}, [&](const Expr& x, const Expr& y) {
      ThreadStep step = step_at(x, y);
      write_sinks(step, x, y);
    });
    if (!memory_.outputs.empty()) wait_for_block(code_);
    for (size_t i = 0; i < memory_.outputs.size(); ++i)
      move_tile(code_, thread_,
                {memory_.outputs[i], 0, fusion_.stored[i].buffer, inside, false, job_.is_aligned});
  }

  void write_by_pixels(const Fusion& loop, int rows) {
    const Sink sinks = [&](ThreadStep& step, const Expr& x, const Expr& y) {
      write_sinks(step, x, y);
    };
    thread_.for_each_cell(
        code_, shape_.width, shape_.height / rows, 1, rows, [&](const Expr& x, const Expr& y) {
          code_.when(x < columns_ && y < rows_,
                     [&] { write_rows(loop, x, y, rows, min(rows_ - y, rows), sinks); });
        });
  }

  Code& code_;
  const TileJob& job_;
  const Fusion& fusion_;
  const TileShape& shape_;
  TileThread thread_;
  Corner corner_;
  Expr columns_, rows_;  // Of the image, from the corner on.
  SharedTiles memory_;
  std::map<Image, SharedTile> filled_;
};

}  // namespace

// Rows that go together locate every block before they fetch any, so no gather may guide another.
int most_rows_of(const Fusion& fusion) {
  int rows = INT32_MAX;
  for (const Image& stage : gathers_of(fusion)) {
    const Gather& gather = *stage.as<Gather>();
    const bool goes_alone =
        !gather.interior || !gathers_of(part_for(fusion, fusion.operands_of(stage))).empty();
    rows = std::min(rows, goes_alone ? 1 : gather.side > 2 ? 2 : 4);
  }
  return rows;
}

void write_tile(Code& code, const TileJob& job, const Launched& own, const Corner& corner) {
  Builder(code, job, own, corner).write();
}

}  // namespace sylvite::gen
