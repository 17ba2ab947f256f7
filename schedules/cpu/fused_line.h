// The loop along a row of a strip on a CPU: of a kept stage, or of the sinks.
#pragma once

#include <map>

#include "schedules/cpu/fused_ring.h"
#include "schedules/cpu/fused_rows.h"
#include "schedules/fused/step.h"

namespace sylvite::gen {

// Steps of a row that lie this many apart share what a gather remembers.
constexpr int kRememberedSteps = 64;

// What every loop of a task shares.
struct Workspace {
  Code& code;
  const Fusion& fusion;
  const RowBlocking& blocking;
  const Constants& constants;
  std::vector<Kept> kept;
  Expr most_bytes_ahead = {};                     // Of a prefetch.
  std::map<Image, std::vector<Ring>> rings = {};  // One for each copy.
  std::map<Image, Array> remembered = {};         // Of each gather, by step.
  std::map<Image, int> leads = {};  // The rows by which each input is read ahead of the sinks.
};

// Every step is a whole one. The last ends with the row, and so overlaps the one before it. In an
// image narrower than a step, it works on copies.
class Line {
 public:
  // Where a step lies.
  struct Place {
    Expr x;
    Expr row;  // Of those that write() was given.
    Expr index;
    Expr counts;  // For the last: 1 for each pixel that no other step has, and otherwise 0.
  };
  using Sink = std::function<void(Step& step, const Place& place)>;

  // `kept` is the stage that the loop works out, or is not defined.
  Line(Workspace& workspace, Image kept, Expr y, Expr begin, const Expr& end);

  // Must come before write(): has the loop store these stages to the kernel's buffers.
  void add_outputs(const std::vector<Fusion::Stored>& outputs);
  // So many rows from `y`, with `after_row` between them. They must be one in a narrow image, and
  // in a pass that keeps a stage. What they share is set up once, so that a short row costs little.
  void write(const Sink& sink, const Expr& rows = 1, const Code::LoopBody& after_row = {});
  // After write(): those of the kernel's inputs that it read.
  std::vector<Image> inputs() const;

  // The number of steps before the last, and where that starts.
  const Expr& whole_steps() const { return whole_steps_; }
  const Expr& last_x() const { return last_x_; }
  // Whether this pixel of the last step is in no other, and in the image.
  Expr is_new(const Expr& pixel) const;

 private:
  class Reader;
  // Rows of one of the kernel's buffers.
  struct Stream {
    Image image;
    Array in_buffer;  // The first.
    Array first;      // That, or a step's worth that stands in for a narrow one.
    Expr stride, bytes_ahead;
  };

  bool is_kept(const Image& stage) const;
  void find_sources(const Image& stage, std::set<Image>& seen);
  Stream stream_of(const Image& image, const std::string& buffer);
  Array current_row(const Stream& stream) const;
  void prefetch(const Array& row, const Image& image, const Expr& x, const Expr& bytes_ahead);
  Expr loop_takes_last_step() const;
  void write_whole_steps(const Sink& sink, const Constants& constants);
  // Returns the outputs' values.
  Exprs work_out_last_step(const Sink& sink);
  void write_steps(const Sink& sink);

  Workspace& space_;
  Code& code_;
  int pixels_;
  Image kept_;
  Expr y_, row_, begin_, whole_steps_, last_x_, is_narrow_;
  std::vector<Stream> inputs_, outputs_;
  std::map<Image, Array> kept_rows_;
  std::map<Image, Ring::Rows> windows_;  // By the stage that reads through them.
};

}  // namespace sylvite::gen
