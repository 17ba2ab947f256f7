// Whole-image statistics.
//
//   Types      u8, s8, u16, s16, s32, f32, f64
//   Channels   1 to 4; min_max_loc and count_non_zero take 1
//   Mask       optional: u8, one channel, the image's size and device; non-zero selects
//
// Each op has two forms. op() returns its result, and on CUDA waits for the stream. op_into()
// writes it to `out`, a dense f64 view on the image's device with exactly as many elements as there
// are values, and does not wait. docs/ops.md gives the accuracy of each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

struct StatisticsOptions {
  std::optional<ImageView> mask = {};
};

enum class Norm { inf, l1, l2 };

struct NormOptions {
  Norm norm = Norm::l2;
  std::optional<ImageView> mask = {};
};

// A value for each of an image's channels.
class PerChannel {
 public:
  PerChannel() = default;
  PerChannel(const double* values, int count) : count_(count < 4 ? count : 4) {
    for (int i = 0; i < count_; ++i) values_[static_cast<size_t>(i)] = values[i];
  }

  int size() const { return count_; }
  double operator[](int channel) const { return values_[static_cast<size_t>(channel)]; }
  const double* begin() const { return values_.data(); }
  const double* end() const { return values_.data() + count_; }

 private:
  std::array<double, 4> values_ = {};
  int count_ = 0;
};

struct Point {
  int64_t x = 0;
  int64_t y = 0;

  friend bool operator==(Point a, Point b) { return a.x == b.x && a.y == b.y; }
  friend bool operator!=(Point a, Point b) { return !(a == b); }
};

struct MinMax {
  double min;
  double max;
};

struct MinMaxLoc {
  double min;
  double max;
  Point min_at;
  Point max_at;
};

struct MeanStdDev {
  PerChannel mean;
  PerChannel std_dev;
};

// The sum of each channel's values, magnitudes or squares. `out`: a value for each channel.
Result<PerChannel> sum(const ImageView& src, const StatisticsOptions& options = {},
                       const Context& context = {});
Status sum_into(const ImageView& src, const MutableImageView& out,
                const StatisticsOptions& options = {}, const Context& context = {});

Result<PerChannel> abs_sum(const ImageView& src, const StatisticsOptions& options = {},
                           const Context& context = {});
Status abs_sum_into(const ImageView& src, const MutableImageView& out,
                    const StatisticsOptions& options = {}, const Context& context = {});

Result<PerChannel> sqr_sum(const ImageView& src, const StatisticsOptions& options = {},
                           const Context& context = {});
Status sqr_sum_into(const ImageView& src, const MutableImageView& out,
                    const StatisticsOptions& options = {}, const Context& context = {});

// The norm, over all channels, of an image or of the difference of two. `out`: one value.
Result<double> norm(const ImageView& src, const NormOptions& options = {},
                    const Context& context = {});
Status norm_into(const ImageView& src, const MutableImageView& out, const NormOptions& options = {},
                 const Context& context = {});

Result<double> norm_diff(const ImageView& src, const ImageView& other,
                         const NormOptions& options = {}, const Context& context = {});
Status norm_diff_into(const ImageView& src, const ImageView& other, const MutableImageView& out,
                      const NormOptions& options = {}, const Context& context = {});

// The extremes over all channels, skipping NaN; 0 and 0 if there is nothing else. `out`: min, max.
Result<MinMax> min_max(const ImageView& src, const StatisticsOptions& options = {},
                       const Context& context = {});
Status min_max_into(const ImageView& src, const MutableImageView& out,
                    const StatisticsOptions& options = {}, const Context& context = {});

// The same, with the first place of each in row-major order, or (-1, -1).
// `out`: min, max, min x, min y, max x, max y.
Result<MinMaxLoc> min_max_loc(const ImageView& src, const StatisticsOptions& options = {},
                              const Context& context = {});
Status min_max_loc_into(const ImageView& src, const MutableImageView& out,
                        const StatisticsOptions& options = {}, const Context& context = {});

// NaN and subnormals count; -0 does not. `out`: one value.
Result<int64_t> count_non_zero(const ImageView& src, const StatisticsOptions& options = {},
                               const Context& context = {});
Status count_non_zero_into(const ImageView& src, const MutableImageView& out,
                           const StatisticsOptions& options = {}, const Context& context = {});

// The deviation divides by N. With nothing selected, both are 0. `out`: the means, then the
// deviations.
Result<MeanStdDev> mean_std_dev(const ImageView& src, const StatisticsOptions& options = {},
                                const Context& context = {});
Status mean_std_dev_into(const ImageView& src, const MutableImageView& out,
                         const StatisticsOptions& options = {}, const Context& context = {});

}  // namespace sylvite
