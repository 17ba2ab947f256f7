#include "schedules/cpu/direct_convolve_schedule.h"

#include "schedules/cpu/direct_sums.h"
#include "schedules/cpu/machine.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/high_products.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/x86_packs.h"

namespace sylvite::gen {

using namespace Halide;

DirectBlocking DirectConvolveSchedule::blocking(const ConvolveArguments& in,
                                                const Target& target) const {
  const int phases = phases_of(in, target);
  const int vectors = phases > 1 ? phases : power_of_two_within(vectors_);
  return {std::min(64, vectors * target.natural_vector_size(in.sum_type())),
          rows_.or_if_zero(has_32_registers(target) && vectors < 4 ? 6 : 4),
          task_kiloelements_ * 1024,
          (prefetch_.value() & 1) != 0,
          (prefetch_.value() & 2) != 0,
          target};
}

Func DirectConvolveSchedule::realize(const ConvolveArguments& in, const Lowering& lowering) const {
  Func output = stand_in_output(in.filter.result);
  Code code;
  write_direct_bands(code, in, blocking(in, lowering.target()), output.name());
  make_body(code, {"src", "taps", output.name()}, lowering);
  const Lowering optional = lowering.where_it_applies();
  take_high_products_in_place(optional);
  narrow_by_packs(optional);
  declare_instructions(optional);
  return output;
}

}  // namespace sylvite::gen
