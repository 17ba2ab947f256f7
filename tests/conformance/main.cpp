// Runs every cases.jsonl under a folder through the public API, on each back end that can run.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <iostream>

#include "conformance/case.h"
#include "ptx_emulator/record.h"

namespace sylvite::test {
namespace {

namespace fs = std::filesystem;

struct Tally {
  int passed = 0;
  int failed = 0;
};

void run_everywhere(const nlohmann::json& line, const fs::path& folder) {
  for (const Backend& backend : all_backends()) {
    if (!backend.available()) continue;
    for (const Placement placement : kPlacements) {
      try {
        CaseRun run(line, folder, backend, placement);
        if (!check_statistic(run) && !check_reduction(run) && !check_filter(run) &&
            !check_pool(run) && !check_pointwise(run) && !check_geometry(run) &&
            !check_frames(run) && !check_window(run))
          throw std::runtime_error("unknown op or norm");
        run.finish();
      } catch (const std::exception& error) {
        throw std::runtime_error(line.value("name", "") + " (" + backend.name + ", " +
                                 name(placement) + "): " + error.what());
      }
    }
  }
}

// `--op norm` covers both forms; `--op norm_diff` only the cases with a second image.
bool is_wanted(const nlohmann::json& line, const std::vector<std::string>& ops) {
  const std::string op = line.at("op");
  const bool difference = op == "norm" && line.at("inputs").contains("other");
  return ops.empty() || std::any_of(ops.begin(), ops.end(), [&](const std::string& wanted) {
           return wanted == op || (difference && wanted == "norm_diff");
         });
}

void run_file(const fs::path& file, const std::vector<std::string>& ops, Tally& tally) {
  std::ifstream stream(file);
  std::string text;
  for (int number = 1; std::getline(stream, text); ++number) {
    if (text.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const nlohmann::json line = nlohmann::json::parse(text);
      if (!is_wanted(line, ops)) continue;
      run_everywhere(line, file.parent_path());
      ++tally.passed;
    } catch (const std::exception& error) {
      std::cout << "FAIL " << file.string() << ":" << number << "\t" << error.what() << "\n";
      ++tally.failed;
    }
  }
}

int run_folder(const fs::path& folder, const std::vector<std::string>& ops) {
  bool any_backend = false;
  for (const Backend& backend : all_backends()) {
    any_backend = any_backend || backend.available();
    const bool is_emulated = backend.device.is_cuda() && ptx::find_record() != nullptr;
    const std::string running = is_emulated ? "running on the emulator" : "running";
    std::cout << backend.name << ": "
              << (backend.available() ? running : "skipped: " + backend.why_unavailable) << "\n";
  }
  if (!any_backend) throw std::runtime_error("no back end can run");

  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().filename() == "cases.jsonl") files.insert(entry.path());
  }
  Tally tally;
  for (const fs::path& file : files) run_file(file, ops, tally);
  if (tally.passed + tally.failed == 0) {
    throw std::runtime_error("no case" + std::string(ops.empty() ? "" : " of those ops") +
                             " in any cases.jsonl under " + folder.string());
  }
  std::cout << tally.passed << " passed, " << tally.failed << " failed\n";
  return tally.failed == 0 ? 0 : 1;
}

}  // namespace
}  // namespace sylvite::test

int main(int argc, char** argv) try {
  CLI::App app("Runs conformance cases on every back end that this machine has.");
  std::string folder;
  std::vector<std::string> ops;
  app.add_option("folder", folder, "Searched for cases.jsonl files")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--op", ops, "Only these ops")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform([](const std::string& op) { return CLI::detail::to_lower(op); });
  CLI11_PARSE(app, argc, argv);
  return sylvite::test::run_folder(folder, ops);
} catch (const std::exception& error) {
  std::cerr << "conformance: " << error.what() << "\n";
  return 2;
}
