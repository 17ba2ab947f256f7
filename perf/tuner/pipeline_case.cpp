#include "tuner/pipeline_case.h"

#include <dlfcn.h>

#include "core/kernel.h"
#include "ops/pipeline_plan.h"
#include "support/placed_image.h"

namespace sylvite::tuner {
namespace {

using detail::PipelineSlot;

// Only its name matters, since a candidate always runs in its place.
detail::Kernel stand_in;

test::Pixels guide_for(const PipelineSlot& slot, test::Shape size, int& axis) {
  const std::array<test::Pixels, 2> maps = {perf::lens_map(size, 0), perf::lens_map(size, 1)};
  const int first = std::exchange(axis, axis + slot.count);
  return test::Pixels::from(slot.type, {size.width, size.height, slot.count}, [&](int64_t i) {
    return maps[(first + i % slot.count) % 2][i / slot.count];
  });
}

// An input has the frame's size, unless it must be as large as something measured, as chroma must.
std::vector<test::Shape> slot_sizes(const detail::PipelinePlan& plan, test::Shape frame) {
  std::vector<test::Shape> sizes(plan.slots.count, frame);
  for (int i = 0; i < plan.slots.count; ++i) {
    const PipelineSlot& slot = plan.slots[i];
    if (slot.kind != PipelineSlot::input) sizes[i] = sizes[slot.sized_like];
    if (slot.measure == nullptr) continue;
    const Result<ImageLayout> measured =
        slot.measure({nullptr, slot.type, {sizes[i].width, sizes[i].height, slot.count}});
    test::require(measured.status());
    sizes[i] = {measured.value().width, measured.value().height};
  }
  for (const auto& [later, earlier] : plan.same_sizes) {
    if (plan.slots[later].kind == PipelineSlot::input)
      sizes[later] = sizes[earlier];
    else
      sizes[earlier] = sizes[later];
  }
  return sizes;
}

void prepare(perf::Workload& workload, const detail::PipelinePlan& plan, test::Shape frame) {
  const std::vector<test::Shape> sizes = slot_sizes(plan, frame);
  std::vector<detail::PipelineArgument> arguments;
  int axis = 0;
  for (const int index : plan.arguments) {
    const PipelineSlot& slot = plan.slots[index];
    const test::Shape size = sizes[index];
    detail::PipelineArgument& argument = arguments.emplace_back(1.0);
    if (slot.kind == PipelineSlot::table)
      argument = workload.add_input(perf::Input{slot.type, {1 << 8 * slot.count, 1}});
    if (slot.kind != PipelineSlot::input) continue;
    argument =
        slot.guides && slot.type == Type::f32
            ? workload.add_input(guide_for(slot, size, axis))
            : workload.add_input(
                  {slot.type, {size.width, size.height, slot.count}, perf::Content::photograph},
                  index);
  }
  test::require(describe_outputs(plan, arguments.data()));
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (plan.slots[plan.arguments[static_cast<int>(i)]].is_written())
      arguments[i] = workload.outputs.emplace_back(workload.allocate_like(arguments[i].view));
  }
  const size_t bytes = scratch_bytes_for(plan, arguments.data()).value();
  void* scratch =
      bytes > 0
          ? workload.allocate(Type::u8, {1 << 20, static_cast<int64_t>(bytes >> 20) + 1}).data()
          : nullptr;
  workload.call = [=](Context context) {
    context.scratch = scratch;
    context.scratch_bytes = bytes;
    test::require(run_pipeline(plan, arguments.data(), context));
  };
}

}  // namespace

perf::Case pipeline_case(const std::filesystem::path& plan, const std::string& kernel,
                         test::Shape size) {
  void* library = dlopen(plan.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* found =
      library != nullptr ? dlsym(library, ("sylvite_" + kernel + "_plan").c_str()) : nullptr;
  if (found == nullptr) throw std::runtime_error(dlerror());
  detail::PipelinePlan own = *static_cast<const detail::PipelinePlan*>(found);
  const detail::EntryPoint unused = [](void**) { return -1; };
  stand_in = {kernel.c_str(), {unused}, unused};
  own.kernel = []() -> const detail::Kernel* { return &stand_in; };
  return {"pipeline", own.name + ("/" + perf::name_of(size)),
          [=](perf::Workload& workload) { prepare(workload, own, size); }};
}

}  // namespace sylvite::tuner
