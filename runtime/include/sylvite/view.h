// Views describe pixels that someone else owns. They never copy, and are checked when used.
#pragma once

#include <cstdint>
#include <type_traits>

namespace sylvite {

enum class Type { u8, s8, u16, s16, u32, s32, f16, f32, f64 };

// "u8", "f32" and so on.
const char* name(Type type);

constexpr int size_of(Type type) {
  constexpr uint64_t kNibbles = 0x842442211;  // In the order of Type, from the right.
  return static_cast<int>(kNibbles >> (4 * (static_cast<unsigned>(type) % 16)) & 15);
}

template <class T>
constexpr Type type_of() {
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<Plain, uint8_t>) {
    return Type::u8;
  } else if constexpr (std::is_same_v<Plain, int8_t>) {
    return Type::s8;
  } else if constexpr (std::is_same_v<Plain, uint16_t>) {
    return Type::u16;
  } else if constexpr (std::is_same_v<Plain, int16_t>) {
    return Type::s16;
  } else if constexpr (std::is_same_v<Plain, uint32_t>) {
    return Type::u32;
  } else if constexpr (std::is_same_v<Plain, int32_t>) {
    return Type::s32;
  } else if constexpr (std::is_same_v<Plain, float>) {
    return Type::f32;
  } else {
    static_assert(std::is_same_v<Plain, double>,
                  "not an element type: use the image() overload that takes a Type");
    return Type::f64;
  }
}

// Where memory lives, and so where an op on it runs.
struct Device {
  enum class Kind { cpu, cuda };

  Kind kind = Kind::cpu;
  int index = 0;  // The CUDA device's ordinal.

  static constexpr Device cpu() { return {}; }
  static constexpr Device cuda(int index = 0) { return {Kind::cuda, index}; }

  constexpr bool is_cuda() const { return kind == Kind::cuda; }
  friend constexpr bool operator==(Device a, Device b) {
    return a.kind == b.kind && a.index == b.index;
  }
  friend constexpr bool operator!=(Device a, Device b) { return !(a == b); }
};

// An int64_t that braces accept from an int and a size_t alike, without a narrowing error.
class Integer {
 public:
  template <class T, class = std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>>
  constexpr Integer(T value) : value_(static_cast<int64_t>(value)) {}
  constexpr operator int64_t() const { return value_; }

 private:
  int64_t value_;
};

struct ImageLayout {
  Integer width = 0;
  Integer height = 0;
  Integer channels = 1;   // 1 to 4, interleaved.
  Integer row_bytes = 0;  // From one row's start to the next's; 0 for rows without padding.
  Device device = {};
};

struct Rect {
  Integer x = 0;
  Integer y = 0;
  Integer width = 0;
  Integer height = 0;
};

// An image to read.
class ImageView {
 public:
  ImageView() = default;
  ImageView(const void* data, Type type, const ImageLayout& layout)
      : data_(data),
        type_(type),
        device_(layout.device),
        width_(layout.width),
        height_(layout.height),
        channels_(layout.channels),
        row_bytes_(layout.row_bytes != 0 ? int64_t{layout.row_bytes} : bytes_of(width_)) {}

  const void* data() const { return data_; }
  Type type() const { return type_; }
  Device device() const { return device_; }
  int64_t width() const { return width_; }
  int64_t height() const { return height_; }
  int64_t channels() const { return channels_; }
  int64_t row_bytes() const { return row_bytes_; }
  bool empty() const { return width_ == 0 || height_ == 0; }
  ImageLayout layout() const { return {width_, height_, channels_, row_bytes_, device_}; }

  // Part of this image, as an image of its own. If `rect` does not lie within this image, the
  // result is a view that every op refuses.
  ImageView region(const Rect& rect) const;
  // Whether this view came from such a call.
  bool is_stray_region() const { return stray_region_; }

 private:
  // Unsigned, so that an absurd width reaches the op that refuses it.
  int64_t bytes_of(int64_t pixels) const {
    return static_cast<int64_t>(static_cast<uint64_t>(pixels) * static_cast<uint64_t>(channels_) *
                                static_cast<uint64_t>(size_of(type_)));
  }

  const void* data_ = nullptr;
  Type type_ = Type::u8;
  Device device_;
  bool stray_region_ = false;
  int64_t width_ = 0;
  int64_t height_ = 0;
  int64_t channels_ = 1;
  int64_t row_bytes_ = 0;
};

// An image to write, which also serves wherever one is read.
class MutableImageView : public ImageView {
 public:
  MutableImageView() = default;
  MutableImageView(void* data, Type type, const ImageLayout& layout)
      : ImageView(data, type, layout) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the same, but writable.
  void* data() const { return const_cast<void*>(ImageView::data()); }
  MutableImageView region(const Rect& rect) const {
    return MutableImageView(ImageView::region(rect));
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  explicit MutableImageView(const ImageView& writable) : ImageView(writable) {}
};

inline ImageView image(const void* data, Type type, const ImageLayout& layout) {
  return {data, type, layout};
}

inline MutableImageView image(void* data, Type type, const ImageLayout& layout) {
  return {data, type, layout};
}

// The pointer gives the element type, and whether the view can be written.
template <class T>
auto image(T* data, const ImageLayout& layout) {
  return image(data, type_of<T>(), layout);
}

}  // namespace sylvite
