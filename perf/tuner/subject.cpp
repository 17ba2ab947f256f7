#include "tuner/subject.h"

#include <fstream>
#include <nlohmann/json.hpp>

namespace sylvite::tuner {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Knob, name, value, preset, least, most)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, name, isa, family, tool, arguments, knobs)

Settings Subject::settings(int Knob::* field) const {
  Settings values;
  for (const Knob& knob : knobs) values.push_back(knob.*field);
  return values;
}

bool Subject::allows(const Settings& settings) const {
  for (size_t i = 0; i < knobs.size(); ++i) {
    if (settings[i] < knobs[i].least || settings[i] > knobs[i].most) return false;
  }
  return true;
}

std::string Subject::describe(const Settings& settings) const {
  std::string text;
  for (size_t i = 0; i < knobs.size(); ++i) {
    if (settings[i] == knobs[i].preset && settings[i] == knobs[i].value) continue;
    text += (text.empty() ? "" : ", ") + knobs[i].name + " = " + std::to_string(settings[i]);
  }
  return text;
}

std::vector<Subject> read_subjects(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::vector<Subject> subjects = nlohmann::json::parse(file);
  for (Subject& subject : subjects)
    subject.plan = std::filesystem::absolute(path).replace_filename("plan.so");
  return subjects;
}

}  // namespace sylvite::tuner
