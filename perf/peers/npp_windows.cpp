// NPP's convolutions, filters and histogram. It has only the replicated border, so the pixels near
// an edge are not compared.
#include "peers/npp.h"

namespace sylvite::perf::npp {
namespace {

using test::Pixels;
using Op = test::FilterOp;

// Offers functions that start with the same arguments, and end with the border.
struct Windows {
  template <class... Arguments>
  void offer(const std::string& name, double error, const Arguments&... arguments) const {
    offer_as_it_is(name, error, arguments..., kReplicate);
  }

  template <class... Arguments>
  void offer_as_it_is(const std::string& name, double error, const Arguments&... arguments) const {
    const ImageView theirs = workload.allocate_like(ours);
    const int64_t left = std::min<int64_t>(size.x, theirs.width() / 2);
    const int64_t top = std::min<int64_t>(size.y, theirs.height() / 2);
    const Rect inside{left, top, theirs.width() - 2 * left, theirs.height() - 2 * top};
    const auto check = [a = ours.region(inside), b = theirs.region(inside), error,
                        excused = excused] { require_close(a, b, error, excused); };
    add(workload, name, check, src, sides(src), Pair{}, theirs, sides(theirs), arguments...);
  }

  Pair anchor() const { return {(size.x - 1) / 2, (size.y - 1) / 2}; }

  Workload& workload;
  ImageView src, ours;
  Pair size;
  double excused = 0;  // The share of the pixels that may differ by more.
};

// It flips the taps, and truncates.
void add_convolve(Workload& workload, const ConvolveCall& wanted) {
  const ImageView src = wanted.src;
  const Pixels& taps = wanted.taps;
  const Windows windows{workload, src, wanted.ours, sides(taps.view())};
  const auto flipped = [&](Type type, double divisor) {
    return sent(workload, Pixels::from(type, taps.shape(), [&](int64_t i) {
                  return taps[taps.size() - 1 - i] / divisor;
                }));
  };
  const auto scale = static_cast<int>(wanted.options.scale);
  if (src.type() == Type::f32) return;
  if (wanted.ours.type() == src.type()) {
    windows.offer("FilterBorder" + pixels_of(src), 1, flipped(Type::s32, 1), windows.size,
                  windows.anchor(), scale);
  }
  // NPP 13.0 gives wrong sums for 5x5 real taps on one channel of u8.
  if (src.type() == Type::u8 && src.channels() == 1 && windows.size.x == 5 && windows.size.y == 5)
    return;
  const std::string types = wanted.ours.type() == src.type() ? type_of(src) : "_8u16s";
  windows.offer("FilterBorder32f" + types + "_C" + std::to_string(src.channels()) + "R", 1,
                flipped(Type::f32, scale), windows.size, windows.anchor());
}

Pixels gaussian_taps(const test::FilterJob& job) {
  const int64_t count = job.size.rows;
  const double sigma =
      job.sigma.rows > 0 ? job.sigma.rows : 0.15 * static_cast<double>(count) + 0.35;
  const auto bell = [&](int64_t i) {
    const int64_t distance = i - count / 2;
    return std::exp(static_cast<double>(-distance * distance) / (2 * sigma * sigma));
  };
  double total = 0;
  for (int64_t i = 0; i < count; ++i) total += bell(i);
  return Pixels::from(Type::f32, {count, 1}, [&](int64_t i) { return bell(i) / total; });
}

void add_box(const Windows& windows, double level) {
  const std::string form = pixels_of(windows.src);
  windows.offer("FilterBoxBorder" + form, level, windows.size, windows.anchor());
  int bytes = 0;
  if (void* size_of_buffer = find("nppiFilterBoxBorderAdvancedGetDeviceBufferSize")) {
    reinterpret_cast<int (*)(Pair, int, int*)>(size_of_buffer)(
        sides(windows.src), static_cast<int>(windows.src.channels()), &bytes);
  }
  windows.offer_as_it_is("FilterBoxBorderAdvanced" + form, level, windows.size, windows.anchor(),
                         kReplicate, windows.workload.allocate(Type::u8, {bytes + 1, 1}).data());
}

void add_extreme(const Windows& windows, const test::FilterJob& job) {
  const std::string form = pixels_of(windows.src), op = job.op == Op::erode ? "Erode" : "Dilate";
  if (!job.cells.empty()) {
    const void* element = sent(windows.workload, Pixels::row_of(Type::u8, job.cells));
    return windows.offer(op + "Border" + form, 0, element, windows.size, windows.anchor());
  }
  windows.offer((job.op == Op::erode ? "FilterMinBorder" : "FilterMaxBorder") + form, 0,
                windows.size, windows.anchor());
  if (windows.size.x == 3) windows.offer(op + "3x3Border" + form, 0);
}

void add_median(const Windows& windows) {
  const std::string form = pixels_of(windows.src);
  unsigned bytes = 0;
  if (void* size_of_buffer = find("nppiFilterMedianBorderGetBufferSize" + form + "_Ctx"))
    call(size_of_buffer, sides(windows.src), windows.size, &bytes, kReplicate);
  windows.offer("FilterMedianBorder" + form, 0, windows.size, windows.anchor(),
                windows.workload.allocate(Type::u8, {bytes + 1, 1}).data());
}

void add_histogram(Workload& workload, const FilterCall& wanted) {
  const ImageView src = wanted.src, theirs = workload.allocate_like(wanted.ours);
  if (src.channels() > 1 || src.type() == Type::f32) return;
  const int edges = sides(theirs).x + 1, low = static_cast<int>(test::lowest(src.type()));
  void* buffer =
      buffer_for(workload, "HistogramEvenGetBufferSize" + pixels_of(src), sides(src), edges);
  add(
      workload, "HistogramEven" + pixels_of(src),
      [=, ours = wanted.ours] { require_close(ours, theirs, 0); }, src, sides(src), theirs.data(),
      edges, low, static_cast<int>(test::highest(src.type())) + 1, buffer);
}

void add_filter(Workload& workload, const FilterCall& wanted) {
  constexpr int kThreeByThree = 200;
  const test::FilterJob& job = wanted.job;
  const ImageView src = wanted.src;
  const auto side = static_cast<int>(job.size.rows);
  // NPP 13.0's 5x5 Gaussian of u8 is a few levels out in one pixel of 600.
  const Windows windows{workload,
                        src,
                        wanted.ours,
                        {side, side},
                        job.op == Op::gaussian_blur && side == 5 ? 0.01 : 0};
  const double level = span_of(src.type()) / 255;
  switch (job.op) {
    case Op::gaussian_blur:
      return windows.offer("FilterGaussAdvancedBorder" + pixels_of(src), kBlendLevels * level, side,
                           sent(workload, gaussian_taps(job)));
    case Op::box_blur: return add_box(windows, level);
    case Op::erode:
    case Op::dilate: return add_extreme(windows, job);
    case Op::median_blur: return add_median(windows);
    case Op::histogram: return add_histogram(workload, wanted);
    case Op::sobel:
      if (side != 3 || src.channels() > 1) return;
      if (src.type() == Type::u8)
        windows.offer("FilterSobelVertBorder_8u16s_C1R", 0, kThreeByThree);
      if (src.type() == Type::f32) windows.offer("FilterSobelVertBorder_32f_C1R", level);
      return;
    default: return;
  }
}

const PeerFor<ConvolveCall> kConvolve(add_convolve);
const PeerFor<FilterCall> kFilter(add_filter);

}  // namespace
}  // namespace sylvite::perf::npp
