// One erosion or dilation.
#pragma once

#include "ops/filter_call.h"

namespace sylvite::detail {

constexpr OpDescriptor morphology_op(const char* name, Choice choice = {}) {
  return {name, kFiveTypes, 4, {{{"src"}, {"element", Input::element}}}, {}, {choice}};
}

// Where `dst` is the narrower, the window has at most kMostSeparableTaps rows.
Status run_rectangle(Workspace& workspace, FilterPass pass, bool is_greatest, const ImageView& src,
                     const MutableImageView& dst);

class ExtremeFilter {
 public:
  // `dst` and `src` have been checked.
  Status prepare(const char* op, const ElementOptions& options, bool is_flipped,
                 const ImageView& src, const ImageView& dst);

  // What run() takes of a workspace.
  size_t image_bytes() const { return image_bytes_; }
  size_t table_bytes() const { return (table_.size + 15) / 16 * 16; }
  Status run(Workspace& workspace, bool is_greatest, const ImageView& src,
             const MutableImageView& dst) const;

 private:
  FilterPass pass_;
  FilterTable table_;
  size_t image_bytes_ = 0;
};

Status run_extreme(const OpDescriptor& op, bool is_greatest, const ImageView& src,
                   const MutableImageView& dst, const ElementOptions& options,
                   const Context& context, bool is_flipped = false);

}  // namespace sylvite::detail
