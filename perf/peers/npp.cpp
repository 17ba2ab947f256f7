// NPP's one-channel sum, mean and deviation, integral, remap and filter. It treats edges in its own
// way, so some pixels are excused.
#include <npp.h>

#include <algorithm>

#include "peers/agreement.h"
#include "peers/peers.h"
#include "peers/shared_library.h"
#include "support/cuda_stream.h"

namespace sylvite::perf {
namespace {

NppStreamContext context = {};

SharedLibrary npp(const std::string& part) {
  return SharedLibrary("libnppi" + part + ".so." + std::to_string(NPP_VER_MAJOR));
}

bool suits(const ImageView& src) {
  return npp("st").is_installed() && src.type() == Type::u8 && src.channels() == 1;
}

NppiSize sides(const ImageView& view) {
  return {static_cast<int>(view.width()), static_cast<int>(view.height())};
}

int step(const ImageView& view) {
  return static_cast<int>(view.row_bytes());
}

template <class T>
T* elements(const ImageView& view) {
  return static_cast<T*>(const_cast<void*>(view.data()));
}

void configure(const Context& ours) {
  const auto attribute = [](cudaDeviceAttr which) {
    int value = 0;
    test::call_cuda("cuDeviceGetAttribute", &value, static_cast<int>(which), 0);
    return value;
  };
  context = {static_cast<cudaStream_t>(ours.stream),
             0,
             attribute(cudaDevAttrMultiProcessorCount),
             attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
             attribute(cudaDevAttrMaxThreadsPerBlock),
             static_cast<size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlock)),
             attribute(cudaDevAttrComputeCapabilityMajor),
             attribute(cudaDevAttrComputeCapabilityMinor),
             cudaStreamNonBlocking,
             0};
}

void add_statistic(Workload& workload, const StatisticCall& call) {
  const ImageView src = call.inputs.src;
  const bool is_sum = call.statistic == test::Statistic::sum;
  if (!suits(src) || call.inputs.mask ||
      (!is_sum && call.statistic != test::Statistic::mean_std_dev))
    return;
  configure({});
  size_t sum_bytes = 0, moment_bytes = 0;
  SYLVITE_CALL(npp("st"), nppiSumGetBufferHostSize_8u_C1R_Ctx, sides(src), &sum_bytes, context);
  SYLVITE_CALL(npp("st"), nppiMeanStdDevGetBufferHostSize_8u_C1R_Ctx, sides(src), &moment_bytes,
               context);
  auto* buffer = elements<Npp8u>(
      workload.allocate(Type::u8, {static_cast<int64_t>(std::max(sum_bytes, moment_bytes)), 1}));
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [=, library = npp("st"), out = elements<double>(theirs)] {
    if (is_sum)
      return SYLVITE_CALL(library, nppiSum_8u_C1R_Ctx, elements<Npp8u>(src), step(src), sides(src),
                          buffer, out, context);
    SYLVITE_CALL(library, nppiMean_StdDev_8u_C1R_Ctx, elements<Npp8u>(src), step(src), sides(src),
                 buffer, out, out + 1, context);
  };
  workload.peers.push_back({"npp", run, [=] { require_close(call.ours, theirs, 1e-3); }});
}

void add_integral(Workload& workload, const IntegralCall& call) {
  if (!suits(call.src) || call.ours.type() != Type::s32) return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto run = [=, library = npp("st")] {
    SYLVITE_CALL(library, nppiIntegral_8u32s_C1R_Ctx, elements<Npp8u>(call.src), step(call.src),
                 elements<Npp32s>(theirs), step(theirs), sides(call.src), 0, context);
  };
  workload.peers.push_back({"npp", run, [=] { require_close(call.ours, theirs, 0); }});
}

// It leaves alone the pixels that come from outside, which is an undefined border.
void add_remap(Workload& workload, const RemapCall& call) {
  if (!suits(call.src) || call.options.border != Border::undefined ||
      call.options.interpolation == Interpolation::floor)
    return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const NppiSize size = sides(call.src);
  const int method =
      call.options.interpolation == Interpolation::bilinear ? NPPI_INTER_LINEAR : NPPI_INTER_NN;
  const auto run = [=, library = npp("g")] {
    SYLVITE_CALL(library, nppiRemap_8u_C1R_Ctx, elements<Npp8u>(call.src), size, step(call.src),
                 NppiRect{0, 0, size.width, size.height}, elements<float>(call.map_x),
                 step(call.map_x), elements<float>(call.map_y), step(call.map_y),
                 elements<Npp8u>(theirs), step(theirs), sides(theirs), method, context);
  };
  workload.peers.push_back({"npp", run, [=] { require_close(call.ours, theirs, 2, 0.3); }});
}

// It flips the taps, truncates, and has only the replicated border.
void add_convolve(Workload& workload, const ConvolveCall& call) {
  if (!suits(call.src) || call.ours.type() != Type::u8) return;
  const ImageView theirs = workload.allocate_like(call.ours);
  const auto flipped = test::Pixels::from(
      Type::s32, call.taps.shape(), [&](int64_t i) { return call.taps[call.taps.size() - 1 - i]; });
  const MutableImageView taps = workload.allocate_like(flipped.view());
  if (const Status status = copy(flipped.view(), taps); !status)
    throw std::runtime_error(status.message());
  const NppiSize size = sides(taps);
  const auto run = [=, library = npp("f")] {
    SYLVITE_CALL(library, nppiFilterBorder_8u_C1R_Ctx, elements<Npp8u>(call.src), step(call.src),
                 sides(call.src), NppiPoint{0, 0}, elements<Npp8u>(theirs), step(theirs),
                 sides(theirs), elements<Npp32s>(taps), size,
                 NppiPoint{(size.width - 1) / 2, (size.height - 1) / 2},
                 static_cast<int>(call.options.scale), NPP_BORDER_REPLICATE, context);
  };
  const Rect inside{size.width, size.height,
                    std::max<int64_t>(theirs.width() - 2 * int64_t{size.width}, 0),
                    std::max<int64_t>(theirs.height() - 2 * int64_t{size.height}, 0)};
  workload.peers.push_back(
      {"npp", run, [=] { require_close(call.ours.region(inside), theirs.region(inside), 1); }});
}

const PeerFor<StatisticCall> kStatistics(add_statistic);
const PeerFor<IntegralCall> kIntegral(add_integral);
const PeerFor<RemapCall> kRemap(add_remap);
const PeerFor<ConvolveCall> kConvolve(add_convolve);
const PeerLibrary kNpp(
    [] {
      return npp("st").is_installed() ? "NPP " + std::to_string(NPP_VER_MAJOR)
                                      : std::string("no NPP");
    },
    configure);

}  // namespace
}  // namespace sylvite::perf
