// Views of the host memory of a Halide::Runtime::Buffer: (x, y), or (x, y, channel) interleaved.
#pragma once

#include <HalideBuffer.h>

#include "sylvite/adaptors/strided.h"

namespace sylvite {

// A Buffer of const elements gives an ImageView, and any other a MutableImageView.
template <class T, int Dimensions, int InlineDimensions>
Result<std::conditional_t<std::is_const_v<T>, ImageView, MutableImageView>> view_of(
    const Halide::Runtime::Buffer<T, Dimensions, InlineDimensions>& buffer) {
  const halide_buffer_t& raw = *buffer.raw_buffer();
  if (raw.dimensions != 2 && raw.dimensions != 3) {
    return Status(StatusCode::unsupported, "view_of: the Buffer must have two or three dimensions");
  }
  if (raw.device_dirty())
    return Status(StatusCode::invalid_argument,
                  "view_of: the Buffer's newest data is on its device; call copy_to_host()");
  const Result<Type> type =
      detail::type_of_code(raw.type.code, raw.type.bits == 1 ? 8 : raw.type.bits);
  if (!type) return type.status();
  const auto axis = [&](int i) {
    return i < raw.dimensions ? detail::Stride{raw.dim[i].extent, raw.dim[i].stride}
                              : detail::Stride();
  };
  const auto view =
      detail::strided_image(raw.host, type.value(), axis(1), axis(0), axis(2), Device::cpu());
  if (!view) return view.status();
  return {view.value()};
}

}  // namespace sylvite
