// An image that is yet to be computed, as the last of a chain of stages. Stages are plain data: a
// kind, its inputs and its footprint. Ops add stages, and schedules read them.
#pragma once

#include <Halide.h>

#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "generators/pipeline/arithmetic.h"
#include "generators/pipeline/border.h"

namespace sylvite::gen {

using Halide::Expr;
using Halide::Type;  // Here it hides sylvite::Type, which the public headers bring in.

// The values that an image can hold. A sum takes its narrowest exact accumulator from this.
struct ValueRange {
  double least = 0, most = 0;

  static ValueRange of(Type type);  // Infinite for floats.
  double magnitude() const { return std::max(-least, most); }
};

// A row's channels are interleaved, so it has `width * channels` elements. Any of these may be a
// constant or an argument.
struct Extent {
  Expr width, height, channels;
  Expr row_length;
};

struct ImageStage;

// A shared handle to a stage. One that is not defined stands for an absent mask.
class Image {
 public:
  Image() = default;
  explicit Image(ImageStage stage);

  bool defined() const { return stage_ != nullptr; }
  const ImageStage& stage() const { return *stage_; }
  Type type() const;
  const ValueRange& range() const;
  const Extent& extent() const;
  // Their number if it is a constant. Otherwise 1, and each element counts as a pixel.
  int fixed_channels() const;
  const Arithmetic& arithmetic() const;
  const std::vector<Image>& inputs() const;
  // Whether it reads its first input at places of its own, so that this must lie in memory.
  bool reads_from_memory() const;
  // The stage's own data if it is of this kind, or else null.
  template <class Kind>
  const Kind* as() const;

  bool operator==(const Image& other) const { return stage_ == other.stage_; }
  bool operator<(const Image& other) const { return stage_ < other.stage_; }

 private:
  std::shared_ptr<const ImageStage> stage_;
};

// Pixels that the caller passes in, as (element, y).
struct Loaded {
  Halide::ImageParam buffer;
};

// The same pixel everywhere: a number for each of four channels.
struct Uniform {
  std::vector<Expr> numbers;
};

// Each element is a formula of the same element of each input.
struct Pointwise {
  using Formula = std::function<Expr(const std::vector<Expr>& operands)>;

  Formula formula;
  // These follow the inputs' elements among the operands. They are the same for every element, so
  // a schedule may work them out once for many.
  std::vector<Expr> coefficients = {};
};

// Each pixel is a formula of the same pixel of each input, whose channel counts are constants.
struct Pixelwise {
  using Pixel = std::vector<Expr>;

  std::function<Pixel(const std::vector<Pixel>& inputs)> formula;
  // If all that it does is pick channels of one input: for each of its own, which, or else -1 for
  // its fill.
  Pixel picks = {}, fills = {};
};

// Each pixel's own column or row, as one channel of i32.
struct Coordinate {
  bool is_row = false;
};

// It is anchored at (width / 2, height / 2).
struct Window {
  Expr width, height;
  int most_side = 0;  // A bound on both, for those that are not constants.
};

// Each element is a sum over a window of the input's same channel, or another formula of it.
struct Stencil {
  // Of one neighbour, and its place from the window's top left.
  using Term = std::function<Expr(const Expr& value, const Expr& column, const Expr& row)>;
  // Of all the cells of a constant window, row by row.
  using Formula = std::function<Expr(const std::vector<Expr>& cells)>;

  Window window;
  BorderRule border;
  Term term;
  Formula formula = {};  // If there is one, there is no term.
};

// Each pixel is the input's that lies this far to the right and below.
struct Shift {
  int x = 0, y = 0;
  BorderRule border;
};

// Each pixel is made of a square block of the first input's, from wherever the other inputs say.
struct Gather {
  using Values = std::vector<Expr>;

  int side = 1;
  // From this pixel of each other input, and then the coefficients: the block's x and y, and then
  // whatever blend() needs. Without `huge`, each extent is from 2, and `side`, to most_usual_side.
  std::function<Values(const Values& guides, bool huge)> locate;
  // One channel, from those further values and the block's own in row-major order.
  std::function<Expr(const Values& located, const Values& block, const Expr& border)> blend;
  Values border;  // For each of four channels.
  Values coefficients = {};
  // If the block may hang over the source's edge: the column or row that stands for one outside, an
  // i64, or -1 for the border value. Otherwise the block starts inside the source or else at 0, and
  // along an extent of 1 repeats its first column or row.
  std::function<Expr(const Expr& index, const Expr& extent)> stand_in = {};
  // The same of an i32, with no branch or division, for a block that locate() gives without `huge`
  // along an extent of 4 or more.
  std::function<Expr(const Expr& index, const Expr& extent)> stand_in_nearby = {};
  int most_usual_side = 1 << 21;

  // The same values for less work, where a block lies inside a source of a usual size.
  struct Interior {
    // Its x and y are outside for any other block. The values after them are the first of locate's.
    std::function<Values(const Values& guides)> locate;
    std::function<Expr(const Values& located, const Values& block)> blend;
    // Whether a block that starts over `side` pixels from the source gives just the border value.
    Expr has_border_value_beyond;
    // Whether the blocks of a run of a row lie between those of its ends, if both are within
    // most_usual_side of the origin.
    Expr keeps_lines = Halide::Internal::const_false();
  };
  std::optional<Interior> interior = {};
};

// Each two pixels of a row, and perhaps of two rows, share a sample. A sample takes `step` elements
// of a row of the input, among which its channels are evenly spaced.
struct Subsampled {
  int first, channels, step;
  bool shares_rows;
};

// Each pixel is the sum of 2x2 of an input's, whose last column and row may count twice. Integers
// are widened. Floats must come in whole pairs, and in rows of at least a step.
struct Binned {
  bool is_taken_apart;  // Whether its readers want each channel alone.
};

struct ImageStage {
  std::variant<Loaded, Uniform, Coordinate, Pointwise, Pixelwise, Stencil, Shift, Gather,
               Subsampled, Binned>
      kind;
  std::vector<Image> inputs;
  Type type;
  ValueRange range;
  Extent extent;
  Arithmetic arithmetic;
};

template <class Kind>
const Kind* Image::as() const {
  return std::get_if<Kind>(&stage_->kind);
}

// The image in `buffer`. Every stage that follows from it knows `arithmetic` too.
Image loaded(Halide::ImageParam buffer, const Expr& channels, const Arithmetic& arithmetic);
// The same, where the buffer's own extent says nothing.
Image loaded(Halide::ImageParam buffer, const Extent& extent, const Arithmetic& arithmetic);
// An element of a buffer that is one dense row, such as a table or a statistic's values.
Expr dense_element(const Halide::ImageParam& buffer, const Expr& index);
Image uniform(const std::vector<Expr>& numbers, const Image& like);
// The inputs have one extent. The result has the formula's type, and by default all of its range.
Image pointwise(const std::vector<Image>& inputs, const Pointwise& kind,
                const std::optional<ValueRange>& range = {});
// The result has a channel for each value of the formula.
Image pixelwise(const std::vector<Image>& inputs, const Pixelwise& kind);
Image coordinate(const Coordinate& kind, const Extent& size, const Image& like);
Image stencil(const Image& src, const Stencil& kind);
Image shift(const Image& src, const Shift& kind);
// The result has the type and channels of `src`, and the size of the guides.
Image gather(const Image& src, const std::vector<Image>& guides, const Gather& kind);
Image subsampled(const Image& src, const Subsampled& kind, const Image& like);
Image binned(const Image& src, const Extent& size, const Binned& kind);

// The sink that writes an image to the caller's memory.
struct Store {
  Image image;
  Image mask = {};  // Where this is zero, the output keeps its value.
  // Inputs that may be the output itself. No gather may read them.
  std::vector<Image> in_place = {};
};

}  // namespace sylvite::gen
