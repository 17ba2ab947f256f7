#include "peers/opencv.h"

#include "peers/peers.h"

namespace sylvite::perf {

std::string describe_peers() {
  return "OpenCV " + cv::getVersionString() +
         (cv::ipp::useIPP() ? " with " + cv::ipp::getIppVersion() : " without IPP");
}

void configure_peers(const Context& context) {
  if (cv::getNumThreads() != context.threads) cv::setNumThreads(context.threads);
}

}  // namespace sylvite::perf
