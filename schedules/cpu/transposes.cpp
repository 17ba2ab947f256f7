#include "schedules/cpu/transposes.h"

#include "generators/pipeline/expressions.h"

namespace sylvite::gen {

using namespace Halide;
using Internal::Shuffle;

Expr zipped_in_lanes(const Expr& a, const Expr& b, bool high) {
  const int lanes = a.type().lanes(), within = kLaneBytes / a.type().bytes();
  std::vector<int> picks(lanes);
  for (int i = 0; i < lanes; ++i)
    picks[i] = i % 2 * lanes + i / within * within + (high ? within / 2 : 0) + i % within / 2;
  return Shuffle::make({a, b}, picks);
}

// Loads put the lines that lie far apart side by side, which takes no shuffle.
Exprs transposed(Code& code, int unit_bytes, int vector_bytes,
                 const std::function<Expr(int line)>& piece,
                 const std::function<Expr(const Expr&)>& expand) {
  const int count = kLaneBytes / unit_bytes;
  Exprs vectors;
  for (int i = 0; i < count; ++i) {
    Exprs pieces;
    for (int line = i; line < vector_bytes / unit_bytes; line += count)
      pieces.push_back(as_elements(32, piece(line)));
    const Expr bytes = as_elements(8, Shuffle::make_concat(pieces));
    vectors.push_back(code.let(expand ? expand(bytes) : bytes));
  }
  // Each round doubles the run of lines that lie side by side.
  for (int run = 1; run < count; run *= 2) {
    Exprs next;
    for (int i = 0; i < count; ++i) {
      const int first = i / (2 * run) * 2 * run + i % (2 * run) / 2, bits = 8 * unit_bytes * run;
      next.push_back(code.let(zipped_in_lanes(
          as_elements(bits, vectors[first]), as_elements(bits, vectors[first + run]), i % 2 == 1)));
    }
    vectors = next;
  }
  return vectors;
}

void transpose_lines(Code& code, const Lines& from, const Lines& to, const Expr& lines,
                     const Expr& elements, int vector_bytes) {
  const Type type = from.first.type;
  const int down = vector_bytes / type.bytes(), across = kLaneBytes / type.bytes();
  code.loop("lines", divided_up(lines, down), [&](const Expr& group) {
    code.loop("elements", divided_up(elements, across), [&](const Expr& index) {
      const Array corner = from.first.from(code.let(group * down * from.pitch + index * across));
      const Array result = to.first.from(code.let(index * across * to.pitch + group * down));
      const Exprs vectors = transposed(code, type.bytes(), vector_bytes, [&](int line) {
        return corner.load(line * from.pitch, across);
      });
      for (int i = 0; i < across; ++i)
        code.add(result.store(i * to.pitch, reinterpret(type.with_lanes(down), vectors[i])));
    });
  });
}

}  // namespace sylvite::gen
