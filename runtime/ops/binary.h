// The wrapper that the pointwise ops of two operands share.
#pragma once

#include "arguments/binary.h"
#include "descriptors.h"
#include "kernel_tables.h"
#include "sylvite/pointwise.h"

namespace sylvite::detail {

constexpr OpDescriptor binary_op(const char* name, TypeSet types, BinaryCalls calls) {
  return {name, types, 4, {{{"a"}, {"b", Input::like_source}}}, {}, {}, calls};
}

enum class Number : bool;

// Given whether `b` is a number.
using BinaryFinder = KernelFor<BinaryArguments> (*)(Type, Number);

Status run_binary(const OpDescriptor& op, BinaryFinder find, const ImageView& a, const ImageView& b,
                  const MutableImageView& dst, const Context& context);
Status run_binary(const OpDescriptor& op, BinaryFinder find, const ImageView& a, const Numbers& b,
                  const MutableImageView& dst, const Context& context);

}  // namespace sylvite::detail
