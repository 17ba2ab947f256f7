// Shares a call's bands of rows among threads, where each band is a launch of its own on a CPU.
#pragma once

#include <algorithm>

#include "core/failure.h"
#include "core/kernel.h"
#include "core/thread_pool.h"
#include "sylvite/view.h"

namespace sylvite::detail {

inline char* row_of(const ImageView& view, int64_t y) {
  return static_cast<char*>(const_cast<void*>(view.data())) + y * view.row_bytes();
}

// `run` takes a call and a band's number. A task has at least `least_in_task` bands.
template <class Run>
Status run_bands(const Call& call, int64_t bands, int64_t least_in_task, const Run& run) {
  constexpr int64_t kMostTasks = 256;
  if (call.context.warm_up) return {};
  SYLVITE_TRY(run(call, 0));

  Context alone = call.context;
  alone.threads = 1;
  alone.observer = {};  // It is told on the calling thread only.
  const int64_t rest = bands - 1, tasks = std::clamp<int64_t>(rest / least_in_task, 1, kMostTasks);
  auto share = [&](int task) {
    // A CPU kernel that has run once cannot fail.
    for (int64_t band = 1 + rest * task / tasks; band <= rest * (task + 1) / tasks; ++band)
      static_cast<void>(run(Call{call.op, alone, call.device}, band));
  };
  if (rest > 0)
    run_tasks(
        call.context, static_cast<int>(tasks),
        [](void* each, int task) { (*static_cast<decltype(&share)>(each))(task); }, &share);
  return {};
}

}  // namespace sylvite::detail
