// What an expression, or a stage's formula, reads beside the stage's inputs.
#pragma once

#include <set>
#include <string>

#include "generators/pipeline/image.h"

namespace sylvite::pipeline {

// The names of its free variables, and of the buffers, Funcs and impure functions that it calls.
std::set<std::string> names_read_by(const Halide::Expr& value);
// The slots of those that are numbers, tables or statistics.
std::set<int> slots_read_by(const gen::Image& stage);

}  // namespace sylvite::pipeline
