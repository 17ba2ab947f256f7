// FFmpeg's swscale, on one thread, with its context made beforehand.
extern "C" {
#include <libswscale/swscale.h>
}

#include <memory>

#include "peers/agreement.h"
#include "peers/bands.h"

namespace sylvite::perf {
namespace {

struct Picture {
  AVPixelFormat format;
  int64_t width, height;
  std::array<Rows, 3> planes;
};

std::function<void()> scaler(const Picture& from, const Picture& to, int flags) {
  const auto side = [](int64_t pixels) { return static_cast<int>(pixels); };
  const std::shared_ptr<SwsContext> context(
      sws_getContext(side(from.width), side(from.height), from.format, side(to.width),
                     side(to.height), to.format, flags, nullptr, nullptr, nullptr),
      sws_freeContext);
  if (context == nullptr) throw std::runtime_error("swscale has no such conversion");
  const auto data = [](const Picture& p) {
    return std::array<uint8_t*, 4>{p.planes[0].data, p.planes[1].data, p.planes[2].data};
  };
  const auto steps = [](const Picture& p) {
    return std::array<int, 4>{p.planes[0].step, p.planes[1].step, p.planes[2].step};
  };
  return [=] {
    sws_scale(context.get(), data(from).data(), steps(from).data(), 0, side(from.height),
              data(to).data(), steps(to).data());
  };
}

// With a row to spare, since it writes whole vectors past the last pixel.
ImageView output_like(Workload& workload, const ImageView& ours) {
  return workload
      .allocate(ours.type(), {ours.width(), ours.height() + 2, static_cast<int>(ours.channels())})
      .region({0, 0, ours.width(), ours.height()});
}

// It leaves the ends of other rows unwritten.
void add_colour(Workload& workload, const ColourCall& call) {
  constexpr std::array kYuv = {AV_PIX_FMT_NV12, AV_PIX_FMT_NV21, AV_PIX_FMT_YUV420P,
                               AV_PIX_FMT_YUYV422, AV_PIX_FMT_UYVY422};
  constexpr std::array kRgb = {AV_PIX_FMT_RGB24, AV_PIX_FMT_BGR24, AV_PIX_FMT_RGBA,
                               AV_PIX_FMT_BGRA};
  if (call.src.width() % 16 != 0) return;
  const ImageView theirs = output_like(workload, call.ours),
                  colours = call.makes_rgb ? theirs : call.src;
  const Picture rgb{kRgb[static_cast<int>(call.options.order)], colours.width(), colours.height(),
                    planes_from(colours, PixelFormat::rgb, 0)};
  const Picture yuv{kYuv[static_cast<int>(call.options.format)], rgb.width, rgb.height,
                    planes_from(call.makes_rgb ? call.src : theirs, call.options.format, 0)};
  workload.peers.push_back(
      {"swscale", call.makes_rgb ? scaler(yuv, rgb, SWS_POINT) : scaler(rgb, yuv, SWS_AREA),
       [=] { require_alike(call.ours, theirs, 4); }});
}

// Its filters always widen. It takes colours through YUV, so only grey is a like case.
void add_resize(Workload& workload, const ResizeCall& call) {
  const Type type = call.src.type();
  if (!call.is_antialiased() || call.src.channels() != 1 || (type != Type::u8 && type != Type::u16))
    return;
  const ImageView theirs = output_like(workload, call.ours);
  const auto picture = [&](const ImageView& view) {
    return Picture{type == Type::u8 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_GRAY16, view.width(),
                   view.height(), planes_from(view, PixelFormat::gray, 0)};
  };
  const Interpolation method = call.options.interpolation;
  workload.peers.push_back({"swscale",
                            scaler(picture(call.src), picture(theirs),
                                   method == Interpolation::bilinear  ? SWS_BILINEAR
                                   : method == Interpolation::bicubic ? SWS_BICUBIC
                                                                      : SWS_LANCZOS),
                            [=] { require_alike(call.ours, theirs, 4); }});
}

const PeerFor<ColourCall> kColour(add_colour);
const PeerFor<ResizeCall> kResize(add_resize);
const PeerLibrary kSwscale(
    [] { return std::string("swscale ") + AV_STRINGIFY(LIBSWSCALE_VERSION); },
    [](const Context&) {});

}  // namespace
}  // namespace sylvite::perf
