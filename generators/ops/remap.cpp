#include "generators/ops/remap.h"

#include "generators/ops/blend.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

using Values = Gather::Values;

Sampling sampling_of(const Image& src, const Resampling& how, bool huge) {
  const Extent& size = src.extent();
  return {src.type(), how.bilinear, huge, size.width, size.height, how.replicate, how.rounds_down};
}

Gather sampling_at(const Image& src, const Resampling& how,
                   const std::function<Located(const Sampling&, const Values& guides)>& find) {
  const Blend blend(src.type(), src.arithmetic().register_bits);
  Gather kind;
  kind.side = how.bilinear ? 2 : 1;
  kind.locate = [=](const Values& guides, bool huge) -> Values {
    const Located at = find(sampling_of(src, how, huge), guides);
    if (!how.bilinear) return {at.x, at.y, cast(Halide::UInt(src.type().bits()), at.is_outside)};
    const auto has_second = [&](const Expr& extent) { return huge ? clamp(extent - 1, 0, 1) : 1; };
    const BlendWeights weights = blend.weights(at.across, at.down, has_second(src.extent().width),
                                               has_second(src.extent().height));
    return {at.x, at.y, weights.across, weights.down, weights.coverage};
  };
  kind.blend = [=](const Values& at, const Values& block, const Expr& border) {
    if (!how.bilinear) return select(at[0] != 0, border, block[0]);
    return blend.sample({block[0], block[1], block[2], block[3]}, border, {at[0], at[1], at[2]});
  };
  for (const Expr& value : how.border_value) kind.border.push_back(cast(src.type(), value));
  return kind;
}

Gather::Interior bilinear_inside(const Image& src, const Resampling& how) {
  const Blend blend(src.type(), src.arithmetic().register_bits);
  const auto locate = [=](const Values& maps) -> Values {
    const Located at = locate_inside(sampling_of(src, how, false), maps[0], maps[1]);
    return {at.x, at.y, blend.weight(at.across), blend.weight(at.down)};
  };
  const auto sample = [=](const Values& at, const Values& block) {
    return blend.sample({block[0], block[1], block[2], block[3]}, at[0], at[1]);
  };
  return {locate, sample, !how.replicate};
}

}  // namespace

Image remap(const Image& src, const Image& map_x, const Image& map_y, const Resampling& how) {
  const auto find = [](const Sampling& sampling, const Values& maps) {
    return locate(sampling, maps[0], maps[1]);
  };
  Gather kind = sampling_at(src, how, find);
  // A 16-bit blend with the border value rounds, even at full coverage.
  if (how.bilinear && src.type().bits() != 16) kind.interior = bilinear_inside(src, how);
  return gather(src, {map_x, map_y}, kind);
}

Image remap_or_follow_plan(const Image& src, const Image& map_x, const Image& map_y,
                           const std::vector<Image>& plan, const Expr& planned,
                           const Resampling& how) {
  std::vector<Image> guides = {map_x, map_y};
  guides.insert(guides.end(), plan.begin(), plan.end());
  const auto find = [=](const Sampling& sampling, const Values& values) {
    const Located stored = unpacked(sampling, {values.begin() + 2, values.end()});
    Located at = locate(sampling, values[0], values[1]);
    for (const auto field :
         {&Located::x, &Located::y, &Located::is_outside, &Located::across, &Located::down}) {
      if ((at.*field).defined()) at.*field = branch(planned, stored.*field, at.*field);
    }
    return at;
  };
  return gather(src, guides, sampling_at(src, how, find));
}

}  // namespace sylvite::gen
