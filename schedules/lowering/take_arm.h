#pragma once

#include <Halide.h>

namespace sylvite::gen {

// Whether it is a branch(). A load_if() has only one arm.
inline bool is_branch(const Halide::Internal::Call* call) {
  return call->is_intrinsic(Halide::Internal::Call::if_then_else) && call->args.size() == 3;
}

// Replaces each branch() on a condition by the arm that it takes when that holds, or does not.
class TakeArm : public Halide::Internal::IRGraphMutator {
 public:
  TakeArm(Halide::Expr condition, bool holds) : condition_(std::move(condition)), holds_(holds) {}

 private:
  using IRGraphMutator::visit;

  Halide::Expr visit(const Halide::Internal::Call* call) override {
    return is_branch(call) && Halide::Internal::graph_equal(call->args[0], condition_)
               ? mutate(call->args[holds_ ? 1 : 2])
               : IRGraphMutator::visit(call);
  }

  Halide::Expr condition_;
  bool holds_;
};

}  // namespace sylvite::gen
