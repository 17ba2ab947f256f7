#include "ops/frame.h"

#include <cinttypes>
#include <cstdio>

#include "core/failure.h"

namespace sylvite::detail {
namespace {

constexpr auto kInvalid = StatusCode::invalid_argument;

using Name = std::array<char, 64>;

Name name_of_plane(const char* frame, int index, int planes) {
  Name text = {};
  const char* plane = index == 0 ? "Y" : planes == 2 ? "chroma" : index == 1 ? "U" : "V";
  std::snprintf(text.data(), text.size(), "the %s plane of %s", plane, frame);
  return text;
}

// Y's rows, and then half as many of chroma.
Result<Frame> taken_apart(const Argument& whole, PixelFormat format) {
  const ImageView& view = whole.view;
  const int64_t width = view.width(), height = view.height() / 3 * 2;
  if (width % 2 != 0 || view.height() % 3 != 0) {
    return failure(
        kInvalid,
        "%s: %s is %" PRId64 "x%" PRId64
        "; in one piece, %s must have an even width, and a height that is a multiple of 3",
        whole.op, whole.name, width, view.height(), word_for(format));
  }
  const ImageView luma = view.region({0, 0, width, height}),
                  rest = view.region({0, height, width, height / 2});
  const ImageView pairs(rest.data(), Type::u8,
                        {width / 2, height / 2, 2, view.row_bytes(), view.device()});
  if (format != PixelFormat::i420 || view.empty()) return Frame{{luma, pairs, pairs}};
  if (!is_dense(view)) {
    return failure(StatusCode::unsupported,
                   "%s: %s has padding between its rows, which leaves i420's chroma in doubt; give "
                   "its three planes",
                   whole.op, whole.name);
  }
  const ImageView both(rest.data(), Type::u8, {width / 2, height, 1, 0, view.device()});
  return Frame{{luma, both.region({0, 0, width / 2, height / 2}),
                both.region({0, height / 2, width / 2, height / 2})}};
}

Result<Frame> of_one_view(const Argument& whole, PixelFormat format) {
  const FormatLayout& layout = layout_of(format);
  const ImageView& view = whole.view;
  SYLVITE_TRY(check_view(whole));
  if (view.type() != Type::u8) return refuse_type(whole.op, whole.name, view.type(), {Type::u8});
  if (view.channels() != layout.channels) {
    return failure(kInvalid, "%s: %s has %" PRId64 " channels, but %s has %d", whole.op, whole.name,
                   view.channels(), word_for(format), layout.channels);
  }
  if (layout.planes > 1) return taken_apart(whole, format);
  if (!layout.is_yuv || view.width() % 2 == 0) return Frame{{view, view, view}};
  return failure(kInvalid, "%s: %s is %" PRId64 " wide; for %s that must be even", whole.op,
                 whole.name, view.width(), word_for(format));
}

}  // namespace

const FormatLayout& layout_of(PixelFormat format) {
  static constexpr std::array<FormatLayout, kWords<PixelFormat>.size()> kLayouts = {{
      {2, 1, 2, {0, 0, 1}, true},   // nv12
      {2, 1, 2, {0, 1, 0}, true},   // nv21
      {3, 1, 1, {0, 0, 0}, true},   // i420
      {1, 2, 4, {0, 1, 3}, true},   // yuyv
      {1, 2, 4, {1, 0, 2}, true},   // uyvy
      {1, 3, 3, {0, 1, 2}, false},  // rgb
      {1, 3, 3, {2, 1, 0}, false},  // bgr
      {1, 4, 4, {0, 1, 2}, false},  // rgba
      {1, 4, 4, {2, 1, 0}, false},  // bgra
      {1, 1, 1, {0, 0, 0}, false},  // gray
  }};
  return kLayouts[static_cast<size_t>(format)];
}

Status Frame::check_apart_from(const Argument& other, const char* name, bool is_written) const {
  for (const ImageView& plane : planes) {
    const Argument own{other.op, name, plane};
    SYLVITE_TRY(is_written ? check_same_device(own, other) : check_same_device(other, own));
    SYLVITE_TRY(is_written ? check_disjoint(own, other) : check_disjoint(other, own));
  }
  return {};
}

Result<Frame> frame_of(const char* op, const char* name, const Planes& given, PixelFormat format) {
  if (given.size() == 1) return of_one_view({op, name, given[0]}, format);
  const int planes = layout_of(format).planes;
  if (given.size() != planes)
    return failure(kInvalid, "%s: %s has %d planes, but %s has %d", op, name, given.size(),
                   word_for(format), planes);
  Frame frame;
  const Name luma_name = name_of_plane(name, 0, planes);
  for (int i = 0; i < planes; ++i) {
    const Name own_name = name_of_plane(name, i, planes);
    ImageView view = given[i];
    const Argument own{op, own_name.data(), view};
    const int channels = i == 0 ? 1 : layout_of(format).chroma_step;
    SYLVITE_TRY(check_view(own));
    const ImageLayout size = i == 0 ? view.layout() : chroma_size(given[0]);
    if (channels == 2 && view.channels() == 1 &&
        view.width() == 2 * size.width)  // Pairs, as plain bytes.
      view = {view.data(),
              view.type(),
              {size.width, view.height(), 2, view.row_bytes(), view.device()}};
    SYLVITE_TRY(check_pixels(own, Type::u8, channels));
    SYLVITE_TRY(check_size(own, size.width, size.height));
    SYLVITE_TRY(check_same_device(own, {op, luma_name.data(), given[0]}));
    std::fill(frame.planes.begin() + i, frame.planes.end(), view);
  }
  return frame;
}

}  // namespace sylvite::detail
