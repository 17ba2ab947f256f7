// Decides where a pipeline is cut, and which of its sinks share a pass. It is the same for every
// device.
#pragma once

#include "compiler/graph.h"
#include "schedules/fused/fusion.h"

namespace sylvite::pipeline {

struct PlannedStep {
  detail::PipelineStep plain;
  gen::Fusion fusion = {};  // With no width or height yet,
  std::string call = {};    // or else the C++ of a library op.
  Origin origin = {};       // That op's.
};

struct Cut {
  Origin origin;
  std::string reason;
};

struct Plan {
  std::vector<PlannedStep> steps;
  std::vector<Cut> cuts;
};

// Adds a slot for each image that is cut. Throws a Mistake for an argument that nothing uses.
Plan plan_of(Graph& graph);

}  // namespace sylvite::pipeline
