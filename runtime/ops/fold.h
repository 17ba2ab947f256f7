// The wrapper that all whole-image statistics share.
#pragma once

#include <array>
#include <optional>

#include "core/kernel.h"
#include "sylvite/statistics.h"

namespace sylvite::detail {

// Each table's variants are unmasked, then masked.
struct FoldKernels {
  const KernelTable& general;
  // Faster, for some types, where channels do not matter.
  const KernelTable* one_channel = nullptr;
  // For extremes with their places: the same without.
  const KernelTable* values_only = nullptr;
};

enum class FoldChannels { only_one, merged, apart };

struct Fold {
  const char* op;
  FoldKernels kernels;
  FoldChannels channels;
  int results;  // For each channel, if they stay apart.
  const ImageView& src;
  const std::optional<ImageView>& mask;
  const ImageView* other = nullptr;
  bool root = false;
  bool is_range = false;  // Whether the results are only the least and greatest values.
};

using FoldValues = std::array<double, 8>;

constexpr size_t kFoldScratchBytes = size_t{260} * 1024;

Fold describe_min_max(const char* op, const ImageView& src, const std::optional<ImageView>& mask);

// For an op that goes on to use the values. `out` is on the call's device, and on CUDA the call's
// session must have kFoldScratchBytes.
Status check_fold(const Fold& fold, const Context& context);
Status run_checked_fold(const Fold& fold, Call& call, void* out);
// The same, by this one kernel.
Status run_fold(const Fold& fold, const Kernel& kernel, Call& call, void* out);

Status fold_into(const Fold& fold, const MutableImageView& out, const Context& context);
Status fold_to_host(const Fold& fold, FoldValues& values, const Context& context);

// Runs the fold, and returns what `unpack` makes of its values.
template <class Unpack>
auto fold_and(const Fold& fold, const Context& context, Unpack unpack)
    -> Result<decltype(unpack(FoldValues()))> {
  FoldValues values = {};
  const Status status = fold_to_host(fold, values, context);
  if (!status.ok()) return status;
  return unpack(values);
}

inline Result<PerChannel> fold_per_channel(const Fold& fold, const Context& context) {
  return fold_and(fold, context, [&](const FoldValues& values) {
    return PerChannel(values.data(), static_cast<int>(fold.src.channels()));
  });
}

inline Result<double> fold_to_one(const Fold& fold, const Context& context) {
  return fold_and(fold, context, [](const FoldValues& values) { return values[0]; });
}

}  // namespace sylvite::detail
