// NPP, from the CUDA Toolkit of the machine that runs the benchmark. Its functions are found by
// their names, which say the type and the channels, so building needs none of its headers.
#pragma once

#include <tuple>

#include "peers/agreement.h"
#include "peers/peers.h"

namespace sylvite::perf::npp {

// These have the layouts and values of NPP's own.
struct Pair {
  int x, y;
};
struct Region {
  Pair corner, size;
};
struct StreamContext {
  void* stream;
  int device, multiprocessors, threads_in_multiprocessor, threads_in_block;
  size_t shared_bytes;
  int major, minor;
  unsigned stream_flags;
  int reserved;
};
constexpr int kReplicate = 2;

const StreamContext& stream_context();
// Null if NPP lacks the function, or is not installed.
void* find(const std::string& name);

inline Pair sides(const ImageView& view) {
  return {static_cast<int>(view.width()), static_cast<int>(view.height())};
}

inline Region all_of(const ImageView& view) {
  return {{}, sides(view)};
}

inline int step_of(const ImageView& view) {
  return static_cast<int>(view.row_bytes());
}

// Such as "_8u", and "_8u_C3R".
std::string type_of(const ImageView& view);
std::string pixels_of(const ImageView& view);

// A copy on the device.
const void* sent(Workload& workload, const test::Pixels& pixels);

// A view is passed as its pointer and its step, and an array as its pointer.
template <class T>
auto passed(const T& value) {
  if constexpr (std::is_convertible_v<T, ImageView>) {
    return std::tuple(value.data(), step_of(value));
  } else {
    return std::tuple(value);
  }
}

template <class T, size_t Count>
auto passed(const std::array<T, Count>& values) {
  return std::tuple(values.data());
}

// The arguments must have the types that NPP declares. The stream's context follows them.
template <class... Arguments>
void call(void* function, const Arguments&... arguments) {
  const int status = std::apply(
      [&](auto... all) { return reinterpret_cast<int (*)(decltype(all)...)>(function)(all...); },
      std::tuple_cat(passed(arguments)..., std::tuple(stream_context())));
  if (status < 0) throw std::runtime_error("NPP failed: " + std::to_string(status));
}

// Adds nppi<name>_Ctx as a peer, if there is one. A second way to do a job gets another label.
template <class... Arguments>
void add(Workload& workload, const std::string& name, const std::function<void()>& check,
         const Arguments&... arguments) {
  void* function = find("nppi" + name + "_Ctx");
  if (function == nullptr) return;
  const bool is_second = !workload.peers.empty() && workload.peers.back().name == "npp";
  workload.peers.push_back(
      {is_second ? "npp_2" : "npp", [=] { call(function, arguments...); }, check});
}

// Device memory of the size that nppi<name>_Ctx gives, after these arguments.
template <class... Arguments>
void* buffer_for(Workload& workload, const std::string& name, const Arguments&... arguments) {
  size_t bytes = 0;
  if (void* function = find("nppi" + name + "_Ctx")) call(function, arguments..., &bytes);
  return workload.allocate(Type::u8, {static_cast<int64_t>(bytes) + 1, 1}).data();
}

}  // namespace sylvite::perf::npp
