#include "tuner/examiner.h"

#include <map>

#include "property/trial.h"

namespace sylvite::tuner {
namespace {

constexpr size_t kWanted = 16;
constexpr uint32_t kFirstRounds = 100, kMostRounds = 50000;

// The rounds of one kind of trial that have been looked at on one back end, by the kernels reached.
struct Survey {
  uint32_t rounds = 0;
  std::map<std::string, std::vector<uint32_t>> seeds;

  void look_further(uint32_t kind, const test::Backend& backend) {
    const uint32_t seed = rounds++ * test::kSeedsInRound + kind;
    test::Stage stage(backend.device, seed, false);
    for (const std::string& id :
         kernels_behind([&] { test::make_trial(seed).run(stage, backend.context()); })) {
      if (seeds[id].size() < 4 * kWanted) seeds[id].push_back(seed);
    }
  }

  // Such as reduce_down_u8 and reduce_along_f32.
  bool reaches_one_like(const std::string& name) const {
    const std::string word = name.substr(0, name.find('_') + 1);
    const auto found = seeds.lower_bound(word);
    return found != seeds.end() && found->first.rfind(word, 0) == 0;
  }
};

}  // namespace

// Some kernels serve few calls, so the search keeps to the kinds that reach their like.
Examiner::Examiner(const Subject& subject, const test::Backend& backend)
    : subject_(subject), backend_(backend) {
  static std::map<std::pair<std::string, uint32_t>, Survey> surveys;
  std::vector<uint32_t> kinds;
  for (uint32_t kind = 0; kind < test::trial_kinds().size() && !subject.is_pipeline(); ++kind) {
    Survey& survey = surveys[{backend.name, kind}];
    while (survey.rounds < kFirstRounds) survey.look_further(kind, backend);
    if (survey.reaches_one_like(subject.name)) kinds.push_back(kind);
  }
  for (uint32_t rounds = kFirstRounds; rounds <= kMostRounds && seeds_.size() < kWanted;
       rounds += kFirstRounds) {
    seeds_.clear();
    for (const uint32_t kind : kinds) {
      Survey& survey = surveys[{backend.name, kind}];
      while (survey.rounds < rounds) survey.look_further(kind, backend);
      const auto found = survey.seeds.find(subject.id());
      if (found != survey.seeds.end())
        seeds_.insert(seeds_.end(), found->second.begin(), found->second.end());
    }
  }
}

void Examiner::check(EntryPoint candidate) const {
  substitute(subject_.name, candidate);
  for (const uint32_t seed : seeds_) {
    const std::string fault = test::judge(seed, backend_.device, backend_.context()).fault;
    if (!fault.empty()) throw std::runtime_error("wrong answer: " + fault);
  }
}

}  // namespace sylvite::tuner
