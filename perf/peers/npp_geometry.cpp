// NPP's resizes, warps, moves and colour conversions. Its warps and its remap leave alone the
// pixels that come from outside, which for a fixed map is as good as filling them once.
#include "peers/bands.h"
#include "peers/npp.h"
#include "support/cuda_stream.h"

namespace sylvite::perf::npp {
namespace {

int method_of(Interpolation method) {
  return std::array{1, 1, 2, 4, 16, 8}[static_cast<int>(method)];
}

ImageView cleared_like(Workload& workload, const ImageView& ours) {
  const MutableImageView theirs = workload.allocate_like(ours);
  test::call_cuda("cuMemsetD8_v2", theirs.data(), uint8_t{0},
                  static_cast<size_t>(theirs.row_bytes() * theirs.height()));
  return theirs;
}

std::function<void()> alike(const ImageView& ours, const ImageView& theirs, double levels) {
  return [=] { require_alike(ours, theirs, levels); };
}

// Only its Lanczos antialiases, and its area only shrinks. It differs from the other libraries by
// as much as a neighbouring pixel does.
void add_resize(Workload& workload, const ResizeCall& wanted) {
  const Interpolation method = wanted.options.interpolation;
  if (method == Interpolation::floor || (method == Interpolation::area && !wanted.shrinks()) ||
      (wanted.options.antialias && method != Interpolation::lanczos))
    return;
  const ImageView src = wanted.src, theirs = workload.allocate_like(wanted.ours);
  add(workload, "Resize" + pixels_of(src), alike(wanted.ours, theirs, kPickLevels), src, sides(src),
      all_of(src), theirs, sides(theirs), all_of(theirs), method_of(method));
}

void add_warp(Workload& workload, const WarpCall& wanted) {
  if (wanted.options.border != Border::constant) return;
  const ImageView src = wanted.src, theirs = cleared_like(workload, wanted.ours);
  add(workload, (wanted.is_perspective ? "WarpPerspectiveBack" : "WarpAffineBack") + pixels_of(src),
      alike(wanted.ours, theirs, kBlendLevels), src.data(), sides(src), step_of(src), all_of(src),
      theirs, all_of(theirs), wanted.matrix.rows, method_of(wanted.options.interpolation));
}

void add_remap(Workload& workload, const RemapCall& wanted) {
  const Interpolation method = wanted.options.interpolation;
  if (method == Interpolation::floor || wanted.options.border == Border::replicate) return;
  const ImageView src = wanted.src, theirs = cleared_like(workload, wanted.ours);
  // An undefined border may be anything, and is under a third of the output. NPP does not blend the
  // source's edge with a constant one, and in a small image that ring of pixels is a large share.
  const double ring =
      2.0 / static_cast<double>(theirs.width()) + 2.0 / static_cast<double>(theirs.height());
  const double excused = wanted.options.border == Border::undefined ? 0.3 : std::max(0.03, ring);
  const auto check = [=, ours = wanted.ours] {
    require_close(ours, theirs, span_of(src.type()) * kBlendLevels / 255, excused);
  };
  add(workload, "Remap" + pixels_of(src), check, src.data(), sides(src), step_of(src), all_of(src),
      wanted.map_x, wanted.map_y, theirs, sides(theirs), method_of(method));
}

// A quarter turn is no move of NPP's, and it cannot reflect a border.
void add_move(Workload& workload, const MoveCall& wanted) {
  const ImageView src = wanted.src, theirs = workload.allocate_like(wanted.ours);
  const auto check = [=, ours = wanted.ours] { require_close(ours, theirs, 0); };
  const auto* flipped = std::get_if<FlipOptions>(&wanted.options);
  const auto* turned = std::get_if<RotateOptions>(&wanted.options);
  const auto* padded = std::get_if<PadOptions>(&wanted.options);
  if (wanted.options.index() == 0) {
    add(workload, "Transpose" + pixels_of(src), check, src, theirs, sides(src));
  } else if (flipped != nullptr || (turned != nullptr && turned->degrees == 180)) {
    const int axis = flipped == nullptr ? 2 : flipped->horizontal ? 1 : 0;
    add(workload, "Mirror" + pixels_of(src), check, src, theirs, sides(src), axis);
  } else if (padded != nullptr && padded->border == Border::constant) {
    const auto with = [&](const auto& black) {
      add(workload, "CopyConstBorder" + pixels_of(src), check, src, sides(src), theirs,
          sides(theirs), static_cast<int>(padded->top), static_cast<int>(padded->left), black);
    };
    if (src.channels() > 1) return with(std::array<float, 4>{});
    src.type() == Type::f32 ? with(0.0F) : with(0);
  }
}

// Its conversions of NV12 have other coefficients, so that one is given ours.
void add_colour(Workload& workload, const ColourCall& wanted) {
  const PixelFormat format = wanted.options.format;
  if (wanted.options.order != ChannelOrder::rgb) return;
  const ImageView src = wanted.src, theirs = workload.allocate_like(wanted.ours);
  const auto [y, u, v] = planes_from(wanted.makes_rgb ? src : theirs, format, 0);
  const std::array planes = {y.data, u.data, v.data};
  const std::array steps = {y.step, u.step, v.step};
  const auto check = alike(wanted.ours, theirs, kBlendLevels);
  if (!wanted.makes_rgb) {
    if (format == PixelFormat::i420)
      add(workload, "RGBToYCbCr420_8u_C3P3R", check, src, planes, steps, sides(src));
  } else if (format == PixelFormat::nv12) {
    constexpr std::array kMatrixAndOffsets = {1.164F,  0.0F,    1.596F, -16.0F, 1.164F, -0.392F,
                                              -0.813F, -128.0F, 1.164F, 2.017F, 0.0F,   -128.0F};
    add(workload, "NV12ToRGB_8u_ColorTwist32f_P2C3R", check, planes, steps, theirs, sides(theirs),
        kMatrixAndOffsets);
  } else if (format == PixelFormat::i420) {
    add(workload, "YCbCr420ToRGB_8u_P3C3R", check, planes, steps, theirs, sides(theirs));
  } else if (format != PixelFormat::nv21) {
    add(workload, format == PixelFormat::yuyv ? "YCbCr422ToRGB_8u_C2C3R" : "CbYCr422ToRGB_8u_C2C3R",
        check, src, theirs, sides(theirs));
  }
}

const PeerFor<ResizeCall> kResize(add_resize);
const PeerFor<WarpCall> kWarp(add_warp);
const PeerFor<RemapCall> kRemap(add_remap);
const PeerFor<MoveCall> kMove(add_move);
const PeerFor<ColourCall> kColour(add_colour);

}  // namespace
}  // namespace sylvite::perf::npp
