// convolve, laplacian and shift.
#include "compiler/constant_filters.h"
#include "compiler/library_call.h"
#include "ops/convolve_taps.h"
#include "shells/baked_convolve.h"
#include "shells/types.h"

namespace sylvite::pipeline {
namespace {

constexpr int kMostShift = gen::kMaxWindowSide / 2;

// In the form that sylvite_add_kernel() gives them.
std::string baked_text(const FlatRows& taps) {
  std::ostringstream text;
  text.precision(17);
  for (size_t i = 0; i < taps.values.size(); ++i)
    text << (i == 0 ? "" : i % taps.width == 0 ? "/" : ",") << taps.values[i];
  return text.str();
}

Type type_of(const FlatRows& taps, Type source) {
  if (source == Type::f32) return source;
  const auto is_s16 = [](double tap) {
    return tap >= INT16_MIN && tap <= INT16_MAX && tap == std::trunc(tap);
  };
  return std::all_of(taps.values.begin(), taps.values.end(), is_s16) ? Type::s16 : Type::f64;
}

Image convolved(const OpCall& call, const Image& src, const FlatRows& taps, Type type,
                const ConvolveOptions& options) {
  const gen::Type result =
      call.type_among(type, detail::kWeightedResults | detail::TypeSet{src.type()});
  if (options.scale < 1 || options.scale > INT32_MAX - 1)
    call.refuse("options.scale is " + std::to_string(options.scale) + "; it must be 1 to 2^31-2");
  call.choice("rounding", options.rounding);
  const gen::BorderRule border = call.border(options.border, options.border_value);
  const Type taps_type = type_of(taps, src.type());
  const char* op = call.origin().op.c_str();
  gen::Image sums;
  if (detail::is_real_convolve(src.type(), taps_type, type)) {
    detail::CellList list;
    call.require(
        detail::real_cells({op, "taps", taps.view()}, options.scale, src.type(), type, list));
    sums = filtered(call.stage(),
                    gen::weighted(window_of(list.rows, list.columns), list.count,
                                  constant_taps(list.taps.data(), list.count, list.form)),
                    places_of(list), border, result);
  } else {
    const gen::BakedConvolve baked{baked_text(taps), static_cast<int>(options.scale),
                                   options.rounding == Rounding::nearest_even, op};
    call.require(gen::convolve_in_pass(call.stage(), baked, result, border, sums));
  }
  if (options.border != Border::wrap) return call.result(sums);
  return by_library(call, src, result, "",
                    "convolve(src, " + spelled(taps_type, taps.values, taps.width) + ", dst, {" +
                        std::to_string(options.scale) + ", " +
                        spelled("Rounding", options.rounding) + ", " +
                        spelled(options.border, options.border_value) + "}, context)");
}

}  // namespace

Image convolve(const Image& src, const Taps& taps, const ConvolveOptions& options, Where where) {
  const OpCall checked("convolve", where, "src", src);
  return convolve(src, taps, src.type(), options, where);
}

Image convolve(const Image& src, const Taps& taps, Type type, const ConvolveOptions& options,
               Where where) {
  const OpCall call("convolve", where, "src", src, detail::kFourTypes);
  return convolved(call, src, {call, "taps", taps}, type, options);
}

Image laplacian(const Image& src, const LaplacianOptions& options, Where where) {
  const OpCall checked("laplacian", where, "src", src);
  return laplacian(src, detail::derivative_type(src.type()), options, where);
}

Image laplacian(const Image& src, Type type, const LaplacianOptions& options, Where where) {
  const OpCall call("laplacian", where, "src", src, detail::kFourTypes);
  detail::SquareTaps square;
  call.require(detail::laplacian_taps("laplacian", options.size, square));
  Taps rows(square.side);
  for (int i = 0; i < square.side * square.side; ++i)
    rows[i / square.side].push_back(square.taps[i]);
  return convolved(call, src, {call, "taps", rows}, type,
                   {1, Rounding::nearest_even, options.border, options.border_value});
}

Image shift(const Image& src, int right, int down, const ShiftOptions& options, Where where) {
  const OpCall call("shift", where, "src", src, detail::kSevenTypes | detail::TypeSet{Type::u32});
  for (const auto& [argument, distance] : {std::pair{"right", right}, {"down", down}}) {
    if (distance < -kMostShift || distance > kMostShift)
      call.refuse(argument + (" is " + std::to_string(distance)) + "; it must be -15 to 15");
  }
  const gen::BorderRule border = call.border(options.border, options.border_value);
  if (right == 0 && down == 0) return src;
  if (options.border != Border::wrap)
    return call.result(gen::shift(call.stage(), {right, down, border}));
  return warp_affine(src, {{1, 0, static_cast<double>(right)}, {0, 1, static_cast<double>(down)}},
                     {}, {true, Interpolation::nearest, Border::wrap}, where);
}

}  // namespace sylvite::pipeline
