#include "ops/pointwise_call.h"

#include <utility>

#include "core/launch.h"
#include "ops/joined_rows.h"
#include "ops/packed_rows.h"

namespace sylvite::detail {
namespace {

// In elements. A shorter row would take a whole step, and copies in and out.
constexpr int kLookupStep = 128;

Status check_operand(const OpDescriptor& op, const Input& input, const Operand& operand,
                     const Argument& src) {
  const Argument argument{op.name, input.name, operand.image()};
  if (input.role == Input::mask) return check_mask(argument, src);
  if (input.role == Input::table) {
    SYLVITE_TRY(check_table(argument, src.view.type()));
    return check_same_device(argument, src);
  }
  if (operand.is_image()) return check_alike(argument, src);
  SYLVITE_TRY(check_number_count(input.name, operand.numbers().size(), src));
  for (int i = 0; i < operand.numbers().size(); ++i) {
    SYLVITE_TRY(check_operand_number(op.name, input.name, operand.numbers()[i], src.name,
                                     src.view.type(), input.role == Input::bits));
  }
  return {};
}

// A channel that the image lacks repeats the first, so that it changes no choice of formula. Arrays
// are built whole, since the copy of one that was just filled in by elements waits for the stores.
template <size_t... Index>
std::array<double, sizeof...(Index)> for_four_channels(const Numbers* numbers,
                                                       std::index_sequence<Index...>) {
  return {numbers[Index / 4][int{Index % 4} < numbers[Index / 4].size() ? Index % 4 : 0]...};
}

std::array<int, 4> choices_of(const PointwiseCall& call) {
  const auto channel = [&](size_t i) { return i < call.channels.size() ? call.channels[i] : 0; };
  if (call.channels.size() == 0) return {call.choice};
  return {channel(0), channel(1), channel(2), channel(3)};
}

}  // namespace

Status check_operands(const OpDescriptor& op, const PointwiseCall& call, const Context& context) {
  const Argument src{op.name, op.inputs[0].name, call.image(0)};
  SYLVITE_TRY(check_context(op.name, context));
  SYLVITE_TRY(check_view(src));
  SYLVITE_TRY(check_source(op, src));
  for (size_t i = 1; i < op.inputs.size() && op.inputs[i].name != nullptr; ++i)
    SYLVITE_TRY(check_operand(op, op.inputs[i], call.operands[i], src));
  const Choice& choice = op.choices[0];
  const bool is_known = choice.name == nullptr || (call.choice >= 0 && call.choice < choice.count);
  return is_known ? Status() : refuse_choice(op.name, choice);
}

Status check_result(const OpDescriptor& op, const PointwiseCall& call, const MutableImageView& dst,
                    int64_t channels) {
  const Argument src{op.name, op.inputs[0].name, call.image(0)}, to{op.name, "dst", dst};
  SYLVITE_TRY(check_view(to));
  SYLVITE_TRY(check_same_size(to, src));
  if (!op.output.has_source_type)
    SYLVITE_TRY(check_output_type(op, op.name, src.view.type(), dst.type()));
  const Type type = op.inputs[1].role == Input::table ? call.image(1).type()
                    : op.output.has_source_type       ? src.view.type()
                                                      : dst.type();
  SYLVITE_TRY(check_pixels(to, type, static_cast<int>(channels)));
  SYLVITE_TRY(check_same_device(to, src));
  for (size_t i = 0; i < op.inputs.size(); ++i) {
    if (!call.operands[i].is_image()) continue;
    const Argument input{op.name, op.inputs[i].name, call.image(i)};
    SYLVITE_TRY(op.inputs[i].role == Input::table ? check_disjoint(to, input)
                                                  : check_disjoint_or_in_place(to, input));
  }
  for (size_t i = 0; i < call.numbers.size() && op.pointwise.numbers[i].name != nullptr; ++i) {
    SYLVITE_TRY(check_number_count(op.pointwise.numbers[i].name, call.numbers[i].size(),
                                   op.output.shape == Output::listed_channels ? to : src));
  }
  return {};
}

// The source stands in for an image that the op does not have.
Status launch_pointwise(const OpDescriptor& op, PointwiseKernel kernel, const PointwiseCall& call,
                        const MutableImageView& dst, const Context& context) {
  SYLVITE_TRY(check_built(op.name, kernel.kernel, dst.device()));
  if (dst.empty()) return {};
  const auto image = [&](size_t i) -> const ImageView& {
    return call.image(call.operands[i].is_image() ? i : 0);
  };
  const bool has_table = op.inputs[1].role == Input::table;
  const JoinedRows rows({&image(0), &image(has_table ? 0 : 1), &image(2), &dst});
  const auto channels = static_cast<int>(image(0).channels());
  if (has_table && !dst.device().is_cuda() && rows.length_of(dst) < kLookupStep && !rows.joins()) {
    const auto look_up = [&](const Call& own, const PackedInputs& from,
                             const MutableImageView& to) {
      return launch_pointwise(op, kernel, {{from[0], image(1)}}, to, own.context);
    };
    return in_packed_rows({op.name, context, dst.device()}, {image(0)}, dst, kLookupStep, look_up);
  }
  // A row that is shorter than a step is copied in and out. Some ops step by pixels.
  const bool by_pixels =
      op.output.shape == Output::listed_channels || op.inputs[2].role == Input::mask;
  const int64_t length = by_pixels ? rows.length_of(dst) / dst.channels() : rows.length_of(dst);
  const int64_t narrowest = std::min(size_of(image(0).type()), size_of(dst.type()));
  return launch(
      kernel, Call{op.name, context, dst.device()}.with_vectors_within(length * narrowest),
      {.a = rows.buffer_of(image(0)),
       .b = rows.buffer_of(image(1)),
       .mask = rows.buffer_of(image(2)),
       .operand = for_four_channels(&call.operands[1].numbers(), std::make_index_sequence<4>()),
       .numbers = for_four_channels(call.numbers.data(), std::make_index_sequence<12>()),
       .choices = choices_of(call),
       .channels = channels,
       .dst = rows.buffer_of(dst)});
}

}  // namespace sylvite::detail
