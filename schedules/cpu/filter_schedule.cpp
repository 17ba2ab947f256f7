#include "schedules/cpu/filter_schedule.h"

#include "schedules/cpu/small_squares.h"
#include "schedules/cpu/three_by_three.h"
#include "schedules/cpu/vector_strips.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/rounding.h"
#include "schedules/lowering/x86_packs.h"

namespace sylvite::gen {

FilterRunner FilterSchedule::runner(Code& code, const FilterJob& job,
                                    const Halide::Target& target) const {
  const StripBlocking blocking{target, lines_kib_ * 1024, task_kiloelements_ * 1024};
  FilterRunner runner = by_vectors(code, job, blocking);
  runner.rows_together = 2;
  runner.without_lines = [=, &code](const SeparableFilter& filter, const Code::Body& by_strips) {
    const auto narrowly = [&] { write_three_by_three(code, job, filter, blocking, by_strips); };
    if (!has_small_squares(job, filter, blocking)) return narrowly();
    // A 3x3 of bytes is the faster by whole vectors of them.
    job.type.bits() == 8 ? write_small_squares(code, job, filter, blocking, 5, narrowly)
                         : write_small_squares(code, job, filter, blocking, 3, by_strips);
  };
  return runner;
}

void FilterSchedule::finish(Code& code, const std::vector<std::string>& buffers,
                            const Lowering& lowering) {
  make_body(code, buffers, lowering);
  const Lowering optional = lowering.where_it_applies();
  round_by_instruction(optional);
  narrow_by_packs(optional);
  declare_instructions(optional);
}

}  // namespace sylvite::gen
