// What yuv_to_rgb and rgb_to_yuv share.
#pragma once

#include "core/launch.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/frame.h"
#include "ops/pointwise_rules.h"

namespace sylvite::detail {

constexpr OpDescriptor colour_op(const char* name, Output::Shape shape, const Choice& formats) {
  return {name,    {Type::u8},
          4,       {{{"src"}}},
          {shape}, {formats, choice_of<YuvMatrix>("matrix"), choice_of<ChannelOrder>("order")}};
}

inline Status check_options(const OpDescriptor& op, const YuvOptions& options,
                            const Context& context) {
  SYLVITE_TRY(check_context(op.name, context));
  SYLVITE_TRY(check_choice(op.name, op.choices[0], options.format));
  SYLVITE_TRY(check_choice(op.name, op.choices[1], options.matrix));
  return check_choice(op.name, op.choices[2], options.order);
}

}  // namespace sylvite::detail
