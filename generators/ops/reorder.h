// Reordering keeps every value where it is in the tensor. Only their order in memory changes, which
// is the business of the loads and the stores.
#pragma once

#include "generators/pipeline/expressions.h"
#include "generators/pipeline/tensor.h"

namespace sylvite::gen {

constexpr int kBlockChannels = 4;

// Blocks are whole, so the last one's spare channels hold zeros.
inline Tensor reorder_to_blocks(const Tensor& src) {
  Tensor padded = src;
  padded.channels = divided_up(src.channels, kBlockChannels) * kBlockChannels;
  padded.real_channels = src.channels;
  padded.at = [src](const TensorPlace& place) {
    const Expr value = src.at(place);
    return place.is_real ? value
                         : branch(place.channel < src.channels, value, cast(value.type(), 0));
  };
  return padded;
}

inline Tensor reorder(const Tensor& src) {
  return src;
}

}  // namespace sylvite::gen
