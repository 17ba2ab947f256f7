#include "tuner/candidates.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <iterator>
#include <sstream>

namespace sylvite::tuner {
namespace {

void run(std::vector<std::string> command) {
  std::vector<char*> words(command.size() + 1);
  std::transform(command.begin(), command.end(), words.begin(),
                 [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ) == 0)
    waitpid(child, &status, 0);
  if (status != 0) throw std::runtime_error(command[0] + " failed");
}

template <class T>
std::vector<T> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<T>(stream), {}};
}

}  // namespace

Candidates::Candidates(const Subject& subject, const std::filesystem::path& folder, Tools tools)
    : subject_(subject),
      folder_(std::filesystem::absolute(folder / subject.id())),
      tools_(std::move(tools)) {
  if (!are_ready_made()) std::filesystem::create_directories(folder_);
}

std::filesystem::path Candidates::provide(const Settings& settings) const {
  std::string stem;
  std::vector<std::string> generate = words_of<std::string>(subject_.arguments);
  for (size_t i = 0; i < settings.size(); ++i) {
    stem += (i > 0 ? "_" : "") + std::to_string(settings[i]);
    generate.push_back(subject_.knobs[i].name + "=" + std::to_string(settings[i]));
  }
  std::filesystem::path library = folder_ / (stem + ".so");
  if (are_ready_made()) return library;

  const std::filesystem::path object = folder_ / (stem + ".o");
  generate.insert(generate.begin(), {tools_.generators / subject_.tool, "-f", "candidate", "-n",
                                     stem, "-e", "object", "-o", folder_});
  run(generate);
  run({tools_.objcopy, "--redefine-syms=" + tools_.renames.string(),
       "--keep-global-symbol=candidate_argv", object});
  run({tools_.linker, "-shared", "-s", "-o", library, object});
  std::filesystem::remove(object);
  return library;
}

std::vector<std::filesystem::path> Candidates::provide_all(const std::vector<Settings>& all) const {
  std::vector<std::future<std::filesystem::path>> builds;
  builds.reserve(all.size());
  for (const Settings& settings : all)
    builds.push_back(std::async(std::launch::async, [&] { return provide(settings); }));
  std::vector<std::filesystem::path> files;
  files.reserve(all.size());
  for (auto& build : builds) files.push_back(build.get());
  return files;
}

std::vector<Settings> Candidates::in_folder() const {
  std::vector<Settings> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    std::string stem = entry.path().stem();
    std::replace(stem.begin(), stem.end(), '_', ' ');
    const Settings settings = words_of<int>(stem);
    if (settings.size() == subject_.knobs.size()) found.push_back(settings);
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace sylvite::tuner
