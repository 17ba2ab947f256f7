#include "schedules/cuda/filter_schedule.h"

#include "schedules/cuda/launch.h"
#include "schedules/cuda/machine.h"
#include "schedules/cuda/scalar_strips.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/products.h"

namespace sylvite::gen {

FilterRunner FilterSchedule::runner(Code& code, const FilterJob& job, const Halide::Target&) const {
  return by_elements(code, job, workers_in_blocks(code, warps_ * kWarp), band_rows_);
}

void FilterSchedule::finish(Code& code, const std::vector<std::string>& buffers, const Expr& zero,
                            const Lowering& lowering) {
  make_body(code, buffers, lowering);
  keep_products_apart(lowering.where_it_applies(), zero);
}

}  // namespace sylvite::gen
