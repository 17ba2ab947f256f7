#include "schedules/cpu/resample_schedule.h"

#include "schedules/cpu/resize_halves.h"
#include "schedules/cpu/resize_pairs.h"
#include "schedules/cpu/resize_rows.h"
#include "schedules/cpu/resize_windows.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/rounding.h"
#include "schedules/lowering/x86_packs.h"
#include "schedules/lowering/x86_widths.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

// A block is a task, and its workers take turns.
BlockRunner runner(Code& code) {
  constexpr int kRows = 2, kTabledTaps = 2048;
  const auto blocks = [&code](const Expr& count, int words, const auto& body) {
    code.loop(
        "task", count, [&](const Expr& block) { body(block, code.allocate(UInt(64), words)); },
        Internal::ForType::Parallel);
  };
  const auto workers = [&code](int count, const Code::LoopBody& body) {
    code.loop("worker", count, body);
  };
  return {kRows, kTabledTaps, blocks, workers, true};
}

}  // namespace

TileBlocking ResampleSchedule::blocking(const Target& target) const {
  return {piece_elements_, task_kiloelements_ * 1024, prefetches_tiles_ != 0, target};
}

void ResampleSchedule::write(Code& code, const ResizeJob& job, bool by_tiles,
                             const Target& target) const {
  if (!by_tiles) return resize_by_blocks(code, job, runner(code));
  const TileBlocking tiles = blocking(target);
  const auto by_rows = job.source.type == UInt(8) ? resize_by_pairs : resize_by_rows;
  const auto by_lines = [&] {
    by_rows(code, job, tiles, [&] { resize_by_tiles(code, job, tiles); });
  };
  resize_by_halves(code, job, tiles, [&] { resize_by_windows(code, job, tiles, by_lines); });
}

void ResampleSchedule::write(Code& code, const PreprocessJob& job, bool by_tiles,
                             const Target& target) const {
  by_tiles ? preprocess_by_tiles(code, job, blocking(target))
           : preprocess_by_blocks(code, job, runner(code));
}

void ResampleSchedule::finish(Code& code, const std::vector<std::string>& buffers,
                              const Lowering& lowering) {
  make_body(code, buffers, lowering);
  const Lowering optional = lowering.where_it_applies();
  // A difference of two bytes is never -1 as a fraction, and nor is a weight of a colour.
  multiply_fractions_unchecked(optional);
  round_by_instruction(optional);
  narrow_by_packs(optional);
  declare_instructions(optional);
}

}  // namespace sylvite::gen
