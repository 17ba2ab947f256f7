// The wrapper that flip, transpose, rotate and pad share.
#pragma once

#include "descriptors.h"
#include "ops/warp_rules.h"

namespace sylvite::detail {

constexpr OpDescriptor moving_op(const char* name, Output::Shape shape, const Choice& choice = {}) {
  return {name, kSevenTypes | TypeSet{Type::u32, Type::f16}, 4, {{{"src"}}}, {shape}, {choice}};
}

Status run_motion(const OpDescriptor& op, const ImageView& src, const Result<Motion>& wanted,
                  const MutableImageView& dst, const Context& context);

}  // namespace sylvite::detail
