// The whole-image statistics. An absent mask selects every pixel.
#pragma once

#include "generators/pipeline/fold.h"
#include "sylvite/statistics.h"

namespace sylvite::gen {

// A result for each channel.
Statistic sum(const Image& src, const Image& mask = {});
Statistic abs_sum(const Image& src, const Image& mask = {});
Statistic sqr_sum(const Image& src, const Image& mask = {});
Statistic mean_std_dev(const Image& src, const Image& mask = {});

// A result over all channels.
Statistic norm(const Image& src, Norm kind, const Image& mask = {});
Statistic norm_diff(const Image& src, const Image& other, Norm kind, const Image& mask = {});
Statistic min_max(const Image& src, const Image& mask = {});

// For one channel.
Statistic min_max_loc(const Image& src, const Image& mask = {});
Statistic count_non_zero(const Image& src, const Image& mask = {});

}  // namespace sylvite::gen
