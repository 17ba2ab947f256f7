// Inspects a 12-bit line scan of 40,000 rows, a band at a time, in a few megabytes: it corrects the
// sensor, aligns the scan with a golden image, and counts the pixels that differ by more than a
// speck. With --cuda, it does so on the GPU, and gives the same count.
#include <sylvite/custom/inspect_band.h>
#include <sylvite/sylvite.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace sv = sylvite;

namespace {

constexpr int kWidth = 256, kRows = 40'000, kBandRows = 1000;
// A band is read with this many rows on each side, for the warp and the opening to reach into.
constexpr int kOverlap = 8, kReadRows = kBandRows + 2 * kOverlap;
// The web lies a little to the right, drifts as it runs, and is early.
constexpr double kRight = 1.5, kDrift = 1e-4, kDown = 2;
constexpr double kLevel = 300;

void require(const sv::Status& status) {
  if (status) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::exit(1);
}

// These stand in for a sensor's calibration, a golden image and a camera.
int dark_at(int x) {
  return 90 + x % 7;
}

double gain_at(int x) {
  return 1 + std::abs(x - kWidth / 2) / 640.0;
}

double golden_at(double x, double y) {
  return 2000 + 4 * std::abs(x - 100) + 3 * std::abs(std::remainder(y, 500));
}

double scanned_at(int x, int y) {
  const bool is_speck = x == 40 && y % 777 == 0;
  const bool is_scratch = x >= 120 && x < 126 && y >= 36'990 && y < 37'020;
  const double light =
      golden_at(x - kRight - kDrift * (y - kDown), y - kDown) * (is_speck || is_scratch ? 0.5 : 1);
  return dark_at(x) + light / gain_at(x);
}

// Rows from `top` on, on the device.
template <class T, class Formula>
void load(const sv::MutableImageView& band, int top, Formula value_at) {
  std::vector<T> pixels(size_t{kWidth} * kReadRows);
  for (int y = 0; y < kReadRows; ++y) {
    for (int x = 0; x < kWidth; ++x) pixels[y * kWidth + x] = static_cast<T>(value_at(x, top + y));
  }
  require(sv::copy(sv::image(pixels.data(), {.width = kWidth, .height = kReadRows}), band));
}

}  // namespace

int main(int argc, char** argv) {
  const bool on_cuda = argc == 2 && std::string_view(argv[1]) == "--cuda";
  if (argc > 1 && !on_cuda)
    require({sv::StatusCode::invalid_argument, "usage: sylvite_inspect_scan [--cuda]"});
  const auto band_of = [&](sv::Type type) {
    auto made =
        sv::Image::allocate(type, {.width = kWidth,
                                   .height = kReadRows,
                                   .device = on_cuda ? sv::Device::cuda() : sv::Device::cpu()});
    require(made.status());
    return std::move(made).value();
  };
  sv::Image raw = band_of(sv::Type::u16), golden = band_of(sv::Type::u16),
            dark = band_of(sv::Type::u16), gain = band_of(sv::Type::f32),
            marks = band_of(sv::Type::u8);
  load<uint16_t>(dark.view(), 0, [](int x, int) { return dark_at(x); });
  load<float>(gain.view(), 0, [](int x, int) { return gain_at(x); });

  int64_t marked = 0;
  for (int top = -kOverlap; top + kOverlap < kRows; top += kBandRows) {
    load<uint16_t>(raw.view(), top, scanned_at);
    load<uint16_t>(golden.view(), top, golden_at);
    require(sv::custom::inspect_band(raw.view(), dark.view(), gain.view(), golden.view(), kDrift,
                                     kRight + kDrift * top, kDown, kLevel, marks.view()));
    const auto count = sv::count_non_zero(marks.view().region({0, kOverlap, kWidth, kBandRows}));
    require(count.status());
    marked += count.value();
  }
  std::printf("%s: %lld pixels of %d rows are defects\n", marked > 0 ? "reject" : "accept",
              static_cast<long long>(marked), kRows);
}
