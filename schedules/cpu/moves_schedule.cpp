#include "schedules/cpu/moves_schedule.h"

#include "generators/pipeline/stand_in.h"
#include "ops/move_limits.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/cpu/transposes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

Array row_in(Code& code, const std::string& buffer, const Expr& y) {
  return code.point_to(UInt(8), row_of(buffer, UInt(8), y).address());
}

// Between the first vector and the last, stores are aligned. Every row takes as many, so that the
// loop's end is predicted.
void copy_row(Code& code, const Array& from, const Array& to, const Expr& bytes,
              const Target& target) {
  const int lanes = target.natural_vector_size(UInt(8));
  const auto copy_at = [&](const Expr& first) {
    code.add(to.store(first, from.load(first, lanes)));
  };
  const auto by_vectors = [&] {
    const Expr last = code.let(i64(bytes - lanes)), skew = code.let(i64(to.address() % lanes));
    copy_at(i64(0));
    code.loop("vector", select(bytes > 2 * lanes, (bytes - 1) / lanes, 0), [&](const Expr& index) {
      copy_at(code.let(min(i64(index + 1) * lanes - skew, last)));
    });
    copy_at(last);
  };
  code.when(bytes < lanes, [&] { copy_short(code, from, to, bytes, target); }, by_vectors);
}

// Of 16 bytes that hold only 12: joins those.
Expr closed_up(const Expr& bytes) {
  const int words = bytes.type().lanes() / 4;
  return as_elements(8, rearranged(as_elements(32, bytes), words / 4 * 3,
                                   [](int i) { return i / 3 * 4 + i % 3; }));
}

// Within each 16 bytes.
Expr shuffled(const Expr& bytes, const std::function<int(int)>& source_of) {
  return rearranged(bytes, bytes.type().lanes(),
                    [&](int i) { return i / kLaneBytes * kLaneBytes + source_of(i % kLaneBytes); });
}

// Groups of 12 or 16 bytes are reversed as words, and then the pixels within each.
Expr reversed(const Expr& bytes, int pixel) {
  const int group = pixel % 3 == 0 ? 12 : kLaneBytes, groups = bytes.type().lanes() / group;
  const Expr spread = rearranged(as_elements(32, bytes), 4 * groups, [&](int i) {
    return (groups - 1 - i / 4) * (group / 4) + std::min(i % 4, group / 4 - 1);
  });
  const Expr turned = shuffled(as_elements(8, spread), [&](int i) {
    return i < group ? group - pixel - i / pixel * pixel + i % pixel : i;
  });
  return group == kLaneBytes ? turned : closed_up(turned);
}

// 48 bytes. Each 16 of the result come from two loads of 16, which overlap.
void reverse_by_lanes(Code& code, const Array& from, const Array& to, int pixel) {
  const auto source_of = [&](int i) {
    return 3 * kLaneBytes - pixel - i / pixel * pixel + i % pixel;
  };
  for (int first = 0; first < 3 * kLaneBytes; first += kLaneBytes) {
    std::vector<int> picks(kLaneBytes);
    for (int i = 0; i < kLaneBytes; ++i) picks[i] = source_of(first + i);
    const int low = *std::min_element(picks.begin(), picks.end());
    const int high = *std::max_element(picks.begin(), picks.end()) + 1 - kLaneBytes;
    for (int& pick : picks) pick -= pick - low < kLaneBytes ? low : high - kLaneBytes;
    code.add(to.store(first, Internal::Shuffle::make({code.let(from.load(low, kLaneBytes)),
                                                      code.let(from.load(high, kLaneBytes))},
                                                     picks)));
  }
}

// The same for two runs of 48 bytes, with a half of each register for each of two neighbouring 16.
void reverse_by_lane_pairs(Code& code, const Array& from, const Array& to, int pixel) {
  constexpr int kBytes = 6 * kLaneBytes;
  for (int first = 0; first < kBytes; first += 2 * kLaneBytes) {
    Exprs lows, highs;
    std::vector<int> picks;
    for (const int half : {0, kLaneBytes}) {
      std::vector<int> own(kLaneBytes);
      for (int i = 0; i < kLaneBytes; ++i) {
        const int at = first + half + i;
        own[i] = kBytes - pixel - at / pixel * pixel + at % pixel;
      }
      const int low = *std::min_element(own.begin(), own.end());
      const int high = *std::max_element(own.begin(), own.end()) + 1 - kLaneBytes;
      for (const int pick : own)
        picks.push_back(half +
                        (pick - low < kLaneBytes ? pick - low : pick - high + 2 * kLaneBytes));
      lows.push_back(from.load(low, kLaneBytes));
      highs.push_back(from.load(high, kLaneBytes));
    }
    code.add(
        to.store(first, Internal::Shuffle::make({code.let(Internal::Shuffle::make_concat(lows)),
                                                 code.let(Internal::Shuffle::make_concat(highs))},
                                                picks)));
  }
}

// Of pixels that need no padding, by pieces of up to 16 bytes. They must fill one piece.
void reverse_by_pieces(Code& code, const Array& from, const Array& to, const Expr& count, int pixel,
                       int bytes = kLaneBytes) {
  const int step = bytes / pixel;
  code.loop("piece", divided_up(count, step), [&](const Expr& index) {
    const Expr x = code.let(min(index * step, count - step));
    code.add(to.store(x * pixel,
                      rearranged(from.load((count - step - x) * pixel, bytes), bytes, [&](int i) {
                        return bytes - pixel - i / pixel * pixel + i % pixel;
                      })));
  });
}

// Any number of them, by the longest pieces that they fill.
void reverse_few(Code& code, const Array& from, const Array& to, const Expr& count, int pixel,
                 int bytes = kLaneBytes) {
  const auto by_these = [&] { reverse_by_pieces(code, from, to, count, pixel, bytes); };
  if (bytes == pixel) return by_these();
  code.when(count >= bytes / pixel, by_these,
            [&] { reverse_few(code, from, to, count, pixel, bytes / 2); });
}

// Whether both margins of a row are the mirror images of runs that reverse_few() takes.
Expr has_mirrored_runs(const Move& move, const Margins& margins) {
  if (move.pixel_bytes % 3 == 0) return Internal::const_false();
  return (is_border(margins.border, Border::reflect) ||
          is_border(margins.border, Border::reflect101)) &&
         max(margins.left, move.width - move.src_width - margins.left) < move.src_width;
}

void mirror_margins(Code& code, const Move& move, const Margins& margins, const Array& from,
                    const Array& to) {
  const int pixel = move.pixel_bytes;
  if (pixel % 3 == 0) return;
  const Expr edge = i32(is_border(margins.border, Border::reflect101));
  const Expr end = margins.left + move.src_width, right = move.width - end;
  reverse_few(code, from.from(edge * pixel), to, margins.left, pixel);
  reverse_few(code, from.from((move.src_width - edge - right) * pixel), to.from(end * pixel), right,
              pixel);
}

// Rows `top` to `top + rows` of the output, by squares of 16 bytes a side.
void transpose_small_squares(Code& code, const Move& move, const Expr& top, const Expr& rows) {
  const int pixel = move.pixel_bytes, side = kLaneBytes / pixel;
  const Expr from_pitch = i64(stride_of(move.src)), to_pitch = i64(stride_of(move.dst));
  code.loop("column", divided_up(move.width, side), [&](const Expr& column) {
    const Expr x = code.let(min(column * side, move.width - side));
    code.loop("square", divided_up(rows, side), [&](const Expr& square) {
      const Expr y = code.let(top + min(square * side, rows - side));
      const Array from =
          code.point_to(UInt(8), row_of(move.src, UInt(8), x).from(y * pixel).address());
      const Array to =
          code.point_to(UInt(8), row_of(move.dst, UInt(8), y).from(x * pixel).address());
      const Exprs vectors = transposed(code, pixel, kLaneBytes, [&](int line) {
        return from.load(line * from_pitch, kLaneBytes);
      });
      for (int i = 0; i < side; ++i) code.add(to.store(i * to_pitch, as_elements(8, vectors[i])));
    });
  });
}

// A square of a cache line a side. The last 12 bytes of a row are loaded with the four before them.
void transpose_block(Code& code, const Move& move, const Expr& x, const Expr& y, int vector_bytes) {
  const int pixel = move.pixel_bytes, unit = detail::moved_bytes(pixel);
  const int across = kLaneBytes / unit, down = vector_bytes / unit;
  const bool is_padded = unit != pixel;
  const Expr from_pitch = i64(stride_of(move.src)), to_pitch = i64(stride_of(move.dst));
  const auto in_piece = [&](const Expr& piece) {
    const int early = is_padded && is_const(piece, 3) ? 4 : 0;
    const auto expand = [&](const Expr& bytes) {
      return shuffled(
          bytes, [&](int i) { return early + i / unit * pixel + std::min(i % unit, pixel - 1); });
    };
    code.loop("lines", 64 / vector_bytes, [&](const Expr& group) {
      const Expr column = x + group * down, row = y + piece * across;
      const Array from = code.point_to(
          UInt(8), row_of(move.src, UInt(8), column).from(row * pixel - early).address());
      const Array to =
          code.point_to(UInt(8), row_of(move.dst, UInt(8), row).from(column * pixel).address());
      const auto load = [&](int line) { return from.load(line * from_pitch, kLaneBytes); };
      const Exprs vectors = is_padded ? transposed(code, unit, vector_bytes, load, expand)
                                      : transposed(code, unit, vector_bytes, load);
      for (int i = 0; i < across; ++i) {
        const Expr bytes = as_elements(8, vectors[i]);
        const auto packed = [&](int at) { return at < 12 ? at / pixel * unit + at % pixel : at; };
        code.add(to.store(i * to_pitch, is_padded ? closed_up(shuffled(bytes, packed)) : bytes));
      }
    });
  };
  code.loop("piece", 4, in_piece,
            is_padded ? Internal::ForType::Unrolled : Internal::ForType::Serial);
}

}  // namespace

void MovesSchedule::in_tasks(Code& code, const Expr& count, const Expr& bytes,
                             const std::function<void(const Expr&, const Expr&)>& body) const {
  constexpr int kMostTasks = 256;
  const Expr tasks =
      code.let(i32(clamp(i64(count) * bytes / (task_kib_ * 1024), 1, i64(min(count, kMostTasks)))));
  const auto start = [&](const Expr& task) {
    return code.let(i32(u64(task) * u64(count) / u64(tasks)));
  };
  code.loop(
      "task", tasks,
      [&](const Expr& task) {
        const Expr first = start(task);
        body(first, start(task + 1) - first);
      },
      Internal::ForType::Parallel);
}

void MovesSchedule::write_padded(Code& code, const Move& move, const Margins& margins,
                                 const Target& target) const {
  const int pixel = move.pixel_bytes;
  const Expr is_constant = takes_border_value(margins.border), beside = move.width - move.src_width;
  const Array pattern = code.allocate(UInt(8), kPatternBytes);
  code.loop("pattern", kPatternBytes / pixel, [&](const Expr& i) {
    code.add(pattern.store(i * pixel, margins.value.load(0, pixel)));
  });
  const auto column_of = [&](const Expr& i) {
    return i + select(i < margins.left, 0, move.src_width);
  };
  const Array sources = code.allocate(Int(32), detail::kMostMarginPixels);
  const Expr mirrors = code.let(has_mirrored_runs(move, margins));
  const Expr listed = code.let(select(is_constant || mirrors, 0, beside));
  code.loop("margin", listed, [&](const Expr& i) {
    code.add(sources.store(
        i, stand_in(margins.border, i64(column_of(i) - margins.left), move.src_width) * pixel));
  });
  const auto write_row_from = [&](const Array& from, const Array& to) {
    const Expr length = move.src_width * pixel, right = margins.left + move.src_width;
    code.when(is_constant, [&] { fill_row(code, to, margins.left * pixel, pattern, target); });
    copy_row(code, from, to.from(margins.left * pixel), length, target);
    code.when(
        is_constant,
        [&] {
          fill_row(code, to.from(right * pixel), (move.width - right) * pixel, pattern, target);
        },
        [&] {
          code.when(mirrors, [&] { mirror_margins(code, move, margins, from, to); });
          const Expr listed_left = code.let(min(listed, margins.left));
          const auto copy_listed = [&](const Array& margin, const Array& own, const Expr& count) {
            code.loop("margin", count, [&](const Expr& i) {
              code.add(margin.store(i * pixel, from.load(own.load(i), pixel)));
            });
          };
          copy_listed(to, sources, listed_left);
          copy_listed(to.from(right * pixel), sources.from(listed_left), listed - listed_left);
        });
  };
  const auto write_padded_row = [&](const Expr& row) {
    const Expr own = row - margins.top;
    const Expr y = code.let(branch(u32(own) < u32(move.src_height), own,
                                   stand_in(margins.border, i64(own), move.src_height)));
    const Array to = row_in(code, move.dst, row);
    code.when(
        y < 0, [&] { fill_row(code, to, move.width * pixel, pattern, target); },
        [&] { write_row_from(row_in(code, move.src, y), to); });
  };
  const auto write_bare_row = [&](const Expr& row) {
    copy_row(code, row_in(code, move.src, row), row_in(code, move.dst, row), move.width * pixel,
             target);
  };
  in_tasks(code, move.height, move.width * pixel, [&](const Expr& first, const Expr& count) {
    const auto each_row = [&](const Code::LoopBody& write) {
      return
          [&, write] { code.loop("row", count, [&](const Expr& index) { write(first + index); }); };
    };
    code.when(beside == 0 && move.height == move.src_height, each_row(write_bare_row),
              each_row(write_padded_row));
  });
}

void MovesSchedule::write_reversed(Code& code, const Move& move, const Target& target) const {
  const int pixel = move.pixel_bytes, line = detail::pixels_in_line(pixel);
  // Before AVX-512, words cross between a register's halves too slowly for `reversed`.
  const bool by_lanes = pixel % 3 == 0 && target.natural_vector_size(UInt(8)) == 32;
  const int step =
      by_lanes ? line : target.natural_vector_size(UInt(8)) / detail::moved_bytes(pixel);
  in_tasks(code, move.height, move.width * pixel, [&](const Expr& first, const Expr& count) {
    code.loop("row", count, [&](const Expr& index) {
      const Array from = row_in(code, move.src, first + index);
      const Array to = row_in(code, move.dst, first + index);
      const auto write_line = [&](const Expr& x) {
        for (int i = 0; i < line; i += step) {
          const Array source = from.from((move.width - step - x - i) * pixel),
                      result = to.from((x + i) * pixel);
          if (by_lanes) {
            reverse_by_lanes(code, source, result, pixel);
          } else {
            code.add(result.store(0, reversed(source.load(0, step * pixel), pixel)));
          }
        }
      };
      const auto by_lines = [&] {
        const Expr pairs = by_lanes ? code.let((move.width - 1) / (2 * line)) : 0;
        if (by_lanes) {
          code.loop("pair", pairs, [&](const Expr& index) {
            const Expr x = index * 2 * line;
            reverse_by_lane_pairs(code, from.from((move.width - 2 * line - x) * pixel),
                                  to.from(x * pixel), pixel);
          });
        }
        code.loop("line", (move.width - 1) / line - 2 * pairs,
                  [&](const Expr& index) { write_line((2 * pairs + index) * line); });
        write_line(move.width - line);
      };
      if (detail::least_moved_pixels(pixel) == line) return by_lines();
      code.when(move.width >= line, by_lines,
                [&] { reverse_by_pieces(code, from, to, move.width, pixel); });
    });
  });
}

// The last block of a row or a column overlaps the one before it, and is in the same task.
void MovesSchedule::write_transposed(Code& code, const Move& move, const Target& target) const {
  const int side = detail::pixels_in_line(move.pixel_bytes);
  const int group = std::max(256 / move.pixel_bytes / side,
                             1);  // Blocks that take a run of each row of the source.
  const Expr bands = code.let(max(move.height / (side * group), 1));
  const auto by_blocks = [&](const Expr& top, const Expr& rows) {
    code.loop("column", divided_up(move.width, side), [&](const Expr& column) {
      const Expr x = code.let(min(column * side, move.width - side));
      code.loop("block", divided_up(rows, side), [&](const Expr& block) {
        const Expr y = code.let(top + min(block * side, rows - side));
        code.loop("ahead", side, [&](const Expr& line) {
          const Array ahead = row_of(move.src, UInt(8), i64(x) + side + line);
          code.add(prefetch_of(move.src, UInt(8), ahead.first + y * move.pixel_bytes, 0));
        });
        transpose_block(code, move, x, y, target.natural_vector_size(UInt(8)));
      });
    });
  };
  const auto write_band = [&](const Expr& band) {
    const Expr top = code.let(band * (side * group));
    const Expr rows = code.let(select(band + 1 == bands, move.height - top, side * group));
    if (detail::least_moved_pixels(move.pixel_bytes) == side) return by_blocks(top, rows);
    code.when(
        min(move.width, move.height) >= side, [&] { by_blocks(top, rows); },
        [&] { transpose_small_squares(code, move, top, rows); });
  };
  in_tasks(code, bands, i64(move.width) * (side * group * move.pixel_bytes),
           [&](const Expr& first, const Expr& count) {
             code.loop("band", count, [&](const Expr& index) { write_band(first + index); });
           });
}

}  // namespace sylvite::gen
