#pragma once

#include "schedules/fused/code.h"

namespace sylvite::gen {

// A definition's value, with a load for each of its calls of a buffer of (element, y). The names of
// those buffers are added to `buffers`.
inline Expr with_buffer_loads(const Expr& value, std::set<std::string>& buffers) {
  using namespace Halide::Internal;
  struct Rewriter : IRMutator {
    explicit Rewriter(std::set<std::string>& found) : names(found) {}
    using IRMutator::visit;

    Expr visit(const Call* call) override {
      if (call->call_type != Call::Halide) return IRMutator::visit(call);
      const std::string& buffer = Function(call->func).values()[0].as<Call>()->name;
      names.insert(buffer);
      return row_of(buffer, call->type, mutate(call->args[1])).load(mutate(call->args[0]));
    }

    std::set<std::string>& names;
  };
  return Rewriter(buffers).mutate(value);
}

}  // namespace sylvite::gen
