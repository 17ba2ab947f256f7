#include "compiler/op_call.h"

#include "ops/border.h"
#include "shells/types.h"

namespace sylvite::pipeline {

using Rule = detail::PipelineSlot::Rule;

OpCall::OpCall(const char* op, const Where& where, std::string argument, const Image& src)
    : origin_{op, where}, argument_(std::move(argument)), src_(src) {
  any(argument_, src);
}

OpCall::OpCall(const char* op, const Where& where, std::string argument, const Image& src,
               detail::TypeSet types)
    : OpCall(op, where, std::move(argument), src) {
  if (!types.has(src.type()))
    require(detail::refuse_type(op, argument_.c_str(), src.type(), types));
}

void OpCall::refuse(const std::string& cause) const {
  throw Mistake(origin_.where, origin_.op + ": " + cause);
}

void OpCall::require(const Status& status) const {
  if (!status) throw Mistake(origin_.where, status.message());
}

void OpCall::require_one_channel() const {
  if (src_.channels() != 1)
    refuse(argument_ + " has " + std::to_string(src_.channels()) + " channels; it must have 1");
}

gen::Type OpCall::type_among(Type type, detail::TypeSet offered) const {
  if (type < Type::u8 || type > Type::f64 || !offered.has(type))
    require(detail::refuse_type(origin_.op.c_str(), "the result's type", type, offered));
  return gen::halide_type(type);
}

const gen::Image& OpCall::any(const std::string& argument, const Image& image) const {
  if (image.node() == nullptr) refuse(argument + " is an Image that nothing was assigned to");
  return image.node()->stage;
}

gen::Image OpCall::beside(const std::string& argument, const Image& image) const {
  const gen::Image& stage = any(argument, image);
  graph().require_same_size(image.node()->sized_like, sized_like());
  return stage;
}

gen::Image OpCall::of_pixels(const std::string& argument, const Image& image, Type type,
                             int channels) const {
  const gen::Image& stage = any(argument, image);
  const ImageView like(nullptr, image.type(), {0, 0, image.channels()});
  require(detail::check_pixels({origin_.op.c_str(), argument.c_str(), like}, type, channels));
  return stage;
}

gen::Image OpCall::alike(const std::string& argument, const Image& image) const {
  gen::Image stage = beside(argument, image);
  const ImageView own(nullptr, image.type(), {0, 0, image.channels()});
  const ImageView model(nullptr, src_.type(), {0, 0, src_.channels()});
  const char* op = origin_.op.c_str();
  require(detail::check_same_pixels({op, argument.c_str(), own}, {op, argument_.c_str(), model}));
  return stage;
}

gen::Image OpCall::mask(const std::optional<Image>& mask) const {
  if (!mask) return {};
  beside("mask", *mask);
  return of_pixels("mask", *mask, Type::u8, 1);
}

void OpCall::restrict(const Number& number, Rule rule) const {
  for (Slot& slot : graph().slots) {
    if (!slot.number.same_as(number.value()) || slot.plain.rule > rule) continue;
    if (slot.plain.rule == Rule::any || size_of(src_.type()) < size_of(slot.plain.type) ||
        slot.plain.rule < rule)
      slot.plain.type = src_.type();
    slot.plain.rule = rule;
  }
}

gen::Second OpCall::second(const Operand& b, Rule rule) const {
  if (b.image) return {alike("b", *b.image)};
  for (const Number& number : b.values) {
    if (detail::kIntegerTypes.has(src_.type())) restrict(number, rule);
    if (const auto constant = Halide::Internal::as_const_float(number.value())) {
      require(detail::check_operand_number(origin_.op.c_str(), "b", *constant, argument_.c_str(),
                                           src_.type(), rule == Rule::bits));
    }
  }
  return {{}, numbers("b", b)};
}

void OpCall::check_count(const std::string& argument, int count, int channels) const {
  const ImageView like(nullptr, Type::u8, {0, 0, channels > 0 ? channels : src_.channels()});
  require(detail::check_number_count(
      argument.c_str(), count,
      {origin_.op.c_str(), channels > 0 ? "the result" : argument_.c_str(), like}));
}

gen::Reals OpCall::numbers(const std::string& argument, const Numbers& numbers,
                           int channels) const {
  check_count(argument, static_cast<int>(numbers.values.size()), channels);
  gen::Reals reals(4, numbers.values.front().value());
  for (size_t i = 0; i < numbers.values.size(); ++i) reals[i] = numbers.values[i].value();
  return reals;
}

int OpCall::new_size(const std::string& measure, const std::string& name) const {
  const int slot = graph().add_slot({"", detail::PipelineSlot::size, Type::u8, 1, sized_like()},
                                    name.empty() ? "the result of " + origin_.op : name, origin_);
  graph().slots[slot].measure = measure;
  return slot;
}

std::string OpCall::spelled(const Size& size) const {
  const ImageView like(nullptr, Type::u8, {size.width, size.height});
  require(detail::check_layout({origin_.op.c_str(), "size", like}));
  require(detail::check_not_empty({origin_.op.c_str(), "size", like}));
  return "ImageLayout{" + std::to_string(size.width) + ", " + std::to_string(size.height) + "}";
}

// An undefined border may hold anything, and so is replicated.
gen::BorderRule OpCall::border(Border border, const BorderValue& value) const {
  using Halide::Internal::make_bool;
  require(detail::check_choice(origin_.op.c_str(), "border", border));
  check_count("options.border_value", value.size(), 0);
  gen::BorderRule rule{make_bool(border == Border::constant),
                       make_bool(border == Border::replicate || border == Border::undefined),
                       {},
                       make_bool(border == Border::reflect)};
  for (int channel = 0; channel < 4; ++channel)
    rule.value.push_back(Halide::Internal::make_const(
        stage().type(), detail::stored_as(src_.type(), value[channel])));
  return rule;
}

}  // namespace sylvite::pipeline
