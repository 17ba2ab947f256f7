#include "cuda/early_start.h"

#include <algorithm>

#include "cuda/driver.h"

namespace sylvite::detail::cuda {

bool can_start_early() {
  constexpr int kComputeCapabilityMajor = 75;
  constexpr int kFirstToCapture = 12030;  // Older drivers cannot put such a launch in a graph.
  int version = 0;
  int device = 0;
  int major = 0;
  return driver().launch_with != nullptr && driver().get_version(&version) == kSuccess &&
         version >= kFirstToCapture && driver().context_get_device(&device) == kSuccess &&
         driver().device_get_attribute(&major, kComputeCapabilityMajor, device) == kSuccess &&
         major >= 9;
}

size_t rewrite_to_start_early(std::string_view ptx, char* rewritten) {
  size_t length = 0;
  const auto write = [&](std::string_view text) {
    if (rewritten != nullptr) text.copy(rewritten + length, text.size());
    length += text.size();
  };
  bool is_in_signature = false;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, std::min(ptx.find('\n'), ptx.size() - 1) + 1);
    ptx.remove_prefix(line.size());
    const auto has = [line](std::string_view text) { return line.find(text) != line.npos; };
    if (has("ld.global.nc.")) {
      // That is only for memory that nothing writes once the kernel has started.
      const size_t suffix = line.find(".nc.");
      write(line.substr(0, suffix));
      write(line.substr(suffix + 3));
    } else {
      write(has(".version ") ? ".version 7.8\n" : has(".target ") ? ".target sm_90\n" : line);
    }
    is_in_signature = is_in_signature || has(".entry ");
    if (is_in_signature && has("{\n")) {
      write("griddepcontrol.wait;\ngriddepcontrol.launch_dependents;\n");
      is_in_signature = false;
    }
  }
  return length;
}

}  // namespace sylvite::detail::cuda
