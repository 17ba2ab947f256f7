// For a CPU kernel that needs long rows, and whose output at a pixel depends only on that pixel of
// these views. Bands of short rows are laid end to end on the stack, and the result copied back.
#pragma once

#include <array>

#include "core/kernel.h"

namespace sylvite::detail {

// Each has the output's size, or is empty. A pixel has at most 8 bytes.
using PackedInputs = std::array<ImageView, 3>;

struct PackedJob {
  PackedInputs inputs;
  MutableImageView dst;  // A pixel has at most 16 bytes.
  int least_width;       // That the kernel takes. A shorter row is filled out with zeros.
  Status (*run)(const void* user, const Call& call, const PackedInputs& inputs,
                const MutableImageView& dst);
  const void* user;
};

Status run_packed(const PackedJob& job, const Call& call);

// Neither the rows nor `least_width` may pass 1024 pixels.
template <class Run>
Status in_packed_rows(const Call& call, const PackedInputs& inputs, const MutableImageView& dst,
                      int least_width, const Run& run) {
  const auto forward = [](const void* user, const Call& own, const PackedInputs& from,
                          const MutableImageView& to) {
    return (*static_cast<const Run*>(user))(own, from, to);
  };
  return run_packed({inputs, dst, least_width, forward, &run}, call);
}

}  // namespace sylvite::detail
