// Pooling's fast paths. They differ from its definition only in what fills a vector's lanes, and in
// what neighbouring windows share. runtime/paths/pool_paths.cpp says which calls each serves.
#pragma once

#include <vector>

#include "generators/tiling/row_tiles.h"
#include "paths/pool_form.h"

namespace sylvite::gen {

using detail::PoolForm;
using detail::PoolLoops;

// For one channel. Lanes hold the cells of a window's row, which is at least a vector long, and are
// merged as a tree.
WindowStages pool_whole_planes(const WindowArguments& in, const WindowBlocking& blocking);

// For windows of up to 3x3, `stride` rows apart. Lanes hold channels, and a few output rows share
// the totals of the source's rows.
WindowStages pool_small_windows(const WindowArguments& in, const WindowBlocking& blocking,
                                int stride);

// For one channel, and windows 2 or 3 wide and high at a stride of 2 along. Lanes hold outputs. `x`
// counts the rows of an item, `row` picks one of its paths, and `totals` is a vector of columns.
// With `favours_depth`, windows of several slices are the ones that it is fast for.
WindowStages pool_pairs(const WindowArguments& in, const WindowBlocking& blocking,
                        bool favours_depth);

// For 3x3 windows that keep the size. Lanes hold consecutive elements, of whichever rows and
// planes.
TileStages pool_small_planes(const WindowArguments& in, const WindowBlocking& blocking);

}  // namespace sylvite::gen
