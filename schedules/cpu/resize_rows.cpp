#include "schedules/cpu/resize_rows.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/row_walk.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/prefetch.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kMostTaps = 8, kLeastFixedTaps = 2, kMostFixedTaps = 4;
// The most registers that written-out picks take. On AVX-512, a loop takes up to so many elements.
constexpr int kMostRegisters = 4, kAnyRegisters = 0, kMostSpan = 144, kMostRealSpan = 112;
// Of a strip's outputs. Their weights should stay in the first cache.
constexpr int kStripElements = 1024;
constexpr int kMostElements = kStripElements + 4 * RowWalk::kMostExtraPixels;
constexpr int kPitch = kMostElements + 16;

class Rows {
 public:
  Rows(Code& code, const ResizeJob& job, const TileBlocking& blocking)
      : code_(code),
        job_(job),
        how_(job.source.how),
        blocking_(blocking),
        walk_(code, job.source, job.plan, blocking),
        channels_(job.source.channels),
        type_(job.source.type),
        sums_(code, type_, blocking.target),
        lanes_(sums_.vector_bytes() / 4),
        in_register_(sums_.vector_bytes() / type_.bytes()) {}

  Expr suits() const {
    const Resample::Axis& across = how_.across;
    const int most_span = type_.is_float() ? kMostRealSpan : kMostSpan;
    // A tile of 16-bit elements holds twice the rows, so it wins where there is more to sum, or few
    // rows to repay the spreading of the weights.
    const Expr gains = type_.is_float() || (!how_.across_first && how_.down.to >= 128);
    const Expr fits = (has_loop_for_taps(kMostRegisters) && span() <= kMostRegisters * lanes_) ||
                      (is_avx512() && has_loop_for_taps(kAnyRegisters) && span() <= most_span);
    return max(across.taps, how_.down.taps) > 1 && gains && fits &&
           how_.down.taps <= select(how_.across_first, kMostTaps, kTapsInRun) &&
           i64(min(across.from, across.to)) * channels_ >= sums_.lanes();
  }

  void write() {
    const int usual_span = kMostRegisters * lanes_;
    const Expr elements = kStripElements * usual_span / max(i32(span()), usual_span);
    walk_.for_each_strip(
        job_.dst.width, elements / channels_, [&](const Expr& left, const Expr& width) {
          spread_weights(left, width);
          walk_.for_each_band(job_.dst.height, max(length_, read_length_), kMostTasks,
                              [&](const RowWalk::Band& band) { write_band(left, band); });
        });
  }

 private:
  bool is_avx512() const { return lanes_ == 16; }

  // Whether there is a loop over the taps, beside those in which they are written out.
  bool counts_taps(int registers) const { return type_.is_float() && registers != kAnyRegisters; }

  Expr has_loop_for_taps(int registers) const {
    const Expr& taps = how_.across.taps;
    return counts_taps(registers) ? taps <= kMostTaps
                                  : taps >= kLeastFixedTaps && taps <= kMostFixedTaps;
  }

  // At least the elements from the first place of a vector of outputs to its last.
  Expr span() const {
    const Resample::Axis& across = how_.across;
    const Expr between = i64((lanes_ + channels_ - 2) / channels_) * across.from / across.to + 1;
    return (between + 1) * channels_ + 2;
  }

  // Gives each element of the strip its own first place, count and weights, and finds how much of
  // a source's row it reads.
  void spread_weights(const Expr& left, const Expr& width) {
    // A pixel is spread as four elements, of which the next overwrites any spare.
    const Array all = code_.allocate(Int(32), (2 + kMostTaps) * kPitch);
    places_ = all;
    counts_ = all.from(kPitch);
    weights_ = [=](const Expr& tap) { return all.from((2 + tap) * kPitch); };
    walk_.for_each_column(left, width, [&](const Expr& x, const WeightTable::Taps& taps) {
      code_.add(places_.store(x * channels_, counting_from(taps.first * channels_, 4)));
      code_.add(counts_.store(x * channels_, each_repeated(taps.count, 4)));
      code_.loop("tap", how_.across.taps, [&](const Expr& tap) {
        code_.add(weights_(tap).store(x * channels_, each_repeated(taps.word(tap), 4)));
      });
    });
    length_ = code_.let(width * channels_);
    const Expr last = places_.load(length_ - 1) + (counts_.load(length_ - 1) - 1) * channels_;
    const Expr end = code_.let(max(last + 1, sums_.lanes()));
    first_read_ = code_.let(min(places_.load(0), end - sums_.lanes()));
    read_length_ = code_.let(end - first_read_);
    const Array reach = code_.allocate(Int(32), lanes_);
    code_.add(reach.store(0, each_repeated(Expr(0), lanes_)));
    for_each_vector(length_, lanes_, [&](const Expr& first) {
      const Expr own = places_.load(first, lanes_) - each_repeated(base_of(first), lanes_);
      code_.add(reach.store(0, max(reach.load(0, lanes_), own)));
    });
    reach_ = code_.let(
        Internal::VectorReduce::make(Internal::VectorReduce::Max, reach.load(0, lanes_), 1));
  }

  // With three channels, a vector may start on a pixel's last, and the next pixel at the same
  // place.
  Expr base_of(const Expr& first) const {
    return code_.let(places_.load(first) - select(channels_ == 3, 2, 0));
  }

  // The last overlaps the one before it.
  void for_each_vector(const Expr& length, int lanes, const Code::LoopBody& body) const {
    code_.loop("step", divided_up(length, lanes),
               [&](const Expr& step) { body(code_.let(i64(min(step * lanes, length - lanes)))); });
  }

  // The elements at these places among so many registers' worth of a line. One of 16 bits is the
  // low half of its lane.
  Expr picked(const Array& line, const Expr& places, int registers) const {
    const Type type = type_.with_lanes(in_register_);
    if (registers == kAnyRegisters) return picked_in_turns(line, places);
    const auto from_pair = [&](const Expr& indexes) {
      return picked_from_pair(line.load(0, in_register_), line.load(in_register_, in_register_),
                              indexes);
    };
    if (!type_.is_float()) return as_elements(32, from_pair(reinterpret(type, places)));
    if (registers == 1) {
      return instruction(is_avx512() ? "x86.avx512.permvar.sf.512" : "x86.avx2.permps", type,
                         {line.load(0, lanes_), places});
    }
    if (registers == 2 && is_avx512()) return from_pair(places);
    const int half = registers / 2 * lanes_;
    const Expr low = code_.let(picked(line, places, registers / 2));
    const Expr high = code_.let(picked(line.from(half), places, registers / 2));
    return select((places & half) == 0, low, high);
  }

  Expr picked_in_turns(const Array& line, const Expr& places) const {
    const Expr first = code_.let(picked(line, places, 2));
    const Array kept = code_.allocate(first.type().element_of(), lanes_);
    code_.add(kept.store(0, first));
    code_.loop("pair", reach_ / (2 * in_register_), [&](const Expr& turn) {
      const Expr start = (turn + 1) * (2 * in_register_);
      code_.add(kept.store(0, select(places >= start, picked(line.from(i64(start)), places, 2),
                                     kept.load(0, lanes_))));
    });
    return kept.load(0, lanes_);
  }

  Expr as_reals(const Expr& picks) const {
    if (type_.is_float()) return picks;
    return cast(Float(32, lanes_),
                type_.is_int() ? bits_of(picks << 16) >> 16 : bits_of(picks & 0xffff));
  }

  void prefetch_along(const Array& line, const Expr& ahead, int registers) const {
    const Expr count = registers == kAnyRegisters ? reach_ / in_register_ + 1 : registers;
    code_.loop(
        "prefetch", count,
        [&](const Expr& i) {
          code_.add(prefetch_of(line.name, line.type, line.first + i * in_register_, ahead));
        },
        is_const(count) ? Internal::ForType::Unrolled : Internal::ForType::Serial);
  }

  void sum_along(const Array& line, const Array& to, const Expr& line_ahead,
                 const Expr& ahead) const {
    const auto in_form = [&](const Expr& taps, int registers, bool shares_loads) {
      for_each_vector(length_, lanes_, [&](const Expr& first) {
        const Expr base = base_of(first);
        const Expr places = code_.let(places_.load(first, lanes_) - each_repeated(base, lanes_));
        const Expr counts = code_.let(counts_.load(first, lanes_));
        const Exprs sums = real_sums(
            code_, type_, {Internal::make_zero(Float(32, lanes_))}, taps,
            [&](const Expr& tap) { return weights_(tap).load(first, lanes_); },
            [&](const Expr& tap) {
              return Exprs{as_reals(
                  shares_loads
                      ? picked(line.from(i64(base)), places + tap * channels_, registers)
                      : picked(line.from(i64(base) + i64(tap) * channels_), places, registers))};
            },
            [&](const Expr& tap) {
              // Every output has a first tap. A loop's test for that would cost more than it saves.
              return is_const(taps) ? tap == 0 || counts > tap : counts > tap;
            });
        if (blocking_.prefetches) {
          prefetch_along(line.from(base), line_ahead, registers);
          code_.add(prefetch_of(to.name, to.type, first, ahead));
        }
        code_.add(to.store(first, type_.is_float() ? sums[0]
                                                   : cast(type_.with_lanes(lanes_),
                                                          rounded_within(type_, sums[0]))));
      });
    };
    const Expr& taps = how_.across.taps;
    const auto by_taps = [&](int registers, bool shares_loads) {
      const std::function<void(int)> from = [&](int fixed) {
        if (fixed > kMostFixedTaps) {
          if (counts_taps(registers)) in_form(min(taps, kMostTaps), registers, shares_loads);
          return;
        }
        code_.when(
            taps == fixed, [&] { in_form(fixed, registers, shares_loads); },
            [&] { from(fixed + 1); });
      };
      from(kLeastFixedTaps);
    };
    if (!type_.is_float()) {
      return code_.when(
          reach_ + (taps - 1) * channels_ < 2 * in_register_, [&] { by_taps(2, true); },
          [&] { by_taps(kAnyRegisters, false); });
    }
    if (is_avx512())
      code_.when(reach_ >= kMostRegisters * lanes_, [&] { by_taps(kAnyRegisters, false); });
    for (const int registers : {1, 2, 4}) {
      const int most = registers * lanes_, least = registers / 2 * lanes_;
      code_.when(reach_ >= least && reach_ < most, [&] {
        if (registers == 1) return by_taps(1, false);
        // Every tap may pick from the same registers, if they also hold the last.
        code_.when(
            reach_ + (taps - 1) * channels_ < most, [&] { by_taps(registers, true); },
            [&] { by_taps(registers, false); });
      });
    }
  }

  // A pass down reads the source's rows or the ring's, and writes the line or the output.
  void sum_down(const WeightTable::Taps& taps, const Expr& most_taps, const Array& from,
                const Expr& pitch, const Expr& mask, const Array& to, const Expr& length,
                const Expr& source_ahead, const Expr& output_ahead) const {
    sums_.in_form_for(most_taps, [&](LineSums::Form form) {
      const WeightTable::Taps ready = sums_.ready(form, taps, how_.down.taps);
      for_each_vector(length, sums_.lanes(), [&](const Expr& first) {
        const auto load = [&](const Expr& y) {
          const Array row = from.from(i64(y & mask) * pitch);
          if (blocking_.prefetches)
            code_.add(prefetch_of(row.name, row.type, row.first + first, source_ahead));
          return row.load(first, sums_.lanes());
        };
        if (blocking_.prefetches) code_.add(prefetch_of(to.name, to.type, first, output_ahead));
        code_.add(to.store(first, sums_.sum(form, ready, 0, load)));
      });
    });
  }

  void write_band(const Expr& left, const RowWalk::Band& band) {
    // Picks read past both ends of the line. The ring follows it.
    constexpr int kLine = kMostRegisters * kMostElements + 8 * kMostSpan;
    const Array memory = code_.allocate(type_, kLine + kMostTaps * kPitch);
    const Array next_row = code_.allocate(Int(32), 1);
    code_.add(next_row.store(0, 0));
    walk_.for_each_row(band, [&](const Expr& row, const WeightTable::Taps& taps) {
      write_row(taps, row_of(job_.dst.buffer, type_, band.top + row).from(left * channels_),
                memory.from(16), memory.from(kLine), next_row);
    });
  }

  // If the rows come last, each of the source's is summed along into a ring, and a last turn sums
  // the ring. Otherwise one turn sums the source into the line, and that along.
  void write_row(WeightTable::Taps taps, const Array& output, const Array& line, const Array& ring,
                 const Array& next_row) {
    const ResampleJob::Plane plane = job_.source.plane(0);
    const Expr& has_ring = how_.across_first;
    const Array source = code_.point_to(type_, plane.address);
    const Expr first_new = code_.let(max(next_row.load(0), taps.first));
    const Expr new_rows =
        code_.let(select(has_ring, max(taps.first + taps.count - first_new, 0), 1));
    code_.add(next_row.store(0, first_new + new_rows));
    const Expr output_ahead = code_.let(i64(stride_of(job_.dst.buffer)) * type_.bytes());
    const Expr source_ahead =
        code_.let(i64(plane.pitch) * type_.bytes() * divided_up(how_.down.from, how_.down.to));
    const auto at = [&](const Expr& address) { return code_.point_to(type_, address); };
    code_.loop("turn", new_rows + i32(has_ring), [&, first = taps.first](const Expr& turn) {
      const Expr is_last = code_.let(turn == new_rows), copies = has_ring && !is_last;
      taps.first = code_.let(select(copies, first_new + turn, first));
      const Expr is_in_place = code_.let(copies && may_pick_in_place(taps.first));
      code_.when(!is_in_place, [&] {
        sum_down(taps, select(copies, 1, how_.down.taps),
                 at(select(is_last, ring.address(), source.from(first_read_).address())),
                 code_.let(select(is_last, i64(kPitch), i64(plane.pitch))),
                 code_.let(select(is_last, kMostTaps - 1, -1)),
                 at(select(is_last, output.address(), line.address())),
                 code_.let(select(is_last, length_, read_length_)),
                 code_.let(select(is_last, 0, source_ahead)),
                 code_.let(select(is_last, output_ahead, 0)));
      });
      code_.when(!is_last, [&] {
        const Array slot = ring.from((taps.first & (kMostTaps - 1)) * kPitch);
        const Array row = source.from(i64(taps.first) * plane.pitch);
        sum_along(at(select(is_in_place, row.address(), line.from(0 - first_read_).address())),
                  at(select(has_ring, slot.address(), output.address())),
                  code_.let(select(is_in_place, source_ahead, 0)),
                  code_.let(select(has_ring, 0, output_ahead)));
      });
    });
  }

  // Whether all that the picks read past a strip's ends is still the source's own.
  Expr may_pick_in_place(const Expr& y) const {
    const Expr past = max(kMostRegisters * lanes_, reach_ + 2 * in_register_) + 4 * kMostTaps;
    const Expr length = how_.across.from * channels_;
    const Expr is_joined = job_.source.plane(0).pitch == length && length >= past;
    return (first_read_ >= 2 || channels_ != 3 || (is_joined && y > 0)) &&
           (length - first_read_ - read_length_ >= past || (is_joined && y + 1 < how_.down.from));
  }

  Code& code_;
  const ResizeJob& job_;
  const Resample& how_;
  const TileBlocking& blocking_;
  RowWalk walk_;
  Expr channels_;
  Type type_;
  LineSums sums_;
  int lanes_, in_register_;                 // The sums, and the elements, that a register holds.
  Expr length_, first_read_, read_length_;  // Of a strip, in elements.
  Expr reach_;  // The farthest that an element's first place lies from its vector's base.
  Array places_, counts_;
  std::function<Array(const Expr& tap)> weights_;
};

}  // namespace

void resize_by_rows(Code& code, const ResizeJob& job, const TileBlocking& blocking,
                    const Code::Body& otherwise) {
  const bool is_real = job.source.type.is_float();
  if (!blocking.target.has_feature(is_real ? Target::AVX2 : Target::AVX512_Skylake))
    return otherwise();
  Rows rows(code, job, blocking);
  code.when(rows.suits(), [&] { rows.write(); }, otherwise);
}

}  // namespace sylvite::gen
