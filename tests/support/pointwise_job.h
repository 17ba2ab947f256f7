// A call of any pointwise op, but for its pixels.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "ops/descriptor.h"
#include "support/pixels.h"

namespace sylvite::test {

struct PointwiseJob {
  // With the op's usual options. to_gray takes its order from the channels, which must be 3 or 4.
  PointwiseJob(const detail::OpDescriptor& op, Type type, int channels);

  bool is(const std::string& name) const { return name == op->name; }
  bool may_take_numbers() const;
  // Inputs count as in the descriptor.
  bool has_image(size_t input) const;
  Type type_of(size_t input) const;
  Shape shape_of(size_t input, Shape size) const;
  Shape result_shape(Shape size) const;
  detail::PointwiseCall call_on(const std::array<ImageView, 3>& images) const;
  Status run(const std::array<ImageView, 3>& images, const MutableImageView& dst,
             const Context& context) const;

  const detail::OpDescriptor* op;
  Type type, result;
  int channels;
  bool takes_numbers = false;  // For b. They are then those of the options' second operand.
  detail::PointwiseCall options;
};

std::vector<const detail::OpDescriptor*> pointwise_ops();
// Of 1 to 4 values.
Numbers numbers_of(const std::vector<double>& values);

}  // namespace sylvite::test
