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

// A blur that is 1 out tips a few comparisons.
Chain defects(const Mats& in, const cv::Mat& out, double level) {
  const cv::Mat error(out.size(), CV_16U), differs(out.size(), CV_8U);
  const Run graph = fluid_graph(in, out, [=](const std::vector<cv::GMat>& g) {
    const cv::GMat difference = cv::gapi::absDiff(cv::gapi::gaussianBlur(g[0], {5, 5}, 0), g[1]);
    return cv::gapi::erode(
        cv::gapi::cmpGT(cv::gapi::convertTo(difference, CV_32F), cv::GScalar(cv::Scalar(level))),
        cv::Mat::ones(3, 3, CV_8U));
  });
  return {[=] {
            cv::GaussianBlur(in[0], error, {5, 5}, 0);
            cv::absdiff(error, in[1], error);
            cv::compare(error, level, differs, cv::CMP_GT);
            cv::erode(differs, out, cv::Mat());
            cv::countNonZero(out);
          },
          [=] {
            graph();
            cv::countNonZero(out);
          },
          0, 1e-3};
}

// Fluid's grey and blur may each be 1 out, which the two slopes multiply.
Chain edges(const Mats& in, const cv::Mat& out, double) {
  const cv::Mat gray(out.size(), CV_8U), smooth(out.size(), CV_8U), x(out.size(), CV_16S),
      y(out.size(), CV_16S);
  const Run graph = fluid_graph(in, out, [](const std::vector<cv::GMat>& g) {
    const auto [across, down] =
        cv::gapi::SobelXY(cv::gapi::gaussianBlur(cv::gapi::RGB2Gray(g[0]), {5, 5}, 0), CV_16S, 1);
    const cv::GScalar zero(cv::Scalar(0));
    return cv::gapi::add(cv::gapi::absDiffC(across, zero), cv::gapi::absDiffC(down, zero), CV_8U);
  });
  return {[=] {
            cv::cvtColor(in[0], gray, cv::COLOR_RGB2GRAY);
            cv::GaussianBlur(gray, smooth, {5, 5}, 0);
            cv::spatialGradient(smooth, x, y);
            cv::convertScaleAbs(x, gray);
            cv::convertScaleAbs(y, out);
            cv::add(gray, out, out);
          },
          graph, 12};
}

// Fluid has no Gaussian over 5x5.
Chain unsharp(const Mats& in, const cv::Mat& out, double) {
  return {[=] {
            cv::GaussianBlur(in[0], out, {7, 7}, 0);
            cv::addWeighted(in[0], 1.5, out, -0.5, 0, out);
          },
          {},
          1};
}

Chain harris(const Mats& in, const cv::Mat& out, double) {
  constexpr double kScale = 1.0 / (4 * 255);
  const auto real = [&] { return cv::Mat(out.size(), CV_32F); };
  const cv::Mat x = real(), y = real(), xx = real(), xy = real(), yy = real();
  const Run graph = fluid_graph(in, out, [](const std::vector<cv::GMat>& g) {
    using namespace cv::gapi;
    const auto [across, down] = SobelXY(g[0], CV_32F, 1, 3, kScale);
    const auto mean = [](const cv::GMat& a, const cv::GMat& b) { return blur(mul(a, b), {3, 3}); };
    const cv::GMat a = mean(across, across), b = mean(across, down), c = mean(down, down),
                   trace = cv::gapi::add(a, c);
    return sub(sub(mul(a, c), mul(b, b)), mul(trace, trace, 0.04));
  });
  return {[=] {
            cv::Sobel(in[0], x, CV_32F, 1, 0, 3, kScale);
            cv::Sobel(in[0], y, CV_32F, 0, 1, 3, kScale);
            for (const auto& [a, b, mean] : {std::tuple(x, x, xx), {x, y, xy}, {y, y, yy}}) {
              cv::multiply(a, b, out);
              cv::blur(out, mean, {3, 3});
            }
            cv::multiply(xx, yy, out);
            cv::multiply(xy, xy, xy);
            cv::subtract(out, xy, out);
            cv::add(xx, yy, xx);
            cv::multiply(xx, xx, xx, 0.04);
            cv::subtract(out, xx, out);
          },
          graph, 1e-5};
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
      {"motion", motion},       {"flat_field", flat_field}, {"focus", focus},
      {"undistort", undistort}, {"defects", defects},       {"edges", edges},
      {"unsharp", unsharp},     {"harris", harris},         {"demosaic", demosaic}};
  const ImageView theirs = workload.allocate_like(call.ours);
  Mats inputs;
  for (const ImageView& input : call.inputs) inputs.push_back(mat_of(input));
  const Chain chain = chains.at(call.name)(inputs, mat_of(theirs), call.number);
  const auto check = [=] { require_close(call.ours, theirs, chain.error, chain.excused); };
  add_opencv(workload, chain.opencv, check);
  // It has the whole of this chain as one call too, which allocates its own buffers.
  if (call.name == "harris")
    add_opencv(
        workload, [=, dst = mat_of(theirs)] { cv::cornerHarris(inputs[0], dst, 3, 3, 0.04); },
        check);
  if (chain.fluid) workload.peers.push_back({"gapi", chain.fluid, check});
}

const PeerFor<PipelineCall> kPipeline(add_pipeline);

}  // namespace
}  // namespace sylvite::perf
