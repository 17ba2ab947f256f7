#include "property/trial.h"

#include <cstring>
#include <iomanip>
#include <optional>
#include <utility>

#include "property/op_trials.h"
#include "support/emulated_sms.h"
#include "support/path_watch.h"

namespace sylvite::test {
namespace {

// NaN has many spellings, and they all count as one.
uint64_t bits_of(double value) {
  uint64_t bits = UINT64_MAX;
  if (!std::isnan(value)) std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

Verdict compare(const Pixels& alone, const Pixels& shared,
                const std::vector<reference::Expected>& expected) {
  if (alone.size() != static_cast<int64_t>(expected.size()))
    return {"the result has the wrong size"};
  Verdict verdict;
  for (int64_t i = 0; i < alone.size(); ++i) {
    if (expected[i].is_undefined) continue;
    const uint64_t bits = bits_of(alone[i]);
    verdict.hash = (verdict.hash ^ bits ^ bits >> 32) * 0x100000001b3 + 1;
    if (expected[i].accepts(alone[i]) && bits_of(shared[i]) == bits) continue;
    std::ostringstream text;
    text << std::setprecision(17) << "element " << i << " is " << alone[i] << " on one thread and "
         << shared[i] << " on several; it should be " << expected[i].value;
    return {text.str()};
  }
  return verdict;
}

}  // namespace

Spacing Stage::spacing_for(const Pixels& pixels) {
  const int64_t row = pixels.shape().width * pixels.shape().channels;
  const auto any = static_cast<int64_t>(random_() % 70);
  const int64_t gap = is_dense_ ? 0 : any % 3 == 0 ? (64 - row % 64) % 64 : any;
  // On the CPU, ending at a page is what misaligns a buffer.
  return {gap, device_.is_cuda() && any % 4 == 1 ? any : 0, starts_at_page_};
}

// New kinds go at the end. A new option of an old op is a new kind too, so that no hash changes.
const std::vector<TrialKind>& trial_kinds() {
  static const std::vector<TrialKind> kKinds = [] {
    std::vector<TrialKind> kinds = {{4, statistic_trial}, {2, reduce_trial}, {2, normalize_trial},
                                    {1, integral_trial},  {2, remap_trial},  {2, convolve_trial},
                                    {4, pool_trial},      {1, reorder_trial}};
    for (const reference::PointwiseOp& op : reference::pointwise_references())
      kinds.emplace_back(1, [&op](Dice& dice) { return pointwise_trial(*op.descriptor, dice); });
    kinds.insert(kinds.end(), {{1, reorder_channels_trial},
                               {3, resize_trial},
                               {3, warp_trial},
                               {1, any_remap_trial},
                               {3, move_trial},
                               {2, yuv_to_rgb_trial},
                               {1, rgb_to_yuv_trial},
                               {2, preprocess_trial}});
    for (size_t op = 0; op < kFilterNames.size(); ++op)
      kinds.emplace_back(
          1, [op](Dice& dice) { return filter_trial(static_cast<FilterOp>(op), dice); });
    kinds.insert(kinds.end(), {{1, factored_convolve_trial},
                               {1, wide_pool_trial},
                               {3, f64_filter_trial},
                               {1, f64_remap_trial},
                               {1, f64_warp_trial},
                               {3, min_or_lp_trial},
                               {2, pool_indices_trial},
                               {1, reduce_tensor_trial},
                               {1, f64_reorder_trial},
                               {1, blur_convolve_trial}});
    return kinds;
  }();
  return kKinds;
}

Trial make_trial(uint32_t seed) {
  Dice dice(seed);
  const std::vector<TrialKind>& kinds = trial_kinds();
  const uint32_t place = seed % kSeedsInRound;
  return (place < kinds.size() ? kinds[place].second : dice.weighted(kinds))(dice);
}

Verdict judge(uint32_t seed, Device device, const Context& context) {
  return judge(make_trial(seed), seed, device, context);
}

Verdict judge(const Trial& trial, uint32_t seed, Device device, const Context& context) {
  const auto run = [&](bool starts_at_page, int threads) {
    Stage stage(device, seed, starts_at_page);
    Context chosen = context;
    chosen.threads = threads;
    // With few SMs, a small image takes the tiles of a large one.
    const EmulatedSms sms(device, threads == 1 ? 132 : 1);
    return trial.run(stage, chosen);
  };
  Verdict verdict;
  try {
    std::optional<PathWatch> watch(std::in_place);
    const Pixels alone = run(true, 1);
    const std::vector<reference::Expected> expected = trial.expect();
    verdict = compare(alone, run(false, 2 + static_cast<int>(seed % 3)), expected);
    verdict.compared_paths = watch->taken();
    if (verdict.fault.empty() && !verdict.compared_paths.empty()) {
      watch.emplace(PathWatch::kEveryPath);
      const Pixels plain = run(seed % 5 < 2, 2);
      const Verdict second = compare(plain, plain, expected);
      if (trial.is_exact && second.hash != verdict.hash)
        verdict.fault = "the definition gives other bits";
      if (!second.fault.empty()) verdict.fault = "by the definition, " + second.fault;
    }
  } catch (const std::runtime_error& error) {
    verdict.fault = error.what();
  }
  if (!verdict.fault.empty()) verdict.fault = trial.description + ": " + verdict.fault;
  verdict.exact_op = trial.is_exact ? trial.op : "";
  return verdict;
}

}  // namespace sylvite::test
