// The pointwise ops, from their descriptors.
#include "conformance/case.h"
#include "support/pointwise_job.h"

namespace sylvite::test {
namespace {

detail::PointwiseCall call_in(CaseRun& run, const detail::OpDescriptor& op) {
  detail::PointwiseCall call;
  for (size_t i = 0; i < op.inputs.size() && op.inputs[i].name != nullptr; ++i) {
    const std::string name = op.inputs[i].name;
    if (!run.has_input(name)) run.option(name);  // Throws if there is neither.
    call.operands[i] = run.has_input(name) ? Operand(run.input(name)) : run.numbers_or(name, 0);
  }
  for (size_t i = 0; i < call.numbers.size() && op.pointwise.numbers[i].name != nullptr; ++i) {
    const auto& [name, preset] = op.pointwise.numbers[i];
    call.numbers[i] = run.numbers_or(name, preset);
  }
  if (const detail::Choice& choice = op.choices[0]; choice.name != nullptr) {
    const std::string word = run.option_or<std::string>(
        choice.name, choice.name == std::string("norm") ? "l2" : choice.words[0]);
    call.choice =
        static_cast<int>(std::find(choice.words, choice.words + choice.count, word) - choice.words);
  }
  if (op.output.shape == detail::Output::listed_channels) {
    const auto channels = run.option("channels").get<std::vector<int>>();
    call.channels = {channels.data(), channels.size()};
  }
  return call;
}

}  // namespace

bool check_pointwise(CaseRun& run) {
  for (const detail::OpDescriptor* op : pointwise_ops()) {
    if (run.op() != op->name) continue;
    const detail::PointwiseCall call = call_in(run, *op);
    const MutableImageView dst = run.output();
    run.check_dtype(dst.type());
    run.expect_output(op->pointwise.call(call, dst, run.context()));
    return true;
  }
  return false;
}

}  // namespace sylvite::test
