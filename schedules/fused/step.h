// The values of a fused pass's stages at a few neighbouring pixels of one row, as vectors. Each is
// worked out once, when it is first asked for. A device's nest says where the sources lie.
#pragma once

#include <map>

#include "schedules/fused/code.h"
#include "schedules/fused/fusion.h"
#include "schedules/fused/lanes.h"

namespace sylvite::gen {

// The numbers of a pass's stages, which are worked out once for all of its pixels.
class Constants {
 public:
  // Those that read no memory, and with `from_memory` those that do.
  void work_out(Code& code, const Fusion& fusion, bool from_memory);
  // Works out again those that need no argument. In a task, LLVM can then fold them into its loops.
  void repeat_literals(Code& code);
  Expr operator()(const Expr& number) const { return names_.at(number); }

  // Puts each stage that cycles through channels in memory, so that a step may be a power of two
  // wide. LLVM takes other vectors apart.
  void lay_out_cycles(Code& code, const Fusion& fusion, int lanes);
  // Its elements from one that starts a pixel or is a multiple of 4, if it has been laid out.
  Expr cycle_at(const Image& stage, const Expr& element, int lanes) const;
  // Whether each of those has one number for all channels. It is not defined if there are none.
  const Expr& are_alike() const { return are_alike_; }
  // For code that runs only then, and can keep the numbers in registers.
  Constants when_alike() const;

 private:
  std::map<Expr, Expr, Halide::Internal::IRGraphDeepCompare> names_;
  std::map<Image, Array> cycles_;
  // A third of 2^32, rounded up, if there are three channels whose numbers differ. Otherwise 0.
  Expr third_;
  Expr are_alike_;
  bool are_known_alike_ = false;
};

// Lanes this far apart hold the same channel, whether there are 1, 2, 3 or 4.
constexpr int kChannelCycle = 12;

// Whether its numbers differ between channels, of which the count is not a constant. Unless a nest
// has its own way with them, a vector must then be a multiple of that cycle, or a single element.
bool cycles(const Image& stage);
bool cycles_through_channels(const Fusion& fusion);

// Whether it is a table's entry for each element.
bool is_lookup(const Image& stage);

class Step {
 public:
  // Interleaved, and `stride` elements apart, which may leave a spare one after each pixel.
  struct Pixels {
    Expr elements;
    int stride;
  };

  // `x` is the first pixel.
  Step(Code& code, const Fusion& fusion, const Constants& constants, int pixels, Expr x, Expr y)
      : code_(code),
        fusion_(fusion),
        constants_(constants),
        pixels_(pixels),
        x_(std::move(x)),
        y_(std::move(y)) {}
  virtual ~Step() = default;

  int pixels() const { return pixels_; }
  Expr elements(const Image& stage);
  Expr plane(const Image& stage, int channel);

 protected:
  // The elements of a stage that need not be computed, since it is in memory or has been kept.
  virtual Expr recalled(const Image& stage) = 0;
  // The elements of the input of `reader`, a stencil or a shift, from this far away.
  virtual Expr neighbours(const Image& reader, int right, const Expr& down) = 0;
  // Those of a stencil.
  virtual Expr of_windows(const Image& stage);
  virtual Pixels gathered(const Image& stage, const Exprs& guides) = 0;
  // Those of a subsampled or a binned stage.
  virtual Exprs scaled(const Image& stage) = 0;
  // The planes of a subsampled stage at only the even or the odd pixels, if they are at hand.
  virtual Exprs alternate_samples(const Image&, int /*odd*/) { return {}; }
  virtual Expr plane_of(const Pixels& pixels, int channel);
  virtual Expr interleaved(const Exprs& planes);
  // The elements of a stage that only picks channels, if there is a better way than its formula.
  virtual Expr picked(const Image&) { return {}; }
  virtual Expr looked_up(const Expr& indexes, const std::function<Expr(const Expr&)>& entry);

  Code& code_;
  const Fusion& fusion_;
  const Constants& constants_;

 private:
  // A stage has one of these two at first, and the other once it is asked for.
  struct Value {
    Pixels interleaved = {};
    Exprs planes = {};
    bool is_planar = false;
  };

  Value& value_of(const Image& stage);
  Value computed(const Image& stage);
  Value of_uniform(const Image& stage);
  Value of_pointwise(const Image& stage);
  Value of_pixelwise(const Image& stage);
  Exprs alternate_planes(const Image& stage, int odd);
  Expr formula_of_window(const Image& stage);
  Expr sum_of_window(const Image& stage);

  int pixels_;
  Expr x_, y_;
  std::map<Image, Value> values_;
};

}  // namespace sylvite::gen
