#include "ops/warp_call.h"

#include <cstring>

#include "core/float_mode.h"
#include "core/launch.h"
#include "kernel_tables.h"
#include "ops/border.h"
#include "paths/pixel.h"

namespace sylvite::detail {
namespace {

template <class Bits, class Real>
Bits bits_of(Real real) {
  Bits bits = 0;
  std::memcpy(&bits, &real, sizeof bits);
  return bits;
}

// An f16's bits count its last places, of which each power of two has 1024.
uint64_t half_bits(double number) {
  constexpr int kLeastExponent = -14, kInfinity = 0x7c00;
  if (std::isnan(number)) return kInfinity | 0x200;
  const double size = std::min(std::fabs(number), 65536.0);
  const int exponent = std::max(std::ilogb(size), kLeastExponent);
  const auto places = static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  return (std::signbit(number) ? 0x8000 : 0) | (((exponent - kLeastExponent) << 10) + places);
}

}  // namespace

std::array<uint64_t, 4> border_bits(Type type, const BorderValue& value) {
  const DefaultFloatMode float_mode;
  std::array<uint64_t, 4> bits = {};
  for (int i = 0; i < 4; ++i) {
    bits[i] = type == Type::f16   ? half_bits(value[i])
              : type == Type::f32 ? bits_of<uint32_t>(static_cast<float>(value[i]))
              : type == Type::f64 ? bits_of<uint64_t>(value[i])
                                  : static_cast<int64_t>(stored_as(type, value[i]));
  }
  return bits;
}

Status launch_warp(const char* op, const ImageView& src, const WarpCoordinates& coordinates,
                   const MutableImageView& dst, const RemapOptions& options,
                   const Context& context) {
  if (dst.empty()) return {};
  const bool rounds_down = options.interpolation == Interpolation::floor;
  const auto map = [&](int axis) {
    const ImageView* view =
        axis == 1 && coordinates.map_y != nullptr ? coordinates.map_y : coordinates.map_x;
    if (view == nullptr) return buffer_of({nullptr, Type::f32, {0, 0, 1, 0, dst.device()}});
    const auto* first =
        static_cast<const float*>(view->data()) + (view->channels() == 2 ? axis : 0);
    return buffer_of({first, Type::f32, view->layout()});
  };
  // Both extents of an empty source are 0, as a gather expects.
  const ImageView source =
      src.empty() ? ImageView(nullptr, src.type(), {0, 0, 1, 0, src.device()}) : src;
  return launch(
      kernels::warp(src.type(), pixel_with(src.channels()),
                    rounds_down ? Interpolation::nearest : options.interpolation),
      {op, context, src.device()},
      {.src = buffer_of(source),
       .map_x = map(0),
       .map_y = map(1),
       .map_step =
           coordinates.map_x != nullptr ? static_cast<int>(coordinates.map_x->channels()) : 0,
       .rounds_down = rounds_down,
       .matrix = coordinates.matrix,
       .is_inverse = coordinates.is_inverse,
       .is_perspective = is_perspective(coordinates.matrix),
       .border = static_cast<int>(options.border),
       .border_bits = border_bits(src.type(), options.border_value),
       .is_signed = src.type() == Type::s16,
       .width = static_cast<int>(dst.width()),
       .height = static_cast<int>(dst.height()),
       .dst = buffer_of(dst)});
}

Status run_warp(const OpDescriptor& op, const ImageView& src, const Matrix& matrix,
                const MutableImageView& dst, const WarpOptions& options, const Context& context) {
  const Argument from{op.name, "src", src};
  const RemapOptions sampling{options.interpolation, options.border, options.border_value};
  SYLVITE_TRY(check_context(op.name, context));
  SYLVITE_TRY(check_view(from));
  SYLVITE_TRY(check_sampling(from, sampling));
  SYLVITE_TRY(check_matrix(op.name, matrix));
  SYLVITE_TRY(check_like_source({op.name, "dst", dst}, from));
  return launch_warp(op.name, src, {matrix, options.inverse}, dst, sampling, context);
}

}  // namespace sylvite::detail
