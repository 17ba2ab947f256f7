#pragma once

#include "pipelines/recipe.h"
#include "property/dice.h"
#include "support/backend.h"

namespace sylvite::test {

// Every node's pixels or values, with random inputs, by the library's calls one after another.
struct Unfused {
  // Of the two sizes that inputs may have.
  Unfused(const Recipe& recipe, const std::array<Shape, 2>& sizes, const Backend& backend,
          Dice& dice);

  std::vector<Pixels> results;
  std::vector<Pixels> tables;  // For each node; most are empty.
  double number;
};

}  // namespace sylvite::test
