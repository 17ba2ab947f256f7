// For peers that run on one thread: each thread is given a band of the output's rows.
#pragma once

#include <algorithm>

#include "peers/peers.h"

namespace sylvite::perf {

constexpr int kMostBands = 256;

// `body` takes the band's number, its first row, which is even, and its count of rows. Returns
// the count of bands.
template <class Body>
int in_bands(int64_t height, const Body& body) {
  const int bands =
      std::clamp(static_cast<int>(height / 64), 1, std::min(peers_context().threads, kMostBands));
  const auto top = [&](int band) {
    return static_cast<int>(band == bands ? height : height * band / bands / 2 * 2);
  };
  if (bands == 1) {  // Even a team of one takes OpenMP as long as a small call.
    body(0, 0, top(1));
    return 1;
  }
#pragma omp parallel for num_threads(bands)
  for (int band = 0; band < bands; ++band) body(band, top(band), top(band + 1) - top(band));
  return bands;
}

// A view from one of its rows on, as C libraries take it.
struct Rows {
  Rows(const ImageView& view, int top)
      : step(static_cast<int>(view.row_bytes())),
        data(static_cast<uint8_t*>(const_cast<void*>(view.data())) + int64_t{top} * step) {}

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }

  int step;
  uint8_t* data;
};

// The planes of a frame in one piece, from an even row on. A format that lacks one repeats the
// last.
inline std::array<Rows, 3> planes_from(const ImageView& frame, PixelFormat format, int top) {
  if (format > PixelFormat::i420) return {Rows(frame, top), {frame, top}, {frame, top}};
  const auto height = static_cast<int>(frame.height() / 3 * 2);
  const bool has_pairs = format != PixelFormat::i420;
  const ImageView chroma =
      image(Rows(frame, height).data, {frame.width() / (has_pairs ? 1 : 2), 1});
  return {Rows(frame, top), {chroma, top / 2}, {chroma, top / 2 + (has_pairs ? 0 : height / 2)}};
}

}  // namespace sylvite::perf
