// The fast paths of `pool`, which both the library and sylvite_add_kernel() choose from.
#pragma once

#include <array>

#include "axes/pool_path.h"
#include "ops/pool_geometry.h"
#include "paths/paths.h"
#include "paths/pool_form.h"

namespace sylvite::detail {

struct PoolCall {
  const PoolGeometry& in;
  int element_bytes;
  bool is_cuda;
  bool is_dense;    // Both tensors are.
  bool is_aligned;  // On CUDA, every row of both starts on a boundary of four elements.
  bool is_f32 = false;
  bool is_integer = false;
  bool is_baked = false;

  PoolCall with(const PoolGeometry& other) const {
    return {other, element_bytes, is_cuda, is_dense, is_aligned, is_f32, is_integer, is_baked};
  }
  int lane_bytes() const { return in.is_extreme() ? element_bytes : 4; }
  // Whether a pixel is less than this many of the narrowest vectors.
  bool has_fewer_vectors(int count) const {
    return int64_t{in.channels} * lane_bytes() < int64_t{16} * count;
  }
};

struct PoolRow {
  const char* name;
  PoolPath path;
  PoolForm form;
  bool (*serves)(const PoolCall&);
};

enum class PoolFilter { dilation, box_blur, binning };

struct PoolFilterRow {
  const char* name;
  PoolFilter filter;
  bool (*serves)(const PoolCall&);
};

// These are tried first. See ops/pool_by_filter.h.
extern const std::array<PoolFilterRow, 3> kPoolFilterPaths;
// Then this. See ops/pool_by_axes.h, which holds so many bytes between its passes.
constexpr const char* kPoolByAxes = "pool/by_axes";
constexpr int kPoolBlockBytes = 128 * 1024;
bool suits_two_passes(const PoolCall& call);
// Then this. See ops/pool_by_planes.h.
constexpr const char* kPoolByPlanes = "pool/by_planes";
bool suits_transposes(const PoolCall& call);
// The volume that it makes of a group of the call's planes.
PoolGeometry as_channels(const PoolCall& call);
// And then these.
extern const std::array<PoolRow, 18> kPoolPaths;

// For a call that takes none of those.
const PoolRow& definition_for(const PoolCall& call);

PoolForm form_of(PoolPath path);
// The widest vector that a form's kernel may use on this call, or should.
int64_t most_vector_bytes(PoolLoops loops, const PoolCall& call);

// The first that serves a baked kernel's call, of those that have no constants of their own.
PoolPath plain_path(PoolCall call);
// The same, for a dense tensor of a usual size in all that is not fixed.
PoolPath path_for_baked(const FixedWindows& fixed, PoolKind kind, int element_bytes, bool is_cuda);

}  // namespace sylvite::detail
