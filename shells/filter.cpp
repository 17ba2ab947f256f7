#include "inputs/filter.h"

#include "filter_schedule.h"
#include "generators/ops/filters.h"
#include "ops/filter_limits.h"
#include "schedules/fused/kernel.h"
#include "shells/shell.h"
#include "shells/types.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::u16;
using detail::TapsForm;

constexpr const char* kTable = "table";

class FilterShell : public Shell<FilterShell, FilterInputs> {
 public:
  Parameter<std::string> op{"op", ""};
  Choice<TapsForm> taps_form{"taps_form"};
  Parameter<int> side{"side", 3};
  Parameter<bool> wide{"wide", false};
  FilterSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    Func output = stand_in_output();
    FilterJob job{type,
                  in.address,
                  in.pitch,
                  in.width,
                  in.height,
                  in.channels,
                  in.border,
                  {},
                  output.name(),
                  results(),
                  in.keeps_rows_whole,
                  in.output_width,
                  in.output_height};
    for (const Expr& value : in.border_value) job.border_value.push_back(cast(type, value));
    Code code;
    write(code, job, schedule_for_device.runner(code, job, lowering.target()));
    FilterSchedule::finish(code, {kTable, output.name()}, lowering);
    return output;
  }

 private:
  bool is(const char* name) const { return op.value() == name; }

  std::vector<FilterJob::Result> results() const {
    const Type source = type;
    if (is("factored") && source != UInt(8)) return {{Internal::const_true(), source}};
    // convolve's results may be s16.
    if (is("factored") || (is("box") && source == UInt(8) && !kIsCuda)) {
      const Expr widens = in.result == static_cast<int>(sylvite::Type::s16);
      return {{!widens, source}, {widens, Int(16)}};
    }
    const bool is_weighted = is("separable") || is("listed");
    if (!is_weighted || !tap_type(taps_form).is_float())
      return {{Internal::const_true(), taps_form == TapsForm::signed16 ? Int(16) : source}};
    // An f32 source has no bound, so only f64 is sure to come within 1.
    std::vector<Type> types = {Float(32)};
    if (!source.is_float() || taps_form == TapsForm::wide) types.push_back(Int(16));
    if (source.is_uint() || source == Float(64)) types.push_back(source);
    std::vector<FilterJob::Result> all;
    for (const Type one : types)
      all.push_back({in.result == static_cast<int>(public_type(one)), one});
    return all;
  }

  Taps taps_from(const Expr& first) const {
    return [table = Array{kTable, tap_type(taps_form), first}](const Expr& i) {
      return table.load(i);
    };
  }

  SeparableFilter separable(const FilterWindow& window) const {
    if (is("least") || is("least_down")) return least_of(window, in.flips);
    if (is("median")) {
      SeparableFilter median = median_of(side, type.value().bits() == 16 ? Expr(in.flips) : 0);
      median.rows.anchor = window.rows.anchor;  // A band of widened rows has its own.
      return median;
    }
    if (is("mean_down")) return mean_down(window.rows);
    if (is("box"))
      return type.value().is_float() ? mean_across(window.columns)
                                     : box_blur(window, type, in.flips, wide,
                                                {in.division[0], in.division[1], in.division[2]});
    if (is("smooth"))
      return smoothed(window, taps_from(0), taps_from(window.rows.length),
                      {in.division[0], in.division[1], in.division[2]});
    if (is("factored"))
      return factored(window, taps_from(0), taps_from(window.rows.length), in.division[0],
                      in.division[1] != 0);
    return weighted(window, taps_form, taps_from(0), taps_from(window.rows.length),
                    {u16(in.division[0]), u16(in.division[1]), u16(in.division[2])}, arithmetic());
  }

  void write(Code& code, const FilterJob& job, const FilterRunner& runner) const {
    const FilterWindow window{{in.rows_length, in.rows_anchor},
                              {in.columns_length, in.columns_anchor}};
    const Array cells{kTable, UInt(32)};
    if (is("least_listed"))
      return write_filter(code, job, least_of(window, in.cells, in.flips), cells, runner);
    if (is("listed")) {
      const Taps taps = taps_from((in.cells + 1) / 2 * (8 / tap_type(taps_form).bytes()));
      return write_filter(code, job, weighted(window, in.cells, taps), cells, runner);
    }
    if (is("least_down") || is("mean_down"))
      return write_down(code, job, separable(window), runner);
    write_filter(code, job, separable(window), runner);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::FilterShell, filter)
