// The ways in which this machine can run an op.
#pragma once

#include <sylvite/sylvite.h>

#include <ostream>
#include <string>
#include <vector>

namespace sylvite::test {

struct Backend {
  std::string name;
  Device device;
  Isa isa = Isa::best;
  std::string why_unavailable;  // Empty if it can run.

  bool available() const { return why_unavailable.empty(); }
  Context context() const;
};

inline std::ostream& operator<<(std::ostream& stream, const Backend& backend) {
  return stream << backend.name;
}

// Every ISA of this architecture, and CUDA, whether or not they can run here.
const std::vector<Backend>& all_backends();
const Backend& cuda_backend();

// The <kernel>.<isa> of everything that has run under a Backend's context.
std::vector<std::string> kernels_run();

}  // namespace sylvite::test
