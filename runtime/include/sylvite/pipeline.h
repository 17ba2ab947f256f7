// Defines a chain of ops that is fused into one pass. A file that includes this is given to
// sylvite_add_pipeline(), and is compiled and run at build time. docs/pipelines.md is the guide.
//
// Each op has the name, the options and the answer that it has in the library. It takes images that
// are yet to be computed, and returns one. A mistake stops the build, with the line that made it.
#pragma once

#include <Halide.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "sylvite/sylvite.h"

namespace sylvite::pipeline {

// The line of a call. Every op's last argument is one of these, which is never given.
struct Where {
  Where(const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : file(file), line(line) {}

  const char* file;
  int line;
};

class Graph;
struct ImageNode;
struct StatisticNode;

class Image {
 public:
  Image() = default;
  explicit Image(std::shared_ptr<const ImageNode> node) : node_(std::move(node)) {}

  Type type() const;
  int channels() const;
  const ImageNode* node() const { return node_.get(); }

 private:
  std::shared_ptr<const ImageNode> node_;
};

// A constant, an argument, a value of a statistic, or arithmetic on those.
class Number {
 public:
  Number(double constant = 0) : value_(constant) {}
  // Of any expression of other numbers' values.
  explicit Number(const Halide::Expr& value) : value_(Halide::cast<double>(value)) {}

  // An f64, for use in map().
  const Halide::Expr& value() const { return value_; }

 private:
  Halide::Expr value_;
};

Number operator+(const Number& a, const Number& b);
Number operator-(const Number& a, const Number& b);
Number operator*(const Number& a, const Number& b);
Number operator/(const Number& a, const Number& b);
Number operator-(const Number& a);

// One number for all channels, or one for each.
struct Numbers {
  Numbers(double all = 0) : values{all} {}
  Numbers(const Number& all) : values{all} {}
  Numbers(const Number& a, const Number& b) : values{a, b} {}
  Numbers(const Number& a, const Number& b, const Number& c) : values{a, b, c} {}
  Numbers(const Number& a, const Number& b, const Number& c, const Number& d)
      : values{a, b, c, d} {}

  std::vector<Number> values;
};

// An image, or numbers.
struct Operand : Numbers {
  using Numbers::Numbers;
  Operand(const Numbers& numbers) : Numbers(numbers) {}
  Operand(const Image& image) : image(image) {}

  std::optional<Image> image = {};
};

// A statistic's values, in the order in which its op_into() writes them.
class Statistic {
 public:
  explicit Statistic(std::shared_ptr<const StatisticNode> node) : node_(std::move(node)) {}

  int size() const;
  // An op that takes this waits for a pass of its own, so the pipeline is cut before it.
  Number at(int index, Where where = {}) const;
  const StatisticNode* node() const { return node_.get(); }

 private:
  std::shared_ptr<const StatisticNode> node_;
};

// An argument of 256 or 65,536 entries, for lookup().
struct Table {
  int argument;
};

// The built function has an argument for each call of these, in their order, and then a Context.
class Pipeline {
 public:
  explicit Pipeline(Graph& graph) : graph_(graph) {}

  // Of any size and pitch.
  Image input(const std::string& name, Type type, int channels = 1, Where where = {});
  Number number(const std::string& name, Where where = {});
  Table table(const std::string& name, Type type, Where where = {});
  void output(const std::string& name, const Image& image, Where where = {});
  // A dense f64 view with an element for each value.
  void output(const std::string& name, const Statistic& statistic, Where where = {});

  // A whole number from PARAMETERS of sylvite_add_pipeline(), so that one file can define several.
  int parameter(const std::string& name, Where where = {}) const;

 private:
  Graph& graph_;
};

// The ops of <sylvite/pointwise.h>. Where that lets dst choose a type, these take it in dst's
// place.

struct ScaleOptions {
  Numbers scale = 1;
};

struct AddWeightedOptions {
  Numbers alpha = 1;
  Numbers beta = 1;
  Numbers gamma = 0;
};

struct InRangeOptions {
  Numbers low = 0;
  Numbers high = 0;
};

struct ThresholdOptions {
  Number level = 0;
  ThresholdKind kind = ThresholdKind::binary;
  Numbers value = 255;
};

struct ConvertOptions {
  Numbers scale = 1;
  Numbers offset = 0;
};

struct MixChannelsOptions {
  ChannelList channels = {};
  Numbers fill = 255;
};

Image add(const Image& a, const Operand& b, Where where = {});
Image subtract(const Image& a, const Operand& b, Where where = {});
Image abs_diff(const Image& a, const Operand& b, Where where = {});
Image minimum(const Image& a, const Operand& b, Where where = {});
Image maximum(const Image& a, const Operand& b, Where where = {});
Image multiply(const Image& a, const Operand& b, const ScaleOptions& options = {},
               Where where = {});
Image divide(const Image& a, const Operand& b, const ScaleOptions& options = {}, Where where = {});
Image add_weighted(const Image& a, const Operand& b, const AddWeightedOptions& options,
                   Where where = {});
Image bitwise_and(const Image& a, const Operand& b, Where where = {});
Image bitwise_or(const Image& a, const Operand& b, Where where = {});
Image bitwise_xor(const Image& a, const Operand& b, Where where = {});
Image bitwise_not(const Image& a, Where where = {});
Image compare(const Image& a, const Operand& b, Comparison op, Where where = {});
Image compare(const Image& a, const Operand& b, const CompareOptions& options, Where where = {});
Image in_range(const Image& src, const InRangeOptions& options, Where where = {});
Image select(const Image& mask, const Image& a, const Operand& b, Where where = {});
Image threshold(const Image& src, const ThresholdOptions& options, Where where = {});
Image convert(const Image& src, Type type, const ConvertOptions& options = {}, Where where = {});
Image lookup(const Image& src, const Table& table, Where where = {});
Image magnitude(const Image& x, const Image& y, Type type = Type::f32,
                const MagnitudeOptions& options = {}, Where where = {});
Image mix_channels(const Image& src, const MixChannelsOptions& options, Where where = {});
Image to_gray(const Image& src, const ToGrayOptions& options = {}, Where where = {});

// The statistics.

struct StatisticsOptions {
  std::optional<Image> mask = {};
};

struct NormOptions {
  Norm norm = Norm::l2;
  std::optional<Image> mask = {};
};

Statistic sum(const Image& src, const StatisticsOptions& options = {}, Where where = {});
Statistic abs_sum(const Image& src, const StatisticsOptions& options = {}, Where where = {});
Statistic sqr_sum(const Image& src, const StatisticsOptions& options = {}, Where where = {});
Statistic norm(const Image& src, const NormOptions& options = {}, Where where = {});
Statistic norm_diff(const Image& src, const Image& other, const NormOptions& options = {},
                    Where where = {});
Statistic min_max(const Image& src, const StatisticsOptions& options = {}, Where where = {});
Statistic min_max_loc(const Image& src, const StatisticsOptions& options = {}, Where where = {});
Statistic count_non_zero(const Image& src, const StatisticsOptions& options = {}, Where where = {});
Statistic mean_std_dev(const Image& src, const StatisticsOptions& options = {}, Where where = {});

// The other ops on images.

// Rows of constants. For an integer image, they count as s16 taps if they all could be.
using Taps = std::vector<std::vector<double>>;

Image convolve(const Image& src, const Taps& taps, const ConvolveOptions& options = {},
               Where where = {});
Image convolve(const Image& src, const Taps& taps, Type type, const ConvolveOptions& options = {},
               Where where = {});

// The filters. The pipeline is cut on both sides of one that wraps, of a rectangle over 15 a side
// (for box_blur of f32, over 11), and of an element of over 121 cells. By default, a derivative of
// u8 is s16, and any other is f32.

using LineOfTaps = std::vector<double>;

// Give one of the two.
struct ElementOptions {
  WindowSize size = 0;
  Taps element = {};
};

struct MorphologyOptions {
  MorphologyOp op = MorphologyOp::open;
  WindowSize size = 0;
  Taps element = {};
};

struct AdaptiveThresholdOptions {
  WindowSize size = 0;
  Number offset = 0;
  bool inverted = false;
};

Image gaussian_blur(const Image& src, const GaussianBlurOptions& options, Where where = {});
Image box_blur(const Image& src, const BoxBlurOptions& options, Where where = {});
Image sobel(const Image& src, const SobelOptions& options, Where where = {});
Image sobel(const Image& src, Type type, const SobelOptions& options, Where where = {});
Image scharr(const Image& src, const ScharrOptions& options, Where where = {});
Image scharr(const Image& src, Type type, const ScharrOptions& options, Where where = {});
Image laplacian(const Image& src, const LaplacianOptions& options = {}, Where where = {});
Image laplacian(const Image& src, Type type, const LaplacianOptions& options = {},
                Where where = {});
Image convolve_separable(const Image& src, const LineOfTaps& row_taps,
                         const LineOfTaps& column_taps,
                         const ConvolveSeparableOptions& options = {}, Where where = {});
Image convolve_separable(const Image& src, const LineOfTaps& row_taps,
                         const LineOfTaps& column_taps, Type type,
                         const ConvolveSeparableOptions& options = {}, Where where = {});
Image median_blur(const Image& src, const MedianBlurOptions& options = {}, Where where = {});
Image erode(const Image& src, const ElementOptions& options, Where where = {});
Image dilate(const Image& src, const ElementOptions& options, Where where = {});
Image morphology(const Image& src, const MorphologyOptions& options, Where where = {});
Image adaptive_threshold(const Image& src, const AdaptiveThresholdOptions& options,
                         Where where = {});

// A source that is not an input must first be whole, so the pipeline is cut before these.

struct Size {
  int64_t width = 0, height = 0;
};

// Rows of three. One that is an argument of the pipeline, and is singular, gives the border value.
using Matrix = std::vector<std::vector<Number>>;

Image remap(const Image& src, const Image& map_x, const Image& map_y,
            const RemapOptions& options = {}, Where where = {});
Image remap(const Image& src, const Image& map_xy, const RemapOptions& options = {},
            Where where = {});
// With no size, the source's.
Image warp_affine(const Image& src, const Matrix& matrix, const Size& size = {},
                  const WarpOptions& options = {}, Where where = {});
Image warp_perspective(const Image& src, const Matrix& matrix, const Size& size = {},
                       const WarpOptions& options = {}, Where where = {});
Image flip(const Image& src, const FlipOptions& options, Where where = {});
Image transpose(const Image& src, Where where = {});
Image rotate(const Image& src, const RotateOptions& options, Where where = {});
Image pad(const Image& src, const PadOptions& options, Where where = {});
// Each plane is an image of its own. Only chroma's source is cut.
Image yuv_to_rgb(const std::vector<Image>& planes, const YuvOptions& options, Where where = {});
std::vector<Image> rgb_to_yuv(const Image& src, const YuvOptions& options, Where where = {});

struct NormalizeOptions {
  NormalizeBy norm = NormalizeBy::l2;
  Number alpha = 1;
  Number beta = 0;
  std::optional<Image> mask = {};  // Pixels that it leaves out become 0.
};

Image normalize(const Image& src, const NormalizeOptions& options = {}, Where where = {});
Image normalize(const Image& src, Type type, const NormalizeOptions& options = {},
                Where where = {});

struct HistogramOptions {
  Integer bins = 256;
  std::optional<double> low = {}, high = {};
};

// These run as the library's own kernels, so the pipeline is cut on both sides of them.
Image histogram(const Image& src, const HistogramOptions& options = {},
                Where where = {});  // One row.
Number otsu_level(const Image& src, Where where = {});
Image equalize(const Image& src, Where where = {});
Image reduce(const Image& src, Type type, const ReduceOptions& options = {}, Where where = {});
Image integral(const Image& src, Type type = Type::f64, Where where = {});
Image sqr_integral(const Image& src, Where where = {});
Image pool(const Image& src, const PoolOptions& options, Where where = {});
Image resize(const Image& src, const Size& size, const ResizeOptions& options = {},
             Where where = {});
// One frame, in one piece, to one item. Channels first, its planes lie one below another in an
// image of one channel.
Image preprocess(const Image& src, Type type, const Size& size,
                 TensorOrder layout = TensorOrder::channels_first,
                 const PreprocessOptions& options = {}, Where where = {});

// Ops of your own.

struct ShiftOptions {
  Border border = Border::replicate;
  BorderValue border_value = 0;
};

// src(x + right, y + down), each from -15 to 15.
Image shift(const Image& src, int right, int down, const ShiftOptions& options = {},
            Where where = {});

// The i32 column and row of the pixel that map() is working out.
Halide::Expr x();
Halide::Expr y();

using Pixel = std::vector<Halide::Expr>;  // A value for each channel.

// What map() calls.
Image map_elements(Type type, const std::vector<Image>& inputs,
                   const std::function<Pixel(const Pixel& elements)>& formula, Where where = {});
Image map_pixels(Type type, const std::vector<Image>& inputs,
                 const std::function<Pixel(const std::vector<Pixel>& pixels)>& formula,
                 Where where = {});

namespace mapping {

template <class T, size_t>
using Each = T;

inline Pixel as_pixel(const Halide::Expr& value) {
  return {value};
}
inline Pixel as_pixel(const Pixel& values) {
  return values;
}

template <class Formula, size_t... I>
Image apply(Type type, const Image* inputs, const Formula& formula, std::index_sequence<I...>,
            Where where) {
  const auto call = [&](const auto& values) { return as_pixel(formula(values[I]...)); };
  if constexpr (std::is_invocable_v<Formula, Each<Halide::Expr, I>...>) {
    return map_elements(type, {inputs[I]...}, call, where);
  } else {
    static_assert(
        std::is_invocable_v<Formula, Each<Pixel, I>...>,
        "map: the formula must take a Halide::Expr for each input, or else a Pixel for each");
    return map_pixels(type, {inputs[I]...}, call, where);
  }
}

}  // namespace mapping

// Any Halide expression of the same pixel of each input, stored as `type` by the usual rule.
//
// A formula that takes an Expr for each input is applied to each channel. One that takes a Pixel
// for each sees all of the channels at once. It returns an Expr, or a Pixel of 1 to 4 channels.
template <size_t Count, class Formula>
// NOLINTNEXTLINE(modernize-avoid-c-arrays): only these take their length from braces.
Image map(Type type, const Image (&inputs)[Count], const Formula& formula, Where where = {}) {
  return mapping::apply(type, inputs, formula, std::make_index_sequence<Count>(), where);
}

}  // namespace sylvite::pipeline

// The file defines this.
void define(sylvite::pipeline::Pipeline& pipeline);
