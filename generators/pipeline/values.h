// The value of any element of a chain of pointwise stages and gathers, for the nests that are made
// of Funcs. A schedule stands in for a stencil, and for values that it has already loaded or
// computed.
#pragma once

#include <Halide.h>

#include <functional>
#include <vector>

#include "generators/pipeline/image.h"

namespace sylvite::gen {

// An element inside an image.
struct Place {
  Place(const Expr& element, const Expr& y, const Expr& channels);

  Expr element, y;
  Expr x, channel;  // A sink that has a cheaper formula for these may replace them.
  Expr band = 0;    // The third index of a buffer that has one.
};

// Either may be empty, or return nothing, to leave a stage as it is defined. Neither is asked about
// what a gather reads, which lies at other places.
struct StandIns {
  std::function<Expr(const Image&, const Place&)> value = {};
  std::function<std::vector<Expr>(const Pointwise&)> coefficients = {};
};

Expr value_at(const Image& image, const Place& place, const StandIns& stand_ins = {});
Expr value_at(const Image& image, const Expr& element, const Expr& y);

// The stages that `image` is a pointwise formula of, each once. An absent image has none.
std::vector<Image> sources_of(const Image& image);
// The buffers among those, which a sink reads in the order in which it walks.
std::vector<Halide::ImageParam> streams_of(const std::vector<Image>& images);

template <class Kind>
bool has_source(const Image& image) {
  const std::vector<Image> sources = sources_of(image);
  return std::any_of(sources.begin(), sources.end(),
                     [](const Image& source) { return source.as<Kind>() != nullptr; });
}

}  // namespace sylvite::gen
