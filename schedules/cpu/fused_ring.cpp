#include "schedules/cpu/fused_ring.h"

#include "schedules/cpu/row_writes.h"
#include "schedules/fused/lanes.h"

namespace sylvite::gen {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

// A strip's first pixel starts a cache line. Rows are an odd number of lines apart, so that they do
// not crowd a few of the L1's sets. A constant border has one row more, of its value.
Ring::Ring(Code& code, const Fusion& fusion, const Kept& kept, size_t copy, int most_pixels,
           int step_pixels)
    : code_(code),
      fusion_(fusion),
      copy_(kept.copies[copy]),
      channels_(kept.stage.fixed_channels()),
      rows_(kept.rows),
      step_pixels_(step_pixels) {
  const int line = 64 / kept.stage.type().bytes();
  const int side = (kept.margin.x + copy_.reach.x) * channels_;
  padding_ = (side + line - 1) / line * line;
  stride_ =
      ((padding_ + (most_pixels + step_pixels) * channels_ + side + line - 1) / line | 1) * line;
  memory_ = code_.allocate(kept.stage.type(), stride_ * (rows_ + (has_constant_border() ? 1 : 0)));
  if (kept.copies.size() == 1 && copy_.reach.x == 0 && !has_constant_border())
    source_ = fusion.buffer_of(kept.stage);
}

Expr Ring::address_of_borrowed(const Expr& y) const {
  return select(fusion_.width < step_pixels_, slot(i32(u32(y) % rows_)).address(),
                row_of(source_, memory_.type, y).address());
}

void Ring::hold_if_narrow(const Expr& y) const {
  code_.when(fusion_.width < step_pixels_, [&] {
    const Array held = slot(code_.let(i32(u32(y) % rows_)));
    clear_few(code_, held, step_pixels_ * channels_);
    copy_few(code_, row_of(source_, memory_.type, y), held, fusion_.width * channels_);
  });
}

bool Ring::has_constant_border() const {
  return Internal::is_const_one(copy_.border.constant);
}

Expr Ring::border_value(int channel) const {
  return cast(memory_.type, copy_.border.value[channel]);
}

Array Ring::slot(const Expr& index) const {
  return memory_.from(index * stride_ + padding_ - first_x_ * channels_);
}

void Ring::start_strip(const Expr& first_x, const Expr& pixels) {
  first_x_ = first_x;
  if (!has_constant_border()) return;
  const int side = padding_ / channels_;
  const Array outside = memory_.from(rows_ * stride_ + padding_ - side * channels_);
  const int most = (stride_ - padding_) / channels_ + side;
  code_.loop("outside", min(max(pixels, step_pixels_) + 2 * side, most), [&](const Expr& x) {
    for (int channel = 0; channel < channels_; ++channel)
      code_.add(outside.store(x * channels_ + channel, border_value(channel)));
  });
}

Array Ring::row(const Expr& y) const {
  if (borrows()) return code_.point_to(memory_.type, address_of_borrowed(y));
  return slot(code_.let(i32(u32(y) % rows_)));
}

void Ring::add_border(const Expr& y, const Expr& begin, const Expr& end) const {
  if (copy_.reach.x == 0) return;
  const Array pixels = row(y);
  const auto fill = [&](const Expr& edge, int direction) {
    code_.loop("border", copy_.reach.x, [&](const Expr& distance) {
      const Expr offset = (distance + 1) * direction;
      const Expr source = code_.let(BorderedIndex(copy_.border, edge, offset, fusion_.width).index);
      for (int channel = 0; channel < channels_; ++channel) {
        code_.add(pixels.from(edge * channels_)
                      .store(offset * channels_ + channel,
                             has_constant_border() ? border_value(channel)
                                                   : pixels.load(source * channels_ + channel)));
      }
    });
  };
  code_.when(begin == 0, [&] { fill(0, -1); });
  code_.when(end == fusion_.width, [&] { fill(fusion_.width - 1, 1); });
}

Ring::Rows Ring::rows_around(const Expr& y, int reach) const {
  if (reach == 0) return [own = row(y)](const Expr&) { return own; };
  const Array places = code_.allocate(borrows() ? UInt(64) : Int(32), 2 * reach + 1);
  for (int down = -reach; down <= reach; ++down) {
    const BorderedIndex found(copy_.border, y, down, fusion_.height);
    code_.add(places.store(down + reach, borrows() ? address_of_borrowed(code_.let(found.index))
                                                   : select(copy_.border.constant && found.outside,
                                                            rows_, i32(u32(found.index) % rows_))));
  }
  return [=](const Expr& down) {
    const Expr place = places.load(down + reach);
    return borrows() ? code_.point_to(memory_.type, place) : slot(place);
  };
}

}  // namespace sylvite::gen
