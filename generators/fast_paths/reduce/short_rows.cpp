#include "generators/fast_paths/reduce/short_rows.h"

#include "generators/pipeline/deferred.h"
#include "generators/pipeline/values.h"

namespace sylvite::gen {
namespace {

using namespace Halide;

class Builder {
 public:
  Builder(const RowArguments& arguments, const RowBlocking& blocking)
      : sum_(*arguments.sums.of_line.fold),
        in_(arguments),
        src_(arguments.sums.of_line.terms),
        channels_(static_cast<int>(*Internal::as_const_int(src_.extent().channels))),
        blocking_(blocking),
        block_rows_(blocking.lanes / channels_) {}

  RowStages build() {
    define_sums();
    define_merges();
    define_output();
    return s_;
  }

 private:
  // The last block is moved back to end with the image.
  Expr top_of(const Expr& block) const {
    return deferred(min(block * block_rows_, src_.extent().height - block_rows_));
  }

  FuncRef sums() const { return s_.sums(s_.lane, s_.row, s_.block); }
  Expr in_vector(const RVar& member) const { return s_.lane * blocking_.group + member; }

  Expr element_at(const Expr& start, const RVar& member) const {
    return value_at(src_, start + in_vector(member), top_of(s_.block) + s_.row);
  }

  // Takes as many steps of `batch` vectors as fit after `start`, and returns where they end.
  Expr add_steps(const Expr& start, int batch) {
    const int elements = batch * blocking_.vector();
    const Expr steps = deferred((src_.extent().row_length - start) / elements);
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
    const Expr ragged = deferred(src_.extent().row_length % vector);
    const RDom end(0, blocking_.group, 0, min(ragged, 1), "end");
    const Type narrow = UInt(src_.type().bits());
    Sample last;
    last.value = element_at(src_.extent().row_length - vector, end.x);
    last.selected = cast(narrow, in_vector(end.x)) >= cast(narrow, vector - ragged);
    sums() = sum_.step({sums()}, last)[0];

    s_.rows = Func("rows");
    s_.rows(s_.lane, s_.row, s_.block) = sums();
  }

  // Each level merges neighbouring pixels.
  void define_merges() {
    const int lanes = blocking_.lanes;
    const Expr even = s_.lane / channels_ * 2 * channels_ + s_.lane % channels_;
    for (int extent = lanes * block_rows_ / 2; extent >= lanes; extent /= 2) {
      const auto at = [&](const Expr& lane) -> Expr {
        if (s_.merges.empty()) return s_.rows(lane % lanes, lane / lanes, s_.block);
        return s_.merges.back()(lane, s_.block);
      };
      Func merged("merged");
      merged(s_.lane, s_.block) = sum_.merge({at(even)}, {at(even + channels_)})[0];
      s_.merges.push_back(merged);
    }
  }

  void define_output() {
    const Expr blocks = deferred(divided_up(src_.extent().height, block_rows_));
    const Expr task_blocks =
        deferred(divided_up(blocking_.task_elements / block_rows_, src_.extent().row_length));
    RDom place(0, blocking_.lanes, 0, task_blocks, 0, deferred(divided_up(blocks, task_blocks)),
               "place");
    place.where(place.y < deferred(blocks - place.z * task_blocks));
    const Expr block = place.z * task_blocks + place.y;
    const Func& last = s_.merges.empty() ? s_.rows : s_.merges.back();
    const Expr total = s_.merges.empty() ? last(place.x, 0, block) : last(place.x, block);
    s_.output = Func("output");
    s_.output(s_.lane) = undef<double>();
    s_.output(unchecked(top_of(block) * channels_ + place.x)) =
        in_.sums.finish(sum_.results({total}, {})[0]);
    s_.place = place;
  }

  RowStages s_;
  const Fold& sum_;
  const RowArguments& in_;
  Image src_;
  int channels_;
  RowBlocking blocking_;
  int block_rows_;
};

}  // namespace

RowStages sum_rows(const RowArguments& arguments, const RowBlocking& blocking) {
  return Builder(arguments, blocking).build();
}

}  // namespace sylvite::gen
