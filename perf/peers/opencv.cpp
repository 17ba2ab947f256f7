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

void add_opencv(Workload& workload, const std::function<void()>& call,
                const std::function<void()>& check) try {
  call();
  workload.peers.push_back({"opencv", call, check});
} catch (const cv::Exception& error) {
  if (error.code != cv::Error::StsUnsupportedFormat && error.code != cv::Error::StsNotImplemented)
    throw;
}

}  // namespace sylvite::perf
