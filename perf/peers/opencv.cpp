#include "peers/opencv.h"

#include "peers/peers.h"

namespace sylvite::perf {
namespace {

const PeerLibrary kOpenCv(
    [] {
      return "OpenCV " + cv::getVersionString() +
             (cv::ipp::useIPP() ? " with " + cv::ipp::getIppVersion() : " without IPP");
    },
    [](const Context& context) {
      if (cv::getNumThreads() != context.threads) cv::setNumThreads(context.threads);
    });

}  // namespace
}  // namespace sylvite::perf
