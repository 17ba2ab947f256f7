// Checks a candidate against the references, on random calls that reach its kernel.
#pragma once

#include "support/backend.h"
#include "tuner/subject.h"
#include "tuner/substitution.h"

namespace sylvite::tuner {

class Examiner {
 public:
  Examiner(const Subject& subject, const test::Backend& backend);

  // A pipeline has no reference, so only the course compares its candidates, with its incumbent.
  bool has_cases() const { return !seeds_.empty() || subject_.is_pipeline(); }
  // Throws if an answer is wrong.
  void check(EntryPoint candidate) const;

 private:
  const Subject& subject_;
  const test::Backend& backend_;
  std::vector<uint32_t> seeds_;
};

}  // namespace sylvite::tuner
