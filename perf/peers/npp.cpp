// Finds NPP, and offers its unmasked statistics and its integral.
#include "peers/npp.h"

#include <map>

#include "peers/shared_library.h"
#include "support/cuda_stream.h"
#include "support/placed_image.h"

namespace sylvite::perf::npp {
namespace {

using test::Statistic;

StreamContext configured = {};

int attribute(int which) {
  int value = 0;
  test::call_cuda("cuDeviceGetAttribute", &value, which, 0);
  return value;
}

std::string name_and_version() {
  const auto version = reinterpret_cast<const int* (*)()>(find("nppGetLibVersion"));
  if (version == nullptr) return "no NPP";
  return "NPP " + std::to_string(version()[0]) + "." + std::to_string(version()[1]);
}

void add_statistic(Workload& workload, const StatisticCall& wanted) {
  const ImageView src = wanted.inputs.src, ours = wanted.ours;
  if (wanted.inputs.mask) return;
  const auto offer = [&](const std::string& name, const std::string& sizer,
                         const std::function<void()>& check, auto... results) {
    void* buffer = buffer_for(workload, sizer + "GetBufferHostSize" + pixels_of(src), sides(src));
    if (name == "Sum" || name == "Mean_StdDev")
      return add(workload, name + pixels_of(src), check, src, sides(src), buffer, results...);
    add(workload, name + pixels_of(src), check, src, sides(src), results..., buffer);
  };
  const bool keeps_type = wanted.statistic == Statistic::min_max;
  const MutableImageView theirs =
      workload.allocate(keeps_type ? src.type() : Type::f64, {ours.width() * ours.channels(), 1});
  void* first = theirs.data();
  void* second = static_cast<char*>(first) + size_of(theirs.type());
  // It adds floats in f32, and may round a mean and a deviation to that.
  const auto check = [=] {
    const test::Pixels a = download(ours), b = download(theirs);
    for (int64_t i = 0; i < a.size(); ++i) require_close(a[i], b[i], 1e-3, 1e-3);
  };
  if (wanted.statistic == Statistic::sum) offer("Sum", "Sum", check, first);
  if (src.channels() > 1) return;
  switch (wanted.statistic) {
    case Statistic::mean_std_dev: return offer("Mean_StdDev", "MeanStdDev", check, first, second);
    case Statistic::min_max: return offer("MinMax", "MinMax", check, first, second);
    case Statistic::norm_inf: return offer("Norm_Inf", "NormInf", check, first);
    case Statistic::norm_l1: return offer("Norm_L1", "NormL1", check, first);
    case Statistic::norm_l2: return offer("Norm_L2", "NormL2", check, first);
    default: return;
  }
}

void add_integral(Workload& workload, const IntegralCall& wanted) {
  if (wanted.ours.type() != Type::s32) return;
  const ImageView theirs = workload.allocate_like(wanted.ours);
  add(
      workload, "Integral_8u32s_C1R", [=] { require_close(wanted.ours, theirs, 0); }, wanted.src,
      theirs, sides(wanted.src), 0);
}

const PeerFor<StatisticCall> kStatistics(add_statistic);
const PeerFor<IntegralCall> kIntegral(add_integral);
const PeerLibrary kNpp(name_and_version,
                       [](const Context& context) { configured.stream = context.stream; });

}  // namespace

// The numbers are the driver's CUdevice_attribute.
const StreamContext& stream_context() {
  if (configured.multiprocessors == 0) {
    constexpr unsigned kNonBlocking = 1;
    configured = {configured.stream, 0,
                  attribute(16),     attribute(39),
                  attribute(1),      static_cast<size_t>(attribute(8)),
                  attribute(75),     attribute(76),
                  kNonBlocking,      0};
  }
  return configured;
}

void* find(const std::string& name) {
  for (const std::string part : {"c", "ial", "icc", "idei", "if", "ig", "im", "ist", "itc"}) {
    static std::map<std::string, SharedLibrary> opened;
    const SharedLibrary& library = opened.try_emplace(part, "libnpp" + part + ".so").first->second;
    if (void* function = library.find(name.c_str())) return function;
  }
  return nullptr;
}

std::string type_of(const ImageView& view) {
  const std::string ours = name(view.type());
  return "_" + ours.substr(1) + ours[0];
}

std::string pixels_of(const ImageView& view) {
  return type_of(view) + "_C" + std::to_string(view.channels()) + "R";
}

const void* sent(Workload& workload, const test::Pixels& pixels) {
  const MutableImageView there = workload.allocate_like(pixels.view());
  test::require(copy(pixels.view(), there));
  return there.data();
}

}  // namespace sylvite::perf::npp
