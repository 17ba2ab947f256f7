#pragma once

#include <ipp.h>

#include <type_traits>

#include "peers/agreement.h"
#include "peers/bands.h"

// IPP's functions of one name, in the order that with_type() takes them.
#define SYLVITE_IPP_BUT_S16(name, rest) name##_8u_##rest, name##_16u_##rest, name##_32f_##rest
#define SYLVITE_IPP_ALL(name, rest) SYLVITE_IPP_BUT_S16(name, rest), name##_16s_##rest

namespace sylvite::perf {

inline void require_ok(IppStatus status) {
  if (status < 0) throw std::runtime_error(std::string("IPP: ") + ippGetStatusString(status));
}

inline IppiSize size_of_image(const ImageView& view) {
  return {static_cast<int>(view.width()), static_cast<int>(view.height())};
}

// Hands `use` the function for this type, if there is one. They come in the order below, with
// nullptr for a type that IPP lacks.
template <class Use, class... Functions>
void with_type(Type type, const Use& use, Functions... functions) {
  constexpr std::array kOrder = {Type::u8, Type::u16, Type::f32, Type::s16,
                                 Type::s8, Type::s32, Type::f64};
  size_t place = 0;
  const auto offer = [&](auto function) {
    const bool is_wanted = kOrder.at(place++) == type;
    if constexpr (!std::is_null_pointer_v<decltype(function)>) {
      if (is_wanted) use(function);
    }
  };
  (offer(functions), ...);
}

// Some functions of a set take one more argument than the others: a hint, or a scale.
template <class Last, class Function, class... Arguments>
IppStatus ending_with(Last last, Function function, Arguments... arguments) {
  if constexpr (std::is_invocable_v<Function, Arguments...>) {
    return function(arguments...);
  } else {
    return function(arguments..., last);
  }
}

// These become whatever type the function has for them.
struct AnyPointer {
  template <class T>
  operator T*() const {
    return static_cast<T*>(const_cast<void*>(address));
  }
  const void* address;
};

struct AnyNumber {
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  operator T() const {
    return static_cast<T>(value);
  }
  double value;
};

// A border's value is a number for one channel, and an array for more.
struct AnyZero : AnyNumber, AnyPointer {
  AnyZero() : AnyNumber{0}, AnyPointer{kZeros.data()} {}
  static constexpr std::array<double, 4> kZeros = {};
};

}  // namespace sylvite::perf
