// What the warps, the ops that only move pixels, and some calls of remap share: one kernel, which
// samples at the coordinates of a matrix or of maps.
#pragma once

#include <array>

#include "ops/descriptor.h"
#include "ops/warp_rules.h"

namespace sylvite::detail {

constexpr OpDescriptor sampling_op(const char* name, const std::array<Input, 3>& inputs,
                                   Output::Shape shape) {
  return {name, kFiveTypes, 4, inputs, {shape}, {kSamplingMethods, choice_of<Border>("border")}};
}

struct WarpCoordinates {
  Matrix matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  bool is_inverse = true;
  // If there are maps. With no `map_y`, `map_x` holds both.
  const ImageView* map_x = nullptr;
  const ImageView* map_y = nullptr;
};

// Each channel's, as the bits that `type` stores.
std::array<uint64_t, 4> border_bits(Type type, const BorderValue& value);

Status launch_warp(const char* op, const ImageView& src, const WarpCoordinates& coordinates,
                   const MutableImageView& dst, const RemapOptions& options,
                   const Context& context);
// With its checks.
Status run_warp(const OpDescriptor& op, const ImageView& src, const Matrix& matrix,
                const MutableImageView& dst, const WarpOptions& options, const Context& context);

}  // namespace sylvite::detail
