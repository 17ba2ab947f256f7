// Runs an op without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <sylvite/context.h>
#include <unistd.h>

#include <tuple>

namespace sylvite::python {

// The stream, the number of threads, and whether only to check the arguments.
using Run = std::tuple<uintptr_t, int, bool>;

class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  // Before 3.14, an exiting Python ends a daemon thread that asks for the GIL by unwinding its
  // stack, which would abort the process here. The thread waits for the end instead.
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

template <class Call>
auto released(const Run& run, Call call) {
  Context context;
  context.stream = reinterpret_cast<void*>(std::get<0>(run));
  context.threads = std::get<1>(run);
  context.warm_up = std::get<2>(run);
  const WithoutGil without_gil;
  return call(context);
}

}  // namespace sylvite::python
