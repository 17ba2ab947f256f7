#include "tuner/examiner.h"

#include <map>

#include "property/trial.h"

namespace sylvite::tuner {
namespace {

constexpr size_t kWanted = 16;
constexpr uint32_t kMostSeeds = 100000;

// The seeds looked at so far on one back end, by the kernels that they reach.
struct Survey {
  uint32_t next = 0;
  std::map<std::string, std::vector<uint32_t>> seeds;
};

}  // namespace

Examiner::Examiner(const Subject& subject, const test::Backend& backend)
    : subject_(subject), backend_(backend) {
  static std::map<std::string, Survey> surveys;
  Survey& survey = surveys[backend.name];
  const std::vector<uint32_t>& found = survey.seeds[subject.id()];
  for (; found.size() < kWanted && survey.next < kMostSeeds; ++survey.next) {
    test::Stage stage(backend.device, survey.next, false);
    for (const std::string& id :
         kernels_behind([&] { test::make_trial(survey.next).run(stage, backend.context()); })) {
      if (survey.seeds[id].size() < 4 * kWanted) survey.seeds[id].push_back(survey.next);
    }
  }
  seeds_ = found;
}

void Examiner::check(EntryPoint candidate) const {
  substitute(subject_.name, candidate);
  for (const uint32_t seed : seeds_) {
    const std::string fault = test::judge(seed, backend_.device, backend_.context()).fault;
    if (!fault.empty()) throw std::runtime_error("wrong answer: " + fault);
  }
}

}  // namespace sylvite::tuner
