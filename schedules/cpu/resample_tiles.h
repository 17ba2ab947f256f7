// Resampling on a CPU. Both passes sum whole lines, so the pass along the rows works on a
// transposed tile. No loop then depends on the ratio or the channels, or needs a shuffle by
// run-time indexes. Where short windows lie far apart, only their pixels are copied into the tile.
//
//   tile   as many rows as 64 bytes hold elements, of a piece of the output
//   strip  the pieces whose weights fit one table
//   task   some tiles of a strip
#pragma once

#include "schedules/cpu/line_sums.h"

namespace sylvite::gen {

// A schedule's proposal. No result depends on it.
struct TileBlocking {
  int piece_elements;  // Of a row of the source or of the output, whichever has more.
  int task_elements;   // The fewest that make a task worth starting.
  bool prefetches;
  Halide::Target target;
};

constexpr int kMostTasks = 256;
// Each of a tile's two buffers holds this many columns of 64 bytes.
constexpr int kColumnBytes = 64, kTileColumns = 1344;

struct Tile {
  Expr x, y, width, height;  // Of the outputs, from the first that is wanted.
  Expr rows;                 // That it holds: the outputs', or if those come last, the source's.
  Expr first_row;            // Of the source, in that case.
  WeightTable across, down;
  // The first holds the source's columns, and the second is free.
  Array columns, spare;
  // The column of `columns` that holds a channel of the source's pixel x.
  std::function<Expr(const ResampleJob::Channel&, const Expr& x)> column_of;
  // Those of the tile's output x, with the first as column_of() takes it.
  std::function<WeightTable::Taps(const Expr& x)> taps_of = {};
};

struct TiledOutputs {
  Expr width, height;
  Expr most_piece;  // In pixels.
  Expr most_tasks;
  PlannedWeights plan;
  // Takes a tile on from there.
  std::function<void(const Tile&)> finish;
  // For any other work: called once by each task, with its number and their count.
  std::function<void(const Expr& task, const Expr& tasks)> share = {};
  // If this holds, `pick` takes each tile in place of all that, straight from the source.
  Expr only_picks = Halide::Internal::const_false();
  std::function<void(const Tile&)> pick = {};
};

void write_by_tiles(Code& code, const ResampleJob& job, const TiledOutputs& outputs,
                    const TileBlocking& blocking);

// In resize_tiles.cpp and preprocess_tiles.cpp.
void resize_by_tiles(Code& code, const ResizeJob& job, const TileBlocking& blocking);
void preprocess_by_tiles(Code& code, const PreprocessJob& job, const TileBlocking& blocking);

}  // namespace sylvite::gen
