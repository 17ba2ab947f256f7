#include "support/tensor.h"

#include "core/words.h"

namespace sylvite::test {
namespace {

// Where `order` stores the element that has `index` in channels-first order.
int64_t stored_index(int64_t index, const TensorShape& shape, TensorOrder order) {
  const int64_t cells = shape.depth() * shape.height() * shape.width();
  const int64_t cell = index % cells;
  const int64_t channel = index / cells % shape.channels();
  const int64_t sample = index / cells / shape.channels();
  if (order == TensorOrder::channels_first) return index;
  if (order == TensorOrder::channels_last)
    return (sample * cells + cell) * shape.channels() + channel;
  const int64_t block = sample * ((shape.channels() + 3) / 4) + channel / 4;
  return (block * cells + cell) * 4 + channel % 4;
}

}  // namespace

const char* name(TensorOrder order) {
  return detail::word_for(order);
}

Shape storage_shape(const TensorShape& shape, TensorOrder order) {
  const ImageLayout layout = storage_layout({shape, order});
  return {layout.width, layout.height};
}

Pixels arranged(const Pixels& values, const TensorShape& shape, TensorOrder order) {
  Pixels stored(values.type(), storage_shape(shape, order));
  for (int64_t i = 0; i < values.size(); ++i) stored.set(stored_index(i, shape, order), values[i]);
  return stored;
}

Pixels in_channels_first(const Pixels& stored, const TensorShape& shape, TensorOrder order) {
  return Pixels::from(stored.type(), storage_shape(shape),
                      [&](int64_t i) { return stored[stored_index(i, shape, order)]; });
}

}  // namespace sylvite::test
