// IPP's blurs, derivative, minimum, maximum, median and histogram.
#include <map>
#include <memory>

#include "peers/ipp.h"

namespace sylvite::perf {
namespace {

using Op = test::FilterOp;
using Bytes = std::vector<Ipp8u>;

// One thread's share of a call. It keeps what IPP has prepared for it.
template <class T>
struct Band {
  const T* src;
  int src_step;
  T* dst;
  int dst_step;
  IppiSize size;
  IppiBorderType border;
  Bytes spec = {}, buffer = {};
};

template <class T>
constexpr IppDataType kDataType = sizeof(T) == 1        ? ipp8u
                                  : sizeof(T) == 4      ? ipp32f
                                  : std::is_signed_v<T> ? ipp16s
                                                        : ipp16u;

// Each band is prepared at its first call, which is never timed.
template <class T>
void add_in_bands(Workload& workload, const FilterCall& call, IppiBorderType outside, double levels,
                  const std::function<void(Band<T>&)>& prepare,
                  const std::function<IppStatus(Band<T>&)>& filter) {
  const MutableImageView theirs = workload.allocate_like(call.ours);
  const auto bands = std::make_shared<std::vector<std::map<int, Band<T>>>>(kMostBands);
  const auto run = [=, src = call.src] {
    in_bands(src.height(), [&](int number, int top, int rows) {
      const int border = outside | (top > 0 ? ippBorderInMemTop : 0) |
                         (top + rows < src.height() ? ippBorderInMemBottom : 0);
      const Rows from(src, top), to(theirs, top);
      const auto [band, is_new] =
          bands->at(number).try_emplace(rows, Band<T>{from.as<T>(),
                                                      from.step,
                                                      to.as<T>(),
                                                      to.step,
                                                      {static_cast<int>(src.width()), rows},
                                                      static_cast<IppiBorderType>(border)});
      if (is_new) prepare(band->second);
      require_ok(filter(band->second));
    });
  };
  workload.peers.push_back(
      {"ipp", run,
       [=] { require_close(call.ours, theirs, levels * span_of(call.src.type()) / 255); }});
}

// IPP has only sampled Gaussians, which for a small size are near the binomials.
template <class T, class Filter>
void add_gaussian(Workload& workload, const FilterCall& call, Filter filter) {
  const auto side = static_cast<Ipp32u>(call.job.size.rows);
  const auto channels = static_cast<int>(call.src.channels());
  const auto sigma =
      static_cast<float>(call.job.sigma.rows > 0 ? call.job.sigma.rows : 0.15 * side + 0.35);
  const auto spec_of = [](Band<T>& band) {
    return reinterpret_cast<IppFilterGaussianSpec*>(band.spec.data());
  };
  const auto prepare = [=](Band<T>& band) {
    int spec_bytes = 0, buffer_bytes = 0;
    require_ok(ippiFilterGaussianGetBufferSize(band.size, side, kDataType<T>, channels, &spec_bytes,
                                               &buffer_bytes));
    band.spec.resize(spec_bytes);
    band.buffer.resize(buffer_bytes);
    require_ok(ippiFilterGaussianInit(band.size, side, sigma, band.border, kDataType<T>, channels,
                                      spec_of(band), band.buffer.data()));
  };
  add_in_bands<T>(workload, call, ippBorderMirror, 8, prepare, [=](Band<T>& band) {
    return filter(band.src, band.src_step, band.dst, band.dst_step, band.size, AnyZero(),
                  spec_of(band), band.buffer.data());
  });
}

// A box, a minimum, a maximum or a median.
template <class T, class Measure, class Filter>
void add_rectangle(Workload& workload, const FilterCall& call, Measure measure, Filter filter) {
  const IppiSize window = {static_cast<int>(call.job.size.columns),
                           static_cast<int>(call.job.size.rows)};
  const bool is_box = call.job.op == Op::box_blur;
  const auto prepare = [=](Band<T>& band) {
    int bytes = 0;
    require_ok(
        measure(band.size, window, kDataType<T>, static_cast<int>(call.src.channels()), &bytes));
    band.buffer.resize(bytes);
  };
  add_in_bands<T>(workload, call, is_box ? ippBorderMirror : ippBorderRepl, is_box ? 1.01 : 0,
                  prepare, [=](Band<T>& band) {
                    return filter(band.src, band.src_step, band.dst, band.dst_step, band.size,
                                  window, band.border, AnyZero(), band.buffer.data());
                  });
}

// A disc holds its own pixel and is convex, so to replicate the edge changes nothing.
template <class T, class Measure, class Start, class Filter>
void add_element(Workload& workload, const FilterCall& call, Measure measure, Start start,
                 Filter filter) {
  const IppiSize window = {static_cast<int>(call.job.size.columns),
                           static_cast<int>(call.job.size.rows)};
  const auto spec_of = [](Band<T>& band) {
    return reinterpret_cast<IppiMorphState*>(band.spec.data());
  };
  const auto prepare = [=, cells =
                               Bytes(call.job.cells.begin(), call.job.cells.end())](Band<T>& band) {
    int spec_bytes = 0, buffer_bytes = 0;
    require_ok(measure(band.size, window, &spec_bytes, &buffer_bytes));
    band.spec.resize(spec_bytes);
    band.buffer.resize(buffer_bytes);
    require_ok(start(band.size, cells.data(), window, spec_of(band), band.buffer.data()));
  };
  add_in_bands<T>(workload, call, ippBorderRepl, 0, prepare, [=](Band<T>& band) {
    return filter(band.src, band.src_step, band.dst, band.dst_step, band.size, band.border,
                  AnyZero(), spec_of(band), band.buffer.data());
  });
}

// `Result` differs from T only for u8.
template <class T, class Result, class Filter>
void add_sobel(Workload& workload, const FilterCall& call, Filter filter) {
  const IppiMaskSize mask = call.job.size.rows == 3 ? ippMskSize3x3 : ippMskSize5x5;
  const auto prepare = [=](Band<T>& band) {
    int bytes = 0;
    require_ok(ippiFilterSobelNegVertBorderGetBufferSize(band.size, mask, kDataType<T>,
                                                         kDataType<Result>, 1, &bytes));
    band.buffer.resize(bytes);
  };
  add_in_bands<T>(workload, call, ippBorderMirror, 0.01, prepare, [=](Band<T>& band) {
    return filter(band.src, band.src_step, reinterpret_cast<Result*>(band.dst), band.dst_step,
                  band.size, mask, band.border, 0, band.buffer.data());
  });
}

// It has one thread.
template <class T, class... Others>
void add_histogram(Workload& workload, const FilterCall& call,
                   IppStatus (*count)(const T*, Others...)) {
  const IppiSize size = size_of_image(call.src);
  const MutableImageView theirs = workload.allocate_like(call.ours);
  auto low = static_cast<float>(call.job.counting.low.value_or(test::lowest(call.src.type())));
  auto high =
      static_cast<float>(call.job.counting.high.value_or(test::highest(call.src.type()) + 1));
  int levels = static_cast<int>(call.job.counting.bins) + 1, spec_bytes = 0, buffer_bytes = 0;
  require_ok(
      ippiHistogramGetBufferSize(kDataType<T>, size, &levels, 1, 1, &spec_bytes, &buffer_bytes));
  auto* spec = static_cast<IppiHistogramSpec*>(workload.allocate(Type::u8, {spec_bytes, 1}).data());
  auto* buffer = static_cast<Ipp8u*>(workload.allocate(Type::u8, {buffer_bytes + 1, 1}).data());
  require_ok(ippiHistogramUniformInit(kDataType<T>, &low, &high, &levels, 1, spec));
  const auto run = [=, src = Rows(call.src, 0)] {
    require_ok(
        count(src.as<T>(), src.step, size, static_cast<Ipp32u*>(theirs.data()), spec, buffer));
  };
  workload.peers.push_back({"ipp", run, [=] { require_close(call.ours, theirs, 3); }});
}

// IPP's names end in the type and the channels, and it has more of some ops than of others.
#define SYLVITE_RECTANGLES(T, suffix)                                  \
  if (job.op == Op::box_blur)                                          \
    add_rectangle<T>(workload, call, ippiFilterBoxBorderGetBufferSize, \
                     ippiFilterBoxBorder_##suffix);                    \
  if (job.op == Op::erode && job.cells.empty())                        \
    add_rectangle<T>(workload, call, ippiFilterMinBorderGetBufferSize, \
                     ippiFilterMinBorder_##suffix);                    \
  if (job.op == Op::dilate && job.cells.empty())                       \
  add_rectangle<T>(workload, call, ippiFilterMaxBorderGetBufferSize, ippiFilterMaxBorder_##suffix)
#define SYLVITE_GAUSSIAN(T, suffix) \
  if (job.op == Op::gaussian_blur)  \
  add_gaussian<T>(workload, call, ippiFilterGaussianBorder_##suffix)
#define SYLVITE_MEDIAN(T, suffix)                                       \
  if (job.op == Op::median_blur)                                        \
  add_rectangle<T>(workload, call, ippiFilterMedianBorderGetBufferSize, \
                   ippiFilterMedianBorder_##suffix)
#define SYLVITE_ELEMENTS(T, suffix)                                        \
  if ((job.op == Op::erode || job.op == Op::dilate) && !job.cells.empty()) \
  add_element<T>(workload, call, ippiMorphologyBorderGetSize_##suffix,     \
                 ippiMorphologyBorderInit_##suffix,                        \
                 job.op == Op::erode ? ippiErodeBorder_##suffix : ippiDilateBorder_##suffix)
#define SYLVITE_FOR(element, count, ADD, T, suffix)                         \
  if (call.src.type() == Type::element && call.src.channels() == (count)) { \
    ADD(T, suffix##_C##count##R);                                           \
  }
#define SYLVITE_FOR_INTEGERS(count, ADD)    \
  SYLVITE_FOR(u8, count, ADD, Ipp8u, 8u)    \
  SYLVITE_FOR(u16, count, ADD, Ipp16u, 16u) \
  SYLVITE_FOR(s16, count, ADD, Ipp16s, 16s)
#define SYLVITE_FOR_ALL(count, ADD) \
  SYLVITE_FOR_INTEGERS(count, ADD) SYLVITE_FOR(f32, count, ADD, Ipp32f, 32f)

void add_rectangles(Workload& workload, const FilterCall& call) {
  const test::FilterJob& job = call.job;
  SYLVITE_FOR_ALL(1, SYLVITE_RECTANGLES)
  SYLVITE_FOR_ALL(3, SYLVITE_RECTANGLES)
  SYLVITE_FOR_ALL(4, SYLVITE_RECTANGLES)
}

void add_other_windows(Workload& workload, const FilterCall& call) {
  const test::FilterJob& job = call.job;
  SYLVITE_FOR_ALL(1, SYLVITE_GAUSSIAN)
  SYLVITE_FOR_ALL(3, SYLVITE_GAUSSIAN)
  SYLVITE_FOR_ALL(1, SYLVITE_MEDIAN)
  SYLVITE_FOR_INTEGERS(3, SYLVITE_MEDIAN)
  SYLVITE_FOR_INTEGERS(4, SYLVITE_MEDIAN)
  SYLVITE_FOR_ALL(1, SYLVITE_ELEMENTS)
  SYLVITE_FOR(u8, 3, SYLVITE_ELEMENTS, Ipp8u, 8u)
  SYLVITE_FOR(u8, 4, SYLVITE_ELEMENTS, Ipp8u, 8u)
  SYLVITE_FOR(f32, 3, SYLVITE_ELEMENTS, Ipp32f, 32f)
  SYLVITE_FOR(f32, 4, SYLVITE_ELEMENTS, Ipp32f, 32f)
}

// It is left out where a thread's band may be lower than the window.
void add_filter(Workload& workload, const FilterCall& call) {
  const test::FilterJob& job = call.job;
  const Type type = call.src.type();
  if (job.size.rows >= std::min(call.src.width(), call.src.height() / 2)) return;
  add_rectangles(workload, call);
  add_other_windows(workload, call);
  if (call.src.channels() != 1) return;
  if (job.op == Op::sobel && job.size.rows <= 5) {
    if (type == Type::u8)
      add_sobel<Ipp8u, Ipp16s>(workload, call, ippiFilterSobelNegVertBorder_8u16s_C1R);
    if (type == Type::f32)
      add_sobel<Ipp32f, Ipp32f>(workload, call, ippiFilterSobelNegVertBorder_32f_C1R);
  }
  if (job.op == Op::histogram) {
    with_type(
        type, [&](auto count) { add_histogram(workload, call, count); },
        SYLVITE_IPP_ALL(ippiHistogram, C1R));
  }
}

const PeerFor<FilterCall> kFilter(add_filter);

}  // namespace
}  // namespace sylvite::perf
