#include "schedules/nests/reorder_nest.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/expressions.h"
#include "generators/pipeline/values.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

// Its element and its row in memory.
std::pair<Expr, Expr> stored_at(TensorOrder order, const Tensor& shape, const TensorPlace& at) {
  const auto row = [&](const Expr& volumes, const Expr& volume) {
    return (at.sample * volumes + volume) * shape.rows + at.row;
  };
  if (order == TensorOrder::channels_last) return {at.x * shape.channels + at.channel, row(1, 0)};
  if (order == TensorOrder::channels_first) return {at.x, row(shape.channels, at.channel)};
  return {4 * at.x + at.channel % 4, row(deferred(divided_up(shape.channels, 4)), at.channel / 4)};
}

}  // namespace

Tensor loaded_in(TensorOrder order, const Image& rows, const Tensor& shape) {
  Tensor tensor = shape;
  tensor.at = [=](const TensorPlace& place) {
    const auto [element, row] = stored_at(order, shape, place);
    return value_at(rows, element, row);
  };
  return tensor;
}

ReorderStages store_in(TensorOrder order, const Tensor& tensor, const ReorderBlocking& blocking) {
  const bool is_one_block = Internal::as_const_int(tensor.channels).value_or(4) < 4;
  const Expr real_channels =
      tensor.real_channels.defined() ? tensor.real_channels : tensor.channels;
  const Expr whole = blocking.splits_blocks ? real_channels / 4 : 0,
             pieces = deferred(divided_up(tensor.width, blocking.item_pixels));
  ReorderStages s{Func("output"), {}};
  s.output(Var("element"), Var("row")) = undef(tensor.at({0, 0, 0, 0}).type());
  for (const bool is_whole : {true, false}) {
    if (is_whole && (is_one_block || !blocking.splits_blocks)) continue;
    const Expr blocks = deferred(is_whole ? whole : divided_up(real_channels, 4) - whole);
    const Expr items = deferred(blocks * pieces * tensor.rows * tensor.samples);
    RDom at(0, is_one_block ? tensor.channels : 4, 0, blocking.item_pixels, 0, blocking.task_items,
            0, deferred(divided_up(items, blocking.task_items)), is_whole ? "whole" : "rest");
    Expr sample = cast<uint32_t>(at.w * blocking.task_items + at.z);
    const Expr block =
        is_one_block ? 0
                     : deferred(Divisor(max(blocks, 1)).take_from(sample) + (is_whole ? 0 : whole));
    const Expr first = deferred(Divisor(pieces).take_from(sample) * blocking.item_pixels);
    const Expr row = Divisor(tensor.rows).take_from(sample);
    at.where(at.z < deferred(items - at.w * blocking.task_items));
    at.where(likely(at.y < deferred(tensor.width - first)));
    if (order != TensorOrder::nc4hw4 && !is_whole && !is_one_block)
      at.where(likely(at.x < deferred(tensor.channels - 4 * block)));

    const TensorPlace place{first + at.y, 4 * block + at.x, row, cast<int>(sample), is_whole};
    const auto [stored_element, stored_row] = stored_at(order, tensor, place);
    s.output(unchecked(stored_element), unchecked(stored_row)) = tensor.at(place);
    s.updates.push_back({is_whole, at.x, at.y, at.z, at.w});
  }
  return s;
}

}  // namespace sylvite::gen
