// The views of one call of a pipeline: their sizes, and the checks on them.
#pragma once

#include <array>

#include "core/checks.h"
#include "ops/pipeline_plan.h"

namespace sylvite::detail {

class PipelineSlots {
 public:
  PipelineSlots(const PipelinePlan& plan, const PipelineArgument* arguments);

  // Checks the inputs' layouts, and gives every other slot a view of no pixels in wanted().
  Status measure();
  // Then checks all that is left of the caller's arguments.
  Status check_arguments() const;

  const ImageView& wanted(int slot) const { return wanted_[slot]; }
  const PipelineArgument& given(int slot) const { return *given_[slot]; }
  Device device() const { return device_; }

 private:
  Argument argument(int slot) const {
    return {plan_.name, plan_.slots[slot].name, given(slot).view};
  }
  Status measure_slot(int slot);
  Status check_number(int slot) const;
  Status check_view_of(int slot) const;

  const PipelinePlan& plan_;
  int first_input_ = 0;
  Device device_;
  std::array<const PipelineArgument*, kMostSlots> given_ = {};
  std::array<ImageView, kMostSlots> wanted_;
};

}  // namespace sylvite::detail
