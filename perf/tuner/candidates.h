// A candidate is a kernel compiled ahead of time, as the build would, into a shared object.
#pragma once

#include "tuner/subject.h"

namespace sylvite::tuner {

// Empty where candidates come ready-made.
struct Tools {
  std::filesystem::path generators, renames;
  std::string objcopy, linker;
};

class Candidates {
 public:
  Candidates(const Subject& subject, const std::filesystem::path& folder, Tools tools);

  // Builds it, if there are tools, and returns its file.
  std::filesystem::path provide(const Settings& settings) const;
  // The same for several at once.
  std::vector<std::filesystem::path> provide_all(const std::vector<Settings>& all) const;
  bool are_ready_made() const { return tools_.generators.empty(); }
  std::vector<Settings> in_folder() const;

 private:
  const Subject& subject_;
  std::filesystem::path folder_;
  Tools tools_;
};

}  // namespace sylvite::tuner
