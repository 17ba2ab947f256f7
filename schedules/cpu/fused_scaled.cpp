#include "schedules/cpu/fused_scaled.h"

#include "schedules/cpu/x86_channels.h"
#include "schedules/fused/memory_reads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Internal::Shuffle;

// Neighbours' bytes move side by side within 16, and one instruction then adds each pair. That
// leaves two channels' sums in each word.
Exprs binned_by_words(Code& code, const Exprs& loads, int channels, const Target& target) {
  const int pixels = loads[0].type().lanes() / channels / 2;
  const auto pairs_in = [&](const Expr& load) {
    const Expr words = loaded_as_words(load, channels, target);
    const Expr paired =
        rearranged(words.defined() ? code.let(words)
                                   : as_elements(8, pixels_in_words(code.let(load), channels)),
                   8 * pixels, [](int i) { return i / 8 * 8 + i % 2 * 4 + i % 8 / 2; });
    return Internal::VectorReduce::make(Internal::VectorReduce::Add,
                                        cast(UInt(16, 8 * pixels), paired), 4 * pixels);
  };
  const Expr sums = code.let(as_elements(32, pairs_in(loads[0]) + pairs_in(loads[1])));
  Exprs planes;
  for (const int half : {0, 1}) {
    const Expr words = code.let(Shuffle::make_slice(sums, half, 2, pixels));
    planes.insert(planes.end(),
                  {cast(UInt(16, pixels), words), cast(UInt(16, pixels), words >> 16)});
  }
  planes.resize(channels);
  return planes;
}

Exprs binned_rows(const Fusion& fusion, const Image& stage, const ScaledStep& step) {
  const int channels = stage.fixed_channels();
  Exprs rows;
  for (const int which : {0, 1}) {
    rows.push_back(binned_row(fusion, stage, step.y, which)
                       .load(2 * step.x * channels, 2 * step.pixels * channels));
  }
  return rows;
}

Exprs binned_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                    const Target& target) {
  const int channels = stage.fixed_channels();
  Exprs rows = binned_rows(fusion, stage, step), planes;
  if (target.arch == Target::X86 && channels > 2 && stage.type().bits() == 16)
    return binned_by_words(code, rows, channels, target);
  rows = code.let_each(rows);
  for (int channel = 0; channel < channels; ++channel) {
    const auto pairs_in = [&](const Expr& row) {
      const Expr own = Shuffle::make_slice(row, channel, channels, 2 * step.pixels);
      return Internal::VectorReduce::make(Internal::VectorReduce::Add,
                                          cast(stage.type().with_lanes(2 * step.pixels), own),
                                          step.pixels);
    };
    planes.push_back(code.let(pairs_in(rows[0]) + pairs_in(rows[1])));
  }
  return planes;
}

// A row's last step may pass the pixels that are whole, or the image itself. Then it takes its
// pixels one by one.
void write_last_step(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                     const Code::Body& by_vectors,
                     const std::function<void(const Expr& index, const Exprs& pixel)>& store) {
  const bool is_binned = stage.as<Binned>() != nullptr;
  const Expr whole_pixels = is_binned ? stage.inputs().front().extent().width / 2 : fusion.width;
  code.when(step.x + step.pixels <= whole_pixels, by_vectors, [&] {
    code.loop("careful", step.pixels, [&](const Expr& i) {
      store(i, pixel_at(fusion, stage, code.let(min(step.x + i, fusion.width - 1)), step.y));
    });
  });
}

}  // namespace

bool bins_by_elements(const Image& stage) {
  const Binned* kind = stage.as<Binned>();
  if (kind == nullptr || kind->is_taken_apart) return false;
  return stage.type().is_float() || stage.fixed_channels() > 1;
}

Expr binned_elements(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step) {
  const int channels = stage.fixed_channels();
  const auto by_vectors = [&] {
    const Exprs rows = binned_rows(fusion, stage, step);
    const Type sums = stage.type().with_lanes(rows[0].type().lanes());
    const Expr both = code.let(cast(sums, rows[0]) + cast(sums, rows[1]));
    return alternate_pixels(both, channels, 0) + alternate_pixels(both, channels, 1);
  };
  if (!step.is_last) return by_vectors();
  const Array all = code.allocate(stage.type(), channels * step.pixels);
  write_last_step(
      code, fusion, stage, step, [&] { code.add(all.store(0, by_vectors())); },
      [&](const Expr& x, const Exprs& pixel) {
        for (int channel = 0; channel < channels; ++channel)
          code.add(all.store(x * channels + channel, pixel[channel]));
      });
  return all.load(0, channels * step.pixels);
}

// Where the step starts on an even pixel, both halves are the same load.
Exprs sampled_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                     int odd) {
  const Subsampled& kind = *stage.as<Subsampled>();
  const int half = step.pixels / 2;
  Expr samples = code.let(
      subsampled_row(fusion, stage, step.y).load((step.x + odd) / 2 * kind.step, half * kind.step));
  if (kind.step > kind.channels)
    samples = cast(UInt(8, 2 * half), as_elements(16, samples) >> 8 * kind.first);
  if (kind.channels == 1) return {samples};
  const Expr pairs = code.let(as_elements(16, samples));
  return {cast(UInt(8, half), pairs), cast(UInt(8, half), pairs >> 8)};
}

Exprs scaled_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                    const Target& target) {
  const bool is_binned = stage.as<Binned>() != nullptr;
  const auto by_vectors = [&] {
    if (is_binned) return binned_planes(code, fusion, stage, step, target);
    Exprs planes = sampled_planes(code, fusion, stage, step, 0);
    const Exprs odd = sampled_planes(code, fusion, stage, step, 1);
    for (size_t i = 0; i < planes.size(); ++i)
      planes[i] = code.let(Shuffle::make_interleave({planes[i], odd[i]}));
    return planes;
  };
  if (!step.is_last) return by_vectors();
  const int channels = stage.fixed_channels();
  const Array all = code.allocate(stage.type(), channels * step.pixels);
  const auto store = [&](const Expr& x, const Exprs& values) {
    for (int channel = 0; channel < channels; ++channel)
      code.add(all.store(channel * step.pixels + x, values[channel]));
  };
  write_last_step(code, fusion, stage, step, [&] { store(0, by_vectors()); }, store);
  Exprs planes;
  for (int channel = 0; channel < channels; ++channel)
    planes.push_back(all.load(channel * step.pixels, step.pixels));
  return planes;
}

}  // namespace sylvite::gen
