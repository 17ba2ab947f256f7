#include "schedules/cuda/resize_pixels.h"

#include "ops/resize_axis.h"
#include "schedules/cuda/threads.h"
#include "schedules/cuda/tile_weights.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::ConciseCasts;

constexpr int kThreads = 256, kWidthShift = 6, kWidth = 1 << kWidthShift;
// A thread loads for so many rows before it stores any, so that the loads overlap.
constexpr int kTogether = 4;
// A tile is 16 to 128 rows high: the highest that leaves this many blocks for each SM. With no
// plan, each works out its own weights, in f64, which takes most of a Jetson's time.
constexpr int kLowestShift = 4, kHighestShift = 7, kEnoughBlocks = 3;
static_assert(kThreads / kWidth * kTogether == 1 << kLowestShift);

// A pixel as the widest words that divide it.
class PixelWords {
 public:
  PixelWords(Type element, int channels)
      : bytes(element.bytes() * channels),
        word(UInt(8 * std::min(bytes & -bytes, 8))),
        element_(element),
        packed_(word.bytes() / element.bytes()) {}

  int count() const { return bytes / word.bytes(); }

  Exprs load(Code& code, const Expr& address) const {
    const Array words = code.point_to(word, address);
    Exprs loaded(count());
    for (int i = 0; i < count(); ++i) loaded[i] = held(code, words.load(i));
    return loaded;
  }

  Expr channel_of(const Exprs& words, int channel) const {
    return reinterpret(element_,
                       cast(UInt(element_.bits()), words[channel / packed_] >> shift_of(channel)));
  }

  Exprs of_channels(const Exprs& channels) const {
    Exprs words(count(), cast(word, 0));
    for (int i = 0; i < bytes / element_.bytes(); ++i) {
      const Expr bits = reinterpret(UInt(element_.bits()), cast(element_, channels[i]));
      words[i / packed_] = words[i / packed_] | cast(word, bits) << shift_of(i);
    }
    return words;
  }

  const int bytes;
  const Type word;

 private:
  int shift_of(int channel) const { return channel % packed_ * element_.bits(); }

  Type element_;
  int packed_;
};

class PixelTile {
 public:
  PixelTile(Code& code, const ResizeJob& job, int channels, int taps, const Expr& height_shift,
            const Launched& own)
      : code_(code),
        job_(job),
        channels_(channels),
        taps_(taps),
        pixel_(job.source.type, channels),
        columns_(weights(job.source.how.across, kWidthShift, own, 0)),
        rows_(weights(job.source.how.down, height_shift, own, 1)),
        thread_(own.thread) {
    const auto [band, column] = split(code, own.block, divided_up(job.dst.width, kWidth));
    left_ = code.let(column * kWidth);
    top_ = code.let(band * rows_.entries());
  }

  static Expr shared_bytes() { return 2 * 8 * axis_words(); }

  void write() const {
    weigh();
    const Expr column = code_.let(thread_ & (kWidth - 1));
    code_.when(column < job_.dst.width - left_, [&] { go_down(column); });
  }

 private:
  static Expr kept_words() { return TileWeights::kept_words(1 << kHighestShift, 2); }
  static Expr axis_words() {
    return kept_words() + TileWeights::passing_words(1 << kHighestShift, 2);
  }

  TileWeights weights(const Resample::Axis& axis, const Expr& shift, const Launched& own,
                      int which) const {
    const Array kept{own.shared, UInt(64), which * axis_words()};
    return {code_, job_.source, axis, shift, kept, kept.from(kept_words())};
  }

  // Columns and rows go to different warps.
  void weigh() const {
    const auto take = [&](const TileWeights& axis, const Expr& entry, const Expr& corner) {
      code_.when(entry < axis.entries(), [&] {
        const Expr output = i64(corner) + entry;
        taps_ == 1 ? axis.locate(entry, output) : axis.weigh_pair(entry, output);
      });
    };
    const Expr from_last = kThreads - 1 - thread_;
    code_.when(
        job_.plan.is_planned,
        [&] {
          columns_.copy_planned(job_.plan.across, left_, thread_, kThreads);
          rows_.copy_planned(job_.plan.down, top_, from_last, kThreads);
        },
        [&] {
          take(columns_, thread_, left_);
          take(rows_, from_last, top_);
        });
    wait_for_block(code_);
  }

  // It repeats the last row in place of a guard, behind which LLVM would move a row's loads.
  void go_down(const Expr& column) const {
    const ResampleJob::Plane plane = job_.source.plane(0);
    const TileWeights::Window across = columns_.window(column, taps_);
    const Expr start = held(code_, plane.address + u64(u32(across.pixels[0])) * pixel_.bytes);
    const Expr pitch = code_.let(u32(plane.pitch) * job_.source.type.bytes());
    const Expr stride =
        code_.let(u32(stride_of(job_.dst.buffer)) * job_.source.type.bytes() / pixel_.word.bytes());
    const Array output{
        job_.dst.buffer, pixel_.word,
        held(code_, i64(u64(u32(top_)) * stride) + i64(left_ + column) * pixel_.count())};
    const Expr height = code_.let(min(job_.dst.height - top_, rows_.entries()));
    const Expr first = code_.let((thread_ >> kWidthShift) * kTogether);
    code_.loop("rows", divided_up(height - first, 1 << kLowestShift), [&](const Expr& turn) {
      Exprs rows;
      std::vector<std::function<Exprs()>> pixels;
      for (int i = 0; i < kTogether; ++i) {
        rows.push_back(code_.let(min((turn << kLowestShift) + first + i, height - 1)));
        const TileWeights::Window down = rows_.window(rows[i], taps_);
        pixels.push_back(
            fetch(code_.let(start + u64(u32(down.pixels[0])) * u64(pitch)), across, down, pitch));
      }
      for (int i = 0; i < kTogether; ++i) {
        const Array row = output.from(code_.let(i64(u64(u32(rows[i])) * u64(stride))));
        const Exprs words = pixels[i]();
        for (int k = 0; k < pixel_.count(); ++k) code_.add(row.store(k, words[k]));
      }
    });
  }

  // Loads a window, and returns what makes its output's words. The axis that is summed first is
  // chosen by swapping the two cells off the diagonal.
  std::function<Exprs()> fetch(const Expr& corner, const TileWeights::Window& across,
                               const TileWeights::Window& down, const Expr& pitch) const {
    const Exprs origin = pixel_.load(code_, corner);
    if (taps_ == 1) return [origin] { return origin; };
    const Expr right = u32(across.pixels[1] - across.pixels[0]) * pixel_.bytes;
    const Expr below = u32(down.pixels[1] - down.pixels[0]) * pitch;
    const auto in_order = [&](const Expr& if_across, const Expr& if_down) {
      return code_.let(select(job_.source.how.across_first, if_across, if_down));
    };
    const Expr along = in_order(right, below), next = code_.let(corner + in_order(below, right));
    const std::array<Exprs, 4> cells = {origin, pixel_.load(code_, corner + along),
                                        pixel_.load(code_, next), pixel_.load(code_, next + along)};
    TileWeights::Window first, second;
    for (const int tap : {0, 1}) {
      first.weights.push_back(in_order(across.weights[tap], down.weights[tap]));
      second.weights.push_back(in_order(down.weights[tap], across.weights[tap]));
    }
    return [this, cells, first, second] {
      Exprs channels(channels_);
      for (int i = 0; i < channels_; ++i) {
        const auto line = [&](int cell) {
          return rows_.sum(
              first, {pixel_.channel_of(cells[cell], i), pixel_.channel_of(cells[cell + 1], i)});
        };
        channels[i] = rows_.sum(second, {line(0), line(2)});
      }
      return pixel_.of_channels(channels);
    };
  }

  Code& code_;
  const ResizeJob& job_;
  int channels_, taps_;
  PixelWords pixel_;
  TileWeights columns_, rows_;
  Expr thread_, left_, top_;
};

}  // namespace

void resize_by_pixels(Code& code, const ResizeJob& job, const Code::Body& otherwise) {
  ResizeJob pairs = job;
  Resample& how = pairs.source.how;
  how.across.bits = how.down.bits = detail::kLeastWeightBits;
  const Type type = job.source.type;
  const Expr taps = max(how.across.taps, how.down.taps), across = divided_up(job.dst.width, kWidth);
  const auto blocks = [&](const Expr& shift) {
    return across * (((job.dst.height - 1) >> u32(shift)) + 1);
  };
  const Expr enough = kEnoughBlocks * multiprocessors(code);
  Expr shift = kLowestShift;
  for (int i = kLowestShift + 1; i <= kHighestShift; ++i) shift += i32(blocks(i) >= enough);
  shift = code.let(shift);

  const ResampleJob::Plane plane = job.source.plane(0);
  const Expr starts = u32(plane.address | device_address(job.dst.buffer)) |
                      u32(plane.pitch | stride_of(job.dst.buffer)) * type.bytes();
  Exprs word_bytes;
  for (int channels = 1; channels <= 4; ++channels)
    word_bytes.push_back(u32(PixelWords(type, channels).word.bytes()));
  const auto launch = [&] {
    for (int channels = 1; channels <= 4; ++channels) {
      for (const int side : {1, 2}) {
        code.when(job.source.channels == channels && taps == side, [&] {
          launch_blocks(code, blocks(shift), kThreads, PixelTile::shared_bytes(),
                        [&](const Launched& own) {
                          PixelTile(code, pairs, channels, side, shift, own).write();
                        });
        });
      }
    }
  };
  code.when(taps <= 2 && (starts & (mux(job.source.channels - 1, word_bytes) - 1)) == 0, launch,
            otherwise);
}

}  // namespace sylvite::gen
