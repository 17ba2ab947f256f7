#pragma once

#include <ipp.h>

#include "peers/agreement.h"
#include "peers/bands.h"

namespace sylvite::perf {

inline void require_ok(IppStatus status) {
  if (status < 0) throw std::runtime_error(std::string("IPP: ") + ippGetStatusString(status));
}

inline IppiSize size_of_image(const ImageView& view) {
  return {static_cast<int>(view.width()), static_cast<int>(view.height())};
}

}  // namespace sylvite::perf
