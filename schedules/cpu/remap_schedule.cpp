#include "schedules/cpu/remap_schedule.h"

#include "generators/pipeline/expressions.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/shortcut.h"
#include "schedules/lowering/x86_widths.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

constexpr int kSpan = 64;  // The runtime joins shorter rows.

// `pixels` whole pixels to a vector.
void vectorize_pixels(Stage stage, const RemapStages& s, int channels, int pixels) {
  stage.vectorize(s.x, pixels, TailStrategy::RoundUp);
  if (channels > 1) stage.vectorize(s.channel);
}

void schedule_located(RemapStages& s, const LoopLevel& span, const RemapArguments& in,
                      const Target& target) {
  const int lanes = target.natural_vector_size(Int(16));
  s.located.compute_at(span).vectorize(s.x, lanes, TailStrategy::RoundUp);
  s.located.specialize(in.planned);
  for (const int stride : {1, 2}) {
    s.located.specialize(in.maps[0].dim(0).stride() == stride &&
                         in.maps[1].dim(0).stride() == stride);
  }
  s.located.specialize_fail("the maps have a stride of 1 or 2");
}

void schedule_fetches(RemapStages& s, const LoopLevel& span) {
  for (Func& run : s.fetched) {
    run.compute_at(span).bound(s.channel, 0, s.run_length).bound_storage(s.x, kSpan + 1);
    run.bound_storage(s.channel, std::max(s.run_length, s.sampled_channels));
    run.unroll(s.x, 8, TailStrategy::RoundUp);
    if (s.run_length > 1) run.vectorize(s.channel);
  }
  for (size_t i = 1; i < s.fetched.size(); ++i) s.fetched[i].compute_with(s.fetched[i - 1], s.x);
}

void schedule_samples(RemapStages& s, const LoopLevel& span, const RemapArguments& in,
                      const Target& target) {
  const Type type = in.sampling.type;
  const int channels = in.channels;
  const int lanes = target.natural_vector_size(type);
  if (s.weights.defined() && channels > 1) {
    s.weights.compute_at(span).vectorize(s.x, lanes, TailStrategy::RoundUp);
  }
  if (s.sampled_channels != channels) {
    s.sampled.compute_at(span).bound(s.channel, 0, s.sampled_channels);
    vectorize_pixels(s.sampled, s, s.sampled_channels, lanes / s.sampled_channels);
  }
  const int narrow_lanes = 16 / type.bytes();  // Shuffles by threes are cheap only within 16 bytes.
  vectorize_pixels(s.output, s, channels, channels == 3 ? narrow_lanes : lanes / channels);
}

// Whether no pixel among a span's first takes anything from the source.
Expr are_outside(const RemapStages& s, const Sampling& sampling, int pixels) {
  const auto field = [&](int index) {
    return Internal::Load::make(s.located.types()[index].with_lanes(pixels),
                                s.located.name() + "." + std::to_string(index),
                                pixels == 1 ? 0 : Internal::Ramp::make(0, 1, pixels), {}, {},
                                Internal::const_true(pixels), {});
  };
  const Expr each =
      sampling.bilinear ? is_beyond_block(field(1)) || is_beyond_block(field(2)) : field(1) != 0;
  return pixels == 1 ? each : Internal::VectorReduce::make(Internal::VectorReduce::And, each, 1);
}

// Most spans are settled by their first pixel.
void fill_spans_outside(const RemapStages& s, const RemapArguments& in, const Lowering& lowering) {
  std::vector<Expr> pixel(in.border.begin(), in.border.begin() + in.channels);
  for (Expr& value : pixel) value = cast(in.sampling.type, value);
  const Expr is_outside = branch(are_outside(s, in.sampling, 1), are_outside(s, in.sampling, kSpan),
                                 Internal::const_false());
  store_only_if(lowering, s.located, is_outside, s.output, pixel);
}

}  // namespace

Expr RemapSchedule::rows_per_task(const Expr& width) const {
  return task_kilopixels_ * 1024 / max(width, 1) + 1;
}

Func RemapSchedule::realize(const RemapArguments& in, const Lowering& lowering) const {
  RemapStages s = remap_fixed_channels(in, {16, true, true});
  const Var task("task"), span("span");
  s.output
      .split(s.y, task, s.y, rows_per_task(s.output.output_buffer().dim(1).extent()),
             TailStrategy::GuardWithIf)
      .parallel(task);
  s.output.split(s.x, span, s.x, kSpan, TailStrategy::ShiftInwards).never_partition_all();
  const LoopLevel each_span(s.output, span);
  schedule_located(s, each_span, in, lowering.target());
  schedule_fetches(s, each_span);
  schedule_samples(s, each_span, in, lowering.target());
  if (in.sampling.bilinear && in.sampling.type == UInt(8)) {
    if (in.channels == 1) widen_alternate_elements_in_place(lowering);
    multiply_fractions_unchecked(lowering);
  }

  fill_spans_outside(s, in, lowering);
  if (prefetch_rows_ > 0) {
    prefetch_indirect(lowering, {s.located, kSpan, prefetch_interval_, in.src,
                                 cast(Int(64), in.row_step) * prefetch_rows_.value()});
  }
  std::vector<ImageParam> fields = in.plan;
  fields.resize(in.sampling.field_types().size());
  for (const auto& streams : {in.maps, fields}) {
    for (const ImageParam& stream : streams) {
      prefetch_ahead(lowering, span, {stream}, prefetch_pixels_ * stream.type().bytes());
    }
  }
  prefetch_stores(lowering, span, s.output,
                  prefetch_pixels_ * in.channels * in.sampling.type.bytes());
  if (in.sampling.bilinear && in.sampling.type.is_float()) sink_into_branches(lowering);
  return s.output;
}

void RemapSchedule::place_plan(Func plan, const Var&, const Var& y) const {
  const Var task("task");
  const Expr width = plan.output_buffers().front().dim(0).extent();
  plan.split(y, task, y, rows_per_task(width), TailStrategy::GuardWithIf)
      .parallel(task)
      .never_partition_all();
}

}  // namespace sylvite::gen
