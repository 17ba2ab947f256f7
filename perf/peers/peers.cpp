#include "peers/peers.h"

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

std::string describe_peers() {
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
