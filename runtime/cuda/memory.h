// Device memory for Image and copy().
#pragma once

#include <cstddef>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite::detail::cuda {

Status allocate(const char* op, Device device, size_t bytes, void** data);
void release(Device device, void* data);
// At least one view is on a CUDA device.
Status copy(const char* op, const ImageView& src, const MutableImageView& dst,
            const Context& context);

}  // namespace sylvite::detail::cuda
