#include "generators/fast_paths/convolve/direct.h"

#include "generators/pipeline/deferred.h"
#include "generators/pipeline/expressions.h"
#include "generators/pipeline/usually.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

class Builder {
 public:
  Builder(const ConvolveArguments& arguments, const DirectBlocking& blocking)
      : in_(arguments),
        source_(arguments.source(true)),
        blocking_(blocking),
        height_(static_cast<int>(*Internal::as_const_int(source_.window.height))),
        row_length_(source_.extent.row_length),
        x_(s_.block_x * blocking.width),
        y_(s_.block_y * blocking.rows) {
    s_.phases = in_.form == Form::bytes ? 4 : in_.pairs_bytes ? 2 : 1;
    const auto channels = Internal::as_const_int(source_.extent.channels);
    picks_ = s_.phases == 4 && channels && *channels > 1;
    spread_ = picks_ ? 1 : source_.extent.channels;
    shifts_taps_ = s_.phases == 2 ? 1 : 0;
    steps_ = s_.phases == 1 ? source_.window.width
                            : ((source_.window.width - 1) * spread_ + shifts_taps_) / s_.phases + 1;
  }

  DirectStages build() {
    const Tile block{x_, y_, min(row_length_ - x_, blocking_.width), blocking_.rows};
    s_.bordered = define_bordered(source_, block, blocking_.width,
                                  {s_.lane, s_.row, s_.block_x, s_.block_y}, blocking_.width);
    if (s_.phases > 1) spread_taps();
    define_sums();
    define_results();
    define_output();
    return s_;
  }

 private:
  Expr left() const { return source_.window.width / 2 * source_.extent.channels; }

  // If it saw this grow steadily, LLVM would keep a pointer for each load and store, most on the
  // stack.
  Expr opaque_x(const Expr& block_x) const {
    return deferred(min(block_x * blocking_.width, row_length_));
  }

  // How far a phase's load in a step lies from the block's first.
  Expr offset_of(const Expr& phase, const Expr& step) const {
    if (picks_) return 4 * (phase + step * source_.extent.channels);
    if (shifts_taps_ == 1) return 2 * step;
    return phase + step * (s_.phases == 1 ? source_.extent.channels : s_.phases);
  }

  // A dot product may read a little past the taps.
  Expr is_inside() const {
    const Expr reach = offset_of(s_.phases - 1, steps_ - 1);
    const Expr has_rows =
        y_ >= height_ / 2 && source_.extent.height - y_ >= blocking_.rows + (height_ - 1) / 2;
    const Expr has_columns =
        x_ >= left() && x_ <= deferred(row_length_ - blocking_.width - reach + left());
    return deferred(usually(deferred(has_columns) && deferred(has_rows)));
  }

  void spread_taps() {
    const Expr place = s_.lane - shifts_taps_;
    const Expr column = place / spread_;
    const Expr within = clamp(column, 0, source_.window.width - 1);
    const Expr tap = in_.is_separable() ? in_.taps(within + 1, 1) : in_.taps(s_.row + 1, within);
    s_.spread_taps = Func("spread_taps");
    s_.spread_taps(s_.lane, s_.row) =
        cast(Int(8), select(place % spread_ == 0 && column == within, tap, 0));
  }

  Expr product(const Expr& value, const RDom& tap) const {
    const Type type = s_.sums.type();
    if (s_.phases == 1) {
      return cast(type, value) *
             cast(type, in_.is_separable() ? in_.taps(tap.z + 1, 1) : in_.taps(tap.y + 1, tap.z));
    }
    const Expr byte = blocking_.signs_bytes ? cast(Int(8), value ^ 0x80) : value;
    const Expr place = s_.phases * tap.z + tap.x + shifts_taps_ * (1 - s_.phase);
    return cast(type, widening_mul(byte, s_.spread_taps(place, tap.y)));
  }

  Expr read(bool staged, const Expr& element, const Expr& y) const {
    if (staged) return s_.bordered.func(element, y, s_.block_x, s_.block_y);
    return source_.at(opaque_x(s_.block_x) - left() + element, y_ - height_ / 2 + y);
  }

  Expr value_under(const RDom& tap, bool staged) {
    const Expr y = s_.row + tap.y;
    if (!picks_)
      return read(staged, s_.lane * s_.phases + tap.x + offset_of(s_.phase, tap.z) + tap.w, y);
    Func& load = s_.loads.emplace_back("load");
    load(s_.lane, s_.row, s_.phase, s_.step, s_.block_x, s_.block_y) =
        read(staged, s_.lane + offset_of(s_.phase, s_.step), s_.row);
    return load(s_.lane / 4 * 16 + s_.lane % 4 + tap.x * source_.extent.channels, y, s_.phase,
                tap.z + tap.w, s_.block_x, s_.block_y);
  }

  void define_sums() {
    const std::vector<Var> vars = {s_.lane, s_.row, s_.phase, s_.block_x, s_.block_y};
    const bool is_moved = s_.phases > 1 && blocking_.signs_bytes;
    const Expr start = is_moved                              ? 128 * in_.total
                       : in_.form == Form::separable16_along ? in_.across_start
                                                             : 0;
    s_.sums = Func("sums");
    s_.sums(vars) = cast(in_.is_separable() ? in_.across_type() : in_.sum_type(), start);
    s_.sum_rows = blocking_.rows + (in_.is_separable() ? height_ - 1 : 0);
    for (const bool staged : {false, true}) {
      RDom tap(0, s_.phases, 0, in_.is_separable() ? 1 : height_, 0, steps_, 0, 1,
               staged ? "staged" : "direct");
      tap.where(staged ? !is_inside() : is_inside());
      const Expr term = product(value_under(tap, staged), tap);
      // x86 adds pairs of products of bytes only with saturation, which these sums never reach.
      s_.sums(vars) = in_.pairs_bytes ? saturating_add(s_.sums(vars), term) : s_.sums(vars) + term;
    }
  }

  Expr result(const Expr& lane, const Expr& phase) const {
    const auto sum = [&](int down) {
      return s_.sums(lane, s_.row + down, phase, s_.block_x, s_.block_y);
    };
    if (!in_.is_separable()) return divide(sum(0), in_.filter.division, in_.filter.result);
    const Type type = in_.sum_type();
    Expr total = cast(type, in_.form == Form::separable16_along ? in_.start : 0);
    for (int down = 0, up = height_ - 1; down < height_; ++down, --up) {
      if (in_.is_symmetric && down > up) break;
      Expr rows = cast(type, sum(down));
      if (in_.is_symmetric && down < up) rows += cast(type, sum(up));
      total += rows * cast(type, in_.taps(down + 1, 0));
    }
    return divide(total, in_.filter.division, in_.filter.result);
  }

  Expr at(const Func& stage, const Expr& lane) const {
    return stage(lane, s_.row, s_.block_x, s_.block_y);
  }

  Func add_packing(const Expr& value, int lanes) {
    Func stage("packing");
    stage(s_.lane, s_.row, s_.block_x, s_.block_y) = value;
    s_.packing.emplace_back(stage, lanes);
    return stage;
  }

  Func split_in_two(Type part, const Expr& word) {
    const Func words = add_packing(word, blocking_.width / 2);
    return add_packing(extract_bits(part, at(words, s_.lane / 2), s_.lane % 2 * part.bits()),
                       blocking_.width);
  }

  // As i16: those of the even phases, in the order of their lanes, and then those of the odd ones.
  Func results_in_halves() {
    const int lanes = blocking_.width / s_.phases;
    const Expr lane = s_.lane % lanes, phase = s_.lane / lanes;
    if (s_.phases == 2) return add_packing(cast(Int(16), result(lane, phase)), blocking_.width);
    const auto sum = [&](int later) {
      return s_.sums(lane, s_.row, phase + later, s_.block_x, s_.block_y);
    };
    return split_in_two(Int(16),
                        divide_pair(sum(0), sum(2), in_.filter.division, in_.filter.result));
  }

  void define_results() {
    const std::vector<Var> vars = {s_.lane, s_.row, s_.block_x, s_.block_y};
    s_.results = Func("results");
    if (s_.phases == 1) {
      s_.results(vars) = result(s_.lane, 0);
      return;
    }
    const Expr phase = (picks_ ? s_.lane / 4 : s_.lane) % s_.phases;
    const Expr lane = picks_ ? s_.lane / 16 * 4 + s_.lane % 4 : s_.lane / s_.phases;
    const int half = blocking_.width / 2;
    const Func halves = results_in_halves();
    if (in_.filter.result.bits() == 16) {
      s_.results(vars) = at(halves, phase % 2 * half + lane * (s_.phases / 2) + phase / 2);
      return;
    }
    const auto byte = [&](const Expr& place) {
      const Expr value = at(halves, place);
      return cast(UInt(16), s_.phases == 4 && in_.filter.division.may_saturate
                                ? clamp(value, 0, 255)
                                : value);
    };
    const Func bytes = split_in_two(UInt(8), byte(s_.lane) | byte(s_.lane + half) << 8);
    s_.results(vars) = at(bytes, lane * s_.phases + phase);
  }

  void define_output() {
    const Expr bands = deferred(divided_up(source_.extent.height, blocking_.rows));
    const Expr task_bands = blocking_.task_elements / blocking_.rows / max(row_length_, 1) + 1;
    RDom place({{0, blocking_.width},
                {0, blocking_.rows},
                {0, divided_up(row_length_, blocking_.width)},
                {0, task_bands},
                {0, deferred(divided_up(bands, task_bands))}},
               "place");
    s_.place = {place[0], place[1], place[2], place[3], place[4]};
    const auto& [lane, row, block_x, band, task] = s_.place;
    const Expr block_y = task * task_bands + band;
    place.where(band < deferred(bands - task * task_bands));
    place.where(row < deferred(source_.extent.height - block_y * blocking_.rows));
    place.where(likely(lane < deferred(row_length_ - block_x * blocking_.width)));
    s_.output = Func("output");
    s_.output(s_.lane, s_.row) = undef(in_.filter.result);
    s_.output(unchecked(opaque_x(block_x) + lane), unchecked(block_y * blocking_.rows + row)) =
        s_.results(lane, row, block_x, block_y);
  }

  DirectStages s_;
  const ConvolveArguments& in_;
  BorderedSource source_;
  DirectBlocking blocking_;
  int height_;
  bool picks_;
  int shifts_taps_;  // 1 where two phases share their loads, and the second's taps start later.
  Expr spread_;      // From one tap to the next, in a dot product.
  Expr row_length_, steps_;
  Expr x_, y_;  // Where a block starts.
};

}  // namespace

DirectStages convolve_direct(const ConvolveArguments& arguments, const DirectBlocking& blocking) {
  return Builder(arguments, blocking).build();
}

}  // namespace sylvite::gen
