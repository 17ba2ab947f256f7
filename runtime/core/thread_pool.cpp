#include "core/thread_pool.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "core/cores.h"
#include "core/float_mode.h"

namespace sylvite::detail {
namespace {

// The default can be far less than a kernel needs. The program's thread-local data comes out of it
// too, and pages that are never touched cost nothing.
constexpr size_t kLeastWorkerStack = size_t{2} << 20;
// Waking a thread takes about as long as a 1080p statistic, so a worker watches for the next op of
// a pipeline for this long before it sleeps.
constexpr std::chrono::microseconds kWatchTime{200};

void relax() {
#ifdef __aarch64__
  asm volatile("yield");
#else
  __builtin_ia32_pause();
#endif
}

// The program's signals are for its own threads. A fault is not: it is raised on the thread that
// caused it, and if blocked there it kills the process without running the program's handler.
sigset_t signals_blocked_in_workers() {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    sigdelset(&blocked, fault);
  return blocked;
}

bool start_thread(pthread_t& thread, void* (*body)(void*), void* argument) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return false;
  size_t default_stack = 0;
  pthread_attr_getstacksize(&attributes, &default_stack);
  pthread_attr_setstacksize(&attributes, std::max(default_stack, kLeastWorkerStack));
  const sigset_t blocked = signals_blocked_in_workers();
  sigset_t previous;
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  const bool started = pthread_create(&thread, &attributes, body, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  return started;
}

int in_order(TaskOrder order, int index, int first, int end) {
  return order == TaskOrder::forwards ? index : end - 1 - (index - first);
}

enum State : int { kIdle, kAsleep, kOffered, kWorking, kDismissed };

// Seat 0 is the caller's. A seat starts on the same tasks in each call, whose data its core may
// still have cached, and then helps the others.
struct alignas(128) Seat {
  std::atomic<int> state{kIdle};
  std::atomic<int> next_task{0};
  int first_task = 0;
  int end_task = 0;
  pthread_t thread{};

  void set_and_wake(State wanted) {
    if (state.exchange(wanted) == kAsleep) syscall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1);
  }

  // Returns false once dismissed.
  bool wait_for_work() {
    auto bedtime = std::chrono::steady_clock::now() + kWatchTime;
    for (;;) {
      int seen = state.load(std::memory_order_relaxed);
      if (seen == kDismissed) return false;
      if (seen == kOffered && state.compare_exchange_strong(seen, kWorking)) return true;
      if (seen == kAsleep) {
        syscall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, kAsleep, nullptr);
        bedtime = std::chrono::steady_clock::now() + kWatchTime;
      } else if (seen == kIdle && std::chrono::steady_clock::now() > bedtime) {
        state.compare_exchange_strong(seen, kAsleep);
      }
      relax();
    }
  }

  // The caller never waits for a worker that has not started.
  void withdraw_or_await() {
    int offered = kOffered;
    if (state.compare_exchange_strong(offered, kIdle)) return;
    for (int spins = 0; state.load(std::memory_order_acquire) == kWorking; ++spins) {
      spins < 2000 ? relax() : static_cast<void>(sched_yield());
    }
  }
};

class ThreadPool {
 public:
  // Returns false, having done nothing, if the pool is in use or has shut down.
  bool try_run(int threads, int count, ParallelFor::Task task, void* closure, TaskOrder order) {
    if (in_use_.exchange(true, std::memory_order_acquire)) return false;
    while (workers_ + 1 < threads && start_worker()) {
    }
    seats_in_job_ = std::min(threads, workers_ + 1);
    task_ = task;
    closure_ = closure;
    order_ = order;
    for (int i = 0; i < seats_in_job_; ++i) {
      seats_[i].first_task = share_start(i, count);
      seats_[i].next_task.store(seats_[i].first_task, std::memory_order_relaxed);
      seats_[i].end_task = share_start(i + 1, count);
    }
    for (int i = 1; i < seats_in_job_; ++i) seats_[i].set_and_wake(kOffered);
    work(0);
    for (int i = 1; i < seats_in_job_; ++i) seats_[i].withdraw_or_await();
    in_use_.store(false, std::memory_order_release);
    return true;
  }

  static ThreadPool& instance() {
    static ThreadPool pool;  // Constant-initialized and never destroyed, so safe at any time.
    return pool;
  }

 private:
  int share_start(int seat, int count) const {
    return static_cast<int>(int64_t{count} * seat / seats_in_job_);
  }

  void work(int own_seat) {
    for (int i = 0; i < seats_in_job_; ++i) {
      Seat& seat = seats_[(own_seat + i) % seats_in_job_];
      while (seat.next_task.load(std::memory_order_relaxed) < seat.end_task) {
        const int index = seat.next_task.fetch_add(1, std::memory_order_relaxed);
        if (index < seat.end_task)
          task_(closure_, in_order(order_, index, seat.first_task, seat.end_task));
      }
    }
  }

  static void* worker_main(void* own_seat) {
    ThreadPool& pool = instance();
    Seat& seat = *static_cast<Seat*>(own_seat);
    const DefaultFloatMode float_mode;  // A thread starts in the mode of the one that made it.
    const cpu_set_t allowed = process_affinity();
    sched_setaffinity(0, sizeof allowed, &allowed);
    while (seat.wait_for_work()) {
      pool.work(static_cast<int>(&seat - pool.seats_.data()));
      seat.state.store(kIdle, std::memory_order_release);
    }
    return nullptr;
  }

  bool start_worker() {
    if (!hooks_installed_) {
      hooks_installed_ = true;
      pthread_atfork(nullptr, nullptr, [] { instance().forget_workers(); });
      std::atexit([] { instance().shut_down(); });  // Also runs on dlclose.
    }
    Seat& seat = seats_[workers_ + 1];
    seat.state.store(kIdle);
    if (!start_thread(seat.thread, worker_main, &seat)) return false;
    pthread_setname_np(seat.thread, "sylvite");
    ++workers_;
    return true;
  }

  // A forked child has none of its parent's threads.
  void forget_workers() {
    workers_ = 0;
    in_use_.store(false);
  }

  // Leaves the pool in use for good, so that any later call runs on its own thread.
  void shut_down() {
    // Only exit() gets here during a call, perhaps from a signal handler on one of the call's own
    // threads, which could then never finish. The workers end with the process.
    if (in_use_.exchange(true)) return;
    for (int i = 1; i <= workers_; ++i) seats_[i].set_and_wake(kDismissed);
    for (int i = 1; i <= workers_; ++i) pthread_join(seats_[i].thread, nullptr);
  }

  std::atomic<bool> in_use_{false};
  bool hooks_installed_ = false;
  int workers_ = 0;
  int seats_in_job_ = 0;
  ParallelFor::Task task_ = nullptr;
  void* closure_ = nullptr;
  TaskOrder order_ = TaskOrder::forwards;
  std::array<Seat, kMaxThreads> seats_;
};

int thread_limit(const Context& context) {
  return context.threads > 0 ? context.threads : default_threads();
}

// The caller's threads may be in any floating-point mode.
void run_on_callers_threads(const ParallelFor& loop, int count, ParallelFor::Task task,
                            void* closure) {
  std::pair job(task, closure);
  const auto in_default_mode = [](void* opaque, int index) {
    const DefaultFloatMode float_mode;
    const auto& [own_task, own_closure] = *static_cast<decltype(job)*>(opaque);
    own_task(own_closure, index);
  };
  loop.run(loop.user, count, in_default_mode, &job);
}

}  // namespace

bool may_use_threads(const Context& context) {
  return context.parallel_for.run != nullptr ? context.threads != 1 : thread_limit(context) > 1;
}

void run_tasks(const Context& context, int count, ParallelFor::Task task, void* closure,
               TaskOrder order) {
  if (count > 1 && context.threads != 1) {
    if (context.parallel_for.run != nullptr) {
      run_on_callers_threads(context.parallel_for, count, task, closure);
      return;
    }
    const int threads = std::min({thread_limit(context), count, kMaxThreads});
    if (threads > 1 && ThreadPool::instance().try_run(threads, count, task, closure, order)) return;
  }
  for (int i = 0; i < count; ++i) task(closure, in_order(order, i, 0, count));
}

}  // namespace sylvite::detail
