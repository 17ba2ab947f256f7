// The fast paths of `reduce` to a column. They are all for sums and averages.
#pragma once

#include <array>

#include "core/checks.h"
#include "kernel_tables.h"
#include "paths/paths.h"

namespace sylvite::detail {

struct RowSumsCall {
  const ImageView& src;
  const ImageView& dst;
};

// Rows shorter than this are folded like columns, a lane to a channel.
inline bool is_worth_a_fold(const ImageView& src) {
  return used_row_bytes(src) >= (src.device().is_cuda() ? 256 : 96);
}

// A narrow sum holds 4096. Four channels are widened one by one, so the fold soon overtakes them.
inline bool has_short_rows(const RowSumsCall& call, int channels, int least_bytes) {
  constexpr int64_t kBlockRows = 16;  // The most.
  const ImageView& src = call.src;
  return src.channels() == channels && row_elements(src) >= 4 &&
         used_row_bytes(src) >= least_bytes && row_elements(src) <= (channels == 1 ? 4096 : 512) &&
         src.height() >= kBlockRows && src.height() * channels <= kMaxExtent / 2 &&
         is_dense(call.dst);
}

// A CPU gains only while the caches hold the image.
inline bool has_long_gray_rows(const RowSumsCall& call) {
  const ImageView& src = call.src;
  const bool gains = used_row_bytes(src) * src.height() <= 4 << 20;
  return src.channels() == 1 && is_worth_a_fold(src) && (src.device().is_cuda() || gains);
}

// It has one kind of kernel or the other.
struct ReducePath {
  const char* name;
  bool (*serves)(const RowSumsCall&);
  KernelFor<ShortRowsArguments> (*for_short_rows)(Type);
  KernelFor<ReduceAlongArguments> (*for_long_rows)(Type) = nullptr;

  const Kernel& kernel(Type type) const {
    return for_short_rows != nullptr ? for_short_rows(type).kernel : for_long_rows(type).kernel;
  }
};

constexpr std::array<ReducePath, 4> kReducePaths = {{
    {"reduce/short_rows_c1", [](auto& call) { return has_short_rows(call, 1, 16); },
     kernels::reduce_short_rows_c1},
    {"reduce/short_rows_c4", [](auto& call) { return has_short_rows(call, 4, 4); },
     kernels::reduce_short_rows_c4},
    {"reduce/tiny_rows",
     [](auto& call) { return has_short_rows(call, 1, 4) && used_row_bytes(call.src) < 16; },
     kernels::reduce_tiny_rows},
    {"reduce/one_channel", has_long_gray_rows, nullptr, kernels::reduce_along_c1},
}};

}  // namespace sylvite::detail
