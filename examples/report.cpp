#include "report.h"

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>

namespace sv = sylvite;

namespace {

template <class T>
sv::Status keep(const sv::Result<T>& result, T& value) {
  if (result) value = result.value();
  return result.status();
}

sv::Status print_range(const sv::ImageView& frame) {
  sv::MinMax range = {};
  const sv::Status status = timed("min_max", [&](const sv::Context& context) {
    return keep(sv::min_max(frame, {}, context), range);
  });
  if (status) std::printf("  min %g, max %g\n", range.min, range.max);
  return status;
}

sv::Status print_located_range(const sv::ImageView& frame) {
  sv::MinMaxLoc found = {};
  const sv::Status status = timed("min_max_loc", [&](const sv::Context& context) {
    return keep(sv::min_max_loc(frame, {}, context), found);
  });
  if (!status) return status;
  std::printf("  min %g at (%" PRId64 ", %" PRId64 "), max %g at (%" PRId64 ", %" PRId64 ")\n",
              found.min, found.min_at.x, found.min_at.y, found.max, found.max_at.x, found.max_at.y);
  return {};
}

}  // namespace

sv::Status timed(const char* label, const std::function<sv::Status(const sv::Context&)>& stage) {
  sv::Isa isa = sv::Isa::baseline;
  const auto note_isa = [](void* user, const sv::KernelInfo& kernel) {
    *static_cast<sv::Isa*>(user) = kernel.isa;
  };
  const sv::Context context{.observer = {note_isa, &isa}};
  auto best = std::chrono::duration<double, std::micro>::max();
  for (int run = 0; run < 10; ++run) {
    const auto start = std::chrono::steady_clock::now();
    if (auto status = stage(context); !status) return status;
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  std::printf("%s: %.1f us on %s\n", label, best.count(), sv::name(isa));
  return {};
}

sv::Status print_statistics(const sv::ImageView& frame) {
  sv::MeanStdDev moments;
  const sv::Status status = timed("mean_std_dev", [&](const sv::Context& context) {
    return keep(sv::mean_std_dev(frame, {}, context), moments);
  });
  if (!status) return status;
  for (int channel = 0; channel < moments.mean.size(); ++channel) {
    std::printf("  channel %d: mean %.3f, deviation %.3f\n", channel, moments.mean[channel],
                moments.std_dev[channel]);
  }
  return frame.channels() > 1 ? print_range(frame) : print_located_range(frame);
}
