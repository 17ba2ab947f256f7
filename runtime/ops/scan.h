// The wrapper that the two integrals share.
#pragma once

#include "descriptors.h"

namespace sylvite::detail {

constexpr TypeSet kScannedTypes = {Type::u8, Type::u16, Type::f32};

Status run_integral(const OpDescriptor& op, bool squares, const ImageView& src,
                    const MutableImageView& dst, const Context& context);

}  // namespace sylvite::detail
