// What goes wrong, as the driver's error code and a message for people.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace ptx {

enum Error : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kInvalidDevice = 101,
  kInvalidContext = 201,
  kInvalidPtx = 218,
  kNotFound = 500,
  kNotReady = 600,
  kIllegalAddress = 700,
  kMisalignedAddress = 716,
  kLaunchFailed = 719,
  kCaptureUnsupported = 900,
};

struct Fault : std::runtime_error {
  Fault(Error code, const std::string& message) : std::runtime_error(message), code(code) {}

  Error code;
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Error code, const Parts&... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw Fault(code, message.str());
}

}  // namespace ptx
