// The pointwise ops, from their descriptors.
#include "conformance/case.h"
#include "descriptors.h"

namespace sylvite::test {
namespace {

Numbers numbers_in(const nlohmann::json& option) {
  if (!option.is_array()) return option.get<double>();
  const auto n = option.get<std::vector<double>>();
  if (n.empty() || n.size() > 4) throw std::runtime_error("b needs 1 to 4 numbers");
  if (n.size() <= 2) return n.size() == 1 ? Numbers(n[0]) : Numbers(n[0], n[1]);
  return n.size() == 3 ? Numbers(n[0], n[1], n[2]) : Numbers(n[0], n[1], n[2], n[3]);
}

}  // namespace

bool check_pointwise(CaseRun& run) {
  for (const detail::OpDescriptor* op : detail::ops::kAll) {
    if (op->binary.of_images == nullptr || run.op() != op->name) continue;
    const ImageView a = run.input("a");
    run.expect_output(
        run.has_input("b")
            ? op->binary.of_images(a, run.input("b"), run.output(), run.context())
            : op->binary.of_numbers(a, numbers_in(run.option("b")), run.output(), run.context()));
    return true;
  }
  return false;
}

}  // namespace sylvite::test
