// The pointwise ops, from their descriptors.
#include "conformance/case.h"
#include "support/pointwise_job.h"

namespace sylvite::test {
namespace {

Numbers numbers_in(const nlohmann::json& option) {
  return option.is_array() ? numbers_of(option.get<std::vector<double>>()) : option.get<double>();
}

// The expected array has it too, and that is the type of dst.
void check_dtype(CaseRun& run, Type type) {
  const std::string own = name(type);
  const std::string kind = own[0] == 'u' ? "uint" : own[0] == 's' ? "int" : "float";
  if (run.option_or("dtype", kind + own.substr(1)) != kind + own.substr(1))
    throw std::runtime_error("dtype is not the type of the expected array");
}

detail::PointwiseCall call_in(CaseRun& run, const detail::OpDescriptor& op) {
  detail::PointwiseCall call;
  for (size_t i = 0; i < op.inputs.size() && op.inputs[i].name != nullptr; ++i) {
    const std::string name = op.inputs[i].name;
    call.operands[i] =
        run.has_input(name) ? Operand(run.input(name)) : numbers_in(run.option(name));
  }
  for (size_t i = 0; i < call.numbers.size() && op.pointwise.numbers[i].name != nullptr; ++i) {
    const auto& [name, preset] = op.pointwise.numbers[i];
    call.numbers[i] = run.has_option(name) ? numbers_in(run.option(name)) : preset;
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
    check_dtype(run, dst.type());
    run.expect_output(op->pointwise.call(call, dst, run.context()));
    return true;
  }
  return false;
}

}  // namespace sylvite::test
