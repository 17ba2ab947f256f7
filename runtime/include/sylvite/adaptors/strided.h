// Views of arrays that another library describes by their strides. The other adaptors build on
// this.
#pragma once

#include <array>
#include <cstdint>

#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite::detail {

struct Stride {
  int64_t extent = 1;
  int64_t elements = 0;  // From one index to the next.
};

inline Result<MutableImageView> strided_image(void* data, Type type, Stride y, Stride x,
                                              Stride channel, Device device) {
  const int64_t row = x.extent * channel.extent;
  const bool is_empty = row == 0 || y.extent == 0;
  if (!is_empty && ((channel.extent > 1 && channel.elements != 1) ||
                    (x.extent > 1 && x.elements != channel.extent))) {
    return Status(StatusCode::unsupported,
                  "view_of: a row's pixels and channels must be interleaved, with no gaps");
  }
  if (!is_empty && y.extent > 1 && y.elements < row) {
    return Status(StatusCode::unsupported, "view_of: rows must run forwards, and not overlap");
  }
  return image(data, type,
               {x.extent, y.extent, channel.extent,
                y.extent > 1 && !is_empty ? y.elements * size_of(type) : 0, device});
}

// By the codes that DLPack and Halide share: 0 is signed, 1 unsigned and 2 floating-point.
inline Result<Type> type_of_code(int code, int bits) {
  constexpr std::array kCodes = {1, 0, 1, 0, 1, 0, 2, 2, 2};
  for (size_t i = 0; i < kCodes.size(); ++i) {
    const auto type = static_cast<Type>(i);
    if (kCodes[i] == code && 8 * size_of(type) == bits) return type;
  }
  return Status(StatusCode::unsupported,
                "view_of: the element type is not u8, s8, u16, s16, u32, s32, f16, f32 or f64");
}

inline Result<ImageView> read_only(const Result<MutableImageView>& view) {
  return view ? Result<ImageView>(view.value()) : Result<ImageView>(view.status());
}

}  // namespace sylvite::detail
