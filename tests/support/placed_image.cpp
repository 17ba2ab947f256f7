#include "support/placed_image.h"

#include <algorithm>
#include <cstring>

namespace sylvite::test {
namespace {

// Large as any type, and not NaN, which some ops skip.
constexpr uint8_t kPoison = 0x7e;

int64_t rounded_up(int64_t value, int64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

Spacing spacing_of(Placement placement, const Pixels& pixels) {
  const int64_t row = pixels.shape().width * pixels.shape().channels;
  if (placement == Placement::region) return {5, row + 8};
  if (placement == Placement::dense) return {};
  return {rounded_up(row + 1, 64 / size_of(pixels.type())) - row, 0, true};
}

int64_t offset_in(const ImageView& block, const ImageView& view) {
  return static_cast<const uint8_t*>(view.data()) - static_cast<const uint8_t*>(block.data());
}

MutableImageView on_host(uint8_t* data, const ImageView& like) {
  ImageLayout layout = like.layout();
  layout.device = Device::cpu();
  return image(data, like.type(), layout);
}

}  // namespace

const char* name(Placement placement) {
  return std::array{"dense", "pitched", "region"}[static_cast<int>(placement)];
}

void require(const Status& status) {
  if (!status) throw std::runtime_error(status.message());
}

PlacedImage::PlacedImage(const Pixels& pixels, Device device, Placement placement)
    : PlacedImage(pixels, device, spacing_of(placement, pixels)) {}

PlacedImage::PlacedImage(const Pixels& pixels, Device device, const Spacing& spacing) {
  const auto [width, height, channels] = pixels.shape();
  const int64_t element = size_of(pixels.type());
  const int64_t row = width * channels * element;
  const int64_t pitch = row + spacing.gap * element;
  const int64_t lead = spacing.lead * element;
  const int64_t bytes = std::max(lead + std::max<int64_t>(height - 1, 0) * pitch + row, element);

  uint8_t* start = nullptr;
  if (device.is_cuda()) {
    device_memory_ = Image::allocate(Type::u8, {bytes, 1, 1, 0, device}).value();
    start = static_cast<uint8_t*>(device_memory_.view().data());
  } else {
    start = host_memory_.emplace(bytes, spacing.starts_at_page).data();
  }
  block_ = image(start, {bytes, 1, 1, 0, device});
  view_ = image(start + lead, pixels.type(), {width, height, channels, pitch, device});

  std::vector<uint8_t> staged(bytes, kPoison);
  require(copy(pixels.view(), on_host(staged.data() + lead, view_)));
  require(copy(on_host(staged.data(), block_), block_));
}

Pixels PlacedImage::read_back() const {
  std::vector<uint8_t> staged(block_.width());
  require(copy(block_, on_host(staged.data(), block_)));
  uint8_t* first = staged.data() + offset_in(block_, view_);
  Pixels pixels(view_.type(), {view_.width(), view_.height(), static_cast<int>(view_.channels())});
  require(copy(on_host(first, view_), pixels.view()));

  for (int64_t y = 0; y < view_.height(); ++y) {
    std::memset(first + y * view_.row_bytes(), kPoison, pixels.view().row_bytes());
  }
  if (std::any_of(staged.begin(), staged.end(), [](uint8_t byte) { return byte != kPoison; })) {
    throw std::runtime_error("a byte outside the view was written");
  }
  return pixels;
}

}  // namespace sylvite::test
