// Views of one size, as a kernel takes them. Dense ones are one long row, with one ragged end.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "core/checks.h"
#include "core/kernel.h"

namespace sylvite::detail {

class JoinedRows {
 public:
  explicit JoinedRows(std::initializer_list<const ImageView*> views)
      : JoinedRows(views.begin(), views.end(), true) {}
  // Unless `may_join`, the rows stay as they are.
  JoinedRows(const ImageView* const* first, const ImageView* const* last, bool may_join)
      : joins_(may_join && std::all_of(first, last, [](const ImageView* view) {
                 return is_dense(*view) && row_elements(*view) * view->height() <= kMaxExtent;
               })) {
    uintptr_t starts = 0;
    for (; first != last; ++first)
      starts |= address_of(**first) | static_cast<uintptr_t>(pitch_of(**first));
    aligned_ = starts % 16 == 0;
  }

  // Whether every row starts on a 16-byte boundary.
  bool aligned() const { return aligned_; }

  bool joins() const { return joins_; }

  int64_t length_of(const ImageView& view) const {
    return row_elements(view) * (joins_ ? view.height() : 1);
  }

  KernelBuffer<2> buffer_of(const ImageView& view) const {
    const auto length = static_cast<int>(length_of(view));
    const auto stride = static_cast<int>(pitch_of(view) >> __builtin_ctz(size_of(view.type())));
    return {view.data(),
            view.device(),
            {{{0, length, 1}, {0, joins_ ? 1 : static_cast<int>(view.height()), stride}}}};
  }

 private:
  int64_t pitch_of(const ImageView& view) const { return joins_ ? 0 : view.row_bytes(); }

  bool joins_;
  bool aligned_;
};

}  // namespace sylvite::detail
