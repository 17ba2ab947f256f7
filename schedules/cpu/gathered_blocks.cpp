#include "schedules/cpu/gathered_blocks.h"

#include "generators/pipeline/expressions.h"
#include "schedules/cpu/fused_gather.h"
#include "schedules/cpu/transposes.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {

using namespace Halide;
using Internal::Shuffle;

GatheredBlocks::GatheredBlocks(Code& code, const Constants& constants, const Image& stage,
                               int pixels, const std::vector<Type>& field_types,
                               const Target& target)
    : code_(code),
      constants_(constants),
      kind_(*stage.as<Gather>()),
      type_(stage.type()),
      pixels_(pixels),
      channels_(stage.fixed_channels()),
      stride_(channels_ == 3 ? 4 : channels_),
      slot_(kind_.side * stride_),
      vector_bytes_(target.natural_vector_size(UInt(8))),
      result_(code.allocate(type_, pixels * stride_)) {
  for (int row = 0; row < kind_.side; ++row) rows_.push_back(code.allocate(type_, pixels * slot_));
  for (const Type& type : field_types) fields_.push_back(code.allocate(type, pixels));
}

Expr GatheredBlocks::blended(const Exprs& fields, const Exprs& block, const Expr& border,
                             const Expr& is_interior) const {
  const Expr anywhere = kind_.blend(fields, block, border);
  if (!kind_.interior) return anywhere;
  return branch(is_interior, kind_.interior->blend(fields, block), anywhere);
}

// A vector for each element of a slot. Slots are taken apart as words, and each element is then a
// shift away.
Exprs GatheredBlocks::elements_of(const Array& row, int count) const {
  const int bytes = slot_ * type_.bytes(), word_bytes = std::min(bytes, 4);
  const int in_piece = kLaneBytes / type_.bytes();
  Exprs words, elements;
  for (int piece = 0; piece < bytes / kLaneBytes; ++piece) {
    for (const Expr& one : transposed(code_, 4, 4 * count, [&](int pixel) {
           return row.load(pixel * slot_ + piece * in_piece, in_piece);
         }))
      words.push_back(as_elements(32, one));
  }
  if (words.empty()) {
    const Expr all = code_.let(as_elements(8 * word_bytes, row.load(0, count * slot_)));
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
Expr GatheredBlocks::by_planes(const Expr& first, int count, const Expr& is_interior) const {
  Exprs operands;
  for (const Array& field : fields_) operands.push_back(field.load(first, count));
  for (int row = 0; row < kind_.side; ++row) {
    const Exprs elements = elements_of(row_of_block(first, row), count);
    operands.insert(operands.end(), elements.begin(),
                    elements.begin() + ptrdiff_t{kind_.side} * channels_);
  }
  Exprs planes = together_in_each_lane(code_, count, operands, [&](const Exprs& values) {
    const Exprs fields(values.begin(), values.begin() + static_cast<ptrdiff_t>(fields_.size()));
    Exprs pixel;
    for (int channel = 0; channel < channels_; ++channel) {
      Exprs block;
      for (size_t i = fields.size() + channel; i < values.size(); i += channels_)
        block.push_back(values[i]);
      pixel.push_back(blended(fields, block, constants_(kind_.border[channel]), is_interior));
    }
    return pixel;
  });
  planes.resize(stride_, planes.back());
  return Shuffle::make_interleave(planes);
}

// A lane is a channel of a pixel, which takes fewer shuffles for a small block.
Expr GatheredBlocks::by_pixels(const Expr& first, int count, const Expr& is_interior) const {
  const int lanes = count * stride_;
  Exprs operands;
  for (const Array& field : fields_)
    operands.push_back(each_repeated(field.load(first, count), stride_));
  for (int row = 0; row < kind_.side; ++row) {
    const Expr slots = code_.let(row_of_block(first, row).load(0, count * slot_));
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
  operands.push_back(borders(count));
  return together_in_each_lane(code_, lanes, operands, [&](const Exprs& values) {
    const auto block = values.begin() + static_cast<ptrdiff_t>(fields_.size());
    return Exprs{
        blended({values.begin(), block}, {block, values.end() - 1}, values.back(), is_interior)};
  })[0];
}

Expr GatheredBlocks::borders(int count) const {
  Exprs border;
  for (int channel = 0; channel < stride_; ++channel)
    border.push_back(constants_(kind_.border[channel]));
  return code_.let(rearranged(code_.let(Shuffle::make_concat(border)), count * stride_,
                              [&](int i) { return i % stride_; }));
}

// A large block is blended in f32. An f64 is wider than the words that planes are made of.
void GatheredBlocks::blend(const Expr& is_interior) const {
  const bool is_planar =
      type_.bytes() <= 4 && (kind_.side > 2 || (kind_.side == 2 && channels_ == 1));
  const int bytes = is_planar && kind_.side > 2 ? 4 : type_.bytes() * stride_;
  const int count = std::max(vector_bytes_ / bytes, 1);
  code_.loop(kBlendLoop, pixels_ / count, [&](const Expr& piece) {
    const Expr first = piece * count;
    code_.add(result_.store(first * stride_, is_planar ? by_planes(first, count, is_interior)
                                                       : by_pixels(first, count, is_interior)));
  });
}

void GatheredBlocks::fill_with_border() const {
  const int count = std::max(vector_bytes_ / type_.bytes() / stride_, 1);
  const Expr values = borders(count);
  code_.loop("filled", pixels_ / count,
             [&](const Expr& piece) { code_.add(result_.store(piece * count * stride_, values)); });
}

Step::Pixels GatheredBlocks::result() const {
  return {code_.let(result_.load(0, pixels_ * stride_)), stride_};
}

}  // namespace sylvite::gen
