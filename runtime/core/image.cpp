#include "sylvite/image.h"

#include <cstdlib>
#include <cstring>

#include "core/checks.h"
#include "core/failure.h"
#include "cuda/memory.h"

namespace sylvite {

Result<Image> Image::allocate(Type type, const ImageLayout& layout) {
  constexpr const char* kOp = "Image::allocate";
  constexpr size_t kCacheLine = 64;
  const ImageView wanted(nullptr, type, layout);
  SYLVITE_TRY(detail::check_layout({kOp, "layout", wanted}));
  const auto bytes = static_cast<size_t>(wanted.row_bytes() * wanted.height());
  void* data = nullptr;
  if (!wanted.empty() && layout.device.is_cuda()) {
    SYLVITE_TRY(detail::cuda::allocate(kOp, layout.device, bytes, &data));
  } else if (!wanted.empty() && posix_memalign(&data, kCacheLine, bytes) != 0) {
    return detail::failure(StatusCode::out_of_memory, "%s: no memory for %zu bytes", kOp, bytes);
  }
  Image image;
  image.view_ = MutableImageView(data, type, layout);
  return image;
}

Image::~Image() {
  if (view_.data() == nullptr) return;
  if (view_.device().is_cuda()) {
    detail::cuda::release(view_.device(), view_.data());
  } else {
    std::free(view_.data());
  }
}

Status copy(const ImageView& src, const MutableImageView& dst, const Context& context) {
  const detail::Argument from{"copy", "src", src};
  const detail::Argument to{"copy", "dst", dst};
  SYLVITE_TRY(detail::check_view(from));
  SYLVITE_TRY(detail::check_view(to));
  SYLVITE_TRY(detail::check_same_size(to, from));
  SYLVITE_TRY(detail::check_same_pixels(to, from));
  SYLVITE_TRY(detail::check_disjoint(to, from));
  if (src.empty() || context.warm_up) return {};
  if (src.device().is_cuda() || dst.device().is_cuda()) {
    return detail::cuda::copy("copy", src, dst, context);
  }
  for (int64_t y = 0; y < src.height(); ++y) {
    std::memcpy(static_cast<char*>(dst.data()) + y * dst.row_bytes(),
                static_cast<const char*>(src.data()) + y * src.row_bytes(),
                detail::used_row_bytes(src));
  }
  return {};
}

}  // namespace sylvite
