#include "schedules/cpu/pooled_rows.h"

#include "schedules/fused/kernel.h"

namespace sylvite::gen {

using namespace Halide;
using namespace Halide::ConciseCasts;

Func write_pooled_rows(Code& code, const WindowArguments& in, const WindowBlocking& blocking,
                       const Lowering& lowering,
                       const std::function<void(const PooledRow&)>& write_row) {
  const Array src{in.src.as<Loaded>()->buffer.name(), in.src.type()};
  const Type result = in.combiner.finish(in.combiner.identity(), u32(1)).type();
  Func output = stand_in_output(result);
  const auto take = [&](const Expr& row) {
    const Expr slice = code.let(row / u32(in.y.outputs)),
               volume = code.let(slice / u32(in.z.outputs));
    const Expr y = code.let(i32(row - slice * u32(in.y.outputs))),
               z = code.let(i32(slice - volume * u32(in.z.outputs)));
    write_row({src,
               i32(volume),
               cells_of(code, in.y, y),
               cells_of(code, in.z, z),
               code.let(in.y.divisor(y) * in.z.divisor(z)),
               {output.name(), result, code.let(row_of(output.name(), result, row).first)}});
  };
  const Expr rows = code.let(u32(in.y.outputs) * u32(in.z.outputs) * u32(in.volumes));
  const Expr reads =
      f32(in.x.size * in.channels) * min(in.y.window, in.y.stride) * min(in.z.window, in.z.stride);
  const Expr task_rows = code.let(u32(blocking.task_elements / reads) + 1);
  const auto in_task = [&](const Expr& task) {
    const Expr first = code.let(u32(task) * task_rows);
    code.loop("row", i32(min(rows - first, task_rows)),
              [&](const Expr& i) { take(code.let(first + u32(i))); });
  };
  code.loop("task", i32((rows - 1) / task_rows + 1), in_task, Internal::ForType::Parallel);
  make_body(code, {src.name, output.name()}, lowering);
  return output;
}

}  // namespace sylvite::gen
