#pragma once

#include "sylvite/context.h"

namespace sylvite::detail {

// In which each thread takes its share. A second pass starts backwards on what is still in cache.
enum class TaskOrder { forwards, backwards };

// Runs task(closure, i) for each i in [0, count), as the context asks. A single task, or a call
// that finds the pool in use, runs on the calling thread alone. Other threads run their tasks in
// the default floating-point mode.
void run_tasks(const Context& context, int count, ParallelFor::Task task, void* closure,
               TaskOrder order = TaskOrder::forwards);

// Whether run_tasks() might use a second thread.
bool may_use_threads(const Context& context);

}  // namespace sylvite::detail
