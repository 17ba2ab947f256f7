// The reductions that write an image: reduce, normalize and the integrals.
#include "conformance/case.h"

namespace sylvite::test {
namespace {

Status run_reduce(CaseRun& run) {
  ReduceOptions options;
  options.op = run.choice("op", options.op);
  options.to = run.choice("to", options.to);
  return reduce(run.input("src"), run.output(), options, run.context());
}

Status run_normalize(CaseRun& run) {
  NormalizeOptions options;
  options.norm = run.choice("norm", options.norm);
  options.alpha = run.option_or("alpha", options.alpha);
  options.beta = run.option_or("beta", options.beta);
  if (run.has_input("mask")) options.mask = run.input("mask");
  return normalize(run.input("src"), run.output(), options, run.context());
}

}  // namespace

bool check_reduction(CaseRun& run) {
  const std::string op = run.op();
  if (op == "reduce") {
    run.expect_output(run_reduce(run));
  } else if (op == "normalize") {
    run.expect_output(run_normalize(run));
  } else if (op == "integral" || op == "sqr_integral") {
    run.expect_output((op == "integral" ? integral : sqr_integral)(run.input("src"), run.output(),
                                                                   run.context()));
  } else {
    return false;
  }
  return true;
}

}  // namespace sylvite::test
