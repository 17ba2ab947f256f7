// The checks and the launch of a convolution, whichever kernel runs it.
#pragma once

#include "arguments/convolve.h"
#include "core/checks.h"
#include "core/kernel.h"
#include "ops/convolve_taps.h"

namespace sylvite::detail {

struct PreparedConvolve {
  PreparedTaps taps;
  Border border = Border::reflect101;
  std::array<float, 4> border_value = {};
};

using ConvolveByFilter = Status (*)(const PreparedConvolve&, const ImageView& src,
                                    const MutableImageView& dst, const Call&);

struct ConvolveChoice {
  KernelFor<ConvolveArguments> kernel;
  Form form;
  bool takes_bytes = false;              // PreparedTaps::bytes, rather than its table.
  ConvolveByFilter by_filter = nullptr;  // If there is one, it runs in place of the kernel.
};

using ChooseConvolve = ConvolveChoice (*)(const PreparedTaps&, const ImageView& src,
                                          const Context&);

Status check_convolve(const char* op, const ImageView& src, const ImageView& taps, Type result,
                      const ConvolveOptions& options);
// This includes those checks. The call must not be one that is_real_convolve().
Status prepare_convolve(const char* op, const ImageView& src, const ImageView& taps, Type result,
                        const ConvolveOptions& options, PreparedConvolve& prepared);
Status check_convolved(const Argument& dst, Type type, const Argument& src);
// `table` is the table for the choice's form, on the call's device.
Status run_convolve(const PreparedConvolve& prepared, const ConvolveChoice& choice,
                    const void* table, const ImageView& src, const MutableImageView& dst,
                    const Call& call);

// All three, with the taps in scratch on CUDA.
Status convolve_once(const char* op, ChooseConvolve choose, const ImageView& src,
                     const ImageView& taps, const MutableImageView& dst,
                     const ConvolveOptions& options, const Context& context);

}  // namespace sylvite::detail
