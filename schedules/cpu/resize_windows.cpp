#include "schedules/cpu/resize_windows.h"

#include "schedules/cpu/row_walk.h"
#include "schedules/cpu/row_writes.h"
#include "schedules/fused/lanes.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kStripPixels = 256, kMostLanes = 16, kCopiedTogether = 4;
constexpr int kPitch = kStripPixels + RowWalk::kMostExtraPixels;

class Windows {
 public:
  Windows(Code& code, const ResizeJob& job, const TileBlocking& blocking)
      : code_(code),
        job_(job),
        how_(job.source.how),
        blocking_(blocking),
        walk_(code, job.source, job.plan, blocking),
        type_(job.source.type),
        lanes_(blocking.target.natural_vector_size(Float(32))) {}

  void write() {
    walk_.for_each_strip(job_.dst.width, kStripPixels, [&](const Expr& left, const Expr& width) {
      find_columns(left, width);
      walk_.for_each_band(job_.dst.height, 4 * width * job_.source.channels, kMostTasks,
                          [&](const RowWalk::Band& band) { write_band(left, width, band); });
    });
  }

 private:
  void find_columns(const Expr& left, const Expr& width) {
    const Array all = code_.allocate(Int(32), 4 * kPitch);
    starts_ = all;
    counts_ = all.from(kPitch);
    weights_ = all.from(2 * kPitch);
    for (int i = 0; i < 4; ++i)
      code_.add(all.store(i * kPitch, each_repeated(Expr(0), kMostLanes)));
    walk_.for_each_column(left, width, [&](const Expr& x, const WeightTable::Taps& taps) {
      code_.add(starts_.store(x, taps.first * job_.source.channels));
      code_.add(counts_.store(x, taps.count));
      for (const int tap : {0, 1})
        code_.add(
            weights_.store(tap * kPitch + x,
                           select(tap < taps.count, taps.word(min(tap, how_.across.taps - 1)), 0)));
    });
  }

  // A slot is the room for two pixels.
  void copy_windows(const std::array<Array, 2>& rows, const std::array<Array, 2>& slots,
                    const Expr& width, int channels) const {
    const int slot = 2 * channels;
    const auto copy = [&](const Expr& x, int count) {
      const Exprs starts = starts_from(x, count);
      for (const int row : {0, 1}) {
        for (int i = 0; i < count; ++i)
          code_.add(slots[row].store((x + i) * slot, rows[row].load(starts[i], slot)));
      }
    };
    const Expr groups = width / kCopiedTogether, grouped = groups * kCopiedTogether;
    code_.loop("group", groups, [&](const Expr& i) { copy(i * kCopiedTogether, kCopiedTogether); });
    code_.loop("slot", width - grouped, [&](const Expr& i) { copy(grouped + i, 1); });
  }

  Exprs starts_from(const Expr& x, int count) const {
    Exprs starts;
    for (int i = 0; i < count; ++i) starts.push_back(code_.let(i64(starts_.load(x + i))));
    return starts;
  }

  // These give a row's two columns of cells, for a vector of outputs.
  Exprs from_slots(const Array& slots, const Expr& x, int channels) const {
    const Expr both = code_.let(slots.load(x * (2 * channels), 2 * lanes_));
    return {alternate_pixels(both, channels, 0), alternate_pixels(both, channels, 1)};
  }

  // Of three channels, the second pixel is loaded with the element before it, and not the one
  // after, which may lie past the row.
  static Exprs from_source(const Array& row, const Exprs& starts, int channels) {
    Exprs columns;
    for (const int offset : {0, 2 * channels - 4}) {
      Exprs pixels;
      for (const Expr& start : starts) pixels.push_back(row.load(start + offset, 4));
      columns.push_back(Internal::Shuffle::make_concat(pixels));
    }
    return columns;
  }

  // What a pass stores, still as f32. No weight is negative, so no sum leaves the type's range.
  Expr rounded_between(const Expr& sum) const {
    if (type_.is_float()) return sum;
    const Expr shift = each_repeated(Expr(0x1.8p23F), lanes_);
    return strict(strict(sum, Internal::Call::strict_add, shift), Internal::Call::strict_sub,
                  shift);
  }

  // A vector of outputs from this one on.
  Expr sums(const std::function<Exprs(int row)>& cells_of, const Exprs& down, const Expr& x,
            int channels) const {
    const int stride = stride_for(channels), pixels = lanes_ / stride;
    const auto index_of = [](const Expr& tap) { return Internal::is_const_zero(tap) ? 0 : 1; };
    const Expr none = Internal::make_zero(Float(32, lanes_));
    Exprs columns = real_sums(
        code_, type_, {none, none}, 2, [&](const Expr& tap) { return down[index_of(tap)]; },
        [&](const Expr& tap) {
          Exprs values = cells_of(index_of(tap));
          for (Expr& value : values) value = cast(none.type(), value);
          return values;
        });
    if (channels == 3)
      columns[1] = rearranged(columns[1], lanes_, [](int i) { return i / 4 * 4 + (i + 1) % 4; });
    const auto of_pixels = [&](const Array& table) {
      return each_repeated(table.load(x, pixels), stride);
    };
    const Expr sum = real_sums(
        code_, type_, {none}, 2,
        [&](const Expr& tap) { return of_pixels(weights_.from(tap * kPitch)); },
        [&](const Expr& tap) { return Exprs{rounded_between(columns[index_of(tap)])}; },
        [&](const Expr& tap) { return type_.is_float() ? of_pixels(counts_) > tap : Expr(); })[0];
    const Expr stored =
        type_.is_float() ? sum : saturating_cast(type_.with_lanes(lanes_), nearest_integers(sum));
    return without_spares(code_.let(stored), channels);
  }

  // From the first row that an output reads to about the first that the one below it does.
  Expr bytes_to_next(const Expr& y, const Expr& first) const {
    const Expr halves = (2 * u64(y) + 3) * u64(how_.down.from) - u64(how_.down.to);
    const Expr rows = i64(halves / (2 * u64(how_.down.to))) - first;
    return code_.let(rows * job_.source.plane(0).pitch * type_.bytes());
  }

  // Memory would otherwise be idle while the slots are summed.
  void prefetch_windows(const std::array<Array, 2>& rows, const Expr& x, int channels,
                        const Expr& ahead) const {
    const int stride = stride_for(channels), interval = std::max(16 / (stride * type_.bytes()), 1);
    for (int i = 0; i < lanes_ / stride && blocking_.prefetches; i += interval) {
      for (const Array& row : rows)
        code_.add(prefetch_of(row.name, type_, i64(starts_.load(x + i)), ahead));
    }
  }

  void write_band(const Expr& left, const Expr& width, const RowWalk::Band& band) {
    constexpr int kMostSlots = 4 * kPitch;
    const Array memory = code_.allocate(type_, 2 * kMostSlots);
    const std::array<Array, 2> slots = {memory, memory.from(kMostSlots)};
    // A narrow strip also sums some slots past its own, which must not hold slow subnormals.
    for (const Array& line : slots)
      code_.add(line.store(0, Internal::make_zero(type_.with_lanes(2 * lanes_))));
    const ResampleJob::Plane plane = job_.source.plane(0);
    const auto source_row = [&](const Expr& y) {
      return code_.point_to(type_, plane.address + u64(i64(y) * plane.pitch) * type_.bytes());
    };
    walk_.for_each_row(band, [&](const Expr& row, const WeightTable::Taps& taps) {
      const std::array<Array, 2> rows = {source_row(taps.first),
                                         source_row(taps.first + taps.count - 1)};
      const Exprs down =
          code_.let_each({taps.word(0), select(taps.count == 2, taps.word(how_.down.taps - 1), 0)});
      const Array to = code_.point_to(type_, row_of(job_.dst.buffer, type_, band.top + row)
                                                 .from(left * job_.source.channels)
                                                 .address());
      const Expr ahead = bytes_to_next(band.top + row, taps.first);
      for (int channels = 1; channels <= 4; ++channels) {
        code_.when(job_.source.channels == channels, [&] {
          const bool has_slots = channels <= 2;
          const int pixels = lanes_ / stride_for(channels);
          if (has_slots) copy_windows(rows, slots, width, channels);
          write_row(code_, to, width, pixels, channels, [&](const Expr& x) {
            prefetch_windows(rows, x, channels, ahead);
            const Exprs starts = has_slots ? Exprs() : starts_from(x, pixels);
            const auto cells_of = [&](int row) {
              return has_slots ? from_slots(slots[row], x, channels)
                               : from_source(rows[row], starts, channels);
            };
            return sums(cells_of, down, x, channels);
          });
        });
      }
    });
  }

  Code& code_;
  const ResizeJob& job_;
  const Resample& how_;
  const TileBlocking& blocking_;
  RowWalk walk_;
  Type type_;
  int lanes_;
  // Of each of a strip's outputs: its window's first element and pixels, and each one's weight.
  Array starts_, counts_, weights_;
};

// In quarters, the ratio below which the loops that sum whole rows are the faster. Above 1, no
// window starts on a row's last pixel.
Expr least_ratio(const ResampleJob& job, const Target& target) {
  const bool has_fast_rows = !job.type.is_float() || target.has_feature(Target::AVX512_Skylake);
  return select(job.channels == 1, 16, job.channels == 2, 12, has_fast_rows ? 9 : 7);
}

}  // namespace

void resize_by_windows(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                       const Code::Body& otherwise) {
  if (job.source.type == UInt(8)) return otherwise();
  const Resample& how = job.source.how;
  const Expr suits =
      max(how.across.taps, how.down.taps) == 2 && !how.across_first &&
      4 * i64(how.across.from) >= least_ratio(job.source, blocking.target) * i64(how.across.to);
  code.when(suits, [&] { Windows(code, job, blocking).write(); }, otherwise);
}

}  // namespace sylvite::gen
