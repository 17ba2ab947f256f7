// The wrapper that all whole-image statistics share.
#pragma once

#include <array>
#include <optional>

#include "descriptors.h"
#include "kernel_tables.h"
#include "sylvite/statistics.h"

namespace sylvite::detail {

// A statistic of the seven types, with a mask.
constexpr OpDescriptor statistic_op(const char* name, int value_count, int most_channels = 4) {
  return {name,
          kSevenTypes,
          most_channels,
          {{{"src"}, {"mask", Input::mask}}},
          {Output::values, false, {Type::f64}, {}, value_count}};
}

using FoldKernel = KernelFor<FoldArguments>;
using FoldFinder = FoldKernel (*)(Type, Masked);

// runtime/paths/statistics_paths.h says when each of the others is used.
struct FoldKernels {
  FoldFinder definition;
  FoldFinder one_channel = nullptr;
  FoldFinder by_chunks = nullptr;  // For extremes with their places.
  int step_shift = 2;              // A step takes up to this power of two of vectors.
  FoldFinder even_channels = nullptr, three_channels = nullptr;
};

enum class FoldChannels { merged, apart };

struct Fold {
  const char* op;  // Which may be an op that goes on to use the values.
  const OpDescriptor& statistic;
  FoldKernels kernels;
  FoldChannels channels;
  const ImageView& src;
  const std::optional<ImageView>& mask;
  const ImageView* other = nullptr;
  bool root = false;
  bool is_range = false;  // Whether the results are only the least and greatest values.

  FoldKernel find(FoldFinder finder) const { return finder(src.type(), Masked{mask.has_value()}); }
};

// Without a mask, merged channels are just a longer row.
inline int channels_seen(const Fold& fold) {
  const bool tells_apart = fold.mask || fold.channels == FoldChannels::apart;
  return tells_apart ? static_cast<int>(fold.src.channels()) : 1;
}

using FoldValues = std::array<double, 8>;

constexpr size_t kFoldScratchBytes = size_t{260} * 1024;

Fold describe_min_max(const char* op, const ImageView& src, const std::optional<ImageView>& mask);

// For an op that goes on to use the values. `out` is on the call's device, and on CUDA the call's
// session must have kFoldScratchBytes.
Status check_fold(const Fold& fold, const Context& context);
Status run_checked_fold(const Fold& fold, Call& call, void* out);
// The same, by this one kernel.
Status run_fold(const Fold& fold, FoldKernel kernel, Call& call, void* out);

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
