#include "schedules/cpu/fused_schedule.h"

#include "schedules/cpu/fused_gather.h"
#include "schedules/cpu/gather_rows.h"
#include "schedules/fused/accumulator.h"
#include "schedules/fused/step.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/byte_weights.h"
#include "schedules/lowering/high_words.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/products.h"
#include "schedules/lowering/rounding.h"
#include "schedules/lowering/thirds.h"
#include "schedules/lowering/unswitch.h"
#include "schedules/lowering/x86_choices.h"
#include "schedules/lowering/x86_packs.h"
#include "schedules/lowering/x86_unpacks.h"
#include "schedules/lowering/x86_widths.h"

namespace sylvite::gen {

using namespace Halide;

namespace {

// SSE2's kernels do without copies for particular calls, to keep the library small.
bool may_copy_loops(const Target& target) {
  return target.arch == Target::ARM || target.has_feature(Target::AVX2);
}

bool gathers(const Fusion& fusion) {
  const std::vector<Image> stages = fusion.stages();
  return std::any_of(stages.begin(), stages.end(),
                     [](const Image& stage) { return stage.as<Gather>() != nullptr; });
}

}  // namespace

RowBlocking FusedSchedule::blocking(const Fusion& fusion, const Target& target) const {
  int narrowest = 8, widest = 1, channels = 1;
  // What is fetched is stored one by one, and must have landed before a vector reads it.
  int least_pixels = 1;
  for (const Image& stage : fusion.stages()) {
    if (stage.as<Coordinate>() != nullptr || stage.as<Uniform>() != nullptr) continue;
    narrowest = std::min(narrowest, stage.type().bytes());
    // A window has several totals for each value, which must all stay in registers.
    const int values = stage.as<Stencil>() != nullptr ? stage.fixed_channels() : 1;
    widest = std::max(widest, stage.type().bytes() * values);
    channels = std::max(channels, stage.fixed_channels());
    if (stage.as<Gather>() != nullptr) least_pixels = std::max(least_pixels, 64);
    if (is_lookup(stage)) least_pixels = 128;
  }
  RowBlocking blocking;
  blocking.target = target;
  const int vector_bytes = target.natural_vector_size(UInt(8));
  const int most_bytes = power_of_two_within(vectors_.or_if_zero(4)) * vector_bytes;
  // A NEON vector is so short that a stream's prefetches would take longer than its work.
  const bool takes_pairs = target.arch == Target::ARM && kept_stages(fusion).empty();
  const int step_bytes = step_vectors_.or_if_zero(takes_pairs ? 2 : 1) * vector_bytes;
  const int in_registers = std::max(
      std::min(step_bytes / narrowest, power_of_two_within(std::max(most_bytes / widest, 1))), 4);
  blocking.pixels = std::max(in_registers, least_pixels);
  // In so long a step a window's totals would spill, and LLVM would take minutes over them.
  blocking.window_pixels = blocking.pixels >= 4 * in_registers ? in_registers : blocking.pixels;
  blocking.task_pixels = std::max(task_kiloelements_ * 1024 / channels, blocking.pixels);
  blocking.prefetch_elements = prefetch_elements_;
  blocking.may_copy_loops = may_copy_loops(target);

  int column_bytes = 0;
  for (const Kept& kept : kept_stages(fusion)) {
    column_bytes += (kept.rows + 1) * static_cast<int>(kept.copies.size()) *
                    kept.stage.fixed_channels() * kept.stage.type().bytes();
  }
  const int strip = column_bytes == 0 ? blocking.task_pixels : ring_kib_ * 1024 / column_bytes;
  blocking.strip_steps = std::max(strip / blocking.pixels, 1);
  // A strip has one step more where its width is no multiple of them, and a row must fit a run.
  for (const Fusion::Folded& folded : fusion.folded) {
    blocking.strip_steps =
        std::min(blocking.strip_steps, Accumulator::max_run(folded.statistic, true) - 1);
  }
  return blocking;
}

void FusedSchedule::write(Code& code, const Fusion& fusion, const Target& target) const {
  const auto write_loops = only_gathers(fusion) ? write_gather_rows : write_by_rows;
  write_loops(code, fusion, blocking(fusion, target));
}

void FusedSchedule::finish(Code& code, const std::vector<Fusion>& fusions,
                           const std::vector<std::string>& buffers,
                           const Lowering& lowering) const {
  make_body(code, buffers, lowering);
  const Lowering optional = lowering.where_it_applies();
  const Expr unseen_zero = fusions.empty() ? 0 : fusions.front().height >> 31;
  split_in_thirds(optional);
  sink_into_branches(optional);
  // A gather's step is so long that copies would double the warps' size.
  if (may_copy_loops(lowering.target()) && std::none_of(fusions.begin(), fusions.end(), gathers))
    unswitch_loops(optional, kStreamLoop);
  weigh_bytes_in_place(optional);
  round_shifts_unchecked(optional);
  // A blend's weights are never -1 beside a difference that is.
  multiply_fractions_unchecked_in(optional, kBlendLoop);
  map_within_words(optional);
  widen_within_halves(optional, unseen_zero);
  shuffle_high_words(optional);
  round_by_instruction(optional);
  choose_floats_by_instruction(optional);
  narrow_by_packs(optional);
  pack_whole_vectors(optional);
  add_neighbours_in_place(optional);
  if (!fusions.empty()) keep_word_multiplies(optional, unseen_zero);
  // Where a pass also stores, its arithmetic hides too few of the misses.
  const auto only_reads = [](const Fusion& fusion) { return fusion.stored.empty(); };
  if (std::all_of(fusions.begin(), fusions.end(), only_reads))
    omit_prefetches_on_amd(optional, Var(kStreamLoop));
  declare_instructions(optional);
}

}  // namespace sylvite::gen
