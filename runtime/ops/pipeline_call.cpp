// Runs a built pipeline: finds room for its cuts, and takes its steps in turn.
#include <cstdlib>
#include <memory>

#include "core/launch.h"
#include "cuda/session.h"
#include "ops/joined_rows.h"
#include "ops/pipeline_slots.h"

namespace sylvite::detail {
namespace {

using Slot = PipelineSlot;

constexpr int kMostValues = 8;

size_t room_for(const ImageView& view) {
  return (static_cast<size_t>(view.row_bytes() * view.height()) + 63) / 64 * 64;
}

bool calls_library(const PipelinePlan& plan) {
  return std::any_of(plan.steps.begin(), plan.steps.end(),
                     [](const PipelineStep& step) { return step.call != nullptr; });
}

// On CUDA, the part of scratch that each step has to itself.
size_t working_bytes(const PipelinePlan& plan) {
  size_t bytes = calls_library(plan) ? cuda_scratch_bytes() : 0;
  for (const PipelineStep& step : plan.steps)
    bytes = std::max(bytes, size_t{kPartialBytes} * step.statistics);
  return bytes;
}

// On a CPU, statistics are kept on the stack.
bool is_in_scratch(const Slot& slot, Device device) {
  return slot.kind == Slot::cut || (slot.kind == Slot::cut_values && device.is_cuda());
}

size_t scratch_bytes(const PipelinePlan& plan, const PipelineSlots& slots) {
  size_t bytes = slots.device().is_cuda() ? working_bytes(plan) : 0;
  for (int i = 0; i < plan.slots.count; ++i)
    bytes += is_in_scratch(plan.slots[i], slots.device()) ? room_for(slots.wanted(i)) : 0;
  return bytes;
}

class Runner {
 public:
  Runner(const PipelinePlan& plan, const PipelineSlots& slots, uintptr_t scratch)
      : plan_(plan), slots_(slots) {
    for (int i = 0; i < plan.slots.count; ++i) {
      const ImageView& wanted = slots.wanted(i);
      if (is_in_scratch(plan.slots[i], slots.device())) {
        views_[i] = {reinterpret_cast<void*>(scratch), wanted.type(), wanted.layout()};
        scratch += room_for(wanted);
      } else if (plan.slots[i].kind == Slot::cut_values) {
        views_[i] = {values_[i].data(), wanted.type(), wanted.layout()};
      } else {
        views_[i] = plan.slots[i].kind == Slot::size ? wanted : slots.given(i).view;
      }
    }
    working_ = reinterpret_cast<void*>(scratch);
  }

  // A library op may yet refuse its views, so each is asked before anything is written.
  Status run(Call call) {
    Context asking = call.context;
    asking.warm_up = true;
    for (const PipelineStep& step : plan_.steps) {
      if (step.call != nullptr) SYLVITE_TRY(call_library(step, asking));
    }
    for (int i = 0; i < plan_.steps.count; ++i) {
      const PipelineStep& step = plan_.steps[i];
      SYLVITE_TRY(step.call != nullptr ? call_library(step, call.context) : run_pass(i, call));
    }
    return {};
  }

 private:
  Status call_library(const PipelineStep& step, Context context) const {
    const bool is_cuda = slots_.device().is_cuda();
    context.scratch = is_cuda ? working_ : nullptr;
    context.scratch_bytes = is_cuda ? cuda_scratch_bytes() : 0;
    const ImageView& dst = views_[step.dst];
    const Status status = step.call(
        views_[step.src], {const_cast<void*>(dst.data()), dst.type(), dst.layout()}, context);
    return status ? status : failure(status.code(), "%s: %s", plan_.name, status.message());
  }

  // The kernel takes the user context, the slots, and then what compiler/shell.cpp adds to them.
  Status run_pass(int index, const Call& call) {
    const PipelineStep& step = plan_.steps[index];
    const ImageView& size = slots_.wanted(step.sized_like);
    if (size.empty() && step.statistics == 0) return {};
    std::array<const ImageView*, kMostSlots> streams = {};
    int count = 0;
    for (int i = 0; i < plan_.slots.count; ++i) {
      if ((step.streams >> i & 1) != 0) streams[count++] = &views_[i];
    }
    const JoinedRows rows(streams.data(), streams.data() + count, step.may_join);
    int width = static_cast<int>(size.width() * (rows.joins() ? size.height() : 1));
    int height = rows.joins() ? 1 : static_cast<int>(size.height());

    std::array<void*, kMostSlots + 6> arguments = {};
    void** next = arguments.data() + 1;
    for (int i = 0; i < plan_.slots.count; ++i) {
      *next++ = plan_.slots[i].kind == Slot::number ? const_cast<double*>(&slots_.given(i).number)
                                                    : describe(i, views_[i]);
    }
    void* partials = describe(kMostSlots, {working_, Type::u8, {1, 1, 1, 0, slots_.device()}});
    for (void* more : std::initializer_list<void*>{&index, &width, &height, partials, partials})
      *next++ = more;
    return launch_with(*plan_.kernel(), call, arguments.data());
  }

  // Both extents of an empty view are 0, as a gather expects.
  void* describe(int index, const ImageView& view) {
    halide_dimension_t rows = rows_of(view);
    if (view.empty()) rows.extent = 0;
    const auto length = static_cast<int>(view.empty() ? 0 : row_elements(view));
    return buffers_[index]
        .emplace(view.data(), view.device(),
                 std::array<halide_dimension_t, 2>{{{0, length, 1}, rows}})
        .get();
  }

  const PipelinePlan& plan_;
  const PipelineSlots& slots_;
  void* working_;
  std::array<ImageView, kMostSlots> views_;
  std::array<std::array<double, kMostValues>, kMostSlots> values_;
  std::array<std::optional<KernelBuffer<2>>, kMostSlots + 1> buffers_;
};

Status run_on_cpu(const PipelinePlan& plan, const PipelineSlots& slots, const Context& context) {
  const size_t bytes = scratch_bytes(plan, slots);
  std::unique_ptr<void, decltype(&std::free)> own(nullptr, std::free);
  if (context.scratch != nullptr && context.scratch_bytes < bytes) {
    return failure(StatusCode::invalid_argument, "%s: context.scratch has %zu bytes, but needs %zu",
                   plan.name, context.scratch_bytes, bytes);
  }
  if (context.scratch == nullptr && bytes > 0) {
    own.reset(std::aligned_alloc(64, bytes));
    if (!own)
      return failure(StatusCode::out_of_memory, "%s: no memory for %zu bytes of scratch", plan.name,
                     bytes);
  }
  return Runner(plan, slots, reinterpret_cast<uintptr_t>(own ? own.get() : context.scratch))
      .run({plan.name, context, slots.device()});
}

}  // namespace

Status run_pipeline(const PipelinePlan& plan, const PipelineArgument* arguments,
                    const Context& context) {
  PipelineSlots slots(plan, arguments);
  SYLVITE_TRY(check_context(plan.name, context));
  SYLVITE_TRY(slots.measure());
  SYLVITE_TRY(slots.check_arguments());
  SYLVITE_TRY(check_built(plan.name, *plan.kernel(), slots.device()));
  if (!slots.device().is_cuda()) return run_on_cpu(plan, slots, context);
  const size_t bytes = scratch_bytes(plan, slots);
  cuda::Session session(plan.name, context);
  SYLVITE_TRY(session.open(slots.device(), bytes));
  return Runner(plan, slots, session.take_scratch(bytes))
      .run({plan.name, context, slots.device(), &session});
}

Status describe_outputs(const PipelinePlan& plan, PipelineArgument* arguments) {
  PipelineSlots slots(plan, arguments);
  SYLVITE_TRY(slots.measure());
  for (int i = 0; i < plan.arguments.count; ++i) {
    if (plan.slots[plan.arguments[i]].is_written()) arguments[i] = slots.wanted(plan.arguments[i]);
  }
  return {};
}

Result<size_t> scratch_bytes_for(const PipelinePlan& plan, const PipelineArgument* arguments) {
  PipelineSlots slots(plan, arguments);
  SYLVITE_TRY(slots.measure());
  return scratch_bytes(plan, slots);
}

}  // namespace sylvite::detail
