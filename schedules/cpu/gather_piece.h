// The three stages of one piece of a gather's run.
#pragma once

#include <array>

#include "schedules/cpu/fused_gather.h"

namespace sylvite::gen {

// What the pieces of a run share.
struct GatherSpace {
  Code& code;
  const Fusion& fusion;
  const Constants& constants;
  Image stage;
  const GatherRun& run;
  int vector_bytes;
  Expr is_usual;  // See has_usual_size().
  Array regions;
  Array offsets;  // Of each block, in the source's elements.
  GatheredBlocks blocks;
};

class GatherPiece {
 public:
  GatherPiece(const GatherSpace& space, const Expr& index);

  // As if every block were inside. A piece that is not is located again when it is fetched.
  void locate() const;
  void fetch() const;
  // With long slots, this also fetches.
  void blend() const;

 private:
  // Where all of a piece's blocks lie.
  enum Region { kAnywhere, kInterior, kBeyond };
  using Corners = std::array<Array, 2>;  // The first column and row of each pixel's block.
  // All of its columns and rows, as (pixel, cell). -1 stands for the border value.
  using Cells = std::array<Array, 2>;

  Exprs guides_at(const Expr& first, int lanes) const;
  const Expr& extent_along(int axis) const;
  Expr offset_of(const Expr& x, const Expr& y) const;
  void store_fields(const Expr& first, const Exprs& located) const;
  void by_region(const Code::Body& interior, const Code::Body& beyond,
                 const Code::Body& anywhere) const;
  void locate_interior() const;
  void locate_anywhere(const Array& hangs, const Corners& corners) const;
  void locate_one(const Expr& x, const Corners& corners) const;
  std::vector<Array> first_rows() const;
  GatheredBlocks::RowOf rows_in_place() const;
  void prefetch_later_rows() const;
  void copy_blocks(int elements) const;
  void fetch_from_anywhere() const;
  void find_cells(const Expr& x, const Corners& corners, const Cells& cells) const;
  void find_cells_by_vectors(const Corners& corners, const Cells& cells) const;
  void fetch_carefully(const Expr& x, const Cells& cells, const Array& border) const;

  const GatherSpace& space_;
  Code& code_;
  Image src_;
  std::string buffer_;
  const Gather& kind_;
  int channels_;
  bool may_hang_;
  Expr index_;
  Array region_, offsets_;
  GatheredBlocks::RowOf copies_;
};

}  // namespace sylvite::gen
