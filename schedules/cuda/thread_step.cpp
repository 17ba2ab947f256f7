#include "schedules/cuda/thread_step.h"

#include "schedules/cuda/threads.h"
#include "schedules/cuda/unswitched.h"
#include "schedules/fused/memory_reads.h"
#include "schedules/fused/shared_work.h"

namespace sylvite::gen {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

std::vector<Image> gathers_of(const Fusion& fusion) {
  std::vector<Image> gathers;
  for (const Image& stage : fusion.stages()) {
    if (stage.as<Gather>() != nullptr && fusion.buffer_of(stage).empty()) gathers.push_back(stage);
  }
  return gathers;
}

// Rows that have been joined into one keep their stride, which then means nothing.
Expr has_aligned_steps(const Fusion& fusion, int pixels) {
  Expr aligned = Internal::const_true();
  const auto require = [&](const std::string& buffer, const Image& image, const Expr& has_rows) {
    const int bytes = image.type().bytes(), alignment = step_alignment(image, pixels);
    if (buffer.empty() || alignment == bytes) return;
    const Expr pitch = select(has_rows, u32(stride_of(buffer)) * bytes, 0);
    aligned = aligned && ((u32(device_address(buffer)) | pitch) & (alignment - 1)) == 0;
  };
  for (const Image& stage : fusion.stages())
    require(fusion.buffer_of(stage), stage, fusion.height > 1);
  for (const Fusion::Stored& stored : fusion.stored)
    require(stored.buffer, stored.image, fusion.height > 1);
  for (const Image& gather : gathers_of(fusion)) {
    const Image& source = gather.inputs().front();
    require(fusion.buffer_of(source), source, Internal::const_true());
  }
  return aligned;
}

Words ThreadStep::words_at(const Array& first, const Image& image) const {
  return {first, pixels() * image.fixed_channels(), shape_.is_aligned};
}

// This step's elements of an image in one of the kernel's buffers.
Words ThreadStep::in_buffer(const std::string& buffer, const Image& image) const {
  return words_at(row_of(buffer, image.type(), y_).from(x_ * image.fixed_channels()), image);
}

// Pixels that start between two steps come from the words of both, which their neighbours share.
Expr ThreadStep::from_tile(const SharedTile& tile, size_t copy, int right, const Expr& down) {
  const int channels = tile.kept.stage.fixed_channels(), count = pixels() * channels;
  const int skipped = right & (pixels() - 1);
  const Words words(tile.at(copy, x_ - corner_.x + (right - skipped), y_ - corner_.y + down), count,
                    pixels() > 1);
  Exprs elements = words.load(code_);
  if (skipped > 0) {
    for (const Expr& next : words.load(code_, 1)) elements.push_back(next);
  }
  const auto first = elements.begin() + ptrdiff_t{skipped} * channels;
  return Internal::Shuffle::make_concat({first, first + count});
}

void ThreadStep::store(const Fusion::Stored& stored) {
  in_buffer(stored.buffer, stored.image).store(code_, code_.let(elements(stored.image)));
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
  if (const auto tile = tiles_.find(stage); tile != tiles_.end())
    return from_tile(tile->second, 0, 0, 0);
  if (cycles(stage) && shape_.cycles_by_three) return cycle_by_three(stage);
  const std::string buffer = fusion_.buffer_of(stage);
  if (buffer.empty()) return {};
  return Internal::Shuffle::make_concat(in_buffer(buffer, stage).load(code_));
}

Expr ThreadStep::neighbours(const Image& reader, int right, const Expr& down) {
  const SharedTile& tile = tiles_.at(reader.inputs().front());
  return from_tile(tile, tile.kept.copy_for(reader), right, down);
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
    Words row = words_at({buffer, src.type(), first + y * stride}, src);
    row.widen_index(code_);
    for (int x = 0; x < side; ++x) {
      const Exprs cell = row.load(code_, x);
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
    const Formula formula = [&](const Exprs& v) { return kind.locate(v, huge); };
    const Exprs values = huge ? together_in_each_lane(code_, 1, operands, formula)
                              : under_common_branches(code_, operands, formula);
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
        stage, under_common_branches(code_, operands, stage.as<Gather>()->interior->locate));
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
