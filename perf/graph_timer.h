#pragma once

#include <functional>

#include "support/cuda_stream.h"

namespace sylvite::perf {

// Times CUDA calls in a graph, so that the time is the device's and not that of the thread that
// feeds it.
class GraphTimer {
 public:
  GraphTimer(const test::CudaStream& stream, int calls, const std::function<void(int)>& call)
      : stream_(stream.get()), calls_(calls) {
    test::call_cuda("cuEventCreate", &start_, 0U);
    test::call_cuda("cuEventCreate", &stop_, 0U);
    test::call_cuda("cuStreamBeginCapture_v2", stream_, 0);
    for (int i = 0; i < calls; ++i) call(i);
    test::call_cuda("cuStreamEndCapture", stream_, &graph_);
    test::call_cuda("cuGraphInstantiateWithFlags", &executable_, graph_, 0ULL);
  }

  double operator()(int calls) const {
    const int launches = (calls + calls_ - 1) / calls_;
    test::call_cuda("cuEventRecord", start_, stream_);
    for (int i = 0; i < launches; ++i) test::call_cuda("cuGraphLaunch", executable_, stream_);
    test::call_cuda("cuEventRecord", stop_, stream_);
    test::call_cuda("cuEventSynchronize", stop_);
    float milliseconds = 0;
    test::call_cuda("cuEventElapsedTime", &milliseconds, start_, stop_);
    return milliseconds * 1e6 / launches / calls_ * calls;
  }

  void destroy() const {
    test::call_cuda("cuGraphExecDestroy", executable_);
    test::call_cuda("cuGraphDestroy", graph_);
    test::call_cuda("cuEventDestroy_v2", start_);
    test::call_cuda("cuEventDestroy_v2", stop_);
  }

 private:
  void* stream_;
  int calls_;
  void* start_ = nullptr;
  void* stop_ = nullptr;
  void* graph_ = nullptr;
  void* executable_ = nullptr;
};

}  // namespace sylvite::perf
