// The outer loops that most ways of pooling share: items, each a few output rows of one slice or,
// on a GPU, one thread's outputs.
#pragma once

#include <functional>
#include <vector>

#include "generators/pipeline/windows.h"

namespace sylvite::gen {

struct WindowArguments : Windowed {
  Expr src_is_dense, dst_is_dense;
};

// A schedule's proposal. No integer result depends on it.
struct WindowBlocking {
  int lanes = 1;
  int vectors = 1;        // Of results, worked on at once.
  int task_elements = 0;  // Of the source, where a task takes whole rows.
  int task_items = 0;     // Otherwise, the vectors that it takes, one for each thread.
  int tile_elements = 0;
  // Whether, at a stride of 1, the outputs whose windows lie inside a row are taken as one long
  // pixel. To find a window's cells costs more than a few vectors of them.
  bool joins_pixels = false;
};

// A stage whose first variable is the lane, and whose second, if `rows` is not 0, is unrolled.
struct LaneStage {
  Halide::Func func;
  int lanes = 1;
  int rows = 0;
};

struct WindowStages {
  Halide::Var lane{"lane"}, row{"row"}, vector{"vector"}, x{"x"}, item{"item"}, task{"task"};

  LaneStage chain;   // Computed for each step of `totals`; undefined if rows share their work.
  LaneStage totals;  // (lane, row, vector, x, item, task)
  std::vector<LaneStage> merges;  // The same, down to the lanes of the results.
  Halide::RDom far;  // If defined, update 2 of `totals` takes further slices: along, deep.
  LaneStage results;
  Halide::Func output;  // (element, row), written by its update.
  struct {
    Halide::RVar lane, row, vector, x, item, task;
  } place;
};

class WindowWalk {
 public:
  // A vector of results holds `channel_lanes` channels. Those that are worked on at once are of
  // neighbouring rows if `shares_rows`, and otherwise of one pixel.
  WindowWalk(const WindowArguments& in, const WindowBlocking& blocking, int channel_lanes,
             bool shares_rows);

  struct Position {
    Expr vector, x, y, z, volume;
    Expr length;  // The elements of the pixel at `x`, and of any that are joined to it.
  };
  // Of the stages' variables.
  const Position& at() const { return at_; }
  // A pixel's last vector is moved back to end with it.
  Expr first_channel(const Expr& row) const { return first_channel(at_, row); }
  std::vector<Halide::Var> vars() const;
  Expr value_of(const LaneStage& stage, const Expr& lane, const Expr& row) const;

  // Some of the steps along one of a window's rows, which is `src_row`: those before `end` that no
  // earlier Steps has taken.
  struct Steps {
    std::function<Expr(const Expr& src_row)> end;
    std::function<Expr(const Expr& step, const Expr& src_row)> term;
  };
  // Defines `chain` and `totals`, over `count` steps along each row of the window.
  void define_totals(const Expr& count, const std::vector<Steps>& ranges);
  // Defines `results` and `output`.
  WindowStages finish(const Expr& total);

  WindowStages stages;

 private:
  bool takes_rows() const { return blocking_.task_items == 0; }
  bool joins() const { return blocking_.joins_pixels; }
  Position position_of(const Expr& vector, const Expr& x, const Expr& item, const Expr& task) const;
  Expr first_channel(const Position& position, const Expr& row) const;
  void define_output();

  const WindowArguments& in_;
  WindowBlocking blocking_;
  int channel_lanes_;
  bool shares_rows_;
  int group_rows_;
  Expr vectors_, groups_;  // Steps through a pixel's channels, and through a slice's rows.
  Expr items_, task_items_;
  RealCells joined_;
  Position at_;
};

// A window at a time, with a lane for each of a pixel's channels. There must be a vector of those.
WindowStages walk_by_channels(const WindowArguments& in, const WindowBlocking& blocking);

}  // namespace sylvite::gen
