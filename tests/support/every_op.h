// One call of each op and plan, for tests of what must hold for all of them.
#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "support/placed_image.h"

namespace sylvite::test {

struct OpCall {
  std::string name;
  int most_launches;  // On CUDA.
  std::function<Status(const Context&)> call;
  const PlacedImage* output;
  int allocations = 0;  // On a CPU.
};

class EveryOp {
 public:
  // Large enough for each op to make several tasks. Plans and inputs are ready on return.
  explicit EveryOp(Device device, int seed = 0);

  const std::vector<OpCall>& calls() const { return calls_; }
  void clear_outputs() const;

 private:
  const PlacedImage& place(const Pixels& pixels);
  void add(const std::string& name, int most_launches, Type type, Shape shape,
           const std::function<Status(const MutableImageView&, const Context&)>& call);
  void add_reductions(const ImageView& src);
  void add_filters(const ImageView& src);
  void add_windows(const ImageView& whole);
  void add_tensor_ops(const ImageView& src);
  void add_geometry(const ImageView& src);
  void add_frame_ops(const ImageView& src);
  void add_pointwise_ops(const ImageView& src);

  Device device_;
  std::list<PlacedImage> images_;
  std::vector<OpCall> calls_;
};

}  // namespace sylvite::test
