#include "generators/ops/yuv.h"

#include "fused_schedule.h"
#include "inputs/rgb_to_yuv.h"
#include "inputs/yuv_to_rgb.h"
#include "paths/pixel.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

Fusion of_size(const std::vector<Fusion::Stored>& stored) {
  Fusion fusion{stored};
  fusion.width = stored.front().image.extent().width;
  fusion.height = stored.front().image.extent().height;
  return fusion;
}

class YuvToRgbShell : public Shell<YuvToRgbShell, YuvToRgbInputs> {
 public:
  Choice<PixelFormat> format{"format"};
  Choice<ChannelOrder> order{"order"};
  FusedSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    const bool is_packed = format == PixelFormat::yuyv || format == PixelFormat::uyvy;
    std::vector<Image> planes = {image_in(in.luma, is_packed ? 2 : 1)};
    if (format == PixelFormat::i420) {
      planes.insert(planes.end(), {image_in(in.chroma), image_in(in.more_chroma)});
    } else if (!is_packed) {
      planes.push_back(image_in(in.chroma, 2));
    }
    Func output = stand_in_output();
    const Image rgb = yuv_to_rgb(planes, format, {in.is_bt709, in.is_full_range}, order);
    const Fusion fusion = of_size({{rgb, output.name()}});
    Code code;
    schedule_for_device.write(code, fusion, lowering.target());
    schedule_for_device.finish(code, {fusion}, {"luma", "chroma", "more_chroma", output.name()},
                               lowering);
    return output;
  }
};

// Luma and chroma differ in size, and so are two passes.
class RgbToYuvShell : public Shell<RgbToYuvShell, RgbToYuvInputs> {
 public:
  Choice<detail::Pixel> pixel{"pixel"};
  Parameter<bool> pairs{"pairs", false};
  FusedSchedule schedule_for_device;
  static constexpr bool kWritesItsNest = true;

  Func define(const Lowering& lowering) {
    const std::vector<Image> planes =
        rgb_to_yuv(image_in(in.src, channels_of(pixel.value())), in.is_blue_first,
                   image_in(in.chroma, pairs ? 2 : 1).extent(), pairs, in.is_v_first,
                   {in.is_bt709, in.is_full_range});
    Func output = stand_in_output();
    std::vector<Fusion::Stored> chroma = {{planes[1], "chroma"}};
    if (!pairs) chroma.push_back({planes[2], "more_chroma"});
    const std::vector<Fusion> fusions = {of_size({{planes[0], output.name()}}), of_size(chroma)};
    Code code;
    for (const Fusion& fusion : fusions) schedule_for_device.write(code, fusion, lowering.target());
    schedule_for_device.finish(code, fusions, {"src", "chroma", "more_chroma", output.name()},
                               lowering);
    return output;
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::YuvToRgbShell, yuv_to_rgb)
HALIDE_REGISTER_GENERATOR(sylvite::gen::RgbToYuvShell, rgb_to_yuv)
