#include "support/frame.h"

namespace sylvite::test {

std::vector<Shape> plane_shapes(PixelFormat format, Shape size) {
  const Shape luma{size.width, size.height}, chroma{(size.width + 1) / 2, (size.height + 1) / 2};
  if (format == PixelFormat::i420) return {luma, chroma, chroma};
  if (is_planar(format)) return {luma, {chroma.width, chroma.height, 2}};
  size.channels = is_yuv(format)                ? 2
                  : format == PixelFormat::gray ? 1
                  : format >= PixelFormat::rgba ? 4
                                                : 3;
  return {size};
}

std::vector<Pixels> taken_apart(const Pixels& whole, PixelFormat format) {
  if (!is_planar(format)) return {whole};
  std::vector<Pixels> planes;
  int64_t next = 0;
  for (const Shape shape :
       plane_shapes(format, {whole.shape().width, whole.shape().height / 3 * 2}))
    planes.push_back(Pixels::from(Type::u8, shape, [&](int64_t) { return whole[next++]; }));
  return planes;
}

MutablePlanes planes_of(const std::vector<MutableImageView>& views) {
  if (views.size() == 1) return views[0];
  return views.size() == 2 ? MutablePlanes(views[0], views[1])
                           : MutablePlanes(views[0], views[1], views.at(2));
}

}  // namespace sylvite::test
