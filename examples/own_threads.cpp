// Runs Sylvite's work on the program's OpenMP threads. With oneTBB, the body of run_on_openmp() is
// tbb::parallel_for(0, count, [&](int i) { task(closure, i); }).
#include <sylvite/sylvite.h>

#include <cstdio>
#include <vector>

namespace sv = sylvite;

namespace {

void run_on_openmp(void* tasks_run, int count, sv::ParallelFor::Task task, void* closure) {
  *static_cast<int*>(tasks_run) += count;
#pragma omp parallel for
  for (int i = 0; i < count; ++i) task(closure, i);
}

}  // namespace

int main() {
  const std::vector<uint8_t> pixels(size_t{1920} * 1080, 3);
  int tasks_run = 0;
  const sv::Context context{.parallel_for = {run_on_openmp, &tasks_run}};
  const auto total =
      sv::sum(sv::image(pixels.data(), {.width = 1920, .height = 1080}), {}, context);
  if (!total) {
    std::fprintf(stderr, "%s\n", total.status().message());
    return 1;
  }
  std::printf("the sum is %.0f, from %d tasks on OpenMP\n", total.value()[0], tasks_run);
}
