// The demo's job, as one pipeline and as the library's calls, each with its buffers made
// beforehand.
#pragma once

#include <sylvite/sylvite.h>

#include <array>
#include <list>
#include <stdexcept>

class CameraJob {
 public:
  struct Results {
    sylvite::MutableImageView flat, planes;  // The tensor's planes lie one below another.
    std::array<double, 2> moments =
        {};  // Of the Laplacian, whose deviation peaks at the best focus.
  };

  // Makes an NV12 frame of a picture of any channels. Failures are thrown.
  explicit CameraJob(const sylvite::ImageView& picture);

  Results new_results();
  sylvite::Status run_fused(Results& results, const sylvite::Context& context) const;
  sylvite::Status run_unfused(Results& results, const sylvite::Context& context) const;

  // As RGB: the frame, once the unfused calls have run, and a tensor.
  sylvite::ImageView frame() const { return rgb_; }
  sylvite::ImageView picture_of(const sylvite::ImageView& planes);

 private:
  sylvite::MutableImageView allocate(sylvite::Type type, const sylvite::ImageLayout& layout);

  std::list<sylvite::Image> memory_;
  sylvite::MutableImageView luma_, chroma_, map_x_, map_y_;
  sylvite::MutableImageView rgb_, gray_, detail_;  // Between the unfused calls.
};

inline void require(const sylvite::Status& status) {
  if (!status) throw std::runtime_error(status.message());
}
