// Prints the best ISA, and how many threads a large call takes by default. It uses OpenMP, as the
// programs do whose threads OpenMP binds.
#include <sylvite/sylvite.h>

#include <filesystem>
#include <iostream>
#include <vector>

// Declared here, since clang-tidy has no omp.h. It returns 0 if threads are not bound.
extern "C" int omp_get_proc_bind();

namespace sv = sylvite;

int main() try {
  const std::vector<uint8_t> pixels(size_t{4096} * 4096);
  const auto result = sv::sum(sv::image(pixels.data(), {4096, 4096}));
  if (!result) throw std::runtime_error(result.status().message());
  sv::Isa best = sv::Isa::baseline;
  for (const sv::Isa isa : {sv::Isa::avx2, sv::Isa::avx512, sv::Isa::avx512_vnni}) {
    if (sv::is_supported(isa)) best = isa;
  }
  const std::filesystem::directory_iterator tasks("/proc/self/task");
  std::cout << name(best) << " on " << std::distance(begin(tasks), end(tasks)) << " threads, "
            << (omp_get_proc_bind() == 0 ? "free" : "bound") << "\n";
} catch (const std::exception& error) {
  std::cout << error.what() << "\n";
  return 1;
}
