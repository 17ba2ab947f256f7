// A small owning image, for programs that have no allocator of their own.
#pragma once

#include <utility>

#include "sylvite/context.h"
#include "sylvite/status.h"
#include "sylvite/view.h"

namespace sylvite {

class Image {
 public:
  // Uninitialised memory on the layout's device.
  static Result<Image> allocate(Type type, const ImageLayout& layout);

  Image() = default;
  Image(Image&& other) noexcept : view_(std::exchange(other.view_, {})) {}
  Image& operator=(Image&& other) noexcept {
    std::swap(view_, other.view_);
    return *this;
  }
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image();

  MutableImageView view() & { return view_; }
  ImageView view() const& { return view_; }
  [[deprecated("this view outlives its Image; keep the Image in a variable")]] MutableImageView
  view() && {
    return view_;
  }

  // An Image serves wherever a view is taken, unless it is a temporary, which the view would
  // outlive.
  operator MutableImageView() & { return view_; }
  operator ImageView() const& { return view_; }
  operator ImageView() && = delete;

 private:
  MutableImageView view_;
};

// Copies between views of one shape and type, on any devices. A copy that involves CUDA goes on
// the context's stream, and waits for it if either view is host memory.
Status copy(const ImageView& src, const MutableImageView& dst, const Context& context = {});

}  // namespace sylvite
