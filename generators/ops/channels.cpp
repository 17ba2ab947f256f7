#include "generators/ops/reals.h"

namespace sylvite::gen {

using namespace Halide;
using Pixel = Pixelwise::Pixel;

Image lookup(const Image& src, const ImageParam& table) {
  return pointwise({src}, {[table](Operands v) { return dense_element(table, cast<int>(v[0])); }});
}

Image mix_channels(const Image& src, const std::vector<Expr>& channels, const Reals& fill) {
  Pixel fills;
  for (size_t i = 0; i < channels.size(); ++i) fills.push_back(stored(src.type(), fill[i]));
  const auto formula = [=, type = src.type()](const std::vector<Pixel>& in) {
    Pixel mixed;
    for (const Expr& wanted : channels) {
      const Type bits = UInt(type.bits());
      const auto all_if = [&](int channel) {
        return select(wanted == channel, bits.max(), bits.min());
      };
      Expr value = reinterpret(bits, fills[mixed.size()]) & all_if(-1);
      for (int channel = 0; channel < static_cast<int>(in[0].size()); ++channel)
        value = value | (reinterpret(bits, in[0][channel]) & all_if(channel));
      mixed.push_back(reinterpret(type, value));
    }
    return mixed;
  };
  return pixelwise({src}, {formula, channels, fills});
}

Expr gray_of(const Expr& red, const Expr& green, const Expr& blue) {
  const Type type = red.type();
  if (type.is_float()) return strict_float(red * 0.299F + green * 0.587F + blue * 0.114F);
  const auto wide = [](const Expr& value) { return cast<uint32_t>(value); };
  return cast(type, (wide(red) * 9798 + wide(green) * 19235 + wide(blue) * 3735 + 16384) >> 15);
}

Image to_gray(const Image& src, ChannelOrder order) {
  const bool is_red_first = order == ChannelOrder::rgb || order == ChannelOrder::rgba;
  const auto formula = [=](const std::vector<Pixel>& in) -> Pixel {
    return {gray_of(in[0][is_red_first ? 0 : 2], in[0][1], in[0][is_red_first ? 2 : 0])};
  };
  return pixelwise({src}, {formula});
}

}  // namespace sylvite::gen
