#include "schedules/cpu/row_walk.h"

#include "ops/resize_axis.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kGroup = detail::kOutputsInGroup, kTabledOutputs = 32, kLeastBandRows = 32;
static_assert(RowWalk::kMostExtraPixels == kGroup);

}  // namespace

Expr RowWalk::edge(const Expr& index, const Expr& shares, const Expr& outputs) const {
  return code_.let(select(index == shares, outputs, share_start(index, shares, outputs) & -kGroup));
}

void RowWalk::for_each_strip(const Expr& width, const Expr& most_pixels,
                             const std::function<void(const Expr&, const Expr&)>& body) const {
  const Expr strips = code_.let(divided_up(width, most_pixels));
  code_.loop("strip", strips, [&](const Expr& strip) {
    const Expr left = edge(strip, strips, width);
    body(left, code_.let(edge(strip + 1, strips, width) - left));
  });
}

// Bands are even in number, so that two threads share them well.
void RowWalk::for_each_band(const Expr& height, const Expr& row_elements, const Expr& most_tasks,
                            const std::function<void(const Band&)>& body) const {
  const Expr wanted =
      i32(clamp(i64(row_elements) * height / blocking_.task_elements, 1, i64(most_tasks)));
  const Expr tasks = code_.let(max(min(wanted, height / kLeastBandRows) / 2 * 2, 1));
  const auto in_task = [&](const Expr& task) {
    const Expr top = edge(task, tasks, height);
    body({task, tasks, top, code_.let(edge(task + 1, tasks, height) - top)});
  };
  code_.loop("task", tasks, in_task, Internal::ForType::Parallel);
}

void RowWalk::for_each_column(const Expr& left, const Expr& width, const OutputBody& body) const {
  for_each_output(job_.how.across, plan_.across, max(-job_.left, 0), left, width, body);
}

void RowWalk::for_each_row(const Band& band, const OutputBody& body) const {
  for_each_output(job_.how.down, plan_.down, max(-job_.top, 0), band.top, band.rows, body);
}

void RowWalk::for_each_output(const Resample::Axis& axis, const Expr& planned, const Expr& offset,
                              const Expr& first, const Expr& count, const OutputBody& body) const {
  const Array own = code_.allocate(Int(32), kTabledOutputs * (2 + kTapsInRun));
  code_.loop("table", divided_up(count, kTabledOutputs), [&](const Expr& turn) {
    const Expr done = code_.let(turn * kTabledOutputs), start = code_.let(first + done);
    const Expr outputs = code_.let(min(count - done, kTabledOutputs));
    const Expr in_plan =
        planned + u64(start) * u64(4 * WeightTable::words_for_output(axis, job_.type));
    const WeightTable table(
        code_, axis, job_.type,
        code_.point_to(Int(32), select(plan_.is_planned, in_plan, own.address())), start);
    code_.when(!plan_.is_planned, [&] { table.fill(job_.how, outputs, offset); });
    code_.loop("output", outputs, [&](const Expr& i) { body(done + i, table.at(start + i)); });
  });
}

}  // namespace sylvite::gen
