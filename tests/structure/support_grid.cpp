// Prints the support grid of docs/ops.md, from the ops' descriptors.
#include <iostream>
#include <string>

#include "descriptors.h"

namespace {

using namespace sylvite;
using namespace sylvite::detail;

void append(std::string& list, const char* separator, const std::string& item) {
  if (!item.empty()) list += (list.empty() ? "" : separator) + item;
}

std::string names_in(TypeSet types) {
  std::string names;
  for (const Type type : kAllTypes) append(names, " ", types.has(type) ? name(type) : "");
  return names;
}

std::string result_of(const Output& output) {
  std::string text = output.has_source_type ? "the same" : "";
  append(text, ", ", names_in(output.types));
  const std::string for_u8 = names_in(output.types_for_u8);
  return for_u8.empty() ? text : text + "; for u8 also " + for_u8;
}

const char* channels_of(const OpDescriptor& op) {
  if (op.output.shape == Output::colours || op.output.shape == Output::items) return "the format's";
  if (op.output.shape == Output::frame || op.name == std::string("to_gray")) return "3 or 4";
  return op.most_channels == kAnyChannels ? "any" : op.most_channels == 1 ? "1" : "1 to 4";
}

}  // namespace

int main() {
  std::cout << "| Op | Source | Result | Channels | Also reads |\n|---|---|---|---|---|\n";
  for (const OpDescriptor* op : ops::kAll) {
    std::string others;
    for (const Input& input : op->inputs) {
      if (input.role != Input::source) append(others, ", ", std::string("`") + input.name + "`");
    }
    std::cout << "| `" << op->name << "` | " << names_in(op->types) << " | "
              << result_of(op->output) << " | " << channels_of(*op) << " | " << others
              << (others.empty() ? "|\n" : " |\n");
  }
}
