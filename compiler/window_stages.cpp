// The ops that read a window around each pixel.
#include "compiler/op_call.h"
#include "shells/baked_convolve.h"

namespace sylvite::pipeline {
namespace {

constexpr int kMostShift = gen::kMaxWindowSide / 2;

std::string spelled(double number) {
  std::ostringstream text;
  text << number;
  return text.str();
}

// In the form that sylvite_add_kernel() gives them.
std::string checked_taps(const OpCall& call, const Taps& taps) {
  const size_t width = taps.empty() ? 0 : taps[0].size(), most = gen::kMaxWindowSide;
  if (width == 0 || width > most || taps.size() > most)
    call.refuse("taps is " + std::to_string(width) + "x" + std::to_string(taps.size()) +
                "; it must be 1x1 to 31x31");
  std::ostringstream text;
  text.precision(17);
  for (const std::vector<double>& row : taps) {
    if (row.size() != width)
      call.refuse("a row of taps has " + std::to_string(row.size()) + ", and the first " +
                  std::to_string(width));
    for (const double& tap : row) {
      const bool is_s16 = tap >= INT16_MIN && tap <= INT16_MAX && tap == std::trunc(tap);
      if (!call.stage().type().is_float() && !is_s16)
        call.refuse("taps has " + spelled(tap) +
                    "; for an integer image each must be whole, from -32768 to 32767");
      text << (&tap != row.data() ? "," : &row != taps.data() ? "/" : "") << tap;
    }
  }
  return text.str();
}

}  // namespace

Image convolve(const Image& src, const Taps& taps, const ConvolveOptions& options, Where where) {
  const OpCall checked("convolve", where, "src", src);
  return convolve(src, taps, src.type(), options, where);
}

Image convolve(const Image& src, const Taps& taps, Type type, const ConvolveOptions& options,
               Where where) {
  const OpCall call("convolve", where, "src", src, detail::kFourTypes);
  const gen::Type result =
      call.type_among(type, {src.type(), src.type() == Type::u8 ? Type::s16 : src.type()});
  if (options.scale < 1 || options.scale > INT32_MAX - 1)
    call.refuse("options.scale is " + std::to_string(options.scale) + "; it must be 1 to 2^31-2");
  call.choice("rounding", options.rounding);
  const gen::BakedConvolve baked{checked_taps(call, taps), static_cast<int>(options.scale),
                                 options.rounding == Rounding::nearest_even, "convolve"};
  gen::Image sums;
  call.require(gen::convolve_in_pass(call.stage(), baked, result,
                                     call.border(options.border, options.border_value), sums));
  return call.result(sums);
}

Image shift(const Image& src, int right, int down, const ShiftOptions& options, Where where) {
  const OpCall call("shift", where, "src", src, detail::kSevenTypes | detail::TypeSet{Type::u32});
  for (const auto& [argument, distance] : {std::pair{"right", right}, {"down", down}}) {
    if (distance < -kMostShift || distance > kMostShift)
      call.refuse(argument + (" is " + std::to_string(distance)) + "; it must be -15 to 15");
  }
  const gen::BorderRule border = call.border(options.border, options.border_value);
  return right == 0 && down == 0 ? src
                                 : call.result(gen::shift(call.stage(), {right, down, border}));
}

}  // namespace sylvite::pipeline
