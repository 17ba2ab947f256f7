// judge() holds each call that takes a fast path against the same call of the definition. This
// makes sure that it has met every row of every table.
#include <gtest/gtest.h>

#include "paths/convolve_filter_paths.h"
#include "paths/move_paths.h"
#include "paths/pool_paths.h"
#include "paths/reduce_paths.h"
#include "paths/remap_paths.h"
#include "paths/resize_paths.h"
#include "paths/statistics_paths.h"
#include "property/op_trials.h"
#include "reference/statistics.h"
#include "support/backend_test.h"
#include "support/path_watch.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

using Names = std::set<std::string>;

Names paths_of(const Backend& backend) {
  const Names only_on_cuda = {"pool/unaligned_stride1", "pool/unaligned_stride2",
                              "pool/wide_windows",      "pool/larger_windows",
                              "pool/sliding_windows",   "mean_std_dev/three_channels",
                              "convolve/factored"};
  Names names = only_on_cuda;
  if (backend.device.is_cuda()) {
    names.insert({"statistics/one_channel", "mean_std_dev/even_channels", "reduce/one_channel",
                  "remap/fixed_channels", "pool/small_windows_stride1",
                  "pool/small_windows_stride2", "pool/as_dilation", "pool/as_box_blur",
                  "convolve/as_box_blur", "convolve/as_separable"});
    return names;
  }
  const auto add = [&](const auto& table) {
    for (const auto& path : table) names.insert(path.name);
  };
  add(detail::kStatisticsPaths);
  add(detail::kReducePaths);
  add(detail::kRemapPaths);
  add(detail::kConvolveFilterPaths);
  add(detail::kConvolvePaths);
  add(detail::kPoolFilterPaths);
  add(detail::kPoolPaths);
  add(detail::kMovePaths);
  names.insert({detail::kResizeTiles, detail::kPoolByAxes, detail::kPoolByPlanes});
  for (const std::string& name : only_on_cuda) names.erase(name);
  if (backend.isa == Isa::avx512 || backend.isa == Isa::avx512_vnni)
    names.erase("reduce/one_channel");
  if (backend.isa != Isa::avx512_vnni && backend.isa != Isa::neon_dot) {
    names.erase("convolve/bytes");
    names.erase("convolve/direct_bytes");
  }
  return names;
}

// Random calls are too small to be searched by bands.
Trial large_extremes() {
  constexpr Statistic statistic = Statistic::min_max;
  std::mt19937 random;
  const Pixels src = Pixels::random(Type::u16, {700, 400}, random);
  return {name(statistic), describe(name(statistic), src), true,
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(src);
            return Pixels::row_of(Type::f64, compute(statistic, {from.view()}, context).value());
          },
          [=] { return reference::statistic(statistic, src, nullptr, nullptr); }};
}

// Nor do they often halve an image that is wide enough.
Trial binning() {
  std::mt19937 random;
  const TensorShape shape(1, 3, 6, 141);
  PoolOptions options;
  options.kind = PoolKind::average;
  options.window = 2;
  return trial_of_pool(Pixels::random(Type::u8, storage_shape(shape), random), shape,
                       TensorOrder::channels_last, options);
}

// Found without running any kernel.
Names paths_taken_by(const Trial& trial, uint32_t seed, const Backend& backend) {
  Context context = backend.context();
  context.warm_up = true;
  context.observer = {};
  Stage stage(backend.device, seed, true);
  const PathWatch watch;
  trial.run(stage, context);
  return watch.taken();
}

class FastPaths : public BackendTest {};

TEST_P(FastPaths, EachAgreesWithItsDefinition) {
  Names left = paths_of(backend());
  const auto try_if_new = [&](const Trial& trial, uint32_t seed = 0) {
    const Names taken = paths_taken_by(trial, seed, backend());
    const auto is_left = [&](const std::string& path) { return left.count(path) > 0; };
    if (std::none_of(taken.begin(), taken.end(), is_left)) return;
    const Verdict verdict = judge(trial, seed, device(), backend().context());
    EXPECT_EQ(verdict.fault, "");
    for (const std::string& path : verdict.compared_paths) left.erase(path);
  };
  try_if_new(large_extremes());
  try_if_new(binning());
  for (const auto& [family, make] : {std::pair{"statistics/", &statistic_trial},
                                     {"mean_std_dev/", statistic_trial},
                                     {"min_max", statistic_trial},
                                     {"reduce/", reduce_trial},
                                     {"remap/", remap_trial},
                                     {"convolve/as_", factored_convolve_trial},
                                     {"convolve/smooth", blur_convolve_trial},
                                     {"convolve/", convolve_trial},
                                     {"pool/wide", wide_pool_trial},
                                     {"pool/", pool_trial},
                                     {"move/", move_trial},
                                     {"resize/", resize_trial}}) {
    const auto has_any_left = [&, family = family] {
      const auto next = left.lower_bound(family);
      return next != left.end() && next->rfind(family, 0) == 0;
    };
    for (uint32_t seed = 0; seed < 20000 && has_any_left(); ++seed) {
      Dice dice(seed);
      try_if_new(make(dice), seed);
    }
  }
  EXPECT_EQ(left, Names()) << "no call took these paths";
}

TEST_P(FastPaths, CanAllBeRefused) {
  const PlacedImage src(Pixels::filled(Type::u8, {100, 2}, 3), device(), Placement::dense);
  const auto kernel_of_sum = [&] {
    std::string ran;
    Context context = backend().context();
    context.observer = {
        [](void* text, const KernelInfo& info) { *static_cast<std::string*>(text) = info.name; },
        &ran};
    EXPECT_EQ(sqr_sum(src.view(), {}, context).value()[0], 1800);
    return ran;
  };
  EXPECT_EQ(kernel_of_sum(), "sqr_sum_c1_u8");
  const PathWatch only_definitions(PathWatch::kEveryPath);
  EXPECT_EQ(kernel_of_sum(), "sqr_sum_u8");
}

SYLVITE_ON_EACH_BACKEND(FastPaths);

// A kernel's call cannot leave out an argument, or pass one of another type.
static_assert(!std::is_default_constructible_v<detail::LineArguments>);
static_assert(!std::is_constructible_v<detail::Exactly<int>, int64_t>);
static_assert(!std::is_constructible_v<detail::Exactly<bool>, int>);
static_assert(!std::is_invocable_v<decltype(&detail::kernels::reduce_down), Type, detail::Scalar,
                                   detail::Extreme>);
static_assert(std::is_invocable_v<decltype(&detail::kernels::reduce_down), Type, detail::Extreme,
                                  detail::Scalar>);

}  // namespace
}  // namespace sylvite::test
