#pragma once

#include "generators/pipeline/windows.h"
#include "sylvite/pool.h"

namespace sylvite::gen {

// `type` is that of the values. An f16 is stored, and so read and written, as its u16 bits.
Windowed pool(const Image& src, Type type, const Windows& windows, PoolKind kind,
              const Expr& zero_point, const Expr& p);

// In pool_norm.cpp. `p` is an f64 from 2^-40 to 2^40.
Combiner norm_of_window(Type type, const Expr& p, const Arithmetic& arithmetic);

struct PlaceRule {
  Expr is_least;
  Expr is_signed;             // Integers come as unsigned ones of the same bits.
  Expr indexing;              // The i32 of a PoolIndexing.
  Expr width, height, depth;  // The tensor's own, since `windows` may have joined its axes.
};

// In pool_indices.cpp: the i32 place of each window's extreme.
Windowed pool_indices(const Image& src, Type type, const Windows& windows, const PlaceRule& rule);

}  // namespace sylvite::gen
