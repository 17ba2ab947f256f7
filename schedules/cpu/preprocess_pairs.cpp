#include "schedules/cpu/preprocess_pairs.h"

#include "schedules/cpu/picked_pairs.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

// A strip has one table of four slots to a pixel, or one of a single slot for each channel.
constexpr int kStripPixels = PickedPairs::kSlots / 4;
constexpr int kPitch = kStripPixels + PickedPairs::kSpareSlots;

// Whether a pixel's three channels lie side by side, and so are picked together.
Expr is_packed(const ResampleJob& job) {
  return job.channels == 3 && job.channel(1).shift_x == 0;
}

PickedPairs::Layout layout_of(const ResampleJob& job, const Expr& index) {
  const ResampleJob::Channel channel = job.channel(index);
  const ResampleJob::Plane plane = job.plane(channel.plane);
  const Expr samples = ((job.how.across.from - 1 + job.phase_x) >> u32(plane.shift_x)) + 1;
  return {job.phase_x,
          channel.shift_x,
          channel.step,
          samples * plane.step,
          {channel.offset, job.channel(1).offset, job.channel(2).offset, 0},
          select(is_packed(job), 2, 0)};
}

class Builder {
 public:
  Builder(Code& code, const ResampleJob& job, const TiledOutputs& outputs,
          const TileBlocking& blocking)
      : code_(code),
        job_(job),
        outputs_(outputs),
        blocking_(blocking),
        walk_(code, job, outputs.plan, blocking),
        table_(PickedPairs::Table::allocate(code, 4 * kPitch)),
        tables_(code.let(select(is_packed(job), 1, job.channels))) {}

  void write(const RowFinisher& finish) {
    walk_.for_each_strip(outputs_.width, kStripPixels, [&](const Expr& left, const Expr& width) {
      code_.loop("table", tables_, [&](const Expr& index) {
        const PickedPairs pairs = pairs_for(index);
        pairs.start_strip(width);
        walk_.for_each_column(left, width,
                              [&](const Expr& x, const auto& taps) { pairs.add(x, taps); });
      });
      const auto write_band = [&](const RowWalk::Band& band) {
        code_.when(left == 0, [&] { outputs_.share(band.task, band.tasks); });
        // Three planes, and then the slots of packed pixels.
        const Array lines = code_.allocate(Int(16), 7 * kPitch);
        walk_.for_each_row(band, [&](const Expr& row, const WeightTable::Taps& taps) {
          fill_planes(taps, width, lines);
          finish({lines, kPitch}, left, band.top + row, width);
        });
      };
      walk_.for_each_band(outputs_.height, 4 * width * job_.channels, outputs_.most_tasks,
                          write_band);
    });
  }

 private:
  PickedPairs pairs_for(const Expr& index) const {
    PickedPairs::Layout layout = layout_of(job_, index);
    for (Expr* field : {&layout.shift, &layout.step, &layout.row_bytes, &layout.slot_shift})
      *field = code_.let(*field);
    return {code_, job_.how, layout, table_.from(index * kPitch), blocking_};
  }

  void fill_planes(const WeightTable::Taps& taps, const Expr& width, const Array& lines) const {
    const Resample::Axis& down = job_.how.down;
    const Array slots = lines.from(3 * kPitch);
    code_.loop("table", tables_, [&](const Expr& index) {
      const ResampleJob::Plane plane = job_.plane(job_.channel(index).plane);
      const Expr shift = code_.let(u32(plane.shift_y)), pitch = code_.let(i64(plane.pitch));
      const auto row_at = [&](const Expr& y) {
        return code_.point_to(UInt(8), plane.address + u64(((y + job_.phase_y) >> shift) * pitch));
      };
      const Array upper = row_at(taps.first), lower = row_at(taps.first + taps.count - 1);
      const Expr weight =
          code_.let(select(upper.address() == lower.address(), 0, PickedPairs::weight_of(taps)));
      const Expr ahead = code_.let(pitch * max(i32(u32(down.from) / u32(down.to)) >> shift, 1));
      const Array line = lines.from(code_.let(select(is_packed(job_), 3, index) * kPitch));
      pairs_for(index).resample(upper, lower, weight, width, kFineBits, ahead, line);
    });
    code_.when(is_packed(job_), [&] { take_apart(slots, width, lines); });
  }

  // Two pixels' values of a channel become a word, and words are then transposed.
  void take_apart(const Array& slots, const Expr& width, const Array& planes) const {
    const int bytes = std::min(blocking_.target.natural_vector_size(UInt(8)), 32),
              lanes = bytes / 2;
    code_.loop("step", divided_up(width, lanes), [&](const Expr& step) {
      const auto pair = [&](int i) { return slots.load(4 * lanes * step + 8 * i, 8); };
      const auto by_channel = [&](const Expr& vector) {
        return rearranged(vector, bytes, [](int i) {
          return i / 16 * 16 + i / 2 % 2 * 8 + i % 16 / 4 * 2 + i % 2;
        });
      };
      const Exprs channels = transposed(code_, 4, bytes, pair, by_channel);
      for (int channel = 0; channel < 3; ++channel)
        code_.add(planes.store(channel * kPitch + step * lanes,
                               bits_of(as_elements(16, channels[channel]))));
    });
  }

  Code& code_;
  const ResampleJob& job_;
  const TiledOutputs& outputs_;
  const TileBlocking& blocking_;
  RowWalk walk_;
  PickedPairs::Table table_;
  Expr tables_;
};

}  // namespace

void preprocess_by_pairs(Code& code, const ResampleJob& job, const TiledOutputs& outputs,
                         const TileBlocking& blocking, const RowFinisher& finish,
                         const Code::Body& otherwise) {
  if (!PickedPairs::runs_on(blocking.target)) return otherwise();
  // The two channels of chroma are alike.
  const auto suits = [&](const Expr& index) {
    return PickedPairs::suits(job.how, layout_of(job, index));
  };
  code.when(
      suits(0) && suits(min(job.channels - 1, 1)),
      [&] { Builder(code, job, outputs, blocking).write(finish); }, otherwise);
}

}  // namespace sylvite::gen
