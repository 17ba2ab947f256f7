#include "schedules/cuda/thread_step.h"

#include "schedules/cuda/threads.h"
#include "schedules/cuda/unswitched.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

Expr in_lane(const Expr& values, int lane) {
  return rearranged(values, 1, [=](int) { return lane; });
}

}  // namespace

// An aligned step moves small elements as whole words.
int ThreadStep::elements_in_word(const Image& image) const {
  const int bytes = image.type().bytes(), lanes = pixels() * image.fixed_channels();
  return shape_.is_aligned && bytes < 4 && lanes * bytes % 4 == 0 ? 4 / bytes : 1;
}

Array ThreadStep::as_words(const Array& elements, const Image& image) const {
  const int packed = elements_in_word(image), words = pixels() * image.fixed_channels() / packed;
  const Type type = packed > 1 ? UInt(32) : image.type();
  return {elements.name, type, elements.first >> __builtin_ctz(packed),
          shape_.is_aligned && type.bytes() >= 4 ? words & -words : 1};
}

// This step's elements, or their words, of an image in one of the kernel's buffers.
Array ThreadStep::in_buffer(const std::string& buffer, const Image& image) const {
  return as_words(row_of(buffer, image.type(), y_).from(x_ * image.fixed_channels()), image);
}

// A step's elements, from so many steps into `words`.
Exprs ThreadStep::loaded(const Array& words, int step, const Image& image) {
  const int lanes = pixels() * image.fixed_channels(), packed = elements_in_word(image),
            bits = image.type().bits();
  const Expr taken = code_.let(words.load(step * lanes / packed, lanes / packed));
  Exprs elements(lanes);
  for (int i = 0; i < lanes; ++i) {
    const Expr word = in_lane(taken, i / packed);
    elements[i] =
        packed == 1 ? word : reinterpret(image.type(), cast(UInt(bits), word >> i % packed * bits));
  }
  return elements;
}

void ThreadStep::store(const Fusion::Stored& stored) {
  const Expr values = code_.let(elements(stored.image));
  const int packed = elements_in_word(stored.image), bits = stored.image.type().bits();
  Exprs words(values.type().lanes() / packed);
  for (int i = 0; i < values.type().lanes(); ++i) {
    const Expr element = in_lane(values, i);
    Expr& word = words[i / packed];
    // LLVM would make a vector of four neighbouring bytes, on which its back end may abort.
    if (packed == 1) word = bits == 8 && words.size() >= 4 ? moved(element) : element;
    if (packed > 1)
      word = (word.defined() ? word : u32(0)) | u32(reinterpret(UInt(bits), element))
                                                    << i % packed * bits;
  }
  code_.add(in_buffer(stored.buffer, stored.image)
                .store(0, code_.let(Internal::Shuffle::make_concat(words))));
}

Expr ThreadStep::cycle_by_three(const Image& stage) {
  Exprs numbers, lanes;
  for (const Expr& number : stage.as<Uniform>()->numbers) numbers.push_back(constants_(number));
  const Expr first = code_.let(i32(u32(x_) % 3));
  for (int i = 0; i < pixels(); ++i) {
    lanes.push_back(
        i < 3 ? code_.let(mux(first, {numbers[i], numbers[(i + 1) % 3], numbers[(i + 2) % 3]}))
              : lanes[i - 3]);
  }
  return Internal::Shuffle::make_concat(lanes);
}

Expr ThreadStep::recalled(const Image& stage) {
  const int lanes = pixels() * stage.fixed_channels();
  if (const auto tile = tiles_.find(stage); tile != tiles_.end())
    return tile->second.at(0, x_ - corner_.x, y_ - corner_.y).load(0, lanes);
  if (cycles(stage) && shape_.cycles_by_three) return cycle_by_three(stage);
  const std::string buffer = fusion_.buffer_of(stage);
  if (buffer.empty()) return {};
  return Internal::Shuffle::make_concat(loaded(in_buffer(buffer, stage), 0, stage));
}

Expr ThreadStep::neighbours(const Image& reader, int right, const Expr& down) {
  const SharedTile& tile = tiles_.at(reader.inputs().front());
  return tile.at(tile.kept.copy_for(reader), x_ - corner_.x + right, y_ - corner_.y + down)
      .load(0, reader.fixed_channels());
}

ThreadStep::Block ThreadStep::block_at(const Image& stage, const Exprs& located) {
  const Gather& kind = *stage.as<Gather>();
  const Extent& size = stage.inputs().front().extent();
  const Expr is_usual = has_usual_size(fusion_, stage);
  const auto is_inside = [&](const Expr& start, const Expr& extent) {
    return u32(start) < select(is_usual, u32(extent - (kind.side - 1)), 0);
  };
  const auto is_beyond = [&](const Expr& start, const Expr& extent) {
    return u32(start) + kind.side > select(is_usual && kind.interior->has_border_value_beyond,
                                           u32(extent) + 2 * kind.side, UInt(32).max());
  };
  return {located,
          code_.let(is_inside(located[0], size.width) && is_inside(located[1], size.height)),
          code_.let(is_beyond(located[0], size.width) || is_beyond(located[1], size.height))};
}

Expr ThreadStep::have_plain_blocks(std::vector<ThreadStep>& steps, const Image& stage) {
  ThreadStep& first = steps.front();
  const auto count = static_cast<ptrdiff_t>(steps.size());
  const auto share = [count](const Exprs& all, ptrdiff_t step) {
    const ptrdiff_t each = static_cast<ptrdiff_t>(all.size()) / count;
    return Exprs(all.begin() + step * each, all.begin() + (step + 1) * each);
  };
  Exprs operands;
  for (ThreadStep& step : steps) {
    Exprs guides;
    for (const Image& guide : step.fusion_.operands_of(stage))
      guides.push_back(step.plane(guide, 0));
    for (const Expr& one : with_coefficients(guides, stage, step.constants_))
      operands.push_back(one);
  }
  const Exprs located = unswitched(first.code_, operands, [&](const Exprs& given) {
    Exprs all;
    for (ptrdiff_t i = 0; i < count; ++i) {
      for (const Expr& one : stage.as<Gather>()->interior->locate(share(given, i)))
        all.push_back(one);
    }
    return all;
  });
  Expr are_plain = Internal::const_true();
  for (ptrdiff_t i = 0; i < count; ++i) {
    const Block& block = steps[i].blocks_[stage] = first.block_at(stage, share(located, i));
    are_plain = are_plain && (block.is_inside || block.is_beyond);
  }
  return are_plain;
}

void ThreadStep::fetch_plain_blocks() {
  for (auto& [stage, block] : blocks_) fetch(stage, block);
}

// A source of a usual size needs no 64-bit index. A block that is beyond it loads its corner.
void ThreadStep::fetch(const Image& stage, Block& block) {
  const Image& src = stage.inputs().front();
  const std::string buffer = fusion_.buffer_of(src);
  const int channels = stage.fixed_channels(), side = stage.as<Gather>()->side;
  const Expr stride = u32(stride_of(buffer));
  const Expr first = code_.let(select(
      block.is_inside, u32(block.located[1]) * stride + u32(block.located[0]) * channels, 0));
  block.cells.resize(channels);
  for (int y = 0; y < side; ++y) {
    Array row = as_words({buffer, src.type(), first + y * stride}, src);
    row.first = code_.let(cast<int64_t>(row.first));
    for (int x = 0; x < side; ++x) {
      const Exprs cell = loaded(row, x, src);
      for (int i = 0; i < channels; ++i) block.cells[i].push_back(held(code_, cell[i]));
    }
  }
}

void ThreadStep::gather_plain(const Image& stage, const Block& block, const Array& pixel) {
  const Gather& kind = *stage.as<Gather>();
  for (int i = 0; i < stage.fixed_channels(); ++i) {
    const Expr value = code_.let(
        kind.interior->blend({block.located.begin() + 2, block.located.end()}, block.cells[i]));
    code_.add(pixel.store(i, select(block.is_inside, value, constants_(kind.border[i]))));
  }
}

void ThreadStep::gather_anywhere(const Image& stage, const Exprs& operands, const Array& pixel) {
  const Gather& kind = *stage.as<Gather>();
  std::vector<Array> fields;
  for (const Expr& field : kind.locate(operands, false))
    fields.push_back(code_.allocate(field.type(), 1));
  const auto locate = [&](bool huge) {
    const Exprs values = together_in_each_lane(
        code_, 1, operands, [&](const Exprs& v) { return kind.locate(v, huge); });
    for (size_t i = 0; i < fields.size(); ++i) code_.add(fields[i].store(0, values[i]));
  };
  code_.when(has_usual_size(fusion_, stage), [&] { locate(false); }, [&] { locate(true); });
  Exprs located;
  for (const Array& field : fields) located.push_back(field.load(0));
  const GatheredPixel found = gather_one(code_, fusion_, constants_, stage, located);
  for (int channel = 0; channel < stage.fixed_channels(); ++channel) {
    Exprs block;
    for (const Exprs& cell : found.block) block.push_back(cell[channel]);
    code_.add(
        pixel.store(channel, kind.blend(found.located, block, constants_(kind.border[channel]))));
  }
}

Step::Pixels ThreadStep::gathered(const Image& stage, const Exprs& guides) {
  const int channels = stage.fixed_channels();
  const Exprs operands = with_coefficients(guides, stage, constants_);
  const Array pixel = code_.allocate(stage.type(), channels);
  if (blocks_.count(stage) > 0) {
    gather_plain(stage, blocks_.at(stage), pixel);
  } else if (stage.as<Gather>()->interior) {
    Block block = block_at(
        stage, together_in_each_lane(code_, 1, operands, stage.as<Gather>()->interior->locate));
    code_.when(
        block.is_inside || block.is_beyond,
        [&] {
          fetch(stage, block);
          gather_plain(stage, block, pixel);
        },
        [&] { gather_anywhere(stage, operands, pixel); });
  } else {
    gather_anywhere(stage, operands, pixel);
  }
  return {code_.let(pixel.load(0, channels)), channels};
}

Exprs ThreadStep::scaled(const Image& stage) {
  std::vector<Exprs> lanes(stage.fixed_channels());
  for (int i = 0; i < pixels(); ++i) {
    const Exprs pixel = pixel_at(fusion_, stage, x_ + i, y_);
    for (size_t channel = 0; channel < pixel.size(); ++channel)
      lanes[channel].push_back(code_.let(pixel[channel]));
  }
  Exprs planes;
  for (const Exprs& plane : lanes) planes.push_back(Internal::Shuffle::make_concat(plane));
  return planes;
}

}  // namespace sylvite::gen
