// Bilinear demosaicing of an RGGB mosaic: an op of your own, made of shift() and map() alone.
#include <sylvite/pipeline.h>

namespace sp = sylvite::pipeline;
using Halide::Expr;
using sylvite::Type;

namespace {

Expr mean(const Expr& a, const Expr& b) {
  return Halide::rounding_halving_add(a, b);
}

Expr mean(const Expr& a, const Expr& b, const Expr& c, const Expr& d) {
  return Halide::cast<uint8_t>((Halide::widening_add(a, b) + Halide::widening_add(c, d) + 2) / 4);
}

}  // namespace

void define(sp::Pipeline& p) {
  const sp::Image raw = p.input("raw", Type::u8);

  // Reflecting about the edge keeps each neighbour's colour.
  const auto at = [&](int right, int down) {
    return sp::shift(raw, right, down, {sylvite::Border::reflect101});
  };
  const auto formula = [](const Expr& own, const Expr& w, const Expr& e, const Expr& n,
                          const Expr& s, const Expr& nw, const Expr& ne, const Expr& sw,
                          const Expr& se) {
    const Expr across = mean(w, e), upright = mean(n, s);
    const Expr sides = mean(w, e, n, s), corners = mean(nw, ne, sw, se);
    const auto by_place = [](const Expr& red, const Expr& green_by_red, const Expr& green_by_blue,
                             const Expr& blue) {
      const Expr is_even = sp::x() % 2 == 0;
      return select(sp::y() % 2 == 0, select(is_even, red, green_by_red),
                    select(is_even, green_by_blue, blue));
    };
    return sp::Pixel{by_place(own, across, upright, corners), by_place(sides, own, own, sides),
                     by_place(corners, upright, across, own)};
  };
  p.output("rgb", sp::map(Type::u8,
                          {raw, at(-1, 0), at(1, 0), at(0, -1), at(0, 1), at(-1, -1), at(1, -1),
                           at(-1, 1), at(1, 1)},
                          formula));
}
