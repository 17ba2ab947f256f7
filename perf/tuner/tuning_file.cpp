#include "tuner/tuning_file.h"

#include <unistd.h>

#include <fstream>
#include <regex>

namespace sylvite::tuner {

namespace fs = std::filesystem;

void check_writable(const fs::path& path) {
  const fs::path file = fs::weakly_canonical(fs::absolute(path));
  const bool can_replace =
      !fs::exists(file) || (fs::is_regular_file(file) && access(file.c_str(), R_OK | W_OK) == 0);
  if (!can_replace || access(file.parent_path().c_str(), W_OK) != 0)
    throw std::runtime_error("cannot write " + path.string());
}

void save_line(const fs::path& path, const std::string& id, const std::string& settings) {
  const std::string mark = "  # tuned";
  const fs::path file = fs::weakly_canonical(fs::absolute(path));
  std::string text, line_end = "\n";
  bool has_format = false;
  std::ifstream old(file, std::ios::binary);
  for (std::string line; std::getline(old, line);) {
    if (!line.empty() && line.back() == '\r') line_end = "\r\n";
    has_format = has_format || std::regex_search(line, std::regex("(^|\r)[^#]*format[ \t:=]*1",
                                                                  std::regex::icase));
    if (line.rfind(id + ":", 0) != 0 || line.find(mark) == std::string::npos)
      text += line + (old.eof() ? line_end : "\n");
  }
  if (!has_format) text += "format 1" + line_end;
  if (!settings.empty()) text += id + ": " + settings + mark + line_end;

  const fs::path draft = file.string() + ".draft" + std::to_string(getpid());
  if (!(std::ofstream(draft, std::ios::binary) << text << std::flush)) {
    fs::remove(draft);
    throw std::runtime_error("cannot write " + path.string());
  }
  if (fs::exists(file)) fs::permissions(draft, fs::status(file).permissions());
  fs::rename(draft, file);
}

}  // namespace sylvite::tuner
