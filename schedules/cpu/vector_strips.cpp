#include "schedules/cpu/vector_strips.h"

#include "ops/filter_limits.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kMostTasks = 256, kAlignment = 64;
// Strips are as wide as each other, but start on a multiple of 16 pixels. So one of the least width
// still has 128 elements.
constexpr int kStripStart = 16, kLeastStrip = 384, kMostStrip = 8192;
// A ring's strips narrow as it grows, so it never takes more.
constexpr int kMostRingBytes = 256 * 1024;
// A line is filled in pieces: what lies inside the image; then the two sides of a wrapped row whose
// other end is in another strip, or else one step of the border value.
constexpr int kPieces = 3;
// The pass down a long window goes over few rows at a time, unless the caches hold the image.
constexpr int kSegmentBytes = 4096, kRowsInTurn = 4, kMostCachedBytes = 4 << 20;

Expr aligned_up(const Expr& count) {
  return (count + kAlignment - 1) / kAlignment * kAlignment;
}

Array border_pattern(Code& code, const FilterJob& job, int count) {
  return pattern_of(code, job.border_value, job.channels, count, takes_border_value(job.border));
}

int most_elements(const StripNeeds& needs) {
  const bool is_long = needs.most_columns > detail::kMostSeparableTaps;
  return (is_long ? 4 * detail::most_line_pixels(needs.most_columns)
                  : kMostStrip + 4 * needs.most_columns) +
         4 * kStripStart;
}

class VectorStrip : public Strip {
 public:
  // Of the pixels from `left` up to `right`.
  VectorStrip(Code& code, const FilterJob& job, const StripNeeds& needs, const Target& target,
              const Expr& left, const Expr& right)
      : code_(code), job_(job), needs_(needs), left_(left) {
    lanes = target.natural_vector_size(UInt(8)) / 16 * needs.step;
    pixel = job.channels;
    length = code.let((right - left) * pixel);
    const Expr &anchor = needs.columns.anchor, after = needs.columns.length - 1 - anchor;
    const Expr before_inside = code.let(min(anchor, left)),
               after_inside = code.let(min(after, job.width - right));
    first_ = code.let((left - before_inside) * pixel);
    inside_ = code.let(length + (before_inside + after_inside) * pixel);
    outside_ = {code.let((anchor - before_inside) * pixel),
                code.let((after - after_inside) * pixel)};
    start_ = code.let(aligned_up(anchor * pixel + lanes) - anchor * pixel);
    spare_ = code.let(aligned_up(start_ + outside_[0] + inside_ + outside_[1] + lanes) - start_);
    pitch = code.let(aligned_up(start_ + spare_ + (1 + kPieces) * lanes) | kAlignment);
    is_constant_ = takes_border_value(job.border);
    wraps_far_ = code.let(is_border(job.border, Border::wrap) && inside_ < job.width * pixel);
    plan_pieces();
    find_stand_ins();
    const Array pattern = border_pattern(code, job, kPatternBytes / job.type.bytes());
    // It is read through pointers, so only the prefetches keep LLVM from dropping these stores.
    border_row_ = code.allocate(job.type, most_elements(needs));
    code.when(is_constant_, [&] { fill_row(code, border_row_, inside_, pattern, target); });
  }

  Array allocate_lines(Type type, int count) override {
    const int most_pitch = most_elements(needs_) + (3 + kPieces) * lanes + 4 * kAlignment;
    const int size = std::min(count * most_pitch, kMostRingBytes / type.bytes());
    return code_.allocate(type, size).from(start_);
  }

  void fill(const std::vector<Array>& lines, const Rows& from, const Expr& is_read,
            const std::function<Exprs(const Place&)>& values) override {
    const Array addresses = code_.allocate(UInt(64), needs_.most_rows);
    const Expr border_row = code_.let(border_row_.from(0 - first_).address());
    code_.loop("piece", select(wraps_far_, 3, is_constant_, 2, 1), [&](const Expr& piece) {
      code_.loop("address", from.count, [&](const Expr& i) {
        const Expr y = code_.let(job_.inside(from.at(i), job_.height));
        code_.add(addresses.store(
            i, select(y < 0 || (is_constant_ && piece > 0), border_row, job_.address_of(y))));
      });
      const Expr source = code_.let(i64(pieces_.load(3 * piece))),
                 place = code_.let(pieces_.load(3 * piece + 1));
      const Expr count = code_.let(pieces_.load(3 * piece + 2));
      code_.loop("step", divided_up(count, lanes), [&](const Expr& step) {
        const Expr offset = code_.let(min(step * lanes, count - lanes)),
                   index = code_.let(i64(place + offset));
        const auto read = [&](const Expr& i) {
          return code_.point_to(job_.type, addresses.load(i)).load(source + offset, lanes);
        };
        const Expr own = select(offset == step * lanes, index, i64(spare_ + (1 + piece) * lanes));
        const Exprs all = code_.let_each(values({read, own}));
        for (size_t i = 0; i < lines.size(); ++i) code_.add(lines[i].store(index, all[i]));
      });
    });
    code_.when(is_read && !wraps_far_, [&] { copy_stand_ins(lines); });
  }

  void rework(const Expr& count, const std::function<Expr(const Expr&)>& value,
              const std::function<void(const Expr&, const Expr&)>& store) override {
    code_.loop("step", divided_up(count, lanes),
               [&](const Expr& step) { store(step * lanes, value(step * lanes)); });
  }

  // The passes take turns, so memory would otherwise be idle through this one.
  void for_each_output(const Expr& y, const Exprs& next_rows,
                       const std::function<void(const Expr&, const Expr&)>& body) override {
    std::vector<std::pair<Array, Expr>> streams;  // With the bytes of an element.
    // A short row takes less time than a fetch from memory.
    const Expr later = code_.let(select(length * job_.type.bytes() < 1024, i64(4), 0));
    for (const Expr& row : next_rows)
      streams.emplace_back(code_.point_to(UInt(8), job_.address_of(row + later) +
                                                       u64(left_ * pixel * job_.type.bytes())),
                           job_.type.bytes());
    Expr bytes = job_.results.back().type.bytes();
    for (const FilterJob::Result& result : job_.results)
      bytes = select(result.is_chosen, result.type.bytes(), bytes);
    const Expr next_output = row_of(job_.dst, UInt(8), i64(y) + 1 + later).first + left_ * pixel;
    bytes = code_.let(Internal::simplify(bytes));
    streams.emplace_back(
        code_.point_to(UInt(8), Array{job_.dst, UInt(8), next_output * bytes}.address()), bytes);
    code_.loop("step", divided_up(length, lanes), [&](const Expr& step) {
      const Expr index = code_.let(min(step * lanes, length - lanes));
      for (const auto& [row, size] : streams) {
        for (int ahead = 0; ahead < lanes * 4; ahead += kAlignment)
          code_.when(ahead < lanes * size, [&, &row = row, &size = size] {
            code_.add(prefetch_of(row.name, UInt(8), index * size, ahead));
          });
      }
      body(index, i64(left_ * pixel) + index);
    });
  }

 private:
  // Each is its first element in the source, its index in a line, and its length.
  void plan_pieces() {
    const auto whole_step = [&](const Expr& count) {
      return select(count > 0, max(count, lanes), 0);
    };
    const Expr before = whole_step(outside_[0]);
    const Exprs fields = {first_,
                          outside_[0],
                          inside_,
                          select(is_constant_, first_, job_.width * pixel - before),
                          select(is_constant_, spare_, outside_[0] - before),
                          select(is_constant_, lanes, before),
                          0,
                          outside_[0] + inside_,
                          whole_step(outside_[1])};
    pieces_ = code_.allocate(Int(32), 3 * kPieces);
    for (int i = 0; i < 3 * kPieces; ++i) code_.add(pieces_.store(i, fields[i]));
  }

  // For each element outside the image, the index of the one that stands for it.
  void find_stand_ins() {
    stand_ins_ = code_.allocate(UInt(16), 4 * needs_.most_columns);
    const Expr before = code_.let(pixel_of(outside_[0], pixel));
    code_.loop("outside", before + pixel_of(outside_[1], pixel), [&](const Expr& i) {
      const Expr x = code_.let(
          stand_in(job_.border, i64(i - before) + select(i < before, 0, job_.width), job_.width));
      code_.loop("channel", pixel, [&](const Expr& channel) {
        code_.add(stand_ins_.store(
            i * pixel + channel,
            u16(select(x < 0, spare_, outside_[0] + x * pixel - first_) + channel)));
      });
    });
  }

  void copy_stand_ins(const std::vector<Array>& lines) {
    for (const int side : {0, 1}) {
      code_.loop("outside", outside_[side], [&](const Expr& i) {
        const Expr entry = i + side * outside_[0], source = code_.let(i32(stand_ins_.load(entry)));
        for (const Array& line : lines)
          code_.add(line.store(entry + side * inside_, line.load(source)));
      });
    }
  }

  Code& code_;
  const FilterJob& job_;
  const StripNeeds& needs_;
  Expr left_;
  Expr first_, inside_;  // The elements of a row of the source that the strip reads.
  Exprs outside_;        // Those of its windows that lie before the image, and after it.
  Expr start_;           // Of a line in its memory, so that the first output's own cell is aligned.
  Expr spare_;           // An index past a line, for the border value and each piece's last step.
  Expr is_constant_, wraps_far_;
  Array pieces_, stand_ins_, border_row_;
};

void share_strips(Code& code, const FilterJob& job, const StripBlocking& blocking,
                  const StripNeeds& needs, const std::function<void(Strip&)>& body) {
  const Expr margin = (needs.columns.length - 1) * job.channels;
  const Expr wanted =
      max(clamp(blocking.cache_bytes / needs.cached_bytes, kLeastStrip, kMostStrip), 2 * margin);
  const Expr width = min(wanted, most_elements(needs) - 4 * kStripStart - margin) / job.channels;
  const Expr strips =
      code.let(select(job.keeps_rows_whole, 1, divided_up(job.output_width, width)));
  const Expr by_work = worthwhile_tasks(job, blocking);
  // A band that must first go over some rows is several times as high, if there are bands enough.
  const Expr starts = job.output_height / max(needs.rows_to_start, 1);
  const Expr most = max(starts / 8, clamp(starts / 2, 2, 8));
  const Expr some = code.let(max(min(min(by_work / strips, most), job.output_height), 1));
  const Expr bands = code.let(max(some / 2 * 2, 1)), units = code.let(strips * bands);
  const Expr tasks = code.let(min(units, by_work));
  const auto in_task = [&](const Expr& task) {
    const Expr first = code.let(share_start(task, tasks, units));
    code.loop("unit", share_start(task + 1, tasks, units) - first, [&](const Expr& i) {
      const Expr band = code.let((first + i) / strips),
                 column = code.let(first + i - band * strips);
      const auto edge = [&](const Expr& index) {
        return code.let(
            select(index == strips, job.output_width,
                   share_start(index, strips, job.output_width) / kStripStart * kStripStart));
      };
      const Expr left = edge(column), right = edge(column + 1);
      VectorStrip strip(code, job, needs, blocking.target, left, right);
      strip.top = code.let(share_start(band, bands, job.output_height));
      strip.rows = code.let(share_start(band + 1, bands, job.output_height) - strip.top);
      body(strip);
    });
  };
  code.loop("task", tasks, in_task, Internal::ForType::Parallel);
}

Expr is_cached(const FilterJob& job) {
  return i64(job.width * job.channels) * job.height * job.type.bytes() <= kMostCachedBytes;
}

// Each turn goes along a segment of a few rows, which the processor can fetch as streams. A row's
// last step overlaps the one before it, so it is a segment of its own, in the same part.
void share_columns(Code& code, const FilterJob& job, const StripBlocking& blocking,
                   const ColumnWork& work) {
  const Expr& runs = work.runs;
  const int lanes =
      blocking.vector_bytes() * (job.type.bytes() == 1 ? 2 : 1) / std::max(job.type.bytes() / 2, 1);
  const Expr length = code.let(job.output_width * job.channels),
             steps = code.let(divided_up(length, lanes));
  const Expr by_work = code.let(worthwhile_tasks(job, blocking));
  const Expr parts = code.let(max(min(min(by_work, 16) / runs, steps / 2), 1));
  const Expr units = code.let(runs * parts), tasks = code.let(min(units, by_work));
  const auto in_task = [&](const Expr& task) {
    const Array pattern = border_pattern(code, job, lanes + 12);
    const int most_steps = kSegmentBytes / job.type.bytes() / lanes;
    const Array totals = code.allocate(work.total_type, most_steps * lanes);
    const Expr segment_steps = code.let(select(is_cached(job), 1, most_steps));
    const Expr first = code.let(share_start(task, tasks, units));
    code.loop("unit", share_start(task + 1, tasks, units) - first, [&](const Expr& i) {
      const Expr run = code.let((first + i) / parts), part = code.let(first + i - run * parts);
      const Expr first_step = code.let(share_start(part, parts, steps));
      const Expr has_last = i32(part + 1 == parts);
      const Expr count = code.let(share_start(part + 1, parts, steps) - first_step - has_last);
      const Expr segments = code.let(divided_up(count, segment_steps));
      code.loop("segment", segments + has_last, [&](const Expr& segment) {
        const Expr is_last = segment == segments, done = segment * segment_steps;
        const Expr start = code.let(select(is_last, length - lanes, (first_step + done) * lanes));
        const Expr own_steps = code.let(select(is_last, 1, min(count - done, segment_steps)));
        code.loop("turn", work.turns, [&](const Expr& turn) {
          code.loop("step", own_steps, [&](const Expr& step) {
            const Expr element = code.let(start + step * lanes);
            work.body({element, lanes, run, turn, pattern.load(element % 12, lanes),
                       totals.from(step * lanes)});
          });
        });
      });
    });
  };
  code.loop("task", tasks, in_task, Internal::ForType::Parallel);
}

}  // namespace

Expr worthwhile_tasks(const FilterJob& job, const StripBlocking& blocking) {
  const Expr elements = i64(job.output_width * job.channels) * job.output_height;
  return i32(clamp(elements / blocking.task_elements, 1, kMostTasks));
}

FilterRunner by_vectors(Code& code, const FilterJob& job, const StripBlocking& blocking) {
  return {[=, &code](const StripNeeds& needs, const auto& body) {
            share_strips(code, job, blocking, needs, body);
          },
          [=, &code](const ColumnWork& work) { share_columns(code, job, blocking, work); },
          select(is_cached(job), detail::kMostRectangleSide, kRowsInTurn)};
}

}  // namespace sylvite::gen
