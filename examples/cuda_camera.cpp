// The camera job inside a CUDA program: pitched frames, the program's own stream, and then a graph.
#include <cuda_runtime_api.h>
#include <sylvite/sylvite.h>

#include <array>
#include <cstdio>
#include <stdexcept>

#include "camera.h"
#include "test_chart.h"

namespace sv = sylvite;

namespace {

void require(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

void require(const sv::Status& status) {
  if (!status) throw std::runtime_error(status.message());
}

template <class T>
T unwrap(sv::Result<T> result) {
  require(result.status());
  return std::move(result).value();
}

// It lives until the program ends.
sv::MutableImageView on_device(sv::Type type, sv::ImageLayout layout) {
  void* data = nullptr;
  size_t pitch = 0;
  require(cudaMallocPitch(&data, &pitch, layout.width * layout.channels * sv::size_of(type),
                          layout.height));
  layout.row_bytes = pitch;
  layout.device = sv::Device::cuda();
  return sv::image(data, type, layout);
}

sv::ImageView uploaded(const sv::ImageView& host, const sv::Context& context) {
  const sv::MutableImageView view = on_device(host.type(), host.layout());
  require(sv::copy(host, view, context));
  return view;
}

void run() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  sv::Context context{.stream = stream, .scratch_bytes = sv::cuda_scratch_bytes()};
  require(cudaMalloc(&context.scratch, context.scratch_bytes));

  const sv::Image chart = unwrap(draw_test_chart());
  const sv::ImageView frame = uploaded(chart.view(), context);
  const std::vector<float> pairs = undistortion_map(frame.width(), frame.height());
  const sv::ImageView map =
      uploaded(sv::image(pairs.data(), {frame.width(), frame.height(), 2}), context);
  const sv::MutableImageView flat = on_device(frame.type(), frame.layout());
  const sv::MutableImageView sharp = on_device(frame.type(), frame.layout());
  const sv::MutableImageView moments = on_device(sv::Type::f64, {6, 1});
  const sv::Remap undistort = unwrap(sv::Remap::plan(frame, map, {}, context));
  const sv::Convolve sharpen = unwrap(sv::Convolve::plan(
      flat, sv::image(kSharpenTaps.data(), {3, 3}), flat.type(), kSharpenOptions, context));

  const auto job = [&](const sv::Context& how) {
    require(undistort.run(frame, flat, how));
    require(sharpen.run(flat, sharp, how));
    require(sv::mean_std_dev_into(sharp, moments, {}, how));
  };
  const auto report = [&](const char* way) {
    std::array<double, 6> values = {};
    require(sv::copy(moments, sv::image(values.data(), {6, 1}), context));
    require(cudaMemsetAsync(moments.data(), 0, sizeof values, stream));
    std::printf("%s: mean %.3f, deviation %.3f\n", way, values[0], values[3]);
  };

  sv::Context warming = context;
  warming.warm_up = true;
  job(warming);
  job(context);
  report("on the stream");

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  require(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  job(context);
  require(cudaStreamEndCapture(stream, &graph));
  require(cudaGraphInstantiate(&replay, graph, 0));
  require(cudaGraphLaunch(replay, stream));
  report("as a graph");
}

}  // namespace

int main() try { run(); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
