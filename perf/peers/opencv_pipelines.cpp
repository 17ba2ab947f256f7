// Each pipeline as a chain of OpenCV's calls, with every buffer made beforehand, and as a graph of
// G-API's Fluid back end. Fluid has no statistics, so a call of OpenCV's follows its graph; and it
// has no remap and no demosaicing.
#include <memory>
#include <opencv2/gapi.hpp>
#include <opencv2/gapi/core.hpp>
#include <opencv2/gapi/fluid/core.hpp>
#include <opencv2/gapi/fluid/imgproc.hpp>
#include <opencv2/gapi/imgproc.hpp>
#include <opencv2/imgproc.hpp>

#include "peers/agreement.h"
#include "peers/opencv.h"
#include "peers/peers.h"

namespace sylvite::perf {
namespace {

using Mats = std::vector<cv::Mat>;
using Run = std::function<void()>;

struct Chain {
  Run opencv;
  Run fluid = {};
  double error = 0;    // How far a peer's results may be from ours,
  double excused = 0;  // and the share of them that may be further.
};

// Compiled once, for these very images.
Run fluid_graph(const Mats& inputs, const cv::Mat& output,
                const std::function<cv::GMat(const std::vector<cv::GMat>&)>& define) {
  const std::vector<cv::GMat> nodes(inputs.size());
  const auto graph = std::make_shared<cv::GComputation>(nodes, std::vector{define(nodes)});
  const auto kernels =
      cv::gapi::combine(cv::gapi::core::fluid::kernels(), cv::gapi::imgproc::fluid::kernels());
  return [=, outputs = Mats{output}]() mutable {
    graph->apply(inputs, outputs, cv::compile_args(cv::gapi::use_only{kernels}));
  };
}

Chain motion(const Mats& in, const cv::Mat& out, double level) {
  const cv::Mat between(in[0].size(), CV_8U);
  const auto count = [=] { cv::Mat(out).at<double>(0) = cv::countNonZero(between); };
  const Run graph = fluid_graph(in, between, [=](const std::vector<cv::GMat>& g) {
    return cv::gapi::threshold(cv::gapi::absDiff(g[0], g[1]), cv::GScalar(cv::Scalar(level)),
                               cv::GScalar(cv::Scalar(255)), cv::THRESH_BINARY);
  });
  return {[=] {
            cv::absdiff(in[0], in[1], between);
            cv::threshold(between, between, level, 255, cv::THRESH_BINARY);
            count();
          },
          [=] {
            graph();
            count();
          }};
}

// multiply() takes operands of different types, and converts its result, in one call.
Chain flat_field(const Mats& in, const cv::Mat& out, double) {
  const cv::Mat signal(in[0].size(), CV_16U);
  return {[=] {
            cv::subtract(in[0], in[1], signal);
            cv::multiply(signal, in[2], out, 1, CV_8U);
          },
          fluid_graph(in, out,
                      [](const std::vector<cv::GMat>& g) {
                        const cv::GMat real =
                            cv::gapi::convertTo(cv::gapi::sub(g[0], g[1]), CV_32F);
                        return cv::gapi::convertTo(cv::gapi::mul(real, g[2]), CV_8U);
                      }),
          1};
}

// Fluid's grey is rounded another way, and its filter gives a signed result only as f32.
Chain focus(const Mats& in, const cv::Mat& out, double) {
  const cv::Mat gray(in[0].size(), CV_8U), detail(in[0].size(), CV_16S), real(in[0].size(), CV_32F);
  const auto measure = [=](const cv::Mat& image) {
    cv::meanStdDev(image, out.col(0), out.col(1), in[1]);
  };
  const Run graph = fluid_graph({in[0]}, real, [](const std::vector<cv::GMat>& g) {
    return cv::gapi::filter2D(cv::gapi::RGB2Gray(g[0]), CV_32F,
                              cv::Mat(cv::Matx33f(0, 1, 0, 1, -4, 1, 0, 1, 0)));
  });
  return {[=] {
            cv::cvtColor(in[0], gray, cv::COLOR_RGB2GRAY);
            cv::Laplacian(gray, detail, CV_16S);
            measure(detail);
          },
          [=] {
            graph();
            measure(real);
          },
          0.1};
}

Chain undistort(const Mats& in, const cv::Mat& out, double) {
  const cv::Mat warped(out.size(), CV_8UC3), gray(out.size(), CV_8U);
  return {[=] {
            cv::remap(in[0], warped, in[1], in[2], cv::INTER_LINEAR);
            cv::cvtColor(warped, gray, cv::COLOR_RGB2GRAY);
            cv::GaussianBlur(gray, out, {5, 5}, 0);
          },
          {},
          2};
}

// OpenCV copies its outermost pixels from their neighbours.
Chain demosaic(const Mats& in, const cv::Mat& out, double) {
  return {[=] { cv::cvtColor(in[0], out, cv::COLOR_BayerRGGB2RGB); },
          {},
          1,
          2.0 / out.rows + 2.0 / out.cols};
}

void add_pipeline(Workload& workload, const PipelineCall& call) {
  const std::map<std::string, Chain (*)(const Mats&, const cv::Mat&, double)> chains = {
      {"motion", motion},
      {"flat_field", flat_field},
      {"focus", focus},
      {"undistort", undistort},
      {"demosaic", demosaic}};
  const ImageView theirs = workload.allocate_like(call.ours);
  Mats inputs;
  for (const ImageView& input : call.inputs) inputs.push_back(mat_of(input));
  const Chain chain = chains.at(call.name)(inputs, mat_of(theirs), call.number);
  const auto check = [=] { require_close(call.ours, theirs, chain.error, chain.excused); };
  add_opencv(workload, chain.opencv, check);
  if (chain.fluid) workload.peers.push_back({"gapi", chain.fluid, check});
}

const PeerFor<PipelineCall> kPipeline(add_pipeline);

}  // namespace
}  // namespace sylvite::perf
