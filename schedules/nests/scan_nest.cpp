#include "schedules/nests/scan_nest.h"

#include "generators/pipeline/deferred.h"
#include "generators/pipeline/expressions.h"
#include "generators/pipeline/values.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

class Builder {
 public:
  Builder(const ScanArguments& arguments, const ScanBlocking& blocking)
      : in_(arguments),
        blocking_(blocking),
        width_(in_.terms.extent().row_length),
        height_(in_.terms.extent().height),
        tile_width_(blocking.tile_width),
        segments_(deferred(divided_up(width_, tile_width_))),
        bands_(deferred(divided_up(height_, in_.band_rows))) {}

  ScanStages build() {
    s_.output = Func("output");
    s_.output(s_.x, s_.y) = undef(in_.result);
    write_border();
    write_last_rows();
    add_up_last_rows();
    write_other_rows();
    return s_;
  }

 private:
  std::vector<Var> vars() const { return {s_.x, s_.y, s_.segment, s_.step, s_.band}; }
  Expr at(const Func& stage, const Expr& x, const Expr& y) const {
    return stage(x, y, s_.segment, s_.step, s_.band);
  }
  FuncRef output(const Expr& x, const Expr& y) { return s_.output(unchecked(x), unchecked(y)); }

  // The narrowest type that holds a sum of this many terms exactly, or else f64.
  Type holding(int terms) const {
    const ValueRange& range = in_.terms.range();
    const double most = range.magnitude() * terms;
    if (in_.terms.type().is_float() || most > INT32_MAX) return Float(64);
    const bool fits_16_bits = range.least >= 0 && most <= UINT16_MAX;
    return fits_16_bits && in_.terms.arithmetic().register_bits <= 16 ? UInt(16) : Int(32);
  }

  // A row's last tile is moved back to end with it.
  Expr left_of(const Expr& segment) const {
    return deferred(max(min(segment * tile_width_, width_ - tile_width_), 0));
  }

  Expr term(Type type, const Expr& y) const {
    const Expr x = left_of(s_.segment) + s_.x;
    return cast(type, value_at(in_.terms, x, y));
  }

  // After each level, an element is the sum of a run that ends with it, `radix` times as long as
  // before. Runs stop at the start of a piece, and whole pieces are then joined in pairs.
  Func scan_along_rows(ScanPass& pass, Type type) const {
    const int radix = blocking_.radix;
    const int piece = type.bits() == 16 ? blocking_.piece_lanes : 0;
    Func last = pass.columns;
    for (int run = 1; run < tile_width_; run *= radix) {
      Expr sum = cast(type, at(last, s_.x, s_.y));
      for (int earlier = 1; earlier < radix; ++earlier) {
        Expr end = s_.x - earlier * run;
        Expr counts = end >= 0;
        if (run < piece) {
          counts = s_.x % piece >= run;
        } else if (piece > 0) {
          end = s_.x / run * run - 1;
          counts = s_.x / run % 2 == 1;
        }
        sum += select(counts, cast(type, at(last, max(end, 0), s_.y)), cast(type, 0));
      }
      last = pass.levels.emplace_back("level");
      last(vars()) = sum;
    }
    return last;
  }

  // Stores the tile's own integral, plus what lies above it and to its left. Where the corner is
  // not finite, the row above already gives the right infinity or NaN.
  void store_tile(const ScanPass& pass, const Func& own, const Expr& top, const Expr& y) {
    const Expr left = left_of(pass.segment);
    Expr corner = output(left, top);
    if (std::isinf(in_.terms.range().magnitude()))
      corner = select(is_finite_bits(corner), corner, cast(in_.result, 0));
    const Expr beside = in_.result.is_float()
                            ? strict(output(left, y), Internal::Call::strict_sub, corner)
                            : output(left, y) - corner;
    const Expr inside = own(pass.x, pass.y, pass.segment, pass.step, pass.band);
    const Expr exact = inside.type().is_float() ? inside : cast<int>(inside);
    output(left + 1 + pass.x, y) =
        output(left + 1 + pass.x, top) + cast(in_.result, exact) + beside;
  }

  RDom tiles_of(ScanPass& pass, const Expr& steps, const Expr& bands) const {
    pass.update = s_.output.num_update_definitions();
    RDom tile({{0, tile_width_}, {0, pass.rows}, {0, segments_}, {0, steps}, {0, bands}},
              "tile" + std::to_string(pass.update));
    std::tie(pass.x, pass.y, pass.segment, pass.step, pass.band) =
        std::tuple(tile[0], tile[1], tile[2], tile[3], tile[4]);
    return tile;
  }

  void write_border() {
    RDom border(0, max(width_, height_) + 1, 0, 2, "border");
    const Expr is_row = border.y == 0;
    border.where(border.x <= select(is_row, width_, height_));
    output(select(is_row, border.x, 0), select(is_row, 0, border.x)) = cast(in_.result, 0);
    s_.border = border;
  }

  void write_last_rows() {
    ScanPass& pass = s_.last_rows;
    const RDom down(0, in_.band_rows, "down");
    pass.columns = Func("band_columns");
    pass.columns(vars()) += term(holding(32768), s_.band * in_.band_rows + down);
    const Func own = scan_along_rows(pass, in_.result);
    tiles_of(pass, 1, max(bands_ - 1, 0));
    const Expr left = left_of(pass.segment);
    const Expr y = (pass.band + 1) * in_.band_rows;
    output(left + 1 + pass.x, y) =
        output(left, y) + cast(in_.result, own(pass.x, pass.y, pass.segment, pass.step, pass.band));
  }

  void add_up_last_rows() {
    const Expr sums = deferred(max(bands_ - 2, 0));
    RDom carry(0, tile_width_, 0, sums, 0, select(sums > 0, segments_, 0), "carry");
    const Expr x = carry.z * tile_width_ + carry.x + 1, y = (carry.y + 2) * in_.band_rows;
    carry.where(x <= width_);
    output(x, y) =
        output(x, y - in_.band_rows) + in_.written(unchecked(min(x, width_)), unchecked(y));
  }

  void write_other_rows() {
    ScanPass& pass = s_.other_rows;
    pass.rows = blocking_.tile_height;
    const auto top = [&](const Expr& step, const Expr& band) {
      return deferred(band * in_.band_rows + step * pass.rows);
    };
    const Type narrow = holding(tile_width_ * pass.rows);
    const Expr first = top(s_.step, s_.band);
    std::vector<Expr> sums = {cast(narrow, 0)};
    for (int y = 0; y < pass.rows; ++y) {
      sums.push_back(sums.back() + term(narrow, deferred(first + min(y, height_ - 1 - first))));
    }
    pass.columns = Func("tile_columns");
    pass.columns(vars()) = mux(s_.y, std::vector(sums.begin() + 1, sums.end()));
    const Func own = scan_along_rows(pass, narrow);

    RDom tile = tiles_of(pass, divided_up(in_.band_rows, pass.rows), bands_);
    const Expr rows = deferred(
        select(pass.band == bands_ - 1, height_ - pass.band * in_.band_rows, in_.band_rows - 1));
    tile.where(pass.step < deferred(divided_up(rows, pass.rows)));
    tile.where(pass.y < deferred(rows - pass.step * pass.rows));
    store_tile(pass, own, top(pass.step, pass.band), top(pass.step, pass.band) + 1 + pass.y);
  }

  ScanStages s_;
  const ScanArguments& in_;
  ScanBlocking blocking_;
  Expr width_, height_;
  int tile_width_;
  Expr segments_, bands_;
};

}  // namespace

ScanStages scan_by_tiles(const ScanArguments& arguments, const ScanBlocking& blocking) {
  return Builder(arguments, blocking).build();
}

}  // namespace sylvite::gen
