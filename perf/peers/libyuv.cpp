// libyuv names a pixel by its bits in a word: ARGB is bgra, ABGR is rgba, RGB24 is bgr and RAW is
// rgb.
#include <libyuv.h>

#include "peers/agreement.h"
#include "peers/bands.h"

namespace sylvite::perf {
namespace {

using namespace libyuv;
using Converter =
    std::function<int(const std::array<Rows, 3>& yuv, const Rows& rgb, int width, int height)>;

Converter from_yuv(PixelFormat format, int order) {
  if (format == PixelFormat::i420) {
    return [convert = std::array{I420ToRAW, I420ToRGB24, I420ToABGR, I420ToARGB}[order]](
               auto& p, auto& rgb, int width, int height) {
      return convert(p[0].data, p[0].step, p[1].data, p[1].step, p[2].data, p[2].step, rgb.data,
                     rgb.step, width, height);
    };
  }
  if (format < PixelFormat::i420) {
    const std::array all = {NV12ToRAW, NV12ToRGB24, NV12ToABGR, NV12ToARGB,
                            NV21ToRAW, NV21ToRGB24, NV21ToABGR, NV21ToARGB};
    return [convert = all[4 * static_cast<int>(format) + order]](auto& p, auto& rgb, int width,
                                                                 int height) {
      return convert(p[0].data, p[0].step, p[1].data, p[1].step, rgb.data, rgb.step, width, height);
    };
  }
  if (order != static_cast<int>(ChannelOrder::bgra)) return {};
  return [convert = format == PixelFormat::yuyv ? YUY2ToARGB : UYVYToARGB](auto& p, auto& rgb,
                                                                           int width, int height) {
    return convert(p[0].data, p[0].step, rgb.data, rgb.step, width, height);
  };
}

Converter to_yuv(PixelFormat format, int order) {
  if (format == PixelFormat::i420) {
    return [convert = std::array{RAWToI420, RGB24ToI420, ABGRToI420, ARGBToI420}[order]](
               auto& p, auto& rgb, int width, int height) {
      return convert(rgb.data, rgb.step, p[0].data, p[0].step, p[1].data, p[1].step, p[2].data,
                     p[2].step, width, height);
    };
  }
  if (order < static_cast<int>(ChannelOrder::rgba)) return {};
  const std::array all = {ABGRToNV12, ARGBToNV12, ABGRToNV21, ARGBToNV21};
  return [convert = all[2 * static_cast<int>(format) + order % 2]](auto& p, auto& rgb, int width,
                                                                   int height) {
    return convert(rgb.data, rgb.step, p[0].data, p[0].step, p[1].data, p[1].step, width, height);
  };
}

void add_colour(Workload& workload, const ColourCall& call) {
  const PixelFormat format = call.options.format;
  const Converter convert =
      (call.makes_rgb ? from_yuv : to_yuv)(format, static_cast<int>(call.options.order));
  if (!convert) return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [=, rgb = call.makes_rgb ? theirs : call.src,
                    yuv = call.makes_rgb ? call.src : theirs] {
    in_bands(rgb.height(), [&](int, int top, int rows) {
      convert(planes_from(yuv, format, top), {rgb, top}, static_cast<int>(rgb.width()), rows);
    });
  };
  workload.peers.push_back(
      {"libyuv", run, [=] { require_alike(call.ours, theirs, kBlendLevels); }});
}

// Only nearest and bilinear are ours. It lines up the corners of what it enlarges, and its box
// takes whole pixels.
void add_resize(Workload& workload, const ResizeCall& call) {
  const Interpolation method = call.options.interpolation;
  const int64_t channels = call.src.channels();
  const bool is_offered =
      method == Interpolation::nearest ||
      (method == Interpolation::bilinear && !call.is_antialiased() && call.shrinks());
  if (!is_offered || call.src.type() != Type::u8 || (channels != 1 && channels != 4)) return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [=, src = call.src] {
    const Rows from(src, 0), to(theirs, 0);
    const auto with = [&](auto scale) {
      scale(from.data, from.step, static_cast<int>(src.width()), static_cast<int>(src.height()),
            to.data, to.step, static_cast<int>(theirs.width()), static_cast<int>(theirs.height()),
            method == Interpolation::nearest ? kFilterNone : kFilterBilinear);
    };
    channels == 1 ? with(ScalePlane) : with(ARGBScale);
  };
  workload.peers.push_back({"libyuv", run, [=] { require_alike(call.ours, theirs, kPickLevels); }});
}

void add_move(Workload& workload, const MoveCall& call) {
  const auto* turned = std::get_if<RotateOptions>(&call.options);
  if (turned == nullptr || call.src.type() != Type::u8 ||
      (call.src.channels() != 1 && call.src.channels() != 4))
    return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [src = call.src, from = Rows(call.src, 0), to = Rows(theirs, 0),
                    mode = static_cast<RotationMode>(int64_t{turned->degrees})] {
    (src.channels() == 1 ? RotatePlane : ARGBRotate)(from.data, from.step, to.data, to.step,
                                                     static_cast<int>(src.width()),
                                                     static_cast<int>(src.height()), mode);
  };
  workload.peers.push_back({"libyuv", run, [=] { require_close(call.ours, theirs, 0); }});
}

const PeerFor<ColourCall> kColour(add_colour);
const PeerFor<ResizeCall> kResize(add_resize);
const PeerFor<MoveCall> kMove(add_move);
const PeerLibrary kLibyuv([] { return "libyuv " + std::to_string(LIBYUV_VERSION); },
                          [](const Context&) {
                            if (peer_settings().lack_avx512) MaskCpuFlags(kCpuHasAVX512BW - 1);
                          });

}  // namespace
}  // namespace sylvite::perf
