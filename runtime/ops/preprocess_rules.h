// What preprocess refuses, in the library and in a pipeline.
#pragma once

#include "ops/descriptor.h"
#include "sylvite/preprocess.h"

namespace sylvite::detail {

constexpr TypeSet kPreprocessResults = {Type::u8, Type::s8, Type::f16, Type::f32};
constexpr Choice kPreprocessLayouts = choice_of<TensorOrder>("layout", TensorOrder::channels_last);

inline int channels_in(PreprocessOrder order) {
  return order == PreprocessOrder::gray ? 1 : 3;
}

Status check_preprocess_options(const char* op, const PreprocessOptions& options);
// The options must have passed that.
Result<Rect> placement_of(const Argument& src, const Argument& item,
                          const PreprocessOptions& options);

}  // namespace sylvite::detail
