// A kernel to tune, as cmake/describe_kernels.cmake describes it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sylvite::tuner {

struct Knob {
  std::string name;
  int value = 0;  // The incumbent's.
  int preset = 0;
  int least = 0;
  int most = 0;
};

// A value for each of a subject's knobs.
using Settings = std::vector<int>;

struct Subject {
  std::string name, isa, family;
  std::string tool, arguments;  // The generator's.
  std::vector<Knob> knobs;
  std::filesystem::path plan = {};  // A pipeline's, beside the list of kernels.

  std::string id() const { return name + "." + isa; }
  bool is_pipeline() const { return family == "pipeline"; }
  Settings settings(int Knob::* field) const;
  bool allows(const Settings& settings) const;
  // Such as "rows = 2, task_kib = 64": those that differ from the preset or from the incumbent.
  std::string describe(const Settings& settings) const;
};

std::vector<Subject> read_subjects(const std::filesystem::path& path);

}  // namespace sylvite::tuner
