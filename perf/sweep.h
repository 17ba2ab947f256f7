// Calls drawn at random from all that the ops offer, weighted as users make them, so that no kernel
// can be fitted to them.
#pragma once

#include "case.h"
#include "property/dice.h"

namespace sylvite::perf {

// One call of a seed's sweep. It depends on nothing else, so it can be repeated alone.
Case drawn_case(uint32_t seed, int index);

// Each family draws its own calls, beside its listed ones.
Case draw_statistic(test::Dice& dice);
Case draw_reduce(test::Dice& dice);
Case draw_normalize(test::Dice& dice);
Case draw_integral(test::Dice& dice);
Case draw_remap(test::Dice& dice);
Case draw_convolve(test::Dice& dice);
Case draw_pointwise(test::Dice& dice);
Case draw_resize(test::Dice& dice);
Case draw_geometry(test::Dice& dice);
Case draw_colour(test::Dice& dice);
Case draw_preprocess(test::Dice& dice);
Case draw_filter(test::Dice& dice);
Case draw_image_pool(test::Dice& dice);
Case draw_layer_pool(test::Dice& dice);

// From `least` to `most`, with each doubling as likely as the next.
int draw_by_octave(test::Dice& dice, int least, int most);
// One of those offered.
Type draw_type(test::Dice& dice, const std::vector<Type>& offered);
// A photograph-like image of 32 to 4096 pixels a side, which may be a region of a wider one.
Input draw_input(test::Dice& dice, Type type, int most_channels);
// Cuts rows off, so that a call of this many operations for each element lasts well under a second.
void limit_work(Input& input, int64_t operations);

}  // namespace sylvite::perf
