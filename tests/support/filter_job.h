// A call of any filter or histogram, as data. A random pipeline's definition includes this too, so
// it needs only the public headers.
#pragma once

#include <sylvite/sylvite.h>

#include <array>
#include <vector>

namespace sylvite::test {

enum class FilterOp {
  gaussian_blur,
  box_blur,
  sobel,
  scharr,
  laplacian,
  convolve_separable,
  convolve,
  erode,
  dilate,
  morphology,
  median_blur,
  adaptive_threshold,
  equalize,
  histogram,
  otsu_level
};

constexpr std::array kFilterNames = {
    "gaussian_blur",      "box_blur",           "sobel",    "scharr",    "laplacian",
    "convolve_separable", "convolve",           "erode",    "dilate",    "morphology",
    "median_blur",        "adaptive_threshold", "equalize", "histogram", "otsu_level"};

struct FilterJob {
  FilterOp op;
  Type result;
  WindowSize size = 3;
  RowsAndColumns<double> sigma = 0;
  int dx = 0, dy = 0;
  Border border = Border::reflect101;
  BorderValue border_value = 0;
  // convolve's taps, or an element, of `size`. convolve takes them as `taps_type`.
  std::vector<double> cells = {};
  Type taps_type = Type::f64;
  bool is_planned = false;
  std::vector<double> row_taps = {}, column_taps = {};
  MorphologyOp morphology = MorphologyOp::open;
  double offset = 0;
  bool inverted = false;
  HistogramOptions counting = {};

  const char* name() const { return kFilterNames[static_cast<size_t>(op)]; }
  bool keeps_size() const { return op < FilterOp::histogram; }
  ImageLayout layout_from(const ImageView& src) const {
    if (keeps_size()) return {src.width(), src.height(), src.channels()};
    return {op == FilterOp::histogram ? counting.bins : Integer(1), 1, src.channels()};
  }

  Status run(const ImageView& src, const MutableImageView& dst, const Context& context) const {
    const auto line = [](const std::vector<double>& taps) {
      return image(taps.data(), {taps.size(), 1});
    };
    switch (op) {
      case FilterOp::gaussian_blur:
        return gaussian_blur(src, dst, {size, sigma, border, border_value}, context);
      case FilterOp::box_blur: return box_blur(src, dst, {size, border, border_value}, context);
      case FilterOp::sobel:
        return sobel(src, dst, {dx, dy, size.rows, border, border_value}, context);
      case FilterOp::scharr: return scharr(src, dst, {dx, dy, border, border_value}, context);
      case FilterOp::laplacian:
        return laplacian(src, dst, {size.rows, border, border_value}, context);
      case FilterOp::convolve_separable:
        return convolve_separable(src, line(row_taps), line(column_taps), dst,
                                  {border, border_value}, context);
      case FilterOp::convolve:
        return taps_type == Type::s16   ? run_convolve<int16_t>(src, dst, context)
               : taps_type == Type::f32 ? run_convolve<float>(src, dst, context)
                                        : run_convolve<double>(src, dst, context);
      case FilterOp::median_blur: return median_blur(src, dst, {size.rows}, context);
      case FilterOp::adaptive_threshold:
        return adaptive_threshold(src, dst, {size, offset, inverted}, context);
      case FilterOp::equalize: return equalize(src, dst, context);
      case FilterOp::histogram: return histogram(src, dst, counting, context);
      case FilterOp::otsu_level: return otsu_level_into(src, dst, context);
      default: return run_extremes(src, dst, context);
    }
  }

 private:
  template <class Tap>
  Status run_convolve(const ImageView& src, const MutableImageView& dst,
                      const Context& context) const {
    const std::vector<Tap> taps(cells.begin(), cells.end());
    const ImageView view = image(taps.data(), {size.columns, size.rows});
    const ConvolveOptions options{1, Rounding::nearest_even, border, border_value};
    if (!is_planned) return convolve(src, view, dst, options, context);
    const Result<Convolve> plan = Convolve::plan(src, view, dst.type(), options, context);
    return plan ? plan.value().run(src, dst, context) : plan.status();
  }

  Status run_extremes(const ImageView& src, const MutableImageView& dst,
                      const Context& context) const {
    const std::vector<uint8_t> bytes(cells.begin(), cells.end());
    const ElementOptions window =
        cells.empty() ? ElementOptions{size}
                      : ElementOptions{0, image(bytes.data(), {size.columns, size.rows})};
    if (op == FilterOp::morphology)
      return sylvite::morphology(src, dst, {morphology, window.size, window.element}, context);
    return (op == FilterOp::erode ? erode : dilate)(src, dst, window, context);
  }
};

inline bool takes(FilterOp op, Type type, int channels) {
  if (op == FilterOp::equalize || op == FilterOp::otsu_level)
    return channels == 1 && (type == Type::u8 || (type == Type::u16 && op == FilterOp::otsu_level));
  return type == Type::u8 || type == Type::u16 || type == Type::s16 || type == Type::f32;
}

}  // namespace sylvite::test
