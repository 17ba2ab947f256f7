#include "sylvite/view.h"

#include <cstddef>

#include "core/words.h"

namespace sylvite {

const char* name(Type type) {
  const auto& names = detail::kWords<Type>;
  const auto index = static_cast<size_t>(type);
  return index < names.size() ? names[index] : "unknown";
}

ImageView ImageView::region(const Rect& rect) const {
  const auto fits = [](int64_t start, int64_t extent, int64_t limit) {
    return start >= 0 && extent >= 0 && start <= limit && extent <= limit - start;
  };
  ImageView part = *this;
  if (!fits(rect.x, rect.width, width_) || !fits(rect.y, rect.height, height_)) {
    part.stray_region_ = true;
    return part;
  }
  part.width_ = rect.width;
  part.height_ = rect.height;
  if (data_ != nullptr && !part.empty()) {
    const uint64_t rows = static_cast<uint64_t>(rect.y) * static_cast<uint64_t>(row_bytes_);
    part.data_ = static_cast<const char*>(data_) + (rows + static_cast<uint64_t>(bytes_of(rect.x)));
  }
  return part;
}

}  // namespace sylvite
