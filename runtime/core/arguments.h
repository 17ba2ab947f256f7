// The members of a kernel's arguments, whose structs generators/arguments.cmake declares. None has
// a default or converts, so a call that leaves one out, or gives one of another type or out of its
// order, does not compile.
#pragma once

#include <HalideRuntime.h>

#include <array>
#include <type_traits>

#include "sylvite/view.h"

namespace sylvite::detail {

template <class T>
struct Exactly {
  template <class Given, class = std::enable_if_t<std::is_same_v<Given, T>>>
  Exactly(const Given& given) : value(given) {}

  T value;
};

// A halide_buffer_t over someone else's memory.
template <int Dimensions>
class KernelBuffer {
 public:
  KernelBuffer(const void* data, Device device,
               const std::array<halide_dimension_t, Dimensions>& shape)
      : shape_(shape) {
    if (device.is_cuda()) {
      buffer_.device = reinterpret_cast<uintptr_t>(data);
    } else {
      buffer_.host = static_cast<uint8_t*>(const_cast<void*>(data));
    }
    buffer_.dimensions = Dimensions;
    buffer_.dim = shape_.data();
  }
  KernelBuffer(const KernelBuffer&) = delete;
  KernelBuffer& operator=(const KernelBuffer&) = delete;
  ~KernelBuffer() = default;

  halide_buffer_t* get() { return &buffer_; }

 private:
  std::array<halide_dimension_t, Dimensions> shape_;
  halide_buffer_t buffer_ = {};
};

// A kernel takes a list of addresses. These say how many each member adds to it, and add them.
template <class Member>
inline constexpr int kAddressCount = 1;
template <class T, size_t Count>
inline constexpr int kAddressCount<std::array<T, Count>> = Count;
template <class T, size_t Count>
inline constexpr int kAddressCount<Exactly<std::array<T, Count>>> = Count;

template <class T>
void** list_addresses(void** next, Exactly<T>& scalar) {
  *next = &scalar.value;
  return next + 1;
}

template <class T, size_t Count>
void** list_addresses(void** next, Exactly<std::array<T, Count>>& scalars) {
  for (T& scalar : scalars.value) *next++ = &scalar;
  return next;
}

template <int Dimensions>
void** list_addresses(void** next, KernelBuffer<Dimensions>& buffer) {
  *next = buffer.get();
  return next + 1;
}

template <int Dimensions, size_t Count>
void** list_addresses(void** next, std::array<KernelBuffer<Dimensions>, Count>& buffers) {
  for (KernelBuffer<Dimensions>& buffer : buffers) *next++ = buffer.get();
  return next;
}

// The first place is left for the user context.
template <class Arguments>
auto addresses_of(Arguments& arguments) {
  std::array<void*, 1 + kAddressCount<Arguments>> addresses;
  list_addresses(addresses.data() + 1, arguments);
  return addresses;
}

}  // namespace sylvite::detail
