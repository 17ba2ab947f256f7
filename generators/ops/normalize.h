// Scales an image by its norm, or stretches its range. It needs a statistic of the whole image
// first, so it is two kernels: norm() or min_max(), and then this.
#pragma once

#include "generators/ops/mapping.h"
#include "generators/pipeline/image.h"

namespace sylvite::gen {

// By a norm, each value x becomes x * alpha / norm. By range, the least and the greatest value
// become alpha and beta. Pixels that the mask leaves out keep the output's values.
inline Store normalize(const Image& src, const Image& mask, MappingArguments line) {
  line.compares_nan = src.arithmetic().compares_nan;
  const auto along_line = [line](const std::vector<Expr>& operands) {
    return mapped(line, {operands.begin() + 1, operands.end()}, operands[0]);
  };
  Store store{pointwise({src}, {along_line, coefficients(line)}), mask};
  if (line.result.bits() == src.type().bits()) store.in_place = {src};
  return store;
}

}  // namespace sylvite::gen
