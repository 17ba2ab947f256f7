#include "schedules/lowering/lowering.h"

#include <iostream>

namespace sylvite::gen {
namespace {

using Halide::Internal::Stmt;

class RunAll : public Halide::Internal::IRMutator {
 public:
  explicit RunAll(Lowering lowering) : lowering_(std::move(lowering)) {}

  using IRMutator::mutate;
  Stmt mutate(const Stmt& kernel) override { return lowering_.run(kernel); }

 private:
  Lowering lowering_;
};

}  // namespace

Lowering Lowering::where_it_applies() const {
  Lowering lenient = *this;
  lenient.miss_ = Miss::expected;
  return lenient;
}

Stmt Lowering::run(Stmt statement) const {
  for (const Step& step : *steps_) {
    statement = step.pass->mutate(statement);
    if (step.pass->has_matched || step.miss == Miss::expected) continue;
    const std::string text = "the pass " + step.name + " was asked for, but matched nothing";
    if (step.miss == Miss::error) throw std::runtime_error(text);
    std::cerr << "note: " << text << "\n";
  }
  return statement;
}

void Lowering::attach_to(Halide::Pipeline pipeline) const {
  pipeline.add_custom_lowering_pass(new RunAll(*this));
}

}  // namespace sylvite::gen
