#include "generators/reorder/reorder.h"

#include "generators/divisor.h"
#include "generators/expressions.h"

namespace sylvite::gen {

using namespace Halide;

ReorderStages reorder(const ReorderArguments& in, const ReorderBlocking& blocking) {
  const Expr blocks = deferred(divided_up(in.channels, 4));
  const Expr pieces = deferred(divided_up(in.width, blocking.item_pixels));
  const Expr items = deferred(blocks * pieces * in.rows * in.batch);
  RDom at(0, 4, 0, blocking.item_pixels, 0, blocking.task_items, 0,
          deferred(divided_up(items, blocking.task_items)), "place");
  Expr sample = cast<uint32_t>(at.w * blocking.task_items + at.z);
  const Expr block = Divisor(blocks).take_from(sample);
  const Expr first = deferred(Divisor(pieces).take_from(sample) * blocking.item_pixels);
  const Expr row = Divisor(in.rows).take_from(sample);
  const Expr real = deferred(in.channels - 4 * block);
  at.where(at.z < deferred(items - at.w * blocking.task_items));
  at.where(likely(at.y < deferred(in.width - first)));
  if (!in.to_blocks) at.where(likely(at.x < real));

  const Expr x = first + at.y;
  const Expr channel = 4 * block + at.x;
  const auto place = [&](const Expr& element, const Expr& volumes, const Expr& volume) {
    return std::vector<Expr>{unchecked(element),
                             unchecked((cast<int>(sample) * volumes + volume) * in.rows + row)};
  };
  const std::vector<Expr> blocked = place(4 * x + at.x, blocks, block);
  const std::vector<Expr> plain =
      in.channels_last ? place(x * in.channels + channel, 1, 0) : place(x, in.channels, channel);

  Func output("output");
  output(Var("element"), Var("row")) = undef(in.src.type());
  if (in.to_blocks) {
    output(blocked) = branch(at.x < real, in.src(plain), cast(in.src.type(), 0));
  } else {
    output(plain) = in.src(blocked);
  }
  return {output, at.x, at.y, at.z, at.w};
}

}  // namespace sylvite::gen
