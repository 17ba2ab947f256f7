#include "peers/peers.h"

#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace sylvite::perf {
namespace {

Context configured;

std::vector<PeerLibrary>& libraries() {
  static std::vector<PeerLibrary> all;
  return all;
}

}  // namespace

PeerLibrary::PeerLibrary(std::string (*name_and_version)(), void (*configure)(const Context&))
    : name_and_version(name_and_version), configure(configure) {
  libraries().push_back(*this);
}

PeerSettings& peer_settings() {
  static PeerSettings settings;
  return settings;
}

void keep_peers_from_avx512(char** argv) {
  constexpr const char* kRestarted = "SYLVITE_PEERS_LACK_AVX512";
  if (std::getenv(kRestarted) == nullptr) {
    setenv(kRestarted, "1", 1);
    setenv("OPENCV_CPU_DISABLE", "AVX512F,AVX512-SKX,AVX512-ICL", 1);
    setenv("OPENCV_IPP", "avx2", 1);
    setenv("ONEDNN_MAX_CPU_ISA", "AVX2", 1);
    execv("/proc/self/exe", argv);
    throw std::system_error(errno, std::generic_category(), "cannot start again");
  }
  peer_settings().lack_avx512 = true;
  configure_peers({});
}

std::string describe_peers() {
  if (peer_settings().are_left_out) return "none";
  std::string text;
  for (const PeerLibrary& library : libraries()) {
    text += (text.empty() ? "" : "; ") + library.name_and_version();
  }
  return text.empty() ? "none" : text;
}

const Context& peers_context() {
  return configured;
}

void configure_peers(const Context& context) {
  configured = context;
  for (const PeerLibrary& library : libraries()) library.configure(context);
}

}  // namespace sylvite::perf
