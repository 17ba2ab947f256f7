#include "counts/model.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace sylvite::perf {
namespace {

using ptx::Counts;

constexpr int kSampledBlocks = 24;

double in_all_blocks(const ptx::CountedLaunch& launch, uint64_t count) {
  return static_cast<double>(count) * static_cast<double>(launch.blocks) /
         static_cast<double>(launch.counts.blocks);
}

}  // namespace

Tally::Tally(const std::function<void()>& call, const Card& card) : card_(card) {
  ptx::Record* record = ptx::find_record();
  if (record == nullptr) throw std::runtime_error("counting needs the emulator as CUDA's driver");
  record->counted.clear();
  record->counts_blocks = kSampledBlocks;
  const int usual = std::exchange(record->multiprocessors, card.sms);
  call();
  record->multiprocessors = usual;
  record->counts_blocks = 0;
  launches_ = std::exchange(record->counted, {});
}

double Tally::total(uint64_t Counts::* field) const {
  double sum = 0;
  for (const auto& launch : launches_) sum += in_all_blocks(launch, launch.counts.*field);
  return sum;
}

double Tally::issued() const {
  return total(&Counts::instructions) - total(&Counts::copies);
}

// An SM issues four instructions in a clock, each from another warp.
double Tally::seconds_to_issue() const {
  double clocks = 0;
  for (const auto& launch : launches_) {
    const Counts& counts = launch.counts;
    const uint64_t warps = launch.blocks * ((launch.block_threads + 31) / 32);
    const double busy_sms = std::min<double>(card_.sms, static_cast<double>(launch.blocks));
    clocks += std::max(in_all_blocks(launch, counts.instructions - counts.copies) /
                           std::min(4 * busy_sms, static_cast<double>(warps)),
                       in_all_blocks(launch, counts.f64) / (card_.f64_rate * busy_sms));
  }
  return clocks / card_.hertz;
}

}  // namespace sylvite::perf
