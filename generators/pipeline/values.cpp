#include "generators/pipeline/values.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

// A short sum of constant length is spelled out, so that its taps become constants.
Expr sum_of(const Expr& count, const std::function<Expr(const Expr&)>& term) {
  constexpr int kMostSpelledOut = 9;
  const auto constant = Internal::as_const_int(count);
  if (!constant || *constant > kMostSpelledOut) {
    const RDom each(0, count);
    return Halide::sum(each, term(each));
  }
  Expr total = term(0);
  for (int i = 1; i < *constant; ++i) total += term(i);
  return total;
}

Expr sum_of_window(const Image& image, const Stencil& stencil, const Place& place) {
  const Image& src = image.inputs().front();
  const Extent& extent = src.extent();
  const Window& window = stencil.window;
  // Always as loops: each neighbour's index is long, and copies of it are slow to compile.
  const RDom column(0, window.width), row(0, window.height);
  const BorderedIndex x(stencil.border, place.x, column - window.width / 2, extent.width);
  const BorderedIndex y(stencil.border, place.y, row - window.height / 2, extent.height);
  const Expr value = select(stencil.border.constant && (x.outside || y.outside),
                            cast(src.type(), mux(place.channel, stencil.border.value)),
                            value_at(src, x.index * extent.channels + place.channel, y.index));
  return Halide::sum(column, Halide::sum(row, stencil.term(value, column, row)));
}

Expr gathered(const Image& image, const Gather& gather, const Place& place) {
  const Image& src = image.inputs().front();
  Sampler sampler;
  for (size_t i = 1; i < image.inputs().size(); ++i)
    sampler.guides.push_back(value_at(image.inputs()[i], place.x, place.y));
  sampler.channel = place.channel;
  sampler.source = [&](const Expr& x, const Expr& y) {
    // Of an empty source, only the first element may be read.
    const Expr channel = select(src.extent().width == 0, 0, place.channel);
    Place read(x * src.extent().channels + channel, y, src.extent().channels);
    read.x = x;
    read.channel = channel;
    return value_at(src, read);
  };
  return gather.formula(sampler);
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
  if (const auto* uniform = image.as<Uniform>()) return mux(place.channel, uniform->numbers);
  if (const auto* stencil = image.as<Stencil>()) return sum_of_window(image, *stencil, place);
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

Expr sum_over(const Window& window,
              const std::function<Expr(const Expr& column, const Expr& row)>& term) {
  return sum_of(window.width, [&](const Expr& column) {
    return sum_of(window.height, [&](const Expr& row) { return term(column, row); });
  });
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
