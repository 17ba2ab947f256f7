#include "generators/ops/preprocess.h"

#include "inputs/preprocess.h"
#include "ops/preprocess_item.h"
#include "resample_schedule.h"
#include "schedules/fused/kernel.h"
#include "shells/shell.h"
#include "shells/types.h"

namespace sylvite::gen {
namespace {

using Item = detail::PreprocessItem;

class PreprocessShell : public Shell<PreprocessShell, PreprocessInputs> {
 public:
  Choice<sylvite::Type> result{"result"};
  Parameter<bool> tiles{"tiles", false};
  ResampleSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    const Type stored_type = halide_type(result);
    const Preprocessing how{stored_type,
                            in.is_yuv,
                            in.source_channels == 1,
                            {in.is_bt709, in.is_full_range},
                            in.channels == 1,
                            in.makes_blue_first,
                            {in.gain.begin(), in.gain.end()},
                            {in.bias.begin(), in.bias.end()},
                            {in.pad_value.begin(), in.pad_value.end()}};
    Func output = stand_in_output();
    const PreprocessJob job{"items",
                            in.count,
                            [&](Code& code, const Array& item) { return source_of(code, item); },
                            preprocess(how, arithmetic()),
                            {output.name(), UInt(stored_type.bits()), in.width, in.height},
                            in.channels,
                            in.is_planar};
    Code code;
    schedule_for_device.write(code, job, tiles, lowering.target());
    ResampleSchedule::finish(code, {"items", output.name()}, lowering);
    return output;
  }

 private:
  // `item` is of u64.
  ResampleJob source_of(Code& code, const Array& item) const {
    const auto field = [item](size_t offset, Type element, const Expr& index) {
      const int size = element.bytes();
      return Array{item.name, element, item.first * (8 / size) + static_cast<int>(offset) / size}
          .load(index);
    };
    const auto number = [&](size_t offset, Type element, int axis) {
      return code.let(cast<int>(field(offset, element, axis)));
    };
    const auto axis_at = [&](int i) {
      return Resample::Axis{
          number(offsetof(Item, from), Int(32), i), number(offsetof(Item, to), Int(32), i),
          number(offsetof(Item, filter), UInt(8), i), number(offsetof(Item, taps), Int(32), i),
          number(offsetof(Item, bits), UInt(8), i)};
    };
    const auto channel = [this](const Expr& index) {
      return ResampleJob::Channel{min(index, in.planes - 1),
                                  select(index == 0, in.luma_step, in.chroma_step),
                                  cast<int>(in.is_yuv && index > 0),
                                  mux(index, {in.offsets[0], in.offsets[1], in.offsets[2]})};
    };
    // A frame of one plane goes by its chroma's samples, which hold its luma too.
    const auto plane = [=](const Expr& index) {
      const ResampleJob::Channel widest = channel(select(in.planes == 1, 1, index));
      return ResampleJob::Plane{field(offsetof(Item, planes), UInt(64), index),
                                field(offsetof(Item, pitches), Int(32), index), widest.step,
                                widest.shift_x, cast<int>(index > 0)};
    };
    return {resize_down_first(axis_at(0), axis_at(1)),
            UInt(8),
            in.planes,
            in.source_channels,
            plane,
            channel,
            number(offsetof(Item, phase), UInt(8), 0),
            number(offsetof(Item, phase), UInt(8), 1),
            number(offsetof(Item, corner), Int(32), 0),
            number(offsetof(Item, corner), Int(32), 1)};
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::PreprocessShell, preprocess)
