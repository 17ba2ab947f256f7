#include "core/cores.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace sylvite::detail {
namespace {

// Calls may not use the heap, so paths and the kernel's small files are held in these.
using Text = std::array<char, PATH_MAX>;

// Empty if the file cannot be read.
Text contents_of(const char* path) {
  Text text = {};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return text;
  if (read(file, text.data(), text.size() - 1) < 0) text[0] = '\0';
  close(file);
  return text;
}

// A group with no quota has "max" in version 2 of the interface, and -1 in version 1.
int cores_of_group(const char* mount, bool is_version_1, std::string_view group) {
  const auto setting = [&](const char* name) {
    Text path;
    std::snprintf(path.data(), path.size(), "%s%s%.*s/%s", mount, is_version_1 ? "/cpu" : "",
                  static_cast<int>(group.size()), group.data(), name);
    return contents_of(path.data());
  };
  const Text limit = setting(is_version_1 ? "cpu.cfs_quota_us" : "cpu.max");
  char* rest = nullptr;
  const long quota = std::strtol(limit.data(), &rest, 10);
  if (quota <= 0) return kMaxThreads;
  const long period =
      std::strtol(is_version_1 ? setting("cpu.cfs_period_us").data() : rest, nullptr, 10);
  return period > 0 ? static_cast<int>(std::min<long>((quota - 1) / period + 1, kMaxThreads))
                    : kMaxThreads;
}

// Removes and returns what comes before the first `separator`, or else all of it.
std::string_view take_until(char separator, std::string_view& text) {
  std::string_view taken = text;
  taken.remove_suffix(text.size() - std::min(text.find(separator), text.size()));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

bool lists_cpu(std::string_view controllers) {
  while (!controllers.empty()) {
    if (take_until(',', controllers) == "cpu") return true;
  }
  return false;
}

// By its file's name, since a Python module's copy is not among the program's global symbols.
void* loaded_openmp_library() {
  static std::atomic<void*> library{nullptr};
  if (library != nullptr) return library;
  const auto note_if_openmp = [](dl_phdr_info* object, size_t, void* found) {
    for (const char* name : {"/libgomp", "/libomp", "/libiomp"}) {
      if (std::strstr(object->dlpi_name, name) == nullptr) continue;
      return std::snprintf(static_cast<char*>(found), sizeof(Text), "%s", object->dlpi_name);
    }
    return 0;
  };
  Text path;
  if (dl_iterate_phdr(note_if_openmp, path.data()) > 0)
    library = dlopen(path.data(), RTLD_LAZY | RTLD_NOLOAD);
  return library;
}

// Told to bind its threads, OpenMP pins the main one to a "place". Its places together are the
// cores that the process had before that.
void undo_openmp_binding(cpu_set_t& allowed) {
  static const bool may_bind =
      std::getenv("OMP_PROC_BIND") != nullptr || std::getenv("OMP_PLACES") != nullptr ||
      std::getenv("GOMP_CPU_AFFINITY") != nullptr || std::getenv("KMP_AFFINITY") != nullptr;
  static const long online = may_bind ? sysconf(_SC_NPROCESSORS_ONLN) : 0;
  void* library = CPU_COUNT(&allowed) < online ? loaded_openmp_library() : nullptr;
  if (library == nullptr) return;
  const auto places = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
  const auto size_of = reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
  const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(library, "omp_get_place_proc_ids"));
  if (places == nullptr || size_of == nullptr || list == nullptr) return;

  cpu_set_t all = {};
  bool is_on_a_place = false;
  for (int place = 0; place < places() && size_of(place) <= CPU_SETSIZE; ++place) {
    std::array<int, CPU_SETSIZE> cores;
    list(place, cores.data());
    cpu_set_t own = {};
    for (int i = 0; i < size_of(place); ++i) CPU_SET(cores[i], &own);
    is_on_a_place = is_on_a_place || CPU_EQUAL(&own, &allowed);
    CPU_OR(&all, &all, &own);
  }
  if (is_on_a_place) allowed = all;
}

}  // namespace

// The main thread's, because the calling thread may be pinned while the process is not.
cpu_set_t process_affinity() {
  cpu_set_t allowed = {};
  sched_getaffinity(getpid(), sizeof allowed, &allowed);
  undo_openmp_binding(allowed);
  return allowed;
}

int threads_in_environment() {
  static const int count = [] {
    const char* text = std::getenv(kThreadsVariable);
    if (text == nullptr) return 0;
    char* rest = nullptr;
    const long number = std::strtol(text, &rest, 10);
    const bool is_count = number >= 0 && std::strspn(rest, " \t\r\n") == std::strlen(rest);
    return is_count ? static_cast<int>(std::min<long>(number, kMaxThreads)) : -1;
  }();
  return count;
}

int cores_in_quota(const char* membership_file, const char* mount) {
  const Text membership = contents_of(membership_file);
  int cores = kMaxThreads;
  for (std::string_view lines = membership.data(); !lines.empty();) {
    std::string_view group = take_until('\n', lines);  // ID:CONTROLLERS:PATH
    take_until(':', group);
    const std::string_view controllers = take_until(':', group);
    if (!controllers.empty() && !lists_cpu(controllers)) continue;
    // Each ancestor's quota holds too. A container may see only its own group, as the root.
    for (;; group.remove_suffix(group.size() - group.rfind('/'))) {
      cores = std::min(cores, cores_of_group(mount, !controllers.empty(), group));
      if (group.find('/') == std::string_view::npos) break;
    }
  }
  return cores;
}

int default_threads() {
  if (threads_in_environment() > 0) return threads_in_environment();
  static const int quota = cores_in_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  const cpu_set_t allowed = process_affinity();
  return std::min(CPU_COUNT(&allowed), quota);
}

}  // namespace sylvite::detail
