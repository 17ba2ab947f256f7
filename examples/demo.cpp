// Prints the statistics of a picture.
#include <sylvite/sylvite.h>

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <string>

#include "picture.h"

namespace sv = sylvite;

namespace {

// Runs a stage several times, prints its best time and the ISA that it used, and returns its
// result.
template <class Stage>
auto timed(const char* label, Stage stage) {
  sv::Isa isa = sv::Isa::baseline;
  const sv::Context context{.observer = {[](void* user, const sv::KernelInfo& kernel) {
                                           *static_cast<sv::Isa*>(user) = kernel.isa;
                                         },
                                         &isa}};
  auto best = std::chrono::duration<double, std::micro>::max();
  for (int run = 1;; ++run) {
    const auto start = std::chrono::steady_clock::now();
    auto result = stage(context);
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    if (run == 10) {
      std::printf("%s: %.1f us on %s\n", label, best.count(), sv::name(isa));
      return result;
    }
  }
}

sv::Status print_statistics(const sv::ImageView& frame) {
  const auto moments = timed("mean_std_dev", [&](const sv::Context& context) {
    return sv::mean_std_dev(frame, {}, context);
  });
  if (!moments) return moments.status();
  const auto [mean, std_dev] = moments.value();
  for (int channel = 0; channel < mean.size(); ++channel) {
    std::printf("  channel %d: mean %.3f, deviation %.3f\n", channel, mean[channel],
                std_dev[channel]);
  }

  if (frame.channels() > 1) {
    const auto range = timed(
        "min_max", [&](const sv::Context& context) { return sv::min_max(frame, {}, context); });
    if (range) std::printf("  min %g, max %g\n", range.value().min, range.value().max);
    return range.status();
  }
  const auto found = timed("min_max_loc", [&](const sv::Context& context) {
    return sv::min_max_loc(frame, {}, context);
  });
  if (!found) return found.status();
  const auto [min, max, min_at, max_at] = found.value();
  std::printf("  min %g at (%" PRId64 ", %" PRId64 "), max %g at (%" PRId64 ", %" PRId64 ")\n", min,
              min_at.x, min_at.y, max, max_at.x, max_at.y);
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 2) {
    std::fprintf(stderr, "usage: %s [PNG or JPEG file]\n", argv[0]);
    return 2;
  }
  const std::string source = argc == 2 ? argv[1] : "test chart";
  const auto picture = argc == 2 ? read_picture(source) : draw_test_chart();
  if (!picture) {
    std::fprintf(stderr, "cannot read %s: %s\n", source.c_str(), picture.status().message());
    return 1;
  }
  const sv::ImageView frame = picture.value().view();
  std::printf("%s: %" PRId64 "x%" PRId64 ", %" PRId64 " channel%s of %s\n", source.c_str(),
              frame.width(), frame.height(), frame.channels(), frame.channels() == 1 ? "" : "s",
              sv::name(frame.type()));
  const sv::Status status = print_statistics(frame);
  if (!status) std::fprintf(stderr, "%s\n", status.message());
  return status ? 0 : 1;
}
