// The two folds behind mean_std_dev. Each gives the mean, and then the deviation.
#pragma once

#include "generators/pipeline/fold.h"

namespace sylvite::gen {

std::shared_ptr<Fold> make_exact_moments(const FoldInput& input);
std::shared_ptr<Fold> make_pivoted_moments(const FoldInput& input);

}  // namespace sylvite::gen
