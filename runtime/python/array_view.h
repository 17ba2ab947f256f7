// How an array of Python's is seen as a view. Sylvite's module and each pipeline's share it.
#pragma once

#include <sylvite/adaptors/dlpack_fields.h>

namespace sylvite::python {

// How an array's axes are read: as a TensorOrder, or as one of these. Values may have one axis.
constexpr int kAsImage = -1, kAsValues = -2;

struct ArrayView {
  MutableImageView image;
  MutableTensorView tensor;
  bool is_direct =
      false;  // False if only a dense copy can be viewed. The views are then of no use.
};

// It fails for a type, shape or size that no copy would mend.
Result<ArrayView> view_array(detail::DlpackFields fields, const char* argument, int axes);

}  // namespace sylvite::python
