// Which cores the process may use, and how many threads a call gets by default.
#pragma once

#include <sched.h>

namespace sylvite::detail {

constexpr int kMaxThreads = 256;
constexpr const char* kThreadsVariable = "SYLVITE_THREADS";

cpu_set_t process_affinity();

// What the variable held at the first call: 0 if nothing, and negative if it was not a count.
int threads_in_environment();

// The tightest CPU quota of a process's control groups, in cores rounded up, or kMaxThreads if
// there is none. The arguments are /proc/self/cgroup and /sys/fs/cgroup, but for tests.
int cores_in_quota(const char* membership_file, const char* mount);

int default_threads();

}  // namespace sylvite::detail
