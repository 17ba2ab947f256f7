#include "schedules/cuda/filter_schedule.h"

#include "schedules/cuda/filter_tiles.h"
#include "schedules/cuda/launch.h"
#include "schedules/cuda/listed_tiles.h"
#include "schedules/cuda/machine.h"
#include "schedules/cuda/rectangle_tiles.h"
#include "schedules/cuda/scalar_strips.h"
#include "schedules/fused/kernel.h"
#include "schedules/lowering/products.h"

namespace sylvite::gen {

FilterRunner FilterSchedule::runner(Code& code, const FilterJob& job, const Halide::Target&) const {
  FilterRunner runner = by_elements(code, job, workers_in_blocks(code, warps_ * kWarp), band_rows_);
  runner.without_lines = [&](const SeparableFilter& filter, const Code::Body& by_strips) {
    const auto cell_by_cell = [&] {
      code.when(
          suits_tiles(job, filter), [&] { write_filter_tiles(code, job, filter); }, by_strips);
    };
    const Expr is_rectangle = suits_rectangle_tiles(job, filter);
    if (Halide::Internal::is_const_zero(is_rectangle)) return cell_by_cell();
    code.when(is_rectangle, [&] { write_rectangle_tiles(code, job, filter); }, cell_by_cell);
  };
  runner.listed = [&](const ListedFilter& filter, const Array& cells) {
    write_listed_tiles(code, job, filter, cells);
  };
  return runner;
}

void FilterSchedule::finish(Code& code, const std::vector<std::string>& buffers,
                            const Lowering& lowering) {
  make_body(code, buffers, lowering);
  keep_products_apart(lowering.where_it_applies());
}

}  // namespace sylvite::gen
