#include "ops/pipeline_slots.h"

#include <cinttypes>
#include <cmath>

#include "core/failure.h"
#include "core/float_mode.h"
#include "ops/pointwise_rules.h"

namespace sylvite::detail {

using Slot = PipelineSlot;

PipelineSlots::PipelineSlots(const PipelinePlan& plan, const PipelineArgument* arguments)
    : plan_(plan) {
  for (int i = 0; i < plan.arguments.count; ++i) given_[plan.arguments[i]] = &arguments[i];
  while (plan.slots[first_input_].kind != Slot::input) ++first_input_;
  device_ = given(first_input_).view.device();
}

Status PipelineSlots::measure_slot(int index) {
  const Slot& slot = plan_.slots[index];
  ImageLayout layout{slot.count, 1};
  if (slot.kind == Slot::input) {
    SYLVITE_TRY(check_layout(argument(index)));
    SYLVITE_TRY(check_pixels(argument(index), slot.type, slot.count));
    SYLVITE_TRY(check_same_device(argument(index), argument(first_input_)));
    layout = {given(index).view.width(), given(index).view.height(), slot.count};
  } else if (slot.is_image() || slot.kind == Slot::size) {
    const ImageView& like = wanted_[slot.sized_like];
    layout = {like.width(), like.height(), slot.count};
  }
  if (slot.measure != nullptr) {
    const Result<ImageLayout> measured = slot.measure({nullptr, slot.type, layout});
    if (!measured)
      return failure(measured.status().code(), "%s: %s", plan_.name, measured.status().message());
    layout = {measured.value().width, measured.value().height, slot.count};
  }
  layout.device = device_;
  wanted_[index] = {nullptr, slot.type, layout};
  return slot.kind == Slot::cut || slot.kind == Slot::size
             ? check_layout({plan_.name, slot.name, wanted_[index]})
             : Status();
}

Status PipelineSlots::measure() {
  for (int index = 0; index < plan_.slots.count; ++index) SYLVITE_TRY(measure_slot(index));
  for (const auto& [slot, model] : plan_.same_sizes) {
    SYLVITE_TRY(check_same_size({plan_.name, plan_.slots[slot].name, wanted_[slot]},
                                {plan_.name, plan_.slots[model].name, wanted_[model]}));
  }
  return {};
}

Status PipelineSlots::check_number(int index) const {
  const Slot& slot = plan_.slots[index];
  const double number = given(index).number;
  if (slot.rule == Slot::any) return {};
  if (slot.rule != Slot::moderate) {
    return check_operand_number(plan_.name, slot.name, number, "the image beside it", slot.type,
                                slot.rule == Slot::bits);
  }
  const DefaultFloatMode float_mode;
  if (std::fabs(number) <= 1e150) return {};
  return failure(StatusCode::invalid_argument, "%s: %s is %g; it must be -1e150 to 1e150",
                 plan_.name, slot.name, number);
}

Status PipelineSlots::check_view_of(int index) const {
  const Slot& slot = plan_.slots[index];
  const Argument own = argument(index);
  SYLVITE_TRY(slot.kind == Slot::table ? check_table(own, slot.count == 1 ? Type::u8 : Type::u16)
                                       : check_view(own));
  if (slot.kind == Slot::table)
    SYLVITE_TRY(check_pixels(own, slot.type, static_cast<int>(own.view.channels())));
  if (slot.kind == Slot::values) SYLVITE_TRY(check_values(own, slot.count));
  if (slot.kind == Slot::output) {
    const bool has_model =
        slot.measure == nullptr && plan_.slots[slot.sized_like].kind == Slot::input;
    SYLVITE_TRY(has_model ? check_same_size(own, argument(slot.sized_like))
                          : check_size(own, wanted_[index].width(), wanted_[index].height()));
    SYLVITE_TRY(check_pixels(own, slot.type, slot.count));
  }
  return check_same_device(own, argument(first_input_));
}

Status PipelineSlots::check_arguments() const {
  for (const int slot : plan_.arguments)
    SYLVITE_TRY(plan_.slots[slot].kind == Slot::number ? check_number(slot) : check_view_of(slot));
  for (const int output : plan_.arguments) {
    for (const int other : plan_.arguments) {
      if (!plan_.slots[output].is_written() || other == output ||
          plan_.slots[other].kind == Slot::number)
        continue;
      SYLVITE_TRY(check_disjoint(argument(output), argument(other)));
    }
  }
  return {};
}

}  // namespace sylvite::detail
