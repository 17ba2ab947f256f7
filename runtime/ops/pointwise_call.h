// The wrapper that the pointwise ops share.
#pragma once

#include "core/failure.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "ops/pointwise_rules.h"

namespace sylvite::detail {

using PointwiseKernel = KernelFor<PointwiseArguments>;

// For an op of `a`, and of `b`, which may be numbers.
constexpr OpDescriptor binary_op(const char* name, TypeSet types, const PointwiseForm& form) {
  return {name, types, 4, {{{"a"}, {"b", Input::operand}}}, {}, {}, form};
}

// For one whose public function takes no options.
template <auto Function>
Status call_binary(const PointwiseCall& call, const MutableImageView& dst, const Context& context) {
  return Function(call.image(0), call.operands[1], dst, context);
}

// Checks all that the op's descriptor says, but for dst.
Status check_operands(const OpDescriptor& op, const PointwiseCall& call, const Context& context);
// dst must have this many channels.
Status check_result(const OpDescriptor& op, const PointwiseCall& call, const MutableImageView& dst,
                    int64_t channels);
Status launch_pointwise(const OpDescriptor& op, PointwiseKernel kernel, const PointwiseCall& call,
                        const MutableImageView& dst, const Context& context);

// All three, for an op with no rules of its own. `find` gives its kernel.
template <class Find>
Status run_pointwise(const OpDescriptor& op, const PointwiseCall& call, const MutableImageView& dst,
                     const Context& context, Find find) {
  SYLVITE_TRY(check_operands(op, call, context));
  const bool is_gray = op.output.shape == Output::one_channel;
  SYLVITE_TRY(check_result(op, call, dst, is_gray ? 1 : call.image(0).channels()));
  return launch_pointwise(op, find(), call, dst, context);
}

using BinaryFinder = PointwiseKernel (*)(Type, Number);

inline Status run_binary(const OpDescriptor& op, BinaryFinder find, const PointwiseCall& call,
                         const MutableImageView& dst, const Context& context) {
  return run_pointwise(op, call, dst, context, [&] {
    return find(call.image(0).type(), Number{!call.operands[1].is_image()});
  });
}

}  // namespace sylvite::detail
