// A copy of some pixels on a device, laid out so that a stray access shows.
#pragma once

#include <sylvite/sylvite.h>

#include <array>
#include <optional>

#include "support/guarded_memory.h"
#include "support/pixels.h"

namespace sylvite::test {

// On the CPU, an inaccessible page lies against the image's first or last byte. Everywhere, the
// bytes around and between its rows are poison.
enum class Placement {
  dense,    // No padding; the last byte is against the page.
  pitched,  // Rows start on 64-byte boundaries; the first byte is against the page.
  region,   // An odd pitch and offset, as in a larger image; the last byte is against the page.
};

inline constexpr std::array kPlacements = {Placement::dense, Placement::pitched, Placement::region};

const char* name(Placement placement);

// Any other layout.
struct Spacing {
  int64_t gap = 0;              // Elements between rows,
  int64_t lead = 0;             // and before the first.
  bool starts_at_page = false;  // Otherwise it ends at one.
};

class PlacedImage {
 public:
  PlacedImage(const Pixels& pixels, Device device, Placement placement);
  PlacedImage(const Pixels& pixels, Device device, const Spacing& spacing);
  PlacedImage(const PlacedImage&) = delete;
  PlacedImage& operator=(const PlacedImage&) = delete;

  const MutableImageView& view() const { return view_; }
  // Throws if a byte outside the view has changed.
  Pixels read_back() const;

 private:
  MutableImageView block_;  // One row of bytes that holds the image and its poison.
  MutableImageView view_;
  Image device_memory_;
  std::optional<GuardedMemory> host_memory_;
};

// Throws the message of a failed status.
void require(const Status& status);

}  // namespace sylvite::test
