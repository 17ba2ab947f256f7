// What norm, norm_diff and normalize share.
#pragma once

#include "core/failure.h"
#include "ops/fold.h"

namespace sylvite::detail {

constexpr OpDescriptor norm_op(const char* name, bool of_difference) {
  OpDescriptor op = statistic_op(name, 1);
  op.choices[0] = choice_of<Norm>("norm");
  if (of_difference) op.inputs[2] = {"other", Input::like_source};
  return op;
}

struct NormKernels {
  FoldKernels inf, l1, l2;

  const FoldKernels& of(Norm norm) const {
    return norm == Norm::inf ? inf : norm == Norm::l1 ? l1 : l2;
  }
};

Fold describe_norm(const char* op, const ImageView& src, Norm norm,
                   const std::optional<ImageView>& mask);

}  // namespace sylvite::detail
