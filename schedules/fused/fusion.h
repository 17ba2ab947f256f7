// Any number of chains over images of one size, worked out together in one pass.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "generators/pipeline/fold.h"

namespace sylvite::gen {

// Windows, borders and whether a statistic merges channels are all constants. A gather reads a
// source that lies in memory. Buffers go by the names of the kernel's arguments.
struct Fusion {
  struct Stored {
    Image image;
    std::string buffer;
  };
  struct Folded {
    Statistic statistic;
    std::string buffer;
  };

  std::vector<Stored> stored = {};
  std::vector<Folded> folded = {};
  // Stages that an earlier pass has stored, and that this one reads as it reads an input.
  std::map<Image, std::string> given = {};
  Expr width = {}, height = {};  // See Image::fixed_channels().
  bool may_be_in_place = false;  // Whether an output may be an input. There are then no windows.

  // Where a stage lies in memory, or else empty.
  std::string buffer_of(const Image& stage) const;
  // What the sinks read.
  std::vector<Image> results() const;
  // The stages that are worked out at the same pixel as this one.
  std::vector<Image> operands_of(const Image& stage) const;
  // Every stage that the pass works out or loads in order, each after those that it reads.
  std::vector<Image> stages() const;
};

// How many pixels something extends on each side.
struct Reach {
  int x = 0, y = 0;
};

// Of a stencil or a shift. Any other stage has no border.
const BorderRule* border_of(const Image& stage);
Reach reach_of(const Image& stage);

// A stage whose values are kept for a while: because a window reads it, or because it is costly and
// is needed both before and after a window.
struct Kept {
  // Its readers may differ in what they find outside the image, so there is a copy for each rule.
  struct Copy {
    BorderRule border;
    Reach reach;
  };

  Image stage;
  Reach margin;  // How far around a piece of the outputs it is needed.
  int rows = 1;  // How many are live at once, as the pass goes down the image.
  std::vector<Copy> copies = {};

  // The one that `reader` takes.
  size_t copy_for(const Image& reader) const;
};

// Each after those that it reads. With `has_inputs`, every stage that is loaded is among them.
std::vector<Kept> kept_stages(const Fusion& fusion, bool has_inputs = false);

// The bytes that they hold around a piece of the outputs of this size.
int64_t kept_bytes(const std::vector<Kept>& kept, int width, int height);

// Every schedule has room for a pass whose kept stages take this much around this piece.
constexpr int kMostKeptBytes = 48 * 1024, kLeastPieceWidth = 32, kLeastPieceHeight = 8;

}  // namespace sylvite::gen
