#include "schedules/cpu/fused_scaled.h"

#include "schedules/cpu/x86_channels.h"
#include "schedules/fused/memory_reads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using Internal::Shuffle;

// Even pixels take their samples from one load, and odd ones from another. Where the step starts on
// an even pixel, those are the same load.
Exprs subsampled_planes(Code& code, const Fusion& fusion, const Image& stage,
                        const ScaledStep& step, bool is_x86) {
  const Subsampled& kind = *stage.as<Subsampled>();
  const int half = step.pixels / 2, spacing = kind.step / kind.channels;
  Exprs samples, planes;
  for (const int odd : {0, 1}) {
    samples.push_back(code.let(subsampled_row(fusion, stage, step.y)
                                   .load((step.x + odd) / 2 * kind.step, half * kind.step)));
  }
  if (is_x86) {
    // Each pixel's samples go to 16 bits of its own, by shifts within words.
    const auto in_words = [&](const Expr& bytes) {
      const Expr words = cast(UInt(32, half), as_elements(8 * kind.step, bytes)) >> 8 * kind.first;
      return spacing == 1 ? words : (words & 0xff) | (words >> 8 & 0xff00);
    };
    const Expr pairs = code.let(as_elements(16, in_words(samples[0]) | in_words(samples[1]) << 16));
    for (int channel = 0; channel < kind.channels; ++channel)
      planes.push_back(cast(UInt(8, step.pixels), pairs >> 8 * channel));
    return planes;
  }
  for (int channel = 0; channel < kind.channels; ++channel) {
    const auto own = [&](const Expr& bytes) {
      return Shuffle::make_slice(bytes, kind.first + channel * spacing, kind.step, half);
    };
    planes.push_back(Shuffle::make_interleave({own(samples[0]), own(samples[1])}));
  }
  return planes;
}

// With each pixel in a word, two channels are summed at once.
Exprs binned_by_words(Code& code, const Exprs& rows, int channels) {
  Exprs planes(channels);
  const Exprs words = {code.let(pixels_in_words(rows[0], channels)),
                       code.let(pixels_in_words(rows[1], channels))};
  const int pixels = words[0].type().lanes() / 2;
  for (const int odd : {0, 1}) {
    const auto two_of = [&](const Expr& four) { return four >> 8 * odd & 0x00ff00ff; };
    const Expr down = code.let(two_of(words[0]) + two_of(words[1]));
    const Expr sums =
        code.let(Shuffle::make_slice(down, 0, 2, pixels) + Shuffle::make_slice(down, 1, 2, pixels));
    for (int channel = odd; channel < channels; channel += 2)
      planes[channel] = cast(UInt(16, pixels), sums >> channel / 2 * 16);
  }
  return planes;
}

Exprs binned_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                    bool is_x86) {
  const int channels = stage.fixed_channels();
  Exprs rows, planes;
  for (const int which : {0, 1}) {
    rows.push_back(code.let(binned_row(fusion, stage, step.y, which)
                                .load(2 * step.x * channels, 2 * step.pixels * channels)));
  }
  if (is_x86 && channels > 2) return binned_by_words(code, rows, channels);
  for (int channel = 0; channel < channels; ++channel) {
    const auto pairs_in = [&](const Expr& row) {
      const Expr own = Shuffle::make_slice(row, channel, channels, 2 * step.pixels);
      return Internal::VectorReduce::make(Internal::VectorReduce::Add,
                                          cast(UInt(16, 2 * step.pixels), own), step.pixels);
    };
    planes.push_back(pairs_in(rows[0]) + pairs_in(rows[1]));
  }
  return planes;
}

}  // namespace

Exprs scaled_planes(Code& code, const Fusion& fusion, const Image& stage, const ScaledStep& step,
                    const Target& target) {
  const bool is_binned = stage.as<Binned>() != nullptr;
  const auto by_vectors = [&] {
    return (is_binned ? binned_planes : subsampled_planes)(code, fusion, stage, step,
                                                           target.arch == Target::X86);
  };
  if (!step.is_last) return by_vectors();
  const int channels = stage.fixed_channels();
  const Array all = code.allocate(stage.type(), channels * step.pixels);
  const auto store = [&](const Expr& x, const Exprs& values) {
    for (int channel = 0; channel < channels; ++channel)
      code.add(all.store(channel * step.pixels + x, values[channel]));
  };
  const Expr whole_pixels = is_binned ? stage.inputs().front().extent().width / 2 : fusion.width;
  code.when(
      step.x + step.pixels <= whole_pixels, [&] { store(0, by_vectors()); },
      [&] {
        code.loop("careful", step.pixels, [&](const Expr& i) {
          store(i, pixel_at(fusion, stage, code.let(min(step.x + i, fusion.width - 1)), step.y));
        });
      });
  Exprs planes;
  for (int channel = 0; channel < channels; ++channel)
    planes.push_back(all.load(channel * step.pixels, step.pixels));
  return planes;
}

}  // namespace sylvite::gen
