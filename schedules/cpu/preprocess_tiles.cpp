#include "ops/preprocess_item.h"
#include "schedules/cpu/preprocess_pairs.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/cpu/transposes.h"
#include "schedules/cpu/x86_channels.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

// A tile's three planes of fine values fill one of its buffers.
constexpr int kRows = kColumnBytes, kPitch = kTileColumns / 6, kMostPiece = 192;

class Builder {
 public:
  Builder(Code& code, const PreprocessJob& job, const TileBlocking& blocking, const Expr& item)
      : code_(code),
        job_(job),
        blocking_(blocking),
        item_(item),
        source_(job.source(code, Array{job.items_buffer, UInt(64)}.from(
                                     item * int{sizeof(detail::PreprocessItem) / 8}))),
        sums_(code, UInt(8), blocking.target),
        left_(code.let(max(source_.left, 0))),
        top_(code.let(max(source_.top, 0))),
        width_(code.let(min(source_.left + source_.how.across.to, job.dst.width) - left_)),
        height_(code.let(min(source_.top + source_.how.down.to, job.dst.height) - top_)) {}

  void write() {
    const PlannedWeights none{Internal::const_false(), u64(0), u64(0)};
    TiledOutputs outputs{width_,
                         height_,
                         kMostPiece,
                         select(job_.items == 1, kMostTasks, 1),
                         none,
                         [&](const Tile& tile) { finish(tile); },
                         [&](const Expr& task, const Expr& tasks) { pad(task, tasks); }};
    preprocess_by_pairs(
        code_, source_, outputs, blocking_,
        [&](const Lines& planes, const Expr& x, const Expr& y, const Expr& width) {
          finish_row(planes, x, y, width);
        },
        [&] { write_by_tiles(code_, source_, outputs, blocking_); });
  }

 private:
  void finish(const Tile& tile) {
    const Array across{tile.spare.name, Int(16)}, planes{tile.columns.name, Int(16)};
    code_.loop("channel", source_.channels,
               [&](const Expr& channel) { sum_columns(tile, channel, across); });
    code_.loop("channel", source_.channels, [&](const Expr& channel) {
      transpose_lines(code_, {across.from(channel * kMostPiece * kRows), kRows},
                      {planes.from(channel * kRows * kPitch), kPitch}, tile.width, tile.rows,
                      sums_.vector_bytes());
    });
    code_.loop("row", tile.height, [&](const Expr& y) {
      finish_row({planes.from(y * kPitch), kRows * kPitch}, tile.x, tile.y + y, tile.width);
    });
  }

  // `row` has a line of fine values for each channel.
  void finish_row(const Lines& row, const Expr& x, const Expr& y, const Expr& width) {
    const Finishing& finishing = job_.finishing;
    code_.when(finishing.is_yuv, [&] { change(row, width, finishing.to_rgb); });
    code_.when(finishing.makes_gray, [&] {
      change(row, width, [&](const Exprs& rgb) { return Exprs{finishing.to_gray(rgb)}; });
    });
    store(row, left_ + x, top_ + y, width);
  }

  void sum_columns(const Tile& tile, const Expr& index, const Array& to) {
    const ResampleJob::Channel own = source_.channel(index);
    const ResampleJob::Channel channel{code_.let(own.plane), code_.let(own.step),
                                       code_.let(own.shift_x), code_.let(own.offset)};
    const int lanes = sums_.lanes();
    const Resample::Axis& axis = source_.how.across;
    sums_.in_form_for(axis.taps, [&](LineSums::Form form) {
      code_.loop("column", tile.width, [&](const Expr& x) {
        const WeightTable::Taps taps = sums_.ready(form, tile.taps_of(x), axis.taps);
        code_.loop("step", kRows / lanes, [&](const Expr& step) {
          const auto load = [&](const Expr& from) {
            return tile.columns.load(
                code_.let(tile.column_of(channel, from)) * kRows + step * lanes, lanes);
          };
          code_.add(to.store((index * kMostPiece + x) * kRows + step * lanes,
                             sums_.fine_sum(form, taps, axis.bits, load)));
        });
      });
    });
  }

  static Array plane_of(const Lines& row, const Expr& channel) {
    return row.first.from(channel * row.pitch);
  }

  void change(const Lines& row, const Expr& width,
              const std::function<Exprs(const Exprs&)>& formula) {
    const int lanes = sums_.vector_bytes() / 2;
    code_.loop("step", divided_up(width, lanes), [&](const Expr& step) {
      Exprs pixel;
      for (int channel = 0; channel < 3; ++channel)
        pixel.push_back(code_.let(plane_of(row, channel).load(step * lanes, lanes)));
      int channel = 0;
      for (const Expr& value : in_each_lane(lanes, pixel, formula))
        code_.add(plane_of(row, channel++).store(step * lanes, value));
    });
  }

  void store(const Lines& row, const Expr& x, const Expr& y, const Expr& width) {
    const int lanes =
        std::max(sums_.vector_bytes() / job_.dst.type.bytes(), sums_.vector_bytes() / 2);
    const auto values = [&](const Expr& channel, const Expr& first) {
      const Expr fine = plane_of(row, job_.finishing.source_of(channel)).load(first, lanes);
      return in_each_lane(lanes, {fine}, [&](const Exprs& v) {
        return Exprs{job_.finishing.stored(v[0], channel)};
      })[0];
    };
    const auto by_planes = [&] {
      code_.loop("channel", job_.channels, [&](const Expr& channel) {
        const Array to =
            code_.point_to(job_.dst.type, job_.row(item_, channel, y).from(x).address());
        write_row(code_, to, width, lanes, 1, [&](const Expr& first) {
          if (blocking_.prefetches)
            code_.add(prefetch_of(to.name, to.type, first, width * to.type.bytes()));
          return values(channel, first);
        });
      });
    };
    code_.when(job_.is_planar, by_planes, [&] {
      write_row(code_, job_.row(item_, 0, y).from(3 * x), width, lanes, 3, [&](const Expr& first) {
        Exprs planes;
        for (int channel = 0; channel < 3; ++channel)
          planes.push_back(code_.let(values(channel, first)));
        const Expr by_lanes =
            blocking_.target.arch == Target::X86 ? interleaved_by_lanes(planes) : Expr();
        return by_lanes.defined() ? by_lanes : Internal::Shuffle::make_interleave(planes);
      });
    });
  }

  // Each task pads its share of the item's rows.
  void pad(const Expr& task, const Expr& tasks) {
    const ResampleOutput& dst = job_.dst;
    const Expr first = code_.let(i32(i64(dst.height) * task / tasks));
    const Expr end = code_.let(i32(i64(dst.height) * (task + 1) / tasks));
    const Expr step = select(job_.is_planar, 1, 3),
               has_any = width_ < dst.width || height_ < dst.height;
    const int length = kPatternBytes / dst.type.bytes();
    code_.loop("plane", select(has_any, job_.channels / step, 0), [&](const Expr& plane) {
      const Array pattern = code_.allocate(dst.type, length);
      for (int i = 0; i < 3; ++i) {
        const Expr value = code_.let(job_.finishing.padding(select(job_.is_planar, plane, i)));
        code_.loop("pattern", length / 3,
                   [&](const Expr& at) { code_.add(pattern.store(3 * at + i, value)); });
      }
      code_.loop("row", end - first, [&](const Expr& index) {
        const Expr y = first + index, has_image = y >= top_ && y - top_ < height_;
        code_.loop("side", select(has_image, 2, 1), [&](const Expr& side) {
          const Expr x = side * (left_ + width_),
                     count = select(has_image && side == 0, left_, dst.width - x);
          fill_row(code_,
                   code_.point_to(dst.type, job_.row(item_, plane, y).from(x * step).address()),
                   count * step, pattern, blocking_.target);
        });
      });
    });
  }

  Code& code_;
  const PreprocessJob& job_;
  const TileBlocking& blocking_;
  Expr item_;
  ResampleJob source_;
  LineSums sums_;
  Expr left_, top_, width_, height_;  // Of the image, within the item.
};

}  // namespace

// Threads share the items, or if there is one, its tiles.
void preprocess_by_tiles(Code& code, const PreprocessJob& job, const TileBlocking& blocking) {
  code.loop(
      "item", job.items, [&](const Expr& item) { Builder(code, job, blocking, item).write(); },
      Internal::ForType::Parallel);
}

}  // namespace sylvite::gen
