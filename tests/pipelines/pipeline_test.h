#pragma once

#include <list>
#include <optional>

#include "property/dice.h"
#include "support/backend_test.h"
#include "support/placed_image.h"

namespace sylvite::test {

// Keeps a test's images on its back end's device.
class PipelineTest : public BackendTest {
 protected:
  MutableImageView place(const Pixels& pixels) {
    const Placement next = kPlacements[placed_.size() % kPlacements.size()];
    return placed_.emplace_back(pixels, device(), placement_.value_or(next)).view();
  }
  MutableImageView random(Type type, Shape size, int channels = 1) {
    return place(Pixels::random(type, {size.width, size.height, channels}, random_));
  }
  MutableImageView blank(Type type, Shape size, int channels = 1) {
    return place(Pixels::filled(type, {size.width, size.height, channels}, 101));
  }
  // Throws if a byte outside the view has changed.
  Pixels read(const ImageView& view) const {
    const auto is_it = [&](const PlacedImage& one) { return one.view().data() == view.data(); };
    return view.empty() ? Pixels()
                        : std::find_if(placed_.begin(), placed_.end(), is_it)->read_back();
  }
  testing::AssertionResult same(const ImageView& got, const ImageView& wanted) const {
    if (read(got).bytes() == read(wanted).bytes()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "they differ, at " << got.width() << "x" << got.height();
  }
  static Context context() { return backend().context(); }

  std::mt19937 random_{1};
  std::optional<Placement> placement_;  // Otherwise each image takes the next.

 private:
  std::list<PlacedImage> placed_;
};

inline Pixels taps_of(Shape shape, const std::vector<double>& taps) {
  return Pixels::from(Type::s16, shape, [&](int64_t i) { return taps[i]; });
}

}  // namespace sylvite::test
