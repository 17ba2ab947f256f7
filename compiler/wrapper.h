// The text that the build makes of a pipeline, beside its kernels.
#pragma once

#include "compiler/planner.h"

namespace sylvite::pipeline {

struct Described {
  std::string name;
  const Graph& graph;
  const Plan& plan;
};

// <sylvite/custom/NAME.h>, and the source that defines its functions and the runtime's plan.
std::string header_of(const Described& pipeline);
std::string source_of(const Described& pipeline);
// NAME/__init__.py
std::string python_of(const Described& pipeline);
// A line for each cut and, with `lists_steps`, for what each step works out.
std::string report_of(const Described& pipeline, bool lists_steps);

}  // namespace sylvite::pipeline
