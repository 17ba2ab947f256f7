// The peers that an executable was linked with. Each file in this folder registers what it offers.
#pragma once

#include <variant>

#include "case.h"
#include "support/filter_job.h"
#include "support/pointwise_job.h"
#include "support/statistics.h"

namespace sylvite::perf {

// What a case asks of a peer. `ours` is where our call leaves its results.
struct StatisticCall {
  test::Statistic statistic;
  test::StatisticInputs inputs;
  ImageView ours;
};

struct ReduceCall {
  ImageView src;
  ReduceOptions options;
  ImageView ours;
};

struct NormalizeCall {
  ImageView src;
  NormalizeOptions options;
  ImageView ours;
};

struct IntegralCall {
  ImageView src;
  ImageView ours;
};

struct RemapCall {
  ImageView src, map_x, map_y;
  RemapOptions options;
  bool planned;
  ImageView ours;
};

// What the taps are, to a user who would look for a peer's function of that name.
enum class Filter { any, separable, box, gaussian, sobel };

struct ConvolveCall {
  ImageView src;
  test::Pixels taps;
  test::Pixels across, down;  // The factors of separable taps, as rows; otherwise empty.
  ConvolveOptions options;
  ImageView ours;
  Filter filter = Filter::any;
  double sigma = 0;  // Of a Gaussian.
};

// A 3x3 Sobel along x, or else a 5x5 Gaussian.
struct NamedFilterCall {
  bool is_sobel;
  ImageView src;
  ImageView ours;
};

struct PoolCall {
  TensorView src;
  PoolOptions options;
  TensorView ours;
};

struct PointwiseCall {
  test::PointwiseJob job;
  std::array<ImageView, 3> images;
  ImageView ours;
};

struct ResizeCall {
  ImageView src;
  ResizeOptions options;
  ImageView ours;

  bool picks() const { return options.interpolation <= Interpolation::floor; }
  bool shrinks() const { return ours.width() <= src.width() && ours.height() <= src.height(); }
  bool is_antialiased() const {
    return options.antialias || options.interpolation == Interpolation::lanczos;
  }
};

// The matrix goes from the output to the source.
struct WarpCall {
  ImageView src;
  PerspectiveMatrix matrix;
  bool is_perspective;
  WarpOptions options;
  ImageView ours;
};

// A transpose has no options.
using MoveOptions = std::variant<std::monostate, FlipOptions, RotateOptions, PadOptions>;

struct MoveCall {
  ImageView src;
  MoveOptions options;
  ImageView ours;
};

// By bt601, at limited range. A frame is in one piece.
struct ColourCall {
  bool makes_rgb;
  ImageView src;
  YuvOptions options;
  ImageView ours;
};

struct PreprocessCall {
  ImageView frame;
  std::vector<Rect> regions;
  PreprocessOptions options;
  TensorView ours;
};

// Its window is square and odd, and its border the default.
struct FilterCall {
  ImageView src;
  test::FilterJob job;
  ImageView ours;
};

// One of examples/pipelines/.
struct PipelineCall {
  std::string name;
  std::vector<ImageView> inputs;
  ImageView ours;
  double number = 0;
};

inline bool is_dense(const ImageView& view) {
  return view.row_bytes() == view.width() * view.channels() * size_of(view.type());
}

template <class Call>
struct PeerFor {
  // Adds to the workload's peers, unless the library has no such call.
  using Adder = void (*)(Workload&, const Call&);

  explicit PeerFor(Adder add) { all().push_back(add); }
  static std::vector<Adder>& all() {
    static std::vector<Adder> adders;
    return adders;
  }
};

// Set before any case is prepared.
struct PeerSettings {
  bool are_left_out = false;
  bool lack_avx512 = false;
};
PeerSettings& peer_settings();
// Some libraries choose their instructions as they are loaded, so this may start the program again.
void keep_peers_from_avx512(char** argv);

template <class Call>
void add_peers(Workload& workload, const Call& call) {
  if (peer_settings().are_left_out) return;
  for (const auto add : PeerFor<Call>::all()) add(workload, call);
}

struct PeerLibrary {
  PeerLibrary(std::string (*name_and_version)(), void (*configure)(const Context&));

  std::string (*name_and_version)();
  void (*configure)(const Context&);
};

std::string describe_peers();
// The thread count or stream that peers are to use from now on.
void configure_peers(const Context& context);
const Context& peers_context();

}  // namespace sylvite::perf
