// The benchmark cases on which two versions of a kernel race.
#pragma once

#include <list>
#include <optional>

#include "case.h"
#include "support/backend.h"
#include "support/cuda_stream.h"
#include "tuner/subject.h"
#include "tuner/substitution.h"

namespace sylvite::tuner {

struct RaceResult {
  double speedup = 1;  // The challenger's, in the median round.
  double noise = 0;    // That median's standard error, as a fraction.

  bool is_win() const { return speedup > 1 + std::max(0.02, 2 * noise); }
};

class Course {
 public:
  // With no size: 1920x1080, and the networks' own layers. With no threads: one, and all.
  // With `sweeps`: calls of the sweep, if any reach the kernel.
  Course(const Subject& subject, const test::Backend& backend, std::optional<test::Shape> size,
         int threads, bool sweeps);

  const std::vector<std::string>& names() const { return names_; }
  // Throws if the two give different results at full size, beyond rounding.
  void compare(EntryPoint holder, EntryPoint challenger) const;
  RaceResult race(EntryPoint holder, EntryPoint challenger, int rounds) const;
  // Whether a race is decided by the emulator's counts, for want of a GPU.
  bool is_counted() const;

 private:
  double seconds_to_issue(EntryPoint entry) const;

  const Subject& subject_;
  std::optional<test::CudaStream> stream_;
  Image scratch_;
  std::vector<Context> contexts_;
  std::list<perf::Workload> workloads_;
  std::vector<std::string> names_;
};

}  // namespace sylvite::tuner
