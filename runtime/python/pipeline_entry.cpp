// The C functions of a pipeline's Python module, which sylvite/_pipeline_library.py declares.
// SYLVITE_PLAN names the pipeline's plan.
#include <cstdio>

#include "array_view.h"
#include "ops/pipeline_plan.h"

extern "C" const sylvite::detail::PipelinePlan SYLVITE_PLAN;

namespace sylvite::python {

// DLPack's DLTensor.
struct Tensor {
  void* data;
  struct {
    int32_t device_type, device_id;
  } device;
  int32_t ndim;
  struct {
    uint8_t code, bits;
    uint16_t lanes;
  } dtype;
  const int64_t *shape, *strides;
  uint64_t byte_offset;
};

struct Argument {
  void* data;
  int64_t type, width, height, channels, row_bytes;
  int64_t device;  // A CUDA device, or -1.
  double number;
};

namespace {

using Arguments = std::array<detail::PipelineArgument, detail::kMostSlots>;

int report(const Status& status, char* message) {
  std::snprintf(message, sizeof(Status), "%s", status.message());
  return static_cast<int>(status.code());
}

Argument flat(const ImageView& view) {
  return {const_cast<void*>(view.data()),
          static_cast<int>(view.type()),
          view.width(),
          view.height(),
          view.channels(),
          view.row_bytes(),
          view.device().is_cuda() ? view.device().index : -1,
          0};
}

Arguments arguments_in(const Argument* given) {
  Arguments all;
  for (int i = 0; i < SYLVITE_PLAN.arguments.count; ++i) {
    const auto& [data, type, width, height, channels, row_bytes, index, number] = given[i];
    const Device device = index < 0 ? Device::cpu() : Device::cuda(static_cast<int>(index));
    all[i].view = {data, static_cast<Type>(type), {width, height, channels, row_bytes, device}};
    all[i].number = number;
  }
  return all;
}

}  // namespace

// Each returns a StatusCode, and leaves its text in `message`.
extern "C" {

int sylvite_view(const Tensor* tensor, const char* name, int axes, Argument* view, bool* is_direct,
                 char* message) {
  const Result<ArrayView> found = view_array(detail::fields_of(*tensor), name, axes);
  if (found) *view = flat(found.value().image);
  *is_direct = found && found.value().is_direct;
  return report(found.status(), message);
}

int sylvite_describe_outputs(Argument* given, char* message) {
  Arguments all = arguments_in(given);
  const Status status = describe_outputs(SYLVITE_PLAN, all.data());
  for (int i = 0; i < SYLVITE_PLAN.arguments.count; ++i) given[i] = flat(all[i].view);
  return report(status, message);
}

int sylvite_run(const Argument* given, void* stream, int threads, bool only_checks, char* message) {
  Context context;
  context.stream = stream;
  context.threads = threads;
  context.warm_up = only_checks;
  return report(run_pipeline(SYLVITE_PLAN, arguments_in(given).data(), context), message);
}

}  // extern "C"

}  // namespace sylvite::python
