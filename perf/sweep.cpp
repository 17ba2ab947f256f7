#include "sweep.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace sylvite::perf {

using test::Dice;

constexpr int kLeastSide = 32, kMostSide = 4096;

int draw_by_octave(Dice& dice, int least, int most) {
  const double share = dice.between(0, 9999) / 10000.0;
  return static_cast<int>(least * std::pow((most + 1.0) / least, share));
}

Type draw_type(Dice& dice, const std::vector<Type>& offered) {
  static const std::map<Type, int> kWeights = {{Type::u8, 45}, {Type::f32, 24}, {Type::u16, 14},
                                               {Type::s16, 7}, {Type::f64, 5},  {Type::s32, 3},
                                               {Type::s8, 2}};
  std::vector<std::pair<int, Type>> choices;
  choices.reserve(offered.size());
  for (const Type type : offered) choices.emplace_back(kWeights.at(type), type);
  return dice.weighted(choices);
}

Input draw_input(Dice& dice, Type type, int most_channels) {
  enum Kind { kFrame, kAnyShape, kRegion, kNarrowRegion };
  const auto kind =
      dice.weighted<Kind>({{55, kFrame}, {20, kAnyShape}, {13, kRegion}, {12, kNarrowRegion}});
  Input input{type, {}, Content::photograph};
  auto& [width, height, channels] = input.shape;
  channels = most_channels == 1 ? 1 : dice.weighted<int>({{50, 1}, {6, 2}, {32, 3}, {12, 4}});
  if (kind == kFrame) {
    width = draw_by_octave(dice, 320, kMostSide);
    height = width * dice.between(50, 100) / 100;
    return input;
  }
  width = draw_by_octave(dice, kLeastSide, kind == kNarrowRegion ? 127 : kMostSide);
  height = draw_by_octave(dice, kLeastSide, kMostSide);
  if (kind != kAnyShape) input.margin = dice.between(1, 960);
  return input;
}

void limit_work(Input& input, int64_t operations) {
  constexpr int64_t kMostOperations = 1'000'000'000;
  test::Shape& shape = input.shape;
  shape.height = std::clamp<int64_t>(kMostOperations / operations / shape.width / shape.channels,
                                     kLeastSide, shape.height);
}

Case drawn_case(uint32_t seed, int index) {
  std::seed_seq mixer{seed, static_cast<uint32_t>(index)};
  uint32_t mixed = 0;
  mixer.generate(&mixed, &mixed + 1);
  Dice dice(mixed);
  Case drawn = dice.weighted<Case (*)(Dice&)>({{27, draw_statistic},
                                               {10, draw_reduce},
                                               {9, draw_normalize},
                                               {4, draw_integral},
                                               {13, draw_remap},
                                               {20, draw_convolve},
                                               {8, draw_image_pool},
                                               {9, draw_layer_pool},
                                               {20, draw_pointwise},
                                               {14, draw_resize},
                                               {9, draw_geometry},
                                               {4, draw_colour},
                                               {5, draw_preprocess},
                                               {22, draw_filter}})(dice);
  drawn.repeat = "--sweep --seed " + std::to_string(seed) + " --call " + std::to_string(index);
  // Two draws may be alike, but each has a row of its own.
  drawn.name.insert(drawn.name.rfind('/'), "/call" + std::to_string(index));
  return drawn;
}

}  // namespace sylvite::perf
