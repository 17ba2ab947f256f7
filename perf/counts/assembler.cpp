#include "counts/assembler.h"

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <regex>

namespace sylvite::perf {
namespace {

constexpr int kInstructionBytes = 16;

std::string output_of(const std::string& command) {
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): our own tools.
  std::string text;
  for (int c = 0; pipe != nullptr && (c = std::fgetc(pipe)) != EOF;) text += static_cast<char>(c);
  if (pipe == nullptr || pclose(pipe) != 0) throw std::runtime_error(command + " failed: " + text);
  return text;
}

int number_in(const std::string& text, const std::string& pattern) {
  std::smatch found;
  if (!std::regex_search(text, found, std::regex(pattern)))
    throw std::runtime_error("cannot find '" + pattern + "' in: " + text);
  return std::stoi(found[1]);
}

}  // namespace

MachineCode Assembler::code_of(const ptx::CountedLaunch& launch) {
  const auto [entry, is_new] = known_.try_emplace({launch.module, launch.kernel});
  if (is_new) entry->second = assemble(launch);
  return entry->second;
}

MachineCode Assembler::assemble(const ptx::CountedLaunch& launch) const {
  const std::string stem =
      std::filesystem::temp_directory_path() / ("sylvite-" + std::to_string(getpid()));
  const std::string source = stem + ".ptx", code = stem + ".cubin";
  std::ofstream(source) << launch.module;
  const std::string report =
      output_of("'" + ptxas_.string() + "' -v -arch=" + architecture_ + " -e '" + launch.kernel +
                "' -o '" + code + "' '" + source + "' 2>&1 && size -A '" + code + "'");
  std::filesystem::remove(source);
  std::filesystem::remove(code);
  return {number_in(report, R"(\n\.text\.\S+ +(\d+))") / kInstructionBytes,
          number_in(report, R"(Used (\d+) registers)")};
}

}  // namespace sylvite::perf
