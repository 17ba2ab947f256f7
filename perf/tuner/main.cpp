// ./dev tune runs this, with the list of kernels and the tools. A folder that it exported needs
// neither.
#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "tuner/search.h"
#include "tuner/tuning_file.h"

namespace sylvite::tuner {
namespace {

struct Options {
  std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::filesystem::path out;
  Tools tools;
  std::optional<test::Shape> size;
  std::vector<std::string> kept;
  int threads = 0;
  double seconds = 300;
  bool sweeps = false;
  bool only_builds = false;
  bool checks_extremes = false;
};

const test::Backend* backend_for(const Subject& subject) {
  for (const test::Backend& backend : test::all_backends()) {
    if (backend.name == subject.isa && backend.available()) return &backend;
  }
  return nullptr;
}

// Returns why it could not, if so.
std::string work_on(const Subject& subject, const Options& options, Clock::duration time) {
  const Candidates candidates(subject, options.folder, options.tools);
  if (options.only_builds) {
    build_ahead(subject, candidates, Clock::now() + time);
    return "";
  }
  const test::Backend& backend = *backend_for(subject);
  const Examiner examiner(subject, backend);
  if (!examiner.has_cases()) return "no reference case reaches it";
  if (options.checks_extremes) {
    check_extremes(subject, candidates, examiner);
    return "";
  }
  const Course course(subject, backend, options.size, options.threads, options.sweeps);
  if (course.names().empty()) return "no case of this size reaches it";
  for (const std::string& name : course.names()) std::cout << "  on " << name << "\n" << std::flush;
  if (course.is_counted())
    std::cout << "  with no GPU, candidates are ranked by the emulator's counts, and not timed\n";
  search(subject, candidates, examiner, course, Clock::now() + time, options.out);
  return "";
}

// Narrows the range of each knob that matches to its present value.
void keep_knobs(const std::string& pattern, std::vector<Subject>& subjects) {
  bool matched = false;
  for (Subject& subject : subjects) {
    for (Knob& knob : subject.knobs) {
      if (fnmatch(pattern.c_str(), knob.name.c_str(), FNM_CASEFOLD) != 0) continue;
      knob.least = knob.most = knob.value;
      matched = true;
    }
  }
  if (!matched)
    throw std::runtime_error("--keep '" + pattern +
                             "' matches no knob of these kernels; ./dev knobs lists them");
}

int run(const Options& options) {
  if (!options.out.empty()) check_writable(options.out);
  std::vector<Subject> listed = read_subjects(options.folder / "kernels.json");
  for (const std::string& pattern : options.kept) keep_knobs(pattern, listed);
  std::vector<Subject> subjects;
  std::copy_if(listed.begin(), listed.end(), std::back_inserter(subjects),
               [&](const Subject& subject) {
                 return options.only_builds || backend_for(subject) != nullptr;
               });
  if (subjects.empty())
    throw std::runtime_error("this machine can run none of the kernels that match");
  if (subjects.size() < listed.size()) {
    std::cout << "skipped " << listed.size() - subjects.size()
              << " kernels that this machine cannot run\n";
  }
  const auto end = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                      std::chrono::duration<double>(options.seconds));
  size_t done = 0;
  for (size_t i = 0; i < subjects.size(); ++i) {
    if (i > 0 && Clock::now() > end && !options.checks_extremes && !options.only_builds) {
      std::cout << "out of time, with " << subjects.size() - i
                << " kernels left; raise --seconds, or narrow the pattern\n";
      break;
    }
    std::cout << "[" << i + 1 << "/" << subjects.size() << "] " << subjects[i].id() << "\n"
              << std::flush;
    const Clock::duration share = (end - Clock::now()) / static_cast<int>(subjects.size() - i);
    const std::string obstacle =
        work_on(subjects[i], options, std::max<Clock::duration>(share, std::chrono::seconds(3)));
    substitute("", nullptr);
    if (obstacle.empty()) ++done;
    if (!obstacle.empty()) std::cout << "  skipped: " << obstacle << "\n";
  }
  if (!options.out.empty() && done > 0) save_line(options.out, "", "");
  return done == 0 || (options.checks_extremes && done < subjects.size()) ? 1 : 0;
}

int parse_and_run(int argc, char** argv) {
  Options options;
  CLI::App app("Searches for the knobs that make kernels fastest on this machine.");
  auto* goal = app.add_option_group("Goal");
  goal->add_option("--out", options.out, "The tuning file to write, or to add to");
  goal->add_flag("--build-only", options.only_builds, "Only build candidates, for another machine");
  goal->add_flag("--check-extremes", options.checks_extremes,
                 "Only check the answers at the knobs' extremes");
  goal->require_option(1);
  app.add_option_function<std::string>(
      "--size", [&](const std::string& text) { options.size = perf::parse_size(text); },
      "The images' WIDTHxHEIGHT");
  app.add_flag("--sweep", options.sweeps, "On calls of many sizes and windows, drawn at random")
      ->excludes("--size");
  app.add_option("--seconds", options.seconds, "For all the kernels together")
      ->check(CLI::Range(1.0, 1e6))
      ->capture_default_str();
  app.add_option("--threads", options.threads, "Tune for this many, rather than for one and all")
      ->check(CLI::Range(1, 256));
  app.add_option("--keep", options.kept, "Leave the knobs that match these patterns as they are")
      ->delimiter(',');
  auto* build = app.add_option_group("Set by ./dev tune");
  build->add_option("--folder", options.folder, "Of kernels.json and the candidates");
  build->add_option("--generators", options.tools.generators);
  build->add_option("--renames", options.tools.renames);
  build->add_option("--objcopy", options.tools.objcopy);
  build->add_option("--linker", options.tools.linker);
  CLI11_PARSE(app, argc, argv);
  return run(options);
}

}  // namespace
}  // namespace sylvite::tuner

int main(int argc, char** argv) try {
  return sylvite::tuner::parse_and_run(argc, argv);
} catch (const std::exception& error) {
  std::cerr << "tune: " << error.what() << "\n";
  return 2;
}
