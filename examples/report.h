// How the examples time a stage and print statistics.
#pragma once

#include <sylvite/sylvite.h>

#include <functional>

// Runs a stage several times, and prints its best time and the ISA that it used.
sylvite::Status timed(const char* label,
                      const std::function<sylvite::Status(const sylvite::Context&)>& stage);

// Each channel's mean and deviation, and the extremes.
sylvite::Status print_statistics(const sylvite::ImageView& frame);
