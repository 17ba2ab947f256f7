#include "support/backend.h"

#include <mutex>
#include <set>

namespace sylvite::test {
namespace {

std::mutex record_mutex;
std::set<std::string> record;

void note_kernel(void*, const KernelInfo& kernel) {
  const std::lock_guard lock(record_mutex);
  record.insert(std::string(kernel.name) + "." +
                (kernel.device.is_cuda() ? "cuda" : name(kernel.isa)));
}

std::vector<Backend> find_backends() {
#ifdef __aarch64__
  const std::vector<Isa> isas = {Isa::baseline, Isa::neon_dot};
#else
  const std::vector<Isa> isas = {Isa::baseline, Isa::avx2, Isa::avx512, Isa::avx512_vnni};
#endif
  std::vector<Backend> backends;
  for (const Isa isa : isas) {
    const char* why = is_supported(isa) ? "" : "this processor lacks it";
    if (SYLVITE_CPU) backends.push_back({name(isa), Device::cpu(), isa, why});
  }
  const Result<Image> probe = Image::allocate(Type::u8, {1, 1, 1, 0, Device::cuda()});
  backends.push_back({"cuda", Device::cuda(), Isa::best,
                      SYLVITE_CUDA ? probe.status().message() : "built without SYLVITE_CUDA"});
  return backends;
}

}  // namespace

Context Backend::context() const {
  Context context;
  context.max_isa = isa;
  context.observer.notify = note_kernel;
  return context;
}

const std::vector<Backend>& all_backends() {
  static const std::vector<Backend> backends = find_backends();
  return backends;
}

const Backend& cuda_backend() {
  return all_backends().back();
}

std::vector<std::string> kernels_run() {
  const std::lock_guard lock(record_mutex);
  return {record.begin(), record.end()};
}

}  // namespace sylvite::test
