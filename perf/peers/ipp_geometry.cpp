// IPP's resizes, warps, moves and colour conversions, with each specification made beforehand.
#include <cstring>
#include <memory>

#include "peers/ipp.h"

// One function of a set such as ippiMirror_8u_C3R, for `view`'s type and channels, cast to take any
// pointers. It is null for two channels, and for s16.
#define SYLVITE_IPP_FOR(Function, view, name)                                         \
  chosen<Function>(view, name##_8u_C1R, name##_8u_C3R, name##_8u_C4R, name##_16u_C1R, \
                   name##_16u_C3R, name##_16u_C4R, name##_32f_C1R, name##_32f_C3R, name##_32f_C4R)

namespace sylvite::perf {
namespace {

template <class Function, class... Offered>
Function* chosen(const ImageView& view, Offered*... offered) {
  if (view.channels() == 2 || view.type() == Type::s16) return nullptr;
  const std::array all = {reinterpret_cast<void (*)()>(offered)...};
  const int64_t type = view.type() == Type::u8 ? 0 : view.type() == Type::u16 ? 1 : 2;
  return reinterpret_cast<Function*>(all[3 * type + std::max<int64_t>(view.channels() - 2, 0)]);
}

template <class Function>
Function* by_type(const ImageView& view, Function* for_u8, Function* for_u16, Function* for_f32) {
  return view.type() == Type::u8 ? for_u8 : view.type() == Type::u16 ? for_u16 : for_f32;
}

template <class T = Ipp8u>
T* memory(Workload& workload, int bytes) {
  return static_cast<T*>(workload.allocate(Type::u8, {bytes + 1, 1}).data());
}

using BandWriter =
    std::function<IppStatus(int top, IppiSize size, const ImageView& theirs, Ipp8u* buffer)>;

void add_in_bands(Workload& workload, const ImageView& ours, IppiSize size, int buffer_bytes,
                  double levels, const BandWriter& write) {
  // Its f32 perspective warps leave what is outside the source as they find it.
  const MutableImageView theirs = workload.allocate_like(ours);
  std::memset(theirs.data(), 0, theirs.row_bytes() * theirs.height());
  const auto buffers = std::make_shared<std::vector<std::vector<Ipp8u>>>(kMostBands);
  const auto run = [=] {
    in_bands(size.height, [&](int band, int top, int rows) {
      buffers->at(band).resize(buffer_bytes + 1);
      require_ok(write(top, {size.width, rows}, theirs, buffers->at(band).data()));
    });
  };
  workload.peers.push_back({"ipp", run, [=] { require_alike(ours, theirs, levels); }});
}

IppiInterpolationType method_of(Interpolation method) {
  return std::array{
      ippNearest, ippNearest, ippLinear, ippCubic, ippLanczos, ippSuper}[static_cast<int>(method)];
}

const IppiResizeSpec_32f* resize_spec(Workload& workload, const ResizeCall& call, bool widens) {
  const ImageView& src = call.src;
  const IppiSize from = size_of_image(src), to = size_of_image(call.ours);
  const IppiInterpolationType method = method_of(call.options.interpolation);
  int spec_bytes = 0, init_bytes = 0;
  require_ok(by_type(src, ippiResizeGetSize_8u, ippiResizeGetSize_16u, ippiResizeGetSize_32f)(
      from, to, method, widens ? 1 : 0, &spec_bytes, &init_bytes));
  auto* spec = memory<IppiResizeSpec_32f>(workload, spec_bytes);
  Ipp8u* init = memory(workload, init_bytes);
  const float c = call.is_antialiased() ? 0.5F : 0.75F;
  if (widens) {
    require_ok(method == ippLinear  ? ippiResizeAntialiasingLinearInit(from, to, spec, init)
               : method == ippCubic ? ippiResizeAntialiasingCubicInit(from, to, 0, c, spec, init)
                                    : ippiResizeAntialiasingLanczosInit(from, to, 3, spec, init));
  } else if (method == ippCubic) {
    require_ok(by_type(src, ippiResizeCubicInit_8u, ippiResizeCubicInit_16u,
                       ippiResizeCubicInit_32f)(from, to, 0, c, spec, init));
  } else if (method == ippLanczos) {
    require_ok(by_type(src, ippiResizeLanczosInit_8u, ippiResizeLanczosInit_16u,
                       ippiResizeLanczosInit_32f)(from, to, 3, spec, init));
  } else {
    require_ok((method == ippNearest ? by_type(src, ippiResizeNearestInit_8u,
                                               ippiResizeNearestInit_16u, ippiResizeNearestInit_32f)
                : method == ippLinear
                    ? by_type(src, ippiResizeLinearInit_8u, ippiResizeLinearInit_16u,
                              ippiResizeLinearInit_32f)
                    : by_type(src, ippiResizeSuperInit_8u, ippiResizeSuperInit_16u,
                              ippiResizeSuperInit_32f))(from, to, spec));
  }
  return spec;
}

// Its area and its antialiasing only shrink, and it has no floor.
void add_resize(Workload& workload, const ResizeCall& call) {
  using Plain = IppStatus(const void*, int, void*, int, IppiPoint, IppiSize,
                          const IppiResizeSpec_32f*, Ipp8u*);
  using Bordered = IppStatus(const void*, int, void*, int, IppiPoint, IppiSize, IppiBorderType,
                             const void*, const IppiResizeSpec_32f*, Ipp8u*);
  const ImageView src = call.src;
  const Interpolation method = call.options.interpolation;
  const bool grows = call.ours.width() >= src.width() && call.ours.height() >= src.height();
  const bool widens = call.is_antialiased() && !grows;
  Plain* plain = method == Interpolation::area ? SYLVITE_IPP_FOR(Plain, src, ippiResizeSuper)
                                               : SYLVITE_IPP_FOR(Plain, src, ippiResizeNearest);
  if (plain == nullptr || method == Interpolation::floor ||
      ((widens || method == Interpolation::area) && !call.shrinks()))
    return;
  Bordered* bordered =
      widens                              ? SYLVITE_IPP_FOR(Bordered, src, ippiResizeAntialiasing)
      : method == Interpolation::bilinear ? SYLVITE_IPP_FOR(Bordered, src, ippiResizeLinear)
      : method == Interpolation::bicubic  ? SYLVITE_IPP_FOR(Bordered, src, ippiResizeCubic)
                                          : SYLVITE_IPP_FOR(Bordered, src, ippiResizeLanczos);
  const IppiResizeSpec_32f* spec = resize_spec(workload, call, widens);
  const IppiSize size = size_of_image(call.ours);
  int bytes = 0;
  require_ok(by_type(src, ippiResizeGetBufferSize_8u, ippiResizeGetBufferSize_16u,
                     ippiResizeGetBufferSize_32f)(spec, size, src.channels(), &bytes));
  add_in_bands(workload, call.ours, size, bytes, call.picks() ? kPickLevels : kBlendLevels,
               [=](int top, IppiSize band, const ImageView& theirs, Ipp8u* buffer) {
                 IppiPoint corner = {};
                 by_type(src, ippiResizeGetSrcOffset_8u, ippiResizeGetSrcOffset_16u,
                         ippiResizeGetSrcOffset_32f)(spec, {0, top}, &corner);
                 const Rows from(src, corner.y), to(theirs, top);
                 const Ipp8u* first = from.data + corner.x * src.channels() * size_of(src.type());
                 if (call.picks() || method == Interpolation::area)
                   return plain(first, from.step, to.data, to.step, {0, top}, band, spec, buffer);
                 return bordered(first, from.step, to.data, to.step, {0, top}, band, ippBorderRepl,
                                 nullptr, spec, buffer);
               });
}

const IppiWarpSpec* warp_spec(Workload& workload, const WarpCall& call) {
  const IppiSize from = size_of_image(call.src), to = size_of_image(call.ours);
  const IppiRect all{0, 0, from.width, from.height};
  const IppDataType type = call.src.type() == Type::u8    ? ipp8u
                           : call.src.type() == Type::u16 ? ipp16u
                                                          : ipp32f;
  const IppiInterpolationType method = method_of(call.options.interpolation);
  const IppiBorderType border =
      call.options.border == Border::constant ? ippBorderConst : ippBorderRepl;
  const auto* matrix = reinterpret_cast<const double (*)[3]>(
      call.matrix.rows.data());  // NOLINT(modernize-avoid-c-arrays): IPP's.
  const auto channels = static_cast<int>(call.src.channels());
  const std::array<double, 4> black = {};
  int spec_bytes = 0, init_bytes = 0;
  require_ok(call.is_perspective
                 ? ippiWarpPerspectiveGetSize(from, all, to, type, matrix, method, ippWarpBackward,
                                              border, &spec_bytes, &init_bytes)
                 : ippiWarpAffineGetSize(from, to, type, matrix, method, ippWarpBackward, border,
                                         &spec_bytes, &init_bytes));
  auto* spec = memory<IppiWarpSpec>(workload, spec_bytes);
  Ipp8u* init = memory(workload, init_bytes);
  const auto with = [&](auto nearest, auto linear, auto cubic, auto... sizes) {
    return method == ippCubic
               ? cubic(sizes..., type, matrix, ippWarpBackward, channels, 0, 0.75, border,
                       black.data(), 0, spec, init)
               : (method == ippLinear ? linear : nearest)(sizes..., type, matrix, ippWarpBackward,
                                                          channels, border, black.data(), 0, spec);
  };
  require_ok(call.is_perspective
                 ? with(ippiWarpPerspectiveNearestInit, ippiWarpPerspectiveLinearInit,
                        ippiWarpPerspectiveCubicInit, from, all, to)
                 : with(ippiWarpAffineNearestInit, ippiWarpAffineLinearInit,
                        ippiWarpAffineCubicInit, from, to));
  return spec;
}

void add_warp(Workload& workload, const WarpCall& call) {
  using Warp =
      IppStatus(const void*, int, void*, int, IppiPoint, IppiSize, const IppiWarpSpec*, Ipp8u*);
  const ImageView src = call.src;
  const std::array warps = {SYLVITE_IPP_FOR(Warp, src, ippiWarpAffineNearest),
                            SYLVITE_IPP_FOR(Warp, src, ippiWarpAffineLinear),
                            SYLVITE_IPP_FOR(Warp, src, ippiWarpAffineCubic),
                            SYLVITE_IPP_FOR(Warp, src, ippiWarpPerspectiveNearest),
                            SYLVITE_IPP_FOR(Warp, src, ippiWarpPerspectiveLinear),
                            SYLVITE_IPP_FOR(Warp, src, ippiWarpPerspectiveCubic)};
  Warp* warp = warps[(call.is_perspective ? 3 : 0) +
                     std::max(static_cast<int>(call.options.interpolation) - 1, 0)];
  // Its perspective warps do not replicate beyond a pixel from the source.
  if (warp == nullptr ||
      call.options.border > (call.is_perspective ? Border::constant : Border::replicate))
    return;
  const IppiWarpSpec* spec = warp_spec(workload, call);
  int bytes = 0;
  require_ok(ippiWarpGetBufferSize(spec, size_of_image(call.ours), &bytes));
  add_in_bands(workload, call.ours, size_of_image(call.ours), bytes, kBlendLevels,
               [=](int top, IppiSize band, const ImageView& theirs, Ipp8u* buffer) {
                 const Rows from(src, 0), to(theirs, top);
                 return warp(from.data, from.step, to.data, to.step, {0, top}, band, spec, buffer);
               });
}

// It leaves what is outside the source as it finds it, which for a fixed map is as good as filling
// it once.
void add_remap(Workload& workload, const RemapCall& call) {
  using Remap = IppStatus(const void*, IppiSize, int, IppiRect, const void*, int, const void*, int,
                          void*, int, IppiSize, int);
  Remap* remap = SYLVITE_IPP_FOR(Remap, call.src, ippiRemap);
  const Interpolation method = call.options.interpolation;
  if (remap == nullptr || method == Interpolation::floor ||
      call.options.border == Border::replicate)
    return;
  const IppiSize size = size_of_image(call.src);
  add_in_bands(
      workload, call.ours, size_of_image(call.ours), 0, kBlendLevels,
      [=](int top, IppiSize band, const ImageView& theirs, Ipp8u*) {
        const Rows from(call.src, 0), x(call.map_x, top), y(call.map_y, top), to(theirs, top);
        return remap(from.data, size, from.step, {0, 0, size.width, size.height}, x.data, x.step,
                     y.data, y.step, to.data, to.step, band,
                     method == Interpolation::bilinear ? IPPI_INTER_LINEAR : IPPI_INTER_NN);
      });
}

// A quarter turn is no single call of IPP's, and OpenCV calls its borders.
void add_move(Workload& workload, const MoveCall& call) {
  using Transpose = IppStatus(const void*, int, void*, int, IppiSize);
  using Mirror = IppStatus(const void*, int, void*, int, IppiSize, IppiAxis);
  const ImageView src = call.src;
  Transpose* transpose = SYLVITE_IPP_FOR(Transpose, src, ippiTranspose);
  Mirror* mirror = SYLVITE_IPP_FOR(Mirror, src, ippiMirror);
  const auto* flipped = std::get_if<FlipOptions>(&call.options);
  const auto* turned = std::get_if<RotateOptions>(&call.options);
  const bool mirrors = flipped != nullptr || (turned != nullptr && turned->degrees == 180);
  if (mirror == nullptr || (!mirrors && call.options.index() != 0)) return;
  const IppiAxis axis = flipped == nullptr    ? ippAxsBoth
                        : flipped->horizontal ? ippAxsVertical
                                              : ippAxsHorizontal;
  const IppiSize size = size_of_image(call.ours);
  add_in_bands(workload, call.ours, size, 0, 0,
               [=](int top, IppiSize band, const ImageView& theirs, Ipp8u*) {
                 const Rows from(src, !mirrors                 ? 0
                                      : axis == ippAxsVertical ? top
                                                               : size.height - top - band.height),
                     to(theirs, top);
                 if (mirrors) return mirror(from.data, from.step, to.data, to.step, band, axis);
                 return transpose(from.data + top * src.channels() * size_of(src.type()), from.step,
                                  to.data, to.step, {band.height, band.width});
               });
}

void add_colour(Workload& workload, const ColourCall& call) {
  const PixelFormat format = call.options.format;
  if (call.options.order != ChannelOrder::rgb || format == PixelFormat::nv21) return;
  add_in_bands(workload, call.ours, size_of_image(call.makes_rgb ? call.ours : call.src), 0,
               kBlendLevels, [=](int top, IppiSize band, const ImageView& theirs, Ipp8u*) {
                 const auto [y, u, v] =
                     planes_from(call.makes_rgb ? call.src : theirs, format, top);
                 const Rows rgb(call.makes_rgb ? theirs : call.src, top);
                 std::array planes = {y.data, u.data, v.data};
                 std::array steps = {y.step, u.step, v.step};
                 if (!call.makes_rgb) {
                   return format == PixelFormat::nv12
                              ? ippiRGBToYCbCr420_8u_C3P2R(rgb.data, rgb.step, y.data, y.step,
                                                           u.data, u.step, band)
                              : ippiRGBToYCbCr420_8u_C3P3R(rgb.data, rgb.step, planes.data(),
                                                           steps.data(), band);
                 }
                 if (format == PixelFormat::nv12)
                   return ippiYCbCr420ToRGB_8u_P2C3R(y.data, y.step, u.data, u.step, rgb.data,
                                                     rgb.step, band);
                 if (format == PixelFormat::i420)
                   return ippiYCbCr420ToRGB_8u_P3C3R(const_cast<const Ipp8u**>(planes.data()),
                                                     steps.data(), rgb.data, rgb.step, band);
                 return (format == PixelFormat::yuyv ? ippiYCbCr422ToRGB_8u_C2C3R
                                                     : ippiCbYCr422ToRGB_8u_C2C3R)(
                     y.data, y.step, rgb.data, rgb.step, band);
               });
}

const PeerFor<ResizeCall> kResize(add_resize);
const PeerFor<RemapCall> kRemap(add_remap);
const PeerFor<WarpCall> kWarp(add_warp);
const PeerFor<MoveCall> kMove(add_move);
const PeerFor<ColourCall> kColour(add_colour);

}  // namespace
}  // namespace sylvite::perf
