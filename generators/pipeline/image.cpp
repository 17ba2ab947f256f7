#include "generators/pipeline/image.h"

#include <cmath>

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

// Formulas are tried on these to learn their type.
Expr any_value(Type type) {
  return Halide::Internal::Variable::make(type, "any_value");
}

}  // namespace

ValueRange ValueRange::of(Type type) {
  if (type.is_float()) return {-HUGE_VAL, HUGE_VAL};
  const double count = std::ldexp(1.0, type.bits());
  return type.is_int() ? ValueRange{-count / 2, count / 2 - 1} : ValueRange{0, count - 1};
}

Image::Image(ImageStage stage) : stage_(std::make_shared<ImageStage>(std::move(stage))) {}

Type Image::type() const {
  return stage_->type;
}

const ValueRange& Image::range() const {
  return stage_->range;
}

const Extent& Image::extent() const {
  return stage_->extent;
}

const Arithmetic& Image::arithmetic() const {
  return stage_->arithmetic;
}

const std::vector<Image>& Image::inputs() const {
  return stage_->inputs;
}

Image loaded(Halide::ImageParam buffer, const Expr& channels, const Arithmetic& arithmetic) {
  const Expr length = buffer.dim(0).extent();
  return loaded(buffer, {pixel_of(length, channels), buffer.dim(1).extent(), channels, length},
                arithmetic);
}

Image loaded(Halide::ImageParam buffer, const Extent& extent, const Arithmetic& arithmetic) {
  for (int i = 0; i < buffer.dimensions(); ++i) buffer.dim(i).set_min(0);
  const Type type = buffer.type();
  return Image({Loaded{buffer}, {}, type, ValueRange::of(type), extent, arithmetic});
}

Image uniform(const std::vector<Expr>& numbers, const Image& like) {
  const Type type = numbers.front().type();
  return Image(
      {Uniform{numbers}, {}, type, ValueRange::of(type), like.extent(), like.arithmetic()});
}

Image pointwise(const std::vector<Image>& inputs, const Pointwise& kind,
                const std::optional<ValueRange>& range) {
  std::vector<Expr> operands;
  for (const Image& input : inputs) operands.push_back(any_value(input.type()));
  for (const Expr& coefficient : kind.coefficients)
    operands.push_back(any_value(coefficient.type()));
  const Type type = kind.formula(operands).type();
  return Image({kind, inputs, type, range.value_or(ValueRange::of(type)), inputs.front().extent(),
                inputs.front().arithmetic()});
}

Image stencil(const Image& src, const Stencil& kind) {
  const Type type = kind.term(any_value(src.type()), 0, 0).type();
  return Image({kind, {src}, type, ValueRange::of(type), src.extent(), src.arithmetic()});
}

Image gather(const Image& src, const std::vector<Image>& guides, const Gather& kind) {
  std::vector<Image> inputs = {src};
  inputs.insert(inputs.end(), guides.begin(), guides.end());
  const Extent& size = guides.front().extent();
  const Expr& channels = src.extent().channels;
  return Image({kind,
                inputs,
                src.type(),
                ValueRange::of(src.type()),
                {size.width, size.height, channels, size.width * channels},
                src.arithmetic()});
}

}  // namespace sylvite::gen
