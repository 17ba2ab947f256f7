// One thread's step of a fused pass on CUDA: how it loads, gathers and stores.
#pragma once

#include "schedules/cuda/shared_tiles.h"
#include "schedules/cuda/words.h"
#include "schedules/fused/step.h"
#include "schedules/lowering/aligned_loads.h"

namespace sylvite::gen {

struct Corner {
  Expr x = 0, y = 0;
};

struct StepShape {
  int pixels = 1;
  // Whether it starts at a multiple of its pixels, in rows that have their step_alignment(). So
  // must those of its gathers' sources.
  bool is_aligned = false;
  // Whether three channels' numbers differ, so that they repeat with no power of two.
  bool cycles_by_three = false;
};

// In bytes: that of the widest words which so many pixels can be moved as.
inline int step_alignment(const Image& image, int pixels) {
  const int bytes = image.type().bytes() * image.fixed_channels() * pixels;
  return bytes % 4 == 0 ? std::min(bytes & -bytes, kLoadBytes) : image.type().bytes();
}

// Those that the pass works out.
std::vector<Image> gathers_of(const Fusion& fusion);

// On the host: whether every row of the pass's buffers has that alignment.
Expr has_aligned_steps(const Fusion& fusion, int pixels);

class ThreadStep : public Step {
 public:
  // `tiles` are those that have been filled.
  ThreadStep(Code& code, const Fusion& fusion, const Constants& constants, const StepShape& shape,
             const Expr& x, const Expr& y, const std::map<Image, SharedTile>& tiles, Corner corner)
      : Step(code, fusion, constants, shape.pixels, x, y),
        shape_(shape),
        x_(x),
        y_(y),
        tiles_(tiles),
        corner_(std::move(corner)) {}

  // Whether a gather's block lies inside its source, or so far out that it is just the border
  // value, in each of these steps. If so they may fetch them, and then gather with no further test.
  static Expr have_plain_blocks(std::vector<ThreadStep>& steps, const Image& stage);
  void fetch_plain_blocks();

  void store(const Fusion::Stored& stored);

 private:
  struct Block {
    Exprs located;
    Expr is_inside, is_beyond;
    std::vector<Exprs> cells = {};  // For each channel, once they are fetched.
  };

  Words words_at(const Array& first, const Image& image) const;
  Words in_buffer(const std::string& buffer, const Image& image) const;
  Expr from_tile(const SharedTile& tile, size_t copy, int right, const Expr& down);
  Expr cycle_by_three(const Image& stage);
  Block block_at(const Image& stage, const Exprs& located);
  void fetch(const Image& stage, Block& block);
  void gather_plain(const Image& stage, const Block& block, const Array& pixel);
  void gather_anywhere(const Image& stage, const Exprs& operands, const Array& pixel);

  Expr recalled(const Image& stage) override;
  Expr neighbours(const Image& reader, int right, const Expr& down) override;
  Pixels gathered(const Image& stage, const Exprs& guides) override;
  Exprs scaled(const Image& stage) override;

  StepShape shape_;
  Expr x_, y_;
  const std::map<Image, SharedTile>& tiles_;
  Corner corner_;
  std::map<Image, Block> blocks_;
};

}  // namespace sylvite::gen
