#include "ops/resize_axis.h"
#include "schedules/cpu/resample_tiles.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/cpu/transposes.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Form = LineSums::Form;

// A pixel's columns lie side by side, and so are one line.
void sum_columns(Code& code, const ResampleJob& job, const Tile& tile, const LineSums& sums,
                 const Expr& channels) {
  const int lanes = sums.lanes();
  const Expr pixel = code.let(Internal::simplify(channels * (kColumnBytes / job.type.bytes())));
  const Expr origin = code.let(tile.column_of(job.channel(0), 0));
  const Array columns =
      tile.columns.from(ConciseCasts::i64(origin) * (kColumnBytes / job.type.bytes()));
  sums.in_form_for(job.how.across.taps, [&](Form form) {
    code.loop("column", tile.width, [&](const Expr& x) {
      WeightTable::Taps taps = sums.ready(form, tile.taps_of(x), job.how.across.taps);
      // The tile has room past a window, and any integer there is harmless under a weight of 0.
      if (form != LineSums::kAnyTaps && !job.type.is_float()) taps.count = form;
      code.loop("step", pixel / lanes, [&](const Expr& step) {
        const auto load = [&](const Expr& from) {
          return columns.load(ConciseCasts::i64(from) * pixel + step * lanes, lanes);
        };
        code.add(tile.spare.store(x * pixel + step * lanes,
                                  sums.sum(form, taps, job.how.across.bits, load)));
      });
    });
  });
}

// Unless the rows come last, they are only copied.
void write_rows(Code& code, const ResizeJob& job, const Tile& tile, const LineSums& sums,
                bool prefetches) {
  const Resample& how = job.source.how;
  const Expr length = code.let(tile.width * job.source.channels);
  sums.in_form_for(select(how.across_first, how.down.taps, 1), [&](Form form) {
    code.loop("row", tile.height, [&](const Expr& row) {
      WeightTable::Taps taps = sums.ready(form, tile.down.at(tile.y + row), how.down.taps);
      taps.first = code.let(select(how.across_first, taps.first - tile.first_row, row));
      const Array to =
          code.point_to(job.dst.type, row_of(job.dst.buffer, job.dst.type, tile.y + row)
                                          .from(tile.x * job.source.channels)
                                          .address());
      write_row(code, to, length, sums.lanes(), 1, [&](const Expr& first) {
        if (prefetches) code.add(prefetch_of(to.name, to.type, first, length * to.type.bytes()));
        return sums.sum(form, taps, how.down.bits, [&](const Expr& line) {
          return tile.columns.load(line * kTileColumns + first, sums.lanes());
        });
      });
    });
  });
}

constexpr int kGroup = detail::kOutputsInGroup;

// Three channels move as four, so their groups stop short of the end of either row.
Expr whole_groups(Code& code, const ResampleJob& source, const Tile& tile) {
  const Array count = code.allocate(Int(32), 1);
  code.add(count.store(0, select(source.channels == 3, 0, tile.width / kGroup)));
  code.loop(
      "group", select(source.channels == 3, (tile.width - 1) / kGroup, 0), [&](const Expr& group) {
        const Expr last = tile.across.firsts_from(tile.x + group * kGroup).load(kGroup - 1);
        code.add(count.store(0, count.load(0) + cast<int>(last + 1 < source.how.across.from)));
      });
  return code.let(count.load(0));
}

// For pixels of four bytes, in a row that grows: a group's all lie within one vector of AVX2.
void permute_groups(Code& code, const Tile& tile, const Array& from, const Array& to,
                    const Expr& groups, const Expr& width) {
  const int channels = 4 / to.type.bytes(), elements = kGroup * channels;
  code.loop("group", groups, [&](const Expr& group) {
    const Array firsts = tile.across.firsts_from(tile.x + group * kGroup);
    const Expr start = code.let(min(firsts.load(0), width - kGroup));
    const Expr words =
        bits_of(as_elements(32, from.load(ConciseCasts::i64(start) * channels, elements)));
    const Expr picked = instruction("x86.avx2.permd", Int(32, kGroup),
                                    {words, firsts.load(0, kGroup) - each_repeated(start, kGroup)});
    code.add(to.store(group * elements, reinterpret(to.type.with_lanes(elements), picked)));
  });
}

// `permuted` is all of the groups, if they are done already, or else 0.
void pick_row(Code& code, const Tile& tile, const Array& from, const Array& to, const Expr& groups,
              const Expr& permuted, int channels) {
  code.loop("group", groups - permuted, [&](const Expr& group) {
    const Array firsts = tile.across.firsts_from(tile.x + group * kGroup);
    const Array pixels = code.point_to(to.type, to.from(group * (kGroup * channels)).address());
    for (int i = 0; i < kGroup; ++i)
      code.add(pixels.store(i * channels, from.load(ConciseCasts::i64(firsts.load(i)) * channels,
                                                    channels == 3 ? 4 : channels)));
  });
  code.loop("rest", divided_up(tile.width, kGroup) - groups, [&](const Expr& turn) {
    const Expr x = code.let((groups + turn) * kGroup);
    const Array firsts = tile.across.firsts_from(tile.x + x);
    code.loop("pixel", min(tile.width - x, kGroup), [&](const Expr& i) {
      code.add(to.store(ConciseCasts::i64(x + i) * channels,
                        from.load(ConciseCasts::i64(firsts.load(i)) * channels, channels)));
    });
  });
}

// A row that repeats the one above, or the source's, is copied from it.
void pick_pixels(Code& code, const ResizeJob& job, const Tile& tile, const Target& target) {
  const ResampleJob& source = job.source;
  const ResampleJob::Plane plane = source.plane(0);
  const Expr groups = whole_groups(code, source, tile);
  const Resample::Axis& across = source.how.across;
  const Expr permutes = source.channels * source.type.bytes() == 4 && across.from >= kGroup &&
                        across.from <= across.to;
  const Expr permuted =
      target.has_feature(Target::AVX2) ? code.let(select(permutes, groups, 0)) : 0;
  const Expr is_same = across.from == across.to;
  const auto output = [&](const Expr& row) {
    return row_of(job.dst.buffer, job.dst.type, tile.y + row).from(tile.x * source.channels);
  };
  code.loop("row", tile.height, [&](const Expr& row) {
    const Expr y = tile.down.at(tile.y + row).first,
               above = tile.down.at(tile.y + max(row - 1, 0)).first;
    const Array from = code.point_to(source.type, code.point_to(source.type, plane.address)
                                                      .from(ConciseCasts::i64(y) * plane.pitch)
                                                      .address());
    const Array to = code.point_to(source.type, output(row).address());
    code.when(
        is_same || (row > 0 && y == above),
        [&] {
          const Expr same = select(is_same, from.from(tile.x * source.channels).address(),
                                   output(row - 1).address());
          copy_few(code, code.point_to(source.type, same), to, tile.width * source.channels);
        },
        [&] {
          if (target.has_feature(Target::AVX2))
            permute_groups(code, tile, from, to, permuted, across.from);
          for (int channels = 1; channels <= 4; ++channels)
            code.when(source.channels == channels,
                      [&] { pick_row(code, tile, from, to, groups, permuted, channels); });
        });
  });
}

}  // namespace

void resize_by_tiles(Code& code, const ResizeJob& job, const TileBlocking& blocking) {
  const ResampleJob& source = job.source;
  const LineSums sums(code, source.type, blocking.target);
  const auto finish = [&](const Tile& tile) {
    // One channel's line is so short that working out addresses would take most of the time.
    code.when(
        source.channels == 1, [&] { sum_columns(code, source, tile, sums, 1); },
        [&] { sum_columns(code, source, tile, sums, source.channels); });
    transpose_lines(code, {tile.spare, kColumnBytes / source.type.bytes()},
                    {tile.columns, kTileColumns}, tile.width * source.channels, tile.rows,
                    sums.vector_bytes());
    write_rows(code, job, tile, sums, blocking.prefetches);
  };
  TiledOutputs outputs{job.dst.width, job.dst.height, kTileColumns, kMostTasks, job.plan, finish};
  // Two transposes beat single loads only where an output pixel stands for three bytes or fewer.
  const Resample& how = source.how;
  const Expr pixel_bytes = source.channels * source.type.bytes();
  const Expr is_wide = pixel_bytes > 3 || ConciseCasts::i64(how.across.from) * pixel_bytes >
                                              3 * ConciseCasts::i64(how.across.to);
  outputs.only_picks = code.let(how.across.taps == 1 && how.down.taps == 1 &&
                                (is_wide || how.across.from == how.across.to));
  outputs.pick = [&](const Tile& tile) { pick_pixels(code, job, tile, blocking.target); };
  write_by_tiles(code, source, outputs, blocking);
}

}  // namespace sylvite::gen
