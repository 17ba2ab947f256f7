#include "generators/rows/rows.h"

#include "generators/deferred.h"
#include "generators/fold/line.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

class Builder {
 public:
  Builder(const Fold& sum, const RowArguments& arguments, const RowBlocking& blocking)
      : sum_(sum),
        in_(arguments),
        blocking_(blocking),
        block_rows_(blocking.lanes / in_.channels) {}

  RowStages build() {
    define_sums();
    define_merges();
    define_output();
    return s_;
  }

 private:
  // The last block is moved back to end with the image.
  Expr top_of(const Expr& block) const {
    return deferred(min(block * block_rows_, in_.height - block_rows_));
  }

  FuncRef sums() const { return s_.sums(s_.lane, s_.row, s_.block); }
  Expr in_vector(const RVar& member) const { return s_.lane * blocking_.group + member; }

  Expr element_at(const Expr& start, const RVar& member) const {
    return in_.src(unchecked(start + in_vector(member)), unchecked(top_of(s_.block) + s_.row));
  }

  // Takes as many steps of `batch` vectors as fit after `start`, and returns where they end.
  Expr add_steps(const Expr& start, int batch) {
    const int elements = batch * blocking_.vector();
    const Expr steps = deferred((in_.length - start) / elements);
    const RDom step(0, blocking_.group, 0, steps, "step" + std::to_string(batch));
    std::vector<Expr> values(batch);
    for (int i = 0; i < batch; ++i)
      values[i] = element_at(start + step.y * elements + i * blocking_.vector(), step.x);
    sums() = step_values(sum_, sums(), values);
    return deferred(start + steps * elements);
  }

  void define_sums() {
    const int vector = blocking_.vector();
    s_.sums = Func("sums");
    sums() = sum_.start({})[0];
    Expr start = 0;
    for (const int batch : blocking_.batches) start = add_steps(start, batch);

    // A ragged end is read as the row's last whole vector.
    const Expr ragged = deferred(in_.length % vector);
    const RDom end(0, blocking_.group, 0, min(ragged, 1), "end");
    const Type narrow = UInt(in_.src.type().bits());
    Sample last;
    last.value = element_at(in_.length - vector, end.x);
    last.selected = cast(narrow, in_vector(end.x)) >= cast(narrow, vector - ragged);
    sums() = sum_.step({sums()}, last)[0];

    s_.rows = Func("rows");
    s_.rows(s_.lane, s_.row, s_.block) = sums();
  }

  // Each level merges neighbouring pixels.
  void define_merges() {
    const int lanes = blocking_.lanes;
    const Expr even = s_.lane / in_.channels * 2 * in_.channels + s_.lane % in_.channels;
    for (int extent = lanes * block_rows_ / 2; extent >= lanes; extent /= 2) {
      const auto at = [&](const Expr& lane) -> Expr {
        if (s_.merges.empty()) return s_.rows(lane % lanes, lane / lanes, s_.block);
        return s_.merges.back().func(lane, s_.block);
      };
      Func merged("merged");
      merged(s_.lane, s_.block) = sum_.merge({at(even)}, {at(even + in_.channels)})[0];
      s_.merges.push_back({merged, extent});
    }
  }

  void define_output() {
    const Expr blocks = deferred(divided_up(in_.height, block_rows_));
    const Expr task_blocks =
        deferred(divided_up(blocking_.task_elements / block_rows_, in_.length));
    RDom place(0, blocking_.lanes, 0, task_blocks, 0, deferred(divided_up(blocks, task_blocks)),
               "place");
    place.where(place.y < deferred(blocks - place.z * task_blocks));
    const Expr block = place.z * task_blocks + place.y;
    const Func& last = s_.merges.empty() ? s_.rows : s_.merges.back().func;
    const Expr total = s_.merges.empty() ? last(place.x, 0, block) : last(place.x, block);
    s_.output = Func("output");
    s_.output(s_.lane) = undef<double>();
    s_.output(unchecked(top_of(block) * in_.channels + place.x)) =
        line_result(sum_.results({total}, {})[0], in_.divisor);
    s_.place = place;
  }

  RowStages s_;
  const Fold& sum_;
  const RowArguments& in_;
  RowBlocking blocking_;
  int block_rows_;
};

}  // namespace

RowStages sum_rows(const Fold& sum, const RowArguments& arguments, const RowBlocking& blocking) {
  return Builder(sum, arguments, blocking).build();
}

}  // namespace sylvite::gen
