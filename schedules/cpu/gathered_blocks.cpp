#include "schedules/cpu/gathered_blocks.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/transposes.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {

using namespace Halide;
using Internal::Shuffle;

GatheredBlocks::GatheredBlocks(Code& code, const Constants& constants, const Image& stage,

                               const std::vector<Type>& field_types, const Target& target)
    : code_(code),
      constants_(constants),
      kind_(*stage.as<Gather>()),
      type_(stage.type()),
      channels_(stage.fixed_channels()),
      stride_(stride_for(channels_)),
      slot_(kind_.side * stride_),
      vector_bytes_(target.natural_vector_size(UInt(8))) {
  for (int row = 0; row < kind_.side; ++row)
    rows_.push_back(code.allocate(type_, kPiecesUnderWay * kPiecePixels * slot_));
  for (const Type& type : field_types)
    fields_.push_back(code.allocate(type, kPiecesUnderWay * kPiecePixels));
}

bool GatheredBlocks::has_long_slots() const {
  return slot_ * type_.bytes() >= kLaneBytes;
}

GatheredBlocks::RowOf GatheredBlocks::copies(const Expr& piece) const {
  return [this, first = piece % kPiecesUnderWay * kPiecePixels](const Expr& pixel, int row) {
    return rows_[row].from((first + pixel) * slot_);
  };
}

Array GatheredBlocks::field(size_t index, const Expr& piece) const {
  return fields_[index].from(piece % kPiecesUnderWay * kPiecePixels);
}

Expr GatheredBlocks::blended(const Exprs& fields, const Exprs& block, const Expr& border,
                             bool is_interior) const {
  return is_interior ? kind_.interior->blend(fields, block) : kind_.blend(fields, block, border);
}

Expr GatheredBlocks::slots_of(const Batch& batch, int row) const {
  if (!has_long_slots()) return code_.let(batch.row_of(0, row).load(0, batch.count * slot_));
  Exprs slots;
  for (int pixel = 0; pixel < batch.count; ++pixel)
    slots.push_back(batch.row_of(pixel, row).load(0, slot_));
  return code_.let(Shuffle::make_concat(slots));
}

// A vector for each element of a slot. Slots are taken apart as words, and each element is then a
// shift away.
Exprs GatheredBlocks::elements_of(const Batch& batch, int row) const {
  const int bytes = slot_ * type_.bytes(), word_bytes = std::min(bytes, 4), count = batch.count;
  const int in_lane = kLaneBytes / type_.bytes();
  Exprs words, elements;
  for (int lane = 0; lane < bytes / kLaneBytes; ++lane) {
    for (const Expr& one : transposed(code_, 4, 4 * count, [&](int pixel) {
           return batch.row_of(pixel, row).load(lane * in_lane, in_lane);
         }))
      words.push_back(as_elements(32, one));
  }
  if (words.empty()) {
    const Expr all = code_.let(as_elements(8 * word_bytes, slots_of(batch, row)));
    for (int i = 0; i < bytes / word_bytes; ++i)
      words.push_back(rearranged(all, count, [&](int x) { return x * (bytes / word_bytes) + i; }));
  }
  for (const Expr& word : words) {
    for (int shift = 0; shift < 8 * word_bytes; shift += type_.bits()) {
      const Expr bits = cast(UInt(type_.bits(), count), word >> shift);
      elements.push_back(reinterpret(type_.with_lanes(count), bits));
    }
  }
  return elements;
}

// A lane is a pixel, so the channels share the work on its weights.
Expr GatheredBlocks::by_planes(const Batch& batch) const {
  Exprs operands = batch.fields;
  for (int row = 0; row < kind_.side; ++row) {
    const Exprs elements = elements_of(batch, row);
    operands.insert(operands.end(), elements.begin(),
                    elements.begin() + ptrdiff_t{kind_.side} * channels_);
  }
  Exprs planes = together_in_each_lane(code_, batch.count, operands, [&](const Exprs& values) {
    const Exprs fields(values.begin(), values.begin() + static_cast<ptrdiff_t>(fields_.size()));
    Exprs pixel;
    for (int channel = 0; channel < channels_; ++channel) {
      Exprs block;
      for (size_t i = fields.size() + channel; i < values.size(); i += channels_)
        block.push_back(values[i]);
      pixel.push_back(blended(fields, block, constants_(kind_.border[channel]), batch.is_interior));
    }
    return pixel;
  });
  planes.resize(stride_, planes.back());
  return Shuffle::make_interleave(planes);
}

// A lane is a channel of a pixel, which takes fewer shuffles for a small block.
Expr GatheredBlocks::by_pixels(const Batch& batch) const {
  const int lanes = batch.count * stride_;
  Exprs operands;
  for (const Expr& field : batch.fields) operands.push_back(each_repeated(field, stride_));
  for (int row = 0; row < kind_.side; ++row) {
    const Expr slots = slots_of(batch, row);
    for (int column = 0; column < kind_.side; ++column) {
      // An element that is to be widened is first doubled where it lies, within its own slot.
      const int copies = kind_.side == 2 && type_.bits() < 32 ? 2 : 1;
      const Expr own = rearranged(slots, copies * lanes, [&](int i) {
        return i / copies / stride_ * slot_ + column * channels_ + i / copies % stride_;
      });
      const Expr bits = cast(UInt(type_.bits(), lanes), as_elements(copies * type_.bits(), own));
      operands.push_back(reinterpret(type_.with_lanes(lanes), bits));
    }
  }
  operands.push_back(borders(batch.count));
  return together_in_each_lane(code_, lanes, operands, [&](const Exprs& values) {
    const auto block = values.begin() + static_cast<ptrdiff_t>(fields_.size());
    return Exprs{blended({values.begin(), block}, {block, values.end() - 1}, values.back(),
                         batch.is_interior)};
  })[0];
}

Expr GatheredBlocks::borders(int count) const {
  Exprs border;
  for (int channel = 0; channel < stride_; ++channel)
    border.push_back(constants_(kind_.border[channel]));
  return code_.let(rearranged(code_.let(Shuffle::make_concat(border)), count * stride_,
                              [&](int i) { return i % stride_; }));
}

int GatheredBlocks::pixels_in_vector(int pixel_bytes) const {
  return std::clamp(vector_bytes_ / pixel_bytes, 1, kPiecePixels);
}

// A large block is blended in f32. An f64 is wider than the words that planes are made of, and
// pixels of 16 bytes move into their lanes more cheaply than into planes.
void GatheredBlocks::blend(const Expr& piece, const RowOf& row_of, bool is_interior,
                           const Sink& sink) const {
  const bool is_planar = type_.bytes() <= 4 && type_.bytes() * stride_ < kLaneBytes &&
                         (kind_.side > 2 || (kind_.side == 2 && channels_ == 1));
  const int count = pixels_in_vector(is_planar && kind_.side > 2 ? 4 : type_.bytes() * stride_);
  code_.loop("batch", kPiecePixels / count, [&](const Expr& index) {
    const Expr first = index * count;
    const auto from_first = [&](const Expr& pixel, int row) { return row_of(first + pixel, row); };
    Batch batch{count, {}, from_first, is_interior};
    for (size_t i = 0; i < fields_.size(); ++i)
      batch.fields.push_back(field(i, piece).load(first, count));
    sink(first, {is_planar ? by_planes(batch) : by_pixels(batch), stride_});
  });
}

void GatheredBlocks::fill_with_border(const Sink& sink) const {
  const int count = pixels_in_vector(type_.bytes() * stride_);
  const Expr values = borders(count);
  code_.loop("filled", kPiecePixels / count,
             [&](const Expr& index) { sink(index * count, {values, stride_}); });
}

}  // namespace sylvite::gen
