// An image that is yet to be computed, as the last of a chain of stages. Stages are plain data: a
// kind, its inputs and its footprint. Ops add stages, and schedules read them.
#pragma once

#include <Halide.h>

#include <functional>
#include <memory>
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
  const Arithmetic& arithmetic() const;
  const std::vector<Image>& inputs() const;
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

// It is anchored at (width / 2, height / 2).
struct Window {
  Expr width, height;
  int most_side = 0;  // A bound on both, for those that are not constants.
};

// Each element is a sum over a window of the input's same channel.
struct Stencil {
  // Of one neighbour, and its place from the window's top left.
  using Term = std::function<Expr(const Expr& value, const Expr& column, const Expr& row)>;

  Window window;
  BorderRule border;
  Term term;
};

// What the formula of a gather can see.
struct Sampler {
  std::vector<Expr> guides;  // This pixel of each input after the first; those have one channel.
  Expr channel;
  // The first input's value in this channel, at a pixel inside it, or at (0, 0) if it is empty.
  std::function<Expr(const Expr& x, const Expr& y)> source;
};

// Each element is made of the first input's, from wherever the other inputs say.
struct Gather {
  std::function<Expr(const Sampler&)> formula;
};

struct ImageStage {
  std::variant<Loaded, Uniform, Pointwise, Stencil, Gather> kind;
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
Image uniform(const std::vector<Expr>& numbers, const Image& like);
// The inputs have one extent. The result has the formula's type, and by default all of its range.
Image pointwise(const std::vector<Image>& inputs, const Pointwise& kind,
                const std::optional<ValueRange>& range = {});
Image stencil(const Image& src, const Stencil& kind);
// The result has the type and channels of `src`, and the size of the guides.
Image gather(const Image& src, const std::vector<Image>& guides, const Gather& kind);

// The sink that writes an image to the caller's memory.
struct Store {
  Image image;
  Image mask = {};  // Where this is zero, the output keeps its value.
  // Inputs that may be the output itself. Only pointwise stages may read them.
  std::vector<Image> in_place = {};
};

}  // namespace sylvite::gen
