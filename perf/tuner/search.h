// The search: one knob at a time, from the incumbent, for as long as some change wins.
#pragma once

#include <chrono>

#include "tuner/candidates.h"
#include "tuner/course.h"
#include "tuner/examiner.h"

namespace sylvite::tuner {

using Clock = std::chrono::steady_clock;

// Saves each winner to `out` as it is found.
void search(const Subject& subject, const Candidates& candidates, const Examiner& examiner,
            const Course& course, Clock::time_point deadline, const std::filesystem::path& out);

// Builds what a search on another machine is likeliest to want.
void build_ahead(const Subject& subject, const Candidates& candidates, Clock::time_point deadline);

// Checks the answers with the knobs at their least, at their most, and at both in turn.
void check_extremes(const Subject& subject, const Candidates& candidates, const Examiner& examiner);

}  // namespace sylvite::tuner
