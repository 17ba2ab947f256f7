// A task's share of a filter: some columns of a band of rows. It works a line at a time, from the
// source into lines of its own, and from those to the output. A line starts at the first cell of
// the first output's window.
#pragma once

#include "generators/pipeline/stand_in.h"
#include "generators/pipeline/window_filter.h"
#include "schedules/fused/code.h"
#include "schedules/fused/lanes.h"

namespace sylvite::gen {

struct FilterJob {
  struct Result {
    Expr is_chosen;
    Type type;
  };

  Type type;
  Expr address, pitch;  // Of the source, in bytes.
  Expr width, height, channels;
  Expr border;  // The i32 of a Border.
  Exprs border_value;
  std::string dst;
  std::vector<Result> results;
  Expr keeps_rows_whole;  // So that a pass along the rows may work in place.
  // At most the source's. A pass down the columns keeps the whole width.
  Expr output_width, output_height;

  // The column or row that stands for an i64 one, or -1 for the border value.
  Expr inside(const Expr& index, const Expr& extent) const {
    return inside_or_stand_in(border, index, extent);
  }
  Expr address_of(const Expr& row) const {
    using namespace Halide::ConciseCasts;
    return address + u64(i64(row) * i64(pitch));
  }
};

// What a filter asks of its strips.
struct StripNeeds {
  WindowAxis columns;
  int most_columns;
  int line_bytes;      // For each column, of all the lines that it allocates.
  Expr cached_bytes;   // For each element, of what should stay in the nearest cache.
  Expr rows_to_start;  // That a band goes over before its first output.
  int most_rows;       // That one fill reads.
  int step;            // The elements to take together, for each 16 bytes of a vector: 4 to 32.
};

class Strip {
 public:
  // Some neighbouring elements of a line that is being filled.
  struct Place {
    std::function<Expr(const Expr& i)> read;  // From the ith of the rows.
    Expr own;  // An index of the line at which no other place stores, for a running total.
  };
  struct Rows {
    Expr count;
    std::function<Expr(const Expr& i)> at;  // An i64, which may be outside the image.
  };

  virtual ~Strip() = default;

  // They lie `pitch` apart.
  virtual Array allocate_lines(Type type, int count) = 0;
  // Without `is_read`, the columns outside the image may be left out.
  virtual void fill(const std::vector<Array>& lines, const Rows& rows, const Expr& is_read,
                    const std::function<Exprs(const Place&)>& values) = 0;
  // For at least `count` indexes. `value` may read where `store` writes at that index or later.
  virtual void rework(const Expr& count, const std::function<Expr(const Expr& index)>& value,
                      const std::function<void(const Expr& index, const Expr&)>& store) = 0;
  // With the index of a window's first cell, and the output's element within its row.
  // `next_rows` are those of the source that the next fill is the first to read for a while.
  virtual void for_each_output(const Expr& y, const Exprs& next_rows,
                               const std::function<void(const Expr&, const Expr&)>& body) = 0;

  int lanes = 1;
  Expr pixel;   // The indexes from one column to the next.
  Expr length;  // Of the outputs, in indexes.
  Expr pitch;
  Expr top, rows;
};

using StripRunner = std::function<void(const StripNeeds&, const std::function<void(Strip&)>&)>;

}  // namespace sylvite::gen
