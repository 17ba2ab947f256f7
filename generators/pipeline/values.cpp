#include "generators/pipeline/values.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

Expr gathered(const Image& image, const Gather& gather, const Place& place) {
  const Image& src = image.inputs().front();
  const Extent& size = src.extent();
  std::vector<Expr> guides, block;
  for (size_t i = 1; i < image.inputs().size(); ++i)
    guides.push_back(value_at(image.inputs()[i], place.x, place.y));
  const std::vector<Expr> located = gather.locate(guides, true);
  // Of an empty source, only the first element may be read.
  const Expr channel = select(size.width == 0, 0, place.channel);
  for (int cell = 0; cell < gather.side * gather.side; ++cell) {
    const Expr x = located[0] + clamp(size.width - 1, 0, cell % gather.side);
    const Expr y = located[1] + clamp(size.height - 1, 0, cell / gather.side);
    block.push_back(value_at(src, x * size.channels + channel, y));
  }
  return gather.blend({located.begin() + 2, located.end()}, block,
                      mux(place.channel, gather.border));
}

void add_sources(const Image& image, std::vector<Image>& sources) {
  if (image.as<Pointwise>() != nullptr) {
    for (const Image& input : image.inputs()) add_sources(input, sources);
  } else if (std::count(sources.begin(), sources.end(), image) == 0) {
    sources.push_back(image);
  }
}

}  // namespace

Place::Place(const Expr& element, const Expr& y, const Expr& channels)
    : element(element), y(y), x(pixel_of(element, channels)), channel(element - x * channels) {}

Expr value_at(const Image& image, const Place& place, const StandIns& stand_ins) {
  if (stand_ins.value) {
    if (Expr known = stand_ins.value(image, place); known.defined()) return known;
  }
  if (const auto* loaded = image.as<Loaded>()) {
    std::vector<Expr> index = {unchecked(place.element), unchecked(place.y), unchecked(place.band)};
    index.resize(loaded->buffer.dimensions());
    return loaded->buffer(index);
  }
  if (const auto* gather = image.as<Gather>()) return gathered(image, *gather, place);

  const Pointwise& pointwise = *image.as<Pointwise>();
  std::vector<Expr> operands;
  for (const Image& input : image.inputs()) operands.push_back(value_at(input, place, stand_ins));
  const bool is_replaced = stand_ins.coefficients && !pointwise.coefficients.empty();
  for (const Expr& value : is_replaced ? stand_ins.coefficients(pointwise) : pointwise.coefficients)
    operands.push_back(value);
  return pointwise.formula(operands);
}

Expr value_at(const Image& image, const Expr& element, const Expr& y) {
  return value_at(image, {element, y, image.extent().channels});
}

std::vector<Image> sources_of(const Image& image) {
  std::vector<Image> sources;
  if (image.defined()) add_sources(image, sources);
  return sources;
}

std::vector<ImageParam> streams_of(const std::vector<Image>& images) {
  std::vector<ImageParam> buffers;
  for (const Image& image : images) {
    for (const Image& source : sources_of(image)) {
      if (const auto* loaded = source.as<Loaded>()) buffers.push_back(loaded->buffer);
    }
  }
  return buffers;
}

}  // namespace sylvite::gen
