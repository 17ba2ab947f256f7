// What an op takes and gives. Each op's wrapper defines one of these, and the checks, the Python
// module, the conformance runner, the refusal tests and the manual's support grid all read it. The
// generated descriptors.h declares them all.
#pragma once

#include <array>
#include <initializer_list>

#include "core/checks.h"
#include "core/words.h"
#include "sylvite/pointwise.h"

namespace sylvite::detail {

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<Type> types = {}) {
    for (const Type type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }

  constexpr bool empty() const { return bits_ == 0; }
  // `type` must be one of the enum's values.
  constexpr bool has(Type type) const { return (bits_ >> static_cast<unsigned>(type) & 1) != 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  unsigned bits_ = 0;
};

inline constexpr std::array<Type, 9> kAllTypes = {Type::u8,  Type::s8,  Type::u16,
                                                  Type::s16, Type::u32, Type::s32,
                                                  Type::f16, Type::f32, Type::f64};
constexpr TypeSet kU8U16F32 = {Type::u8, Type::u16, Type::f32};
constexpr TypeSet kFourTypes = kU8U16F32 | TypeSet{Type::s16};
constexpr TypeSet kFiveTypes = kFourTypes | TypeSet{Type::f64};
constexpr TypeSet kSevenTypes = kFiveTypes | TypeSet{Type::s8, Type::s32};

constexpr bool is_f32_or_f64(Type type) {
  return type == Type::f32 || type == Type::f64;
}

// A view that an op reads.
struct Input {
  // An `operand` is like the source, or is numbers. So is `bits`, whose numbers are whole.
  enum Role { source, like_source, operand, bits, mask, map, taps, line_of_taps, element, table };

  const char* name = nullptr;
  Role role = source;
};

// The view that it writes.
struct Output {
  // `values` are a statistic's, and `line` is one row or one column. `colours` are those of a YUV
  // `frame`, and `items` are a batch's.
  enum Shape {
    like_source,
    one_channel,
    listed_channels,
    values,
    line,
    one_larger,
    pooled,
    blocks,
    any_size,
    transposed,
    colours,
    frame,
    items,
    counts
  };

  Shape shape = like_source;
  bool has_source_type = true;
  TypeSet types = {};         // Others that it may have,
  TypeSet types_for_u8 = {};  // and more of them for a u8 source.
  int value_count = 0;        // Of a statistic of one channel.

  constexpr TypeSet types_for(Type source) const {
    return types | (has_source_type ? TypeSet{source} : TypeSet()) |
           (source == Type::u8 ? types_for_u8 : TypeSet());
  }
};

// An option that is an enum.
struct Choice {
  const char* name = nullptr;
  const char* const* words = nullptr;
  int count = 0;
};

// Of the values up to `last`.
template <class Enum>
constexpr Choice choice_of(const char* name,
                           Enum last = static_cast<Enum>(kWords<Enum>.size() - 1)) {
  return {name, kWords<Enum>.data(), static_cast<int>(last) + 1};
}

// The arguments of any pointwise op, each kind in the order of its descriptor.
struct PointwiseCall {
  std::array<Operand, 3> operands;
  std::array<Numbers, 3> numbers = {};
  int choice = 0;
  ChannelList channels = {};

  const ImageView& image(size_t index) const { return operands[index].image(); }
};

struct NumberOption {
  const char* name = nullptr;
  double preset = 0;
};

// How to call a pointwise op's public function. Other ops have none.
struct PointwiseForm {
  Status (*call)(const PointwiseCall&, const MutableImageView& dst, const Context&) = nullptr;
  std::array<NumberOption, 3> numbers = {};
};

constexpr int kAnyChannels = 0;

// Spare places in the arrays have no name.
struct OpDescriptor {
  const char* name;
  TypeSet types;  // Of the source.
  int most_channels;
  std::array<Input, 3> inputs;
  Output output;
  std::array<Choice, 6> choices = {};
  PointwiseForm pointwise = {};
};

Status refuse_type(const char* op, const char* argument, Type type, TypeSet offered);
Status refuse_source(const OpDescriptor& op, const Argument& src);
Status refuse_choice(const char* op, const Choice& choice);

// The type and the channels of a view that has passed check_layout().
inline Status check_source(const OpDescriptor& op, const Argument& src) {
  const bool is_offered =
      op.types.has(src.view.type()) && (op.most_channels != 1 || src.view.channels() == 1);
  return is_offered ? Status() : refuse_source(op, src);
}

// For an op that lets the caller choose the type of dst.
Status check_output_type(const OpDescriptor& op, const char* caller, Type source, Type result);

template <class Enum>
Status check_choice(const char* op, const Choice& offered, Enum value) {
  const bool is_offered = static_cast<unsigned>(value) < static_cast<unsigned>(offered.count);
  return is_offered ? Status() : refuse_choice(op, offered);
}

template <class Enum>
Status check_choice(const char* op, const char* option, Enum value) {
  return check_choice(op, choice_of<Enum>(option), value);
}

}  // namespace sylvite::detail
