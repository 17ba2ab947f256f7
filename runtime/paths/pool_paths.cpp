#include "paths/pool_paths.h"

#include <algorithm>

#include "ops/filter_limits.h"
#include "ops/move_limits.h"

namespace sylvite::detail {
namespace {

constexpr int kMaxChain = 128;         // Terms in one f32 sum.
constexpr int kMaxNarrowCells = 1023;  // Terms in one i32 sum.
constexpr int kMaxTileCells = 32767;   // The same in a tile, which can divide in f64.
constexpr int kMaxTileSpan = 1024;     // Elements under one window's row, or in a small plane.
constexpr int kMaxReach = 1 << 30;     // Leaves room for the indexes that forms overshoot by.
constexpr int kLineBytes = 64, kUsualGroupBytes = 24 * 1024;
constexpr int kLeastPassedPlane = 2048;  // In bytes of output.
constexpr int kLeastBinnedRow = 16;      // In pixels: a step of the narrowest vectors.
constexpr int kLeastFilteredRow = kLeastVectorRow, kLeastFilteredPlane = 1 << 17;  // In elements.

bool has_short_indexes(const PoolGeometry& in) {
  const int64_t row = (int64_t{in.x.outputs} * in.x.stride + in.x.span()) * in.channels;
  return row <= kMaxReach && in.y.size <= kMaxReach;
}

// Whether narrow totals hold a window, and indexes stay in 32 bits.
bool can_share_work(const PoolGeometry& in) {
  const int64_t column = int64_t{in.y.window} * in.z.window;
  if (!has_short_indexes(in)) return false;
  return in.is_extreme() ||
         (column + in.x.window <= kMaxChain && column * in.x.window <= kMaxNarrowCells);
}

bool is_undilated(const PoolGeometry& in) {
  return in.x.dilation == 1 && in.y.dilation == 1 && in.z.dilation == 1;
}

bool has_small_window(const PoolGeometry& in, int stride) {
  return in.y.stride == stride && in.x.window <= 3 && (in.y.window == 2 || in.y.window == 3) &&
         is_undilated(in) && in.z.window <= kMaxChain / 3 - 1 && can_share_work(in);
}

template <int Stride>
bool has_small_windows(const PoolCall& call) {
  const bool fills_vector =
      call.is_cuda ? call.in.channels % 4 == 0 && call.is_aligned : !call.has_fewer_vectors(1);
  return fills_vector && has_small_window(call.in, Stride);
}

template <int Stride>
bool has_unaligned_small_windows(const PoolCall& call) {
  return call.is_cuda && has_small_window(call.in, Stride);
}

// The rows of longer pixels share the sets of the first cache.
bool has_deep_small_windows(const PoolCall& call) {
  return !call.is_cuda && call.in.z.window > 1 &&
         call.in.channels >= kLineBytes / call.element_bytes && call.has_fewer_vectors(32) &&
         has_small_windows<2>(call);
}

// On a CPU, a walk by channels is the faster through slices, but it cannot unroll a baked window.
bool suits_small_windows_stride2(const PoolCall& call) {
  return (call.in.z.window == 1 || call.is_cuda || call.is_baked) && has_small_windows<2>(call);
}

// Whether windows are these, down and along, within one slice.
template <int Window, int Stride, int Pad>
bool has_squares(const PoolCall& call) {
  const auto is = [](const PoolAxis& axis, int cells, int step, int before) {
    return axis.window == cells && axis.stride == step && axis.pad == before;
  };
  return !call.is_cuda && is(call.in.x, Window, Stride, Pad) &&
         is(call.in.y, Window, Stride, Pad) && is(call.in.z, 1, 1, 0) &&
         has_small_windows<Stride>(call);
}

constexpr PoolForm squares(int window, int stride, int pad) {
  return {PoolLoops::small_windows, stride, false,
          FixedWindows{{window, window, 1}, {stride, stride, 1}, {pad, pad, 0}}};
}

bool has_many_channels(const PoolCall& call) {
  return !call.is_cuda && !call.has_fewer_vectors(1);
}

// Smaller planes are better laid end to end in a tile.
bool has_pairs(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const auto is_small = [](const PoolAxis& axis) { return axis.window == 2 || axis.window == 3; };
  return !call.is_cuda && in.channels == 1 && in.x.stride == 2 && in.x.size >= 16 &&
         in.y.outputs >= 8 && is_small(in.x) && is_small(in.y) && is_undilated(in) &&
         can_share_work(in);
}

bool has_deep_pairs(const PoolCall& call) {
  return call.in.z.window > 1 && has_pairs(call);
}

// A tile adds an axis's cells four at a time, and the last three singly.
bool fits_tile(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  if (call.is_cuda || in.x.span() * in.channels > kMaxTileSpan || !has_short_indexes(in))
    return false;
  if (can_share_work(in)) return true;
  if (call.is_integer) return int64_t{in.y.window} * in.z.window <= kMaxTileCells / in.x.window;
  const auto chain = [](int64_t cells) { return std::min(cells, cells / 4 + 3); };
  return chain(in.y.window) * in.z.window + chain(in.x.window) + 6 <= kMaxChain;
}

// A walk by channels reads each cell of each window. A tile reads each column once, but totals a
// window at every pixel. The constants are fitted to times under AVX2.
bool is_faster_by_tiles(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const double across = in.x.window, rows = static_cast<double>(in.y.window) * in.z.window;
  const bool is_half_empty = call.has_fewer_vectors(2);
  // The narrowest vectors of x86 have no instruction for f16.
  if (is_half_empty && !in.is_extreme() && !call.is_integer && !call.is_f32) return true;
  const double cells_in_a_step = is_half_empty ? 1 : call.has_fewer_vectors(16) ? 2.2 : 4;
  return rows * across + 6 > cells_in_a_step * in.x.stride * (rows + across + 6);
}

bool suits_tiles_stride1(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  return in.x.stride == 1 && in.x.outputs > 1 &&
         (call.has_fewer_vectors(2) || (is_faster_by_tiles(call) && !has_small_window(in, 1))) &&
         is_undilated(in) && fits_tile(call);
}

bool suits_tiles_stride2(const PoolCall& call) {
  return call.in.channels == 1 && call.in.x.stride == 2 && is_undilated(call.in) && fits_tile(call);
}

bool suits_tiles_any_stride(const PoolCall& call) {
  return (call.has_fewer_vectors(1) || is_faster_by_tiles(call)) && fits_tile(call);
}

// A step down the columns is two vectors. Where windows are closer, tiles total them by vectors.
bool has_spaced_windows(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const int64_t reach = int64_t{in.x.outputs - 1} * in.x.stride + in.x.window;
  return !call.is_cuda && !call.is_baked && in.channels <= (call.is_f32 ? 3 : 4) &&
         in.z.window == 1 && in.x.pad == 0 && reach <= in.x.size && in.x.outputs >= 4 &&
         int64_t{in.x.stride} * in.channels >= (call.lane_bytes() == 1 ? 6 : 3) &&
         in.x.stride > 1 && in.x.stride <= kMaxTileSpan &&
         in.x.span() * in.channels <= kMaxTileSpan &&
         int64_t{in.x.size} * in.channels * call.element_bytes >= 32 && is_undilated(in) &&
         can_share_work(in);
}

// Whether a window's row fills the narrowest vector.
bool fills_lanes(const PoolCall& call) {
  const PoolAxis& x = call.in.x;
  return call.in.channels == 1 && x.dilation == 1 &&
         std::min(x.window, x.size) >= 16 / call.lane_bytes();
}

// Threads share a window where the outputs alone would leave most of a GPU idle, or where their
// loads then lie side by side.
bool suits_sharers(const PoolGeometry& in) {
  constexpr int64_t kFewOutputs = 1 << 16;
  const int64_t outputs =
      int64_t{in.x.outputs} * in.y.outputs * in.z.outputs * in.volumes * in.channels;
  const double cells = static_cast<double>(in.x.window) * in.y.window * in.z.window;
  return (cells >= 16 && outputs <= kFewOutputs) ||
         (cells >= 128 && in.channels == 1 &&
          std::min({in.x.window, in.x.size, in.x.stride}) >= 16);
}

bool has_wide_windows(const PoolCall& call) {
  return call.is_cuda && suits_sharers(call.in);
}

bool has_larger_windows(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  return call.is_cuda && in.y.window <= kMaxTileSpan && is_undilated(in) && can_share_work(in);
}

// A third or more of a row's columns have outputs, as do half of a block's threads. All the columns
// can be counted in an i32.
bool has_sliding_windows(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const int64_t margin = in.x.window - 1, groups = (in.y.outputs - 1) / kSlidingRows + 1;
  const int some = sliding_channels(call.element_bytes);
  return has_larger_windows(call) && in.x.stride == 1 && in.y.stride == 1 &&
         in.y.window >= kSlidingRows && margin >= 2 && margin / 2 < in.x.outputs &&
         margin * (in.channels % some == 0 ? some : in.channels) <= kSlidingThreads / 2 &&
         groups * in.volumes * in.z.outputs * (in.x.outputs + margin) * in.channels <= INT32_MAX;
}

bool has_whole_planes(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  return !call.is_cuda && in.y.size == 1 && in.z.size == 1 && in.x.is_whole() && in.y.is_whole() &&
         in.z.is_whole() && fills_lanes(call);
}

bool has_small_planes(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const auto keeps_size = [](const PoolAxis& axis, int window) {
    return axis.window == window && axis.stride == 1 && axis.pad == window / 2 &&
           axis.outputs == axis.size;
  };
  return !call.is_cuda && keeps_size(in.x, 3) && keeps_size(in.y, 3) && keeps_size(in.z, 1) &&
         is_undilated(in) && call.is_dense && in.channels <= 16 && call.has_fewer_vectors(4) &&
         int64_t{in.x.size} * in.y.size <= kMaxTileSpan / in.channels;
}

// Each plane is a call of its own, so several must each be worth sharing among threads.
bool is_image(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const bool is_alone = in.volumes == 1 && in.z.size == 1;
  return in.channels <= 4 && is_undilated(in) && in.z.window == 1 && in.z.outputs == in.z.size &&
         (is_alone || int64_t{in.x.outputs} * in.channels * in.y.outputs >= kLeastFilteredPlane);
}

bool is_image_at_stride1(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const auto slides = [](const PoolAxis& axis) {
    return axis.stride == 1 && axis.outputs <= axis.size && axis.window <= kMostRectangleSide;
  };
  // On CUDA, only tiles gain, and only over windows that are not small.
  const int side = std::max(in.x.window, in.y.window);
  const int most_tiled = call.is_f32 && !in.is_extreme() ? kMostBoxTaps : kMostTiledSide;
  if (call.is_cuda && (side <= 3 || side > most_tiled || in.volumes > 1 || in.z.size > 1))
    return false;
  return slides(in.x) && slides(in.y) && is_image(call) &&
         int64_t{in.x.outputs} * in.channels >= kLeastFilteredRow;
}

bool is_binning(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const auto halves = [](const PoolAxis& axis) {
    return axis.window == 2 && axis.stride == 2 && axis.pad == 0 && axis.outputs == axis.size / 2;
  };
  return !call.is_cuda && in.kind == PoolKind::average && halves(in.x) && halves(in.y) &&
         is_image(call) && in.x.outputs >= kLeastBinnedRow;
}

// Whether a pass down the columns can leave its totals in the output, for the pass along the rows.
bool can_pass_in_place(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  return in.x.outputs == in.x.size &&
         fits_cpu_line(in.x.size, in.x.window, in.channels, call.element_bytes);
}

bool is_dilation(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  return in.is_extreme() && is_image_at_stride1(call) &&
         (call.is_cuda || in.y.window <= kMostRowsRead || can_pass_in_place(call) ||
          (in.x.outputs < in.x.size && in.y.window <= kMostSeparableTaps));
}

bool is_box_blur(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const auto counts_all = [](const PoolAxis& axis) {
    return axis.counted_begin <= -axis.pad &&
           axis.counted_end >= int64_t{axis.outputs} - axis.pad + axis.window - 1;
  };
  const bool is_small = std::max(in.x.window, in.y.window) <= kMostBoxTaps;
  return in.kind == PoolKind::average && is_image_at_stride1(call) && counts_all(in.x) &&
         counts_all(in.y) && (!call.is_f32 || is_small || can_pass_in_place(call));
}

}  // namespace

const std::array<PoolFilterRow, 3> kPoolFilterPaths = {{
    {"pool/as_dilation", PoolFilter::dilation, is_dilation},
    {"pool/as_box_blur", PoolFilter::box_blur, is_box_blur},
    {"pool/binning", PoolFilter::binning, is_binning},
}};

// The first pass's results are stored in the tensor's type, which loses nothing of a maximum, and
// little of an f32 mean. Each block of a plane costs two launches.
bool suits_two_passes(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  const int64_t pixel = int64_t{in.channels} * call.element_bytes, high = in.y.window,
                wide = in.x.window;
  const bool separates = in.is_extreme() || (in.kind == PoolKind::average && call.is_f32);
  const bool has_short_rows = call.is_dense && in.x.size <= kPoolBlockBytes / pixel &&
                              in.y.size <= INT32_MAX / kPoolBlockBytes;
  const double column = static_cast<double>(high) * in.z.window;
  return !call.is_cuda && separates && (in.has_planes() || has_short_rows) && pixel >= 16 &&
         in.x.outputs > 1 && std::min(high, wide) > 1 && std::max(high, wide) > 3 &&
         in.x.span() <= kPoolBlockBytes / 2 / pixel &&
         3 * (column * in.x.stride + in.x.window) <= 2 * column * in.x.window &&
         int64_t{in.x.outputs} * in.y.outputs >= kLeastPassedPlane / pixel;
}

// A transpose needs a vector on each side. Rows of 16 or more f32 fill the vectors of some other
// forms, and long overlapping windows share their maxima in a tile.
bool suits_transposes(const PoolCall& call) {
  const PoolGeometry& in = call.in;
  if (call.is_cuda || !call.is_dense || in.channels != 1 ||
      in.volumes < kLineBytes / call.element_bytes || has_small_planes(call))
    return false;
  const bool has_rival = (in.x.size > 24 && has_pairs(call)) ||
                         (in.x.size >= 16 && in.is_extreme() && in.x.window >= 6);
  return !(call.is_f32 && has_rival) &&
         std::min(in.cells(), in.outputs()) >= least_moved_pixels(call.element_bytes) &&
         in.cells() + in.outputs() <= kPoolBlockBytes / kLineBytes;
}

// As many cache lines of planes as stay in the first cache, but at least one.
PoolGeometry as_channels(const PoolCall& call) {
  PoolGeometry group = call.in;
  const int64_t in_line = kLineBytes / call.element_bytes;
  const int64_t lines = kUsualGroupBytes / kLineBytes / (group.cells() + group.outputs());
  group.channels =
      static_cast<int>(std::clamp(lines, int64_t{1}, group.volumes / in_line) * in_line);
  group.volumes = 1;
  return group;
}

const std::array<PoolRow, 18> kPoolPaths = {{
    {"pool/small_planes", PoolPath::small_planes, {PoolLoops::small_planes}, has_small_planes},
    {"pool/spaced_windows",
     PoolPath::spaced_windows,
     {PoolLoops::spaced_windows},
     has_spaced_windows},
    {"pool/tiles_stride1", PoolPath::tiles_stride1, {PoolLoops::row_tiles, 1}, suits_tiles_stride1},
    {"pool/same_3x3", PoolPath::same_3x3, squares(3, 1, 1), has_squares<3, 1, 1>},
    {"pool/halving_2x2", PoolPath::halving_2x2, squares(2, 2, 0), has_squares<2, 2, 0>},
    {"pool/halving_3x3", PoolPath::halving_3x3, squares(3, 2, 0), has_squares<3, 2, 0>},
    {"pool/deep_small_windows",
     PoolPath::deep_small_windows,
     {PoolLoops::small_windows, 2, true},
     has_deep_small_windows},
    {"pool/small_windows_stride1",
     PoolPath::small_windows_stride1,
     {PoolLoops::small_windows, 1},
     has_small_windows<1>},
    {"pool/small_windows_stride2",
     PoolPath::small_windows_stride2,
     {PoolLoops::small_windows, 2},
     suits_small_windows_stride2},
    {"pool/unaligned_stride1",
     PoolPath::unaligned_stride1,
     {PoolLoops::unaligned_small_windows, 1},
     has_unaligned_small_windows<1>},
    {"pool/unaligned_stride2",
     PoolPath::unaligned_stride2,
     {PoolLoops::unaligned_small_windows, 2},
     has_unaligned_small_windows<2>},
    {"pool/whole_planes", PoolPath::whole_planes, {PoolLoops::whole_planes}, has_whole_planes},
    {"pool/deep_pairs", PoolPath::deep_pairs, {PoolLoops::pairs, 2, true}, has_deep_pairs},
    {"pool/pairs", PoolPath::pairs, {PoolLoops::pairs, 2}, has_pairs},
    {"pool/sliding_windows",
     PoolPath::sliding_windows,
     {PoolLoops::sliding_windows},
     has_sliding_windows},
    {"pool/wide_windows", PoolPath::wide_windows, {PoolLoops::wide_windows}, has_wide_windows},
    {"pool/larger_windows",
     PoolPath::larger_windows,
     {PoolLoops::larger_windows},
     has_larger_windows},
    {"pool/tiles_stride2", PoolPath::tiles_stride2, {PoolLoops::row_tiles, 2}, suits_tiles_stride2},
}};

namespace {

// On a CPU the definition has three walks, which differ in what fills a vector. The last takes all
// that is left.
constexpr std::array<PoolRow, 3> kWalks = {{
    {"", PoolPath::tiles_any_stride, {PoolLoops::row_tiles}, suits_tiles_any_stride},
    {"", PoolPath::many_channels, {PoolLoops::by_channels}, has_many_channels},
    {"", PoolPath::definition, {}, [](const PoolCall&) { return true; }},
}};

}  // namespace

const PoolRow& definition_for(const PoolCall& call) {
  return *first_path(kWalks, call, [](const PoolRow&) { return true; });
}

PoolForm form_of(PoolPath path) {
  const auto is_its_row = [&](const PoolRow& one) { return one.path == path; };
  const auto row = std::find_if(kPoolPaths.begin(), kPoolPaths.end(), is_its_row);
  return (row != kPoolPaths.end() ? row : std::find_if(kWalks.begin(), kWalks.end(), is_its_row))
      ->form;
}

int64_t most_vector_bytes(PoolLoops loops, const PoolCall& call) {
  const PoolGeometry& in = call.in;
  if (loops == PoolLoops::row_tiles || loops == PoolLoops::small_planes) return INT64_MAX;
  if (loops == PoolLoops::spaced_windows)
    return int64_t{in.x.size} * in.channels * call.element_bytes / 2;
  if (loops == PoolLoops::definition)  // Wider vectors would only have more idle lanes.
    return (in.x.dilation == 1 ? 2 * int64_t{std::min(in.x.window, in.x.size)} : 2) * in.channels *
               call.lane_bytes() -
           1;
  return int64_t{in.channels == 1 ? in.x.size : in.channels} * call.lane_bytes();
}

PoolPath plain_path(PoolCall call) {
  call.is_baked = true;
  const PoolRow* row = first_path(
      kPoolPaths, call, [](const PoolRow& one) { return !one.form.fixed && !one.form.is_deep; });
  return row != nullptr ? row->path : definition_for(call).path;
}

PoolPath path_for_baked(const FixedWindows& fixed, PoolKind kind, int element_bytes, bool is_cuda) {
  constexpr int kUsualOutputs = 112, kUsualChannels = 64;
  const auto axis = [&](size_t i, int size) {
    const int window = fixed.window[i], stride = fixed.stride[i], pad = fixed.pad[i];
    if (size == 0) size = (kUsualOutputs - 1) * stride + window;
    const int64_t outputs = std::max<int64_t>(int64_t{size} + pad + pad - window, 0) / stride + 1;
    return PoolAxis{
        size, static_cast<int>(std::min<int64_t>(outputs, INT32_MAX)), window, stride, 1, pad};
  };
  const PoolGeometry usual{kind,
                           fixed.channels > 0 ? fixed.channels : kUsualChannels,
                           1,
                           0,
                           axis(0, fixed.width),
                           axis(1, fixed.height),
                           axis(2, 0),
                           {}};
  return plain_path({usual, element_bytes, is_cuda, true, true});
}

}  // namespace sylvite::detail
