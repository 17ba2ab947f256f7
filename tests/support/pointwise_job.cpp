#include "support/pointwise_job.h"

#include "descriptors.h"

namespace sylvite::test {

using detail::Input;
using detail::Output;

PointwiseJob::PointwiseJob(const detail::OpDescriptor& op, Type type, int channels)
    : op(&op), type(type), result(type), channels(channels) {
  if (!op.output.types_for(type).has(type)) result = Type::u8;
  for (size_t i = 0; i < options.numbers.size(); ++i)
    options.numbers[i] = op.pointwise.numbers[i].preset;
  options.operands[1] = 70;
  options.channels = {channels - 1};
  if (is("to_gray"))
    options.choice = static_cast<int>(channels == 4 ? ChannelOrder::rgba : ChannelOrder::rgb);
}

bool PointwiseJob::may_take_numbers() const {
  return op->inputs[1].role == Input::operand || op->inputs[1].role == Input::bits;
}

bool PointwiseJob::has_image(size_t input) const {
  return op->inputs[input].name != nullptr && (input != 1 || !takes_numbers);
}

Type PointwiseJob::type_of(size_t input) const {
  const Input::Role role = op->inputs[input].role;
  return role == Input::mask ? Type::u8 : role == Input::table ? result : type;
}

Shape PointwiseJob::shape_of(size_t input, Shape size) const {
  const Input::Role role = op->inputs[input].role;
  if (role == Input::table) return {type == Type::u16 ? 65536 : 256, 1};
  return {size.width, size.height, role == Input::mask ? 1 : channels};
}

Shape PointwiseJob::result_shape(Shape size) const {
  const Output::Shape shape = op->output.shape;
  const auto listed = static_cast<int>(options.channels.size());
  return {size.width, size.height,
          shape == Output::one_channel       ? 1
          : shape == Output::listed_channels ? listed
                                             : channels};
}

detail::PointwiseCall PointwiseJob::call_on(const std::array<ImageView, 3>& images) const {
  detail::PointwiseCall call = options;
  for (size_t i = 0; i < images.size(); ++i) {
    if (has_image(i)) call.operands[i] = images[i];
  }
  return call;
}

Status PointwiseJob::run(const std::array<ImageView, 3>& images, const MutableImageView& dst,
                         const Context& context) const {
  return op->pointwise.call(call_on(images), dst, context);
}

std::vector<const detail::OpDescriptor*> pointwise_ops() {
  std::vector<const detail::OpDescriptor*> ops;
  for (const detail::OpDescriptor* op : detail::ops::kAll) {
    if (op->pointwise.call != nullptr) ops.push_back(op);
  }
  return ops;
}

Numbers numbers_of(const std::vector<double>& n) {
  if (n.empty() || n.size() > 4) throw std::runtime_error("there must be 1 to 4 numbers");
  if (n.size() <= 2) return n.size() == 1 ? Numbers(n[0]) : Numbers(n[0], n[1]);
  return n.size() == 3 ? Numbers(n[0], n[1], n[2]) : Numbers(n[0], n[1], n[2], n[3]);
}

}  // namespace sylvite::test
