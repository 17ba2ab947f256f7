// What the loops of a resize and of a preprocess share between devices.
#pragma once

#include "generators/pipeline/resample.h"
#include "schedules/fused/code.h"

namespace sylvite::gen {

// An image to resample, of one to three planes. Steps and pitches count elements.
struct ResampleJob {
  // Where the elements for a pixel (x, y) lie: at ((x + phase_x) >> shift_x) * step + offset, of
  // row (y + phase_y) >> shift_y.
  struct Plane {
    Expr address, pitch, step, shift_x, shift_y;
  };
  struct Channel {
    Expr plane, step, shift_x, offset;
  };

  Resample how;
  Type type;
  Expr planes, channels;
  std::function<Plane(const Expr& index)> plane;
  std::function<Channel(const Expr& index)> channel;
  Expr phase_x = 0, phase_y = 0;
  Expr left = 0, top = 0;  // Where the resized image's corner lies in the output.
};

// Rows of the kernel's own output.
struct ResampleOutput {
  std::string buffer;
  Type type;
  Expr width, height;
};

// The tables of a plan; see runtime/ops/resize_axis.h.
struct PlannedWeights {
  Expr is_planned, across, down;  // Addresses.
};

struct ResizeJob {
  ResampleJob source;
  ResampleOutput dst;
  PlannedWeights plan;
};

struct PreprocessJob {
  std::string items_buffer;  // In host memory: detail::kMostItems of detail::PreprocessItem.
  Expr items;
  std::function<ResampleJob(Code&, const Array& item)> source;  // From an item's first word.
  Finishing finishing;
  ResampleOutput dst;  // Of one item's one plane, as bits.
  Expr channels, is_planar;

  // The row of one channel, or if they are interleaved of all.
  Array row(const Expr& item, const Expr& channel, const Expr& y) const {
    return row_of(dst.buffer, dst.type,
                  select(is_planar, item * channels + channel, item) * dst.height + y);
  }
};

// One output's weights, before they are in a table.
struct Weighing {
  Resample::Footprint at;
  Expr scale;  // 1 over their sum.
};

// `outputs` may be a vector.
Weighing weigh(Code& code, const Resample& how, const Resample::Axis& axis, const Expr& outputs);
// An i32: the weight in fixed point for u8, and otherwise an f32's bits. Past the count it is 0.
Expr weight_bits(const Resample& how, const Resample::Axis& axis, Type type, const Weighing& output,
                 const Expr& tap);

// Sums for any type but u8. `values` gives one tap's f32, in as many vectors as there are results.
// Where lanes have weights of their own, `counts` may say in which of them a tap is in the window.
Exprs real_sums(Code& code, Type type, const Exprs& like, const Expr& count,
                const std::function<Expr(const Expr& tap)>& weight,
                const std::function<Exprs(const Expr& tap)>& values,
                const std::function<Expr(const Expr& tap)>& counts = {});
// Of f32 sums for a 16-bit type, as i32. The second also keeps them within the type.
Expr nearest_integers(const Expr& sums);
Expr rounded_within(Type type, const Expr& sum);

}  // namespace sylvite::gen
