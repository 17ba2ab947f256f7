#include "tuner/search.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <map>
#include <random>
#include <thread>

#include "tuner/tuning_file.h"

namespace sylvite::tuner {
namespace {

constexpr int kFirstRounds = 7;
constexpr int kSecondRounds = 21;

// The values worth trying from `now`, the likeliest first.
std::vector<int> steps_from(const Knob& knob, int now) {
  const int base = now > 0 ? now : knob.preset > 0 ? knob.preset : std::max(knob.most / 32, 2);
  std::vector<int> wanted = {knob.preset, base,    base * 2, base / 2, knob.least == 0 ? 0 : now,
                             base * 4,    base / 4};
  if (knob.most <= 16) wanted.insert(wanted.end(), {base + 1, base - 1, base * 3 / 2, base * 3});
  std::vector<int> steps;
  for (const int value : wanted) {
    const int step = std::clamp(value, knob.least, knob.most);
    if (step != now && std::count(steps.begin(), steps.end(), step) == 0) steps.push_back(step);
  }
  return steps;
}

// Every knob's likeliest step comes before any knob's second.
std::vector<Settings> neighbours_of(const Subject& subject, const Settings& settings) {
  std::vector<Settings> neighbours;
  for (size_t rank = 0; rank < 12; ++rank) {
    for (size_t i = 0; i < settings.size(); ++i) {
      const std::vector<int> steps = steps_from(subject.knobs[i], settings[i]);
      if (rank < steps.size()) neighbours.emplace_back(settings)[i] = steps[rank];
    }
  }
  return neighbours;
}

std::vector<Settings> choices_after(const Subject& subject, const Candidates& candidates,
                                    const Settings& best) {
  if (!candidates.are_ready_made()) return neighbours_of(subject, best);
  std::vector<Settings> choices;
  for (const Settings& ready : candidates.in_folder()) {
    if (subject.allows(ready)) choices.push_back(ready);
  }
  return choices;
}

// Builds a candidate on each core, and only while nothing is being timed.
class Workshop {
 public:
  explicit Workshop(const Candidates& candidates) : candidates_(candidates) {}

  // If it has to build that one, it builds those that follow too.
  std::filesystem::path first_of(const std::vector<Settings>& wanted) {
    if (built_.count(wanted.front()) == 0) {
      const size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, kMostBuilds);
      std::vector<Settings> batch;
      for (const Settings& one : wanted) {
        if (batch.size() < cores && built_.try_emplace(one).second) batch.push_back(one);
      }
      const auto files = candidates_.provide_all(batch);
      for (size_t i = 0; i < batch.size(); ++i) built_[batch[i]] = files[i];
    }
    return built_[wanted.front()];
  }

 private:
  static constexpr unsigned kMostBuilds = 8;  // Each takes a few hundred megabytes.

  const Candidates& candidates_;
  std::map<Settings, std::filesystem::path> built_;
};

size_t hash_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return std::hash<std::string>()(std::string(std::istreambuf_iterator<char>(file), {}));
}

void report(const Subject& subject, const Settings& settings, const RaceResult& result,
            const char* verdict) {
  const std::string text = subject.describe(settings);
  std::printf("  %.2fx +-%.2f  %-9s %s\n", result.speedup, result.noise, verdict,
              text.empty() ? "the presets" : text.c_str());
  std::fflush(stdout);
}

}  // namespace

void search(const Subject& subject, const Candidates& candidates, const Examiner& examiner,
            const Course& course, Clock::time_point deadline, const std::filesystem::path& out) {
  const Settings start = subject.settings(&Knob::value);
  Workshop workshop(candidates);
  std::vector<Settings> wanted = choices_after(subject, candidates, start);
  wanted.insert(wanted.begin(), start);
  const std::filesystem::path first_file = workshop.first_of(wanted);
  const EntryPoint first = load(first_file);
  Settings best = start;
  EntryPoint holder = first;
  std::set<Settings> tried = {start};
  std::set<size_t> programs = {hash_of(first_file)};  // Many settings give the same code.
  while (Clock::now() < deadline) {
    wanted = choices_after(subject, candidates, best);
    const auto is_tried = [&](const Settings& one) { return tried.count(one) > 0; };
    wanted.erase(std::remove_if(wanted.begin(), wanted.end(), is_tried), wanted.end());
    if (wanted.empty()) break;
    const Settings next = *tried.insert(wanted.front()).first;
    const std::filesystem::path file = workshop.first_of(wanted);
    if (!programs.insert(hash_of(file)).second) continue;
    const EntryPoint challenger = load(file);
    examiner.check(challenger);
    course.compare(holder, challenger);
    RaceResult result = course.race(holder, challenger, kFirstRounds);
    if (result.speedup > 1.01) result = course.race(holder, challenger, kSecondRounds);
    report(subject, next, result, result.is_win() ? "kept" : "");
    if (!result.is_win()) continue;
    best = next;
    holder = challenger;
    save_line(out, subject.id(), subject.describe(best));
  }
  if (best == start) return;
  const RaceResult overall = course.race(first, holder, 2 * kSecondRounds);
  report(subject, best, overall, overall.is_win() ? "confirmed" : "withdrawn");
  if (!overall.is_win()) save_line(out, subject.id(), subject.describe(start));
}

void build_ahead(const Subject& subject, const Candidates& candidates, Clock::time_point deadline) {
  const Settings start = subject.settings(&Knob::value);
  std::vector<Settings> wanted = neighbours_of(subject, start);
  std::mt19937 random(1);
  for (size_t i = 0, singles = wanted.size(); i < singles; ++i) {
    const std::vector<Settings> further = neighbours_of(subject, wanted[random() % singles]);
    wanted.push_back(further[random() % further.size()]);
  }
  wanted.insert(wanted.begin(), start);
  Workshop workshop(candidates);
  do {
    workshop.first_of(wanted);
    wanted.erase(wanted.begin());
  } while (!wanted.empty() && Clock::now() < deadline);
  std::printf("  %zu candidates\n", candidates.in_folder().size());
}

void check_extremes(const Subject& subject, const Candidates& candidates,
                    const Examiner& examiner) {
  for (const unsigned at_most : {0U, ~0U, 0x55U, 0xaaU}) {
    Settings settings;
    for (const Knob& knob : subject.knobs)
      settings.push_back((at_most >> settings.size() & 1) != 0 ? knob.most : knob.least);
    std::printf("  %s\n", subject.describe(settings).c_str());
    std::fflush(stdout);
    examiner.check(load(candidates.provide(settings)));
  }
}

}  // namespace sylvite::tuner
