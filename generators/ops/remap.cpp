#include "generators/ops/remap.h"

#include "generators/ops/blend.h"
#include "generators/pipeline/expressions.h"

namespace sylvite::gen {
namespace {

Sampling sampling_of(const Image& src, const Resampling& how) {
  const Extent& size = src.extent();
  return {src.type(), how.bilinear, true, size.width, size.height, how.replicate, how.rounds_down};
}

Expr sampled(const Image& src, const Resampling& how, const Located& at, const Sampler& sampler) {
  const Expr border = cast(src.type(), mux(sampler.channel, how.border_value));
  if (!how.bilinear) return select(at.is_outside, border, sampler.source(at.x, at.y));

  // Along an extent of 1, both taps are the same pixel.
  const Expr right = clamp(src.extent().width - 1, 0, 1);
  const Expr below = clamp(src.extent().height - 1, 0, 1);
  const Blend blend(src.type(), src.arithmetic().register_bits);
  return blend.sample(
      {sampler.source(at.x, at.y), sampler.source(at.x + right, at.y),
       sampler.source(at.x, at.y + below), sampler.source(at.x + right, at.y + below)},
      border, blend.weights(at.across, at.down, right, below));
}

}  // namespace

Image remap(const Image& src, const Image& map_x, const Image& map_y, const Resampling& how) {
  return gather(src, {map_x, map_y}, {[=](const Sampler& sampler) {
                  const Located at =
                      locate(sampling_of(src, how), sampler.guides[0], sampler.guides[1]);
                  return sampled(src, how, at, sampler);
                }});
}

Image remap_or_follow_plan(const Image& src, const Image& map_x, const Image& map_y,
                           const std::vector<Image>& plan, const Expr& planned,
                           const Resampling& how) {
  std::vector<Image> guides = {map_x, map_y};
  guides.insert(guides.end(), plan.begin(), plan.end());
  const auto formula = [=](const Sampler& sampler) {
    const Sampling sampling = sampling_of(src, how);
    const Located stored = unpacked(sampling, {sampler.guides.begin() + 2, sampler.guides.end()});
    Located at = locate(sampling, sampler.guides[0], sampler.guides[1]);
    for (const auto field :
         {&Located::x, &Located::y, &Located::is_outside, &Located::across, &Located::down}) {
      if ((at.*field).defined()) at.*field = branch(planned, stored.*field, at.*field);
    }
    return sampled(src, how, at, sampler);
  };
  return gather(src, guides, {formula});
}

}  // namespace sylvite::gen
