#pragma once

#include "generators/pipeline/windows.h"
#include "sylvite/pool.h"

namespace sylvite::gen {

// `type` is that of the values. An f16 is stored, and so read and written, as its u16 bits.
Windowed pool(const Image& src, Type type, const Windows& windows, PoolKind kind,
              const Expr& zero_point);

}  // namespace sylvite::gen
