// What the runtime knows of a built pipeline. compiler/wrapper.cpp writes one of these for each.
#pragma once

#include <cstddef>
#include <cstdint>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite::detail {

struct Kernel;

constexpr int kMostSlots = 64;
// Of CUDA scratch, for the totals that each block leaves for one statistic.
constexpr int kPartialBytes = 128 * 1024;

// An argument of the pipeline's kernel, which is one of the caller's or lies in scratch. A `size`
// has no pixels.
struct PipelineSlot {
  enum Kind { input, table, number, output, values, cut, cut_values, size };
  // How a number is used where an op would refuse some.
  enum Rule { any, not_nan, bits, moderate };

  const char* name = "";
  Kind kind = input;
  Type type = Type::u8;  // For a number with a rule, that of the image beside it.
  int count = 1;       // Of an image's channels, or of values. For a table, the bytes of an index.
  int sized_like = 0;  // The earliest slot of its size, or of the one that it is measured from.
  // For a `size`, or the result of a library op: its size, from a view of no pixels that is as
  // large as its source.
  Result<ImageLayout> (*measure)(const ImageView& src) = nullptr;
  Rule rule = any;
  bool guides = false;  // Whether it is an input that says where a gather reads.

  bool is_image() const { return kind == input || kind == output || kind == cut; }
  bool is_written() const { return kind == output || kind == values; }
};

// One pass of the kernel, or one call of a library op.
struct PipelineStep {
  int sized_like = 0;
  uint64_t streams = 0;  // A bit for each slot whose rows the pass goes through.
  bool may_join =
      false;  // Whether no pixel's place matters, so that dense rows may be taken as one.
  int statistics = 0;

  Status (*call)(const ImageView& src, const MutableImageView& dst, const Context&) = nullptr;
  int src = 0, dst = 0;
};

struct SameSize {
  int slot, model;
};

template <class T>
struct Listed {
  const T* first = nullptr;
  int count = 0;

  const T* begin() const { return first; }
  const T* end() const { return first + count; }
  const T& operator[](int index) const { return first[index]; }
};

struct PipelinePlan {
  const char* name;
  const Kernel* (*kernel)();
  Listed<PipelineSlot> slots;
  Listed<int> arguments;  // The slot of each of the caller's.
  Listed<SameSize> same_sizes;
  Listed<PipelineStep> steps;
};

// One of the caller's arguments.
struct PipelineArgument {
  PipelineArgument() = default;
  PipelineArgument(const ImageView& view) : view(view) {}
  PipelineArgument(double number) : number(number) {}

  ImageView view;
  double number = 0;
};

// `arguments` has one for each of the plan's.
Status run_pipeline(const PipelinePlan& plan, const PipelineArgument* arguments,
                    const Context& context);
// These two look only at the inputs' layouts. The first gives each output a view of no pixels.
Status describe_outputs(const PipelinePlan& plan, PipelineArgument* arguments);
Result<size_t> scratch_bytes_for(const PipelinePlan& plan, const PipelineArgument* arguments);

}  // namespace sylvite::detail
