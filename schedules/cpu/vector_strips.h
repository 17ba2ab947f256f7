// Strips of interleaved channels, by whole vectors. Rows must have a step's elements or more.
#pragma once

#include "schedules/fused/filter_lines.h"

namespace sylvite::gen {

// A schedule's proposal. No result depends on it.
struct StripBlocking {
  Halide::Target target;
  int cache_bytes;    // For a strip's lines.
  int task_elements;  // The fewest that make a task worth starting.

  int vector_bytes() const { return target.natural_vector_size(Halide::UInt(8)); }
};

Expr worthwhile_tasks(const FilterJob& job, const StripBlocking& blocking);
FilterRunner by_vectors(Code& code, const FilterJob& job, const StripBlocking& blocking);

}  // namespace sylvite::gen
