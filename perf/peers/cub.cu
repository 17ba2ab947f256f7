// CUB's device-wide reductions, for the unmasked one-channel statistics, accumulating as widely as
// ours must.
#include <cub/device/device_reduce.cuh>
#include <cuda/functional>
#include <cuda/std/cmath>
#include <cuda/std/cstdlib>
#include <memory>

#include "peers/agreement.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

using test::Statistic;

cudaStream_t stream = nullptr;

template <class T>
using Wide = std::conditional_t<std::is_floating_point_v<T>, double, long long>;

template <class T>
struct Value {
  __host__ __device__ Wide<T> operator()(T x) const { return x; }
};
template <class T>
struct Magnitude {
  __host__ __device__ Wide<T> operator()(T x) const { return cuda::std::abs(Wide<T>(x)); }
};
template <class T>
struct Square {
  using Sum = std::conditional_t<sizeof(T) <= 2, long long, double>;
  __host__ __device__ Sum operator()(T x) const { return Sum(x) * Sum(x); }
};
template <class T>
struct NonZero {
  __host__ __device__ unsigned operator()(T x) const { return x != T{}; }
};

// `reduce(temporary, bytes, out)` follows CUB's convention: a null `temporary` asks for the size.
template <class Out, class Reduce>
void add_peer(Workload& workload, const ImageView& ours, bool root, double error, Reduce reduce) {
  size_t bytes = 0;
  reduce(nullptr, bytes, static_cast<Out*>(nullptr));
  void* temporary = workload.allocate(Type::u8, {static_cast<int64_t>(bytes), 1}).data();
  auto* out = static_cast<Out*>(workload.allocate(Type::f64, {1, 1}).data());
  const auto call = [=]() mutable { reduce(temporary, bytes, out); };
  const auto check = [=] {
    Out theirs{};
    cudaMemcpy(&theirs, out, sizeof theirs, cudaMemcpyDeviceToHost);
    const auto value = static_cast<double>(theirs);
    require_close(download(ours)[0], root ? std::sqrt(value) : value, 1e-9, error);
  };
  workload.peers.push_back({"cub", call, check});
}

template <class T>
void add_typed(Workload& workload, Statistic statistic, const ImageView& src,
               const ImageView& ours) {
  const auto* data = static_cast<const T*>(src.data());
  const auto count = static_cast<int>(src.width() * src.height());
  const auto fold = [&](auto map, auto combine, bool root = false) {
    using Out = decltype(map(T{}));
    // Our sums of f32 may be out by 1e-6 of their terms' magnitudes.
    const double largest = static_cast<double>(map(static_cast<T>(span_of(src.type()) / 2)));
    const double most = root ? std::sqrt(largest * count) : largest * count;
    const bool rounds = std::is_same_v<T, float> && statistic != Statistic::norm_inf &&
                        statistic != Statistic::count_non_zero;
    add_peer<Out>(workload, ours, root, rounds ? 1e-6 * most : 0,
                  [=](void* temporary, size_t& bytes, Out* out) {
                    cub::DeviceReduce::TransformReduce(temporary, bytes, data, out, count, combine,
                                                       map, Out{}, stream);
                  });
  };
  switch (statistic) {
    case Statistic::sum: return fold(Value<T>(), cuda::std::plus<>());
    case Statistic::abs_sum:
    case Statistic::norm_l1: return fold(Magnitude<T>(), cuda::std::plus<>());
    case Statistic::sqr_sum: return fold(Square<T>(), cuda::std::plus<>());
    case Statistic::norm_l2: return fold(Square<T>(), cuda::std::plus<>(), true);
    case Statistic::norm_inf: return fold(Magnitude<T>(), cuda::maximum<>());
    case Statistic::count_non_zero: return fold(NonZero<T>(), cuda::std::plus<>());
    default: return;
  }
}

void add_statistic(Workload& workload, const StatisticCall& wanted) {
  const auto& [statistic, inputs, ours] = wanted;
  if (inputs.mask || inputs.src.channels() > 1 || !is_dense(inputs.src)) return;
  switch (inputs.src.type()) {
    case Type::u8: return add_typed<uint8_t>(workload, statistic, inputs.src, ours);
    case Type::u16: return add_typed<uint16_t>(workload, statistic, inputs.src, ours);
    case Type::s32: return add_typed<int32_t>(workload, statistic, inputs.src, ours);
    case Type::f32: return add_typed<float>(workload, statistic, inputs.src, ours);
    case Type::f64: return add_typed<double>(workload, statistic, inputs.src, ours);
    default: return;
  }
}

const PeerFor<StatisticCall> kStatistics(add_statistic);
const PeerLibrary kCub(
    [] {
      return "CUB " + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION);
    },
    [](const Context& context) { stream = static_cast<cudaStream_t>(context.stream); });

}  // namespace
}  // namespace sylvite::perf
