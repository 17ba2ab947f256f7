#include "schedules/cpu/row_blocks.h"

namespace sylvite::gen {

using namespace Halide;

Expr suits_blocks(const FilterJob& job) {
  return job.output_width == job.width && job.output_height >= kBlockRows &&
         !takes_border_value(job.border);
}

// The last block overlaps the one before it, so they are always in one task.
void share_blocks(Code& code, const FilterJob& job, const StripBlocking& blocking,
                  const Code::LoopBody& body) {
  const Expr whole = code.let(job.output_height / kBlockRows),
             tasks = code.let(min(worthwhile_tasks(job, blocking), whole));
  const auto in_task = [&](const Expr& task) {
    const Expr top = code.let(share_start(task, tasks, whole) * kBlockRows);
    const Expr end = code.let(select(task + 1 == tasks, job.output_height,
                                     share_start(task + 1, tasks, whole) * kBlockRows));
    code.loop("block", divided_up(end - top, kBlockRows), [&](const Expr& block) {
      body(code.let(min(top + block * kBlockRows, end - kBlockRows)));
    });
  };
  code.loop("task", tasks, in_task, Internal::ForType::Parallel);
}

std::vector<Array> rows_of_block(Code& code, const FilterJob& job, const SeparableFilter& filter,
                                 const Expr& top, int height) {
  std::vector<Array> rows;
  for (int i = 0; i < kBlockRows + height - 1; ++i) {
    const Expr y = job.inside(ConciseCasts::i64(top) + (i - filter.rows.anchor), job.height);
    rows.push_back(code.point_to(job.type, job.address_of(code.let(y))));
  }
  return rows;
}

Exprs entered(Code& code, const Combining& how, int lanes, const Exprs& cell) {
  return code.let_each(in_each_lane(lanes, cell, how.enter));
}

Exprs total_of(Code& code, const Combining& how, const std::vector<Exprs>& cells) {
  return code.let_each(how.total(static_cast<int>(cells.size()), [&](const Expr& i) {
    return cells[*Internal::as_const_int(Internal::simplify(i))];
  }));
}

}  // namespace sylvite::gen
