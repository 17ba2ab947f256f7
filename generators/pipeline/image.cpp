#include "generators/pipeline/image.h"

#include <cmath>

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

// Formulas are tried on these to learn their type.
Expr any_value(Type type) {
  return Halide::Internal::Variable::make(type, "any_value");
}

Extent with_channels(const Extent& size, const Expr& channels) {
  return {size.width, size.height, channels, size.width * channels};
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

int Image::fixed_channels() const {
  return static_cast<int>(Halide::Internal::as_const_int(extent().channels).value_or(1));
}

const Arithmetic& Image::arithmetic() const {
  return stage_->arithmetic;
}

const std::vector<Image>& Image::inputs() const {
  return stage_->inputs;
}

bool Image::reads_from_memory() const {
  return as<Gather>() != nullptr || as<Subsampled>() != nullptr || as<Binned>() != nullptr;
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

Expr dense_element(const Halide::ImageParam& buffer, const Expr& index) {
  return Halide::Internal::Call::make(buffer.parameter(), {index, 0});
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

Image pixelwise(const std::vector<Image>& inputs, const Pixelwise& kind) {
  std::vector<Pixelwise::Pixel> pixels;
  for (const Image& input : inputs)
    pixels.emplace_back(input.fixed_channels(), any_value(input.type()));
  const Pixelwise::Pixel result = kind.formula(pixels);
  const Type type = result.front().type();
  return Image({kind, inputs, type, ValueRange::of(type),
                with_channels(inputs.front().extent(), static_cast<int>(result.size())),
                inputs.front().arithmetic()});
}

Image coordinate(const Coordinate& kind, const Extent& size, const Image& like) {
  return Image(
      {kind, {}, Halide::Int(32), {0, INT32_MAX}, with_channels(size, 1), like.arithmetic()});
}

Image shift(const Image& src, const Shift& kind) {
  return Image(
      {kind, {src}, src.type(), ValueRange::of(src.type()), src.extent(), src.arithmetic()});
}

Image stencil(const Image& src, const Stencil& kind) {
  const Expr value = any_value(src.type());
  const auto side = [](const Expr& length) {
    return Halide::Internal::as_const_int(length).value_or(0);
  };
  const std::vector<Expr> cells(side(kind.window.width) * side(kind.window.height), value);
  const Type type = (kind.formula ? kind.formula(cells) : kind.term(value, 0, 0)).type();
  return Image({kind, {src}, type, ValueRange::of(type), src.extent(), src.arithmetic()});
}

Image gather(const Image& src, const std::vector<Image>& guides, const Gather& kind) {
  std::vector<Image> inputs = {src};
  inputs.insert(inputs.end(), guides.begin(), guides.end());
  return Image({kind, inputs, src.type(), ValueRange::of(src.type()),
                with_channels(guides.front().extent(), src.extent().channels), src.arithmetic()});
}

Image subsampled(const Image& src, const Subsampled& kind, const Image& like) {
  return Image({kind,
                {src},
                src.type(),
                src.range(),
                with_channels(like.extent(), kind.channels),
                src.arithmetic()});
}

Image binned(const Image& src, const Extent& size, const Binned& kind) {
  return Image({kind,
                {src},
                src.type().is_float() ? src.type() : src.type().widen(),
                {4 * src.range().least, 4 * src.range().most},
                with_channels(size, src.extent().channels),
                src.arithmetic()});
}

}  // namespace sylvite::gen
