#include "ops/widened_rows.h"

#include <cstring>

#include "core/float_mode.h"
#include "ops/bands.h"
#include "ops/border.h"

namespace sylvite::detail {
namespace {

// A band of f32 then holds three windows of 31 rows, the most that `convolve` takes.
constexpr int64_t kBandBytes = int64_t{24} * 1024, kWindowsInBand = 3, kLeastTaskBands = 4;
constexpr int kMostElements = 2 * kLeastVectorRow;

bool takes_border_value(Border border) {
  return border == Border::constant || border == Border::undefined;
}

// The column or row that stands for any one, or -1 for the border value.
int64_t stand_in(Border border, int64_t index, int64_t extent) {
  if (index >= 0 && index < extent) return index;
  if (takes_border_value(border)) return -1;
  if (border == Border::replicate || extent == 1) return index < 0 ? 0 : extent - 1;
  const int64_t repeats_edge = border == Border::reflect ? 1 : 0;
  const int64_t period = border == Border::wrap ? extent : 2 * (extent - 1 + repeats_edge);
  const int64_t phase = (index % period + period) % period;
  return phase < extent ? phase : period - repeats_edge - phase;
}

// The least width at which the kernel's own border gives every window the right cells.
int64_t widened_width(const FilterPass& pass, const ImageView& src) {
  const int64_t width = src.width(), least = (kLeastVectorRow - 1) / src.channels() + 1;
  if (takes_border_value(pass.border) || pass.border == Border::replicate || width == 1)
    return least;
  // A row that ends where its pattern repeats, or turns back, has the same border at any distance.
  const int64_t shared = pass.border == Border::reflect101 ? 1 : 0, span = width - shared;
  const int64_t whole = (least - shared + span - 1) / span * span + shared;
  const int64_t reach = std::max(pass.columns.anchor, pass.columns.flipped().anchor);
  return pass.border == Border::wrap ? whole : std::min(whole, std::max(least, width + reach));
}

// `T` is the type of an element, or for s16 has its bits.
template <class T>
void widen(const FilterPass& pass, const ImageView& src, int64_t top,
           const MutableImageView& band) {
  const int64_t channels = src.channels(), own = row_elements(src), all = row_elements(band);
  const std::array<double, 4> value = stored_as<double>(src.type(), pass.border_value);
  std::array<T, kMostElements> outside;
  std::array<uint8_t, kMostElements> sources;
  for (int64_t x = 0, i = 0; x < band.width(); ++x) {
    const int64_t column = stand_in(pass.border, x, src.width());
    for (int64_t channel = 0; channel < channels; ++channel, ++i) {
      sources[i] = static_cast<uint8_t>(column * channels + channel);
      if constexpr (std::is_floating_point_v<T>) {
        outside[i] = static_cast<T>(value[channel]);
      } else {
        outside[i] = takes_border_value(pass.border) ? static_cast<int>(value[channel]) : 0;
      }
    }
  }
  // No window of a pixel that is kept reads the rest, unless it reads across the left edge.
  const int64_t reach = std::max(pass.columns.anchor, pass.columns.flipped().anchor);
  const int64_t read = takes_border_value(pass.border) ? own
                       : pass.border == Border::wrap   ? all
                                                       : std::min(all, own + reach * channels);
  for (int64_t y = 0; y < band.height(); ++y) {
    T* const row = reinterpret_cast<T*>(row_of(band, y));
    std::memcpy(row, outside.data(), all * sizeof(T));
    const int64_t from = stand_in(pass.border, top + y, src.height());
    if (from < 0) continue;
    const T* const source = reinterpret_cast<const T*>(row_of(src, from));
    std::memcpy(row, source, own * sizeof(T));
    for (int64_t i = own; i < read; ++i) row[i] = source[sources[i]];
  }
}

struct WidenedJob {
  KernelFor<FilterArguments> kernel;
  const FilterPass& pass;
  const ImageView& src;
  const MutableImageView& dst;
  int64_t width;
  int64_t bytes;  // Of a band of the source, or of the output.

  // A band that is not the whole image also holds the rows above and below that its windows read.
  Status run(const Call& call, char* memory, int64_t top, int64_t rows) const {
    FilterPass own = pass;
    const bool is_whole = rows == src.height();
    if (!is_whole) own.rows.anchor = 0;
    const MutableImageView from(
        memory, src.type(), {width, is_whole ? rows : rows + pass.rows.length - 1, src.channels()});
    const MutableImageView to(memory + bytes, dst.type(), {width, rows, src.channels()});
    const size_t size = size_of(src.type());
    const DefaultFloatMode float_mode;  // The border value is rounded here.
    (size == 1   ? widen<uint8_t>
     : size == 2 ? widen<uint16_t>
     : size == 4 ? widen<float>
                 : widen<double>)(pass, src, top + own.rows.anchor - pass.rows.anchor, from);
    SYLVITE_TRY(launch_filter(kernel, call, own, from, to));
    for (int64_t y = 0; y < rows; ++y)
      std::memcpy(row_of(dst, top + y), row_of(to, y), used_row_bytes(dst));
    return {};
  }
};

}  // namespace

Status launch_on_widened_rows(KernelFor<FilterArguments> kernel, const Call& call,
                              const FilterPass& pass, const ImageView& src,
                              const MutableImageView& dst) {
  const int64_t width = widened_width(pass, src), height = dst.height(), window = pass.rows.length;
  const int64_t row_bytes =
      width * src.channels() *
      static_cast<int64_t>(std::max(size_of(src.type()), size_of(dst.type())));
  const int64_t most_rows = std::max(kBandBytes / row_bytes, kWindowsInBand * window);
  const bool is_whole = height == src.height() && height <= most_rows;
  // Bands of whole windows add a column's f32 in the order that the whole image would.
  const int64_t rows = is_whole ? height : (most_rows - window + 1) / window * window;
  const int64_t bytes = ((is_whole ? height : most_rows) * row_bytes + 63) / 64 * 64;
  const WidenedJob job{kernel, pass, src, dst, width, bytes};

  Workspace workspace(call.op, call.context, call.device);
  const bool fits_stack = bytes <= kBandBytes;
  SYLVITE_TRY(workspace.open(fits_stack ? 0 : 2 * bytes));
  void* const allocated = fits_stack ? nullptr : workspace.take(2 * bytes);
  return run_bands(call, (height - 1) / rows + 1, fits_stack ? kLeastTaskBands : height,
                   [&](const Call& own, int64_t band) {
                     alignas(64) char stack[2 * kBandBytes];
                     return job.run(own, fits_stack ? stack : static_cast<char*>(allocated),
                                    band * rows, std::min(rows, height - band * rows));
                   });
}

}  // namespace sylvite::detail
