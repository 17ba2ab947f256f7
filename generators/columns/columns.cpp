#include "generators/columns/columns.h"

#include "generators/divisor.h"
#include "generators/fold/line.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

struct Item {
  Expr first_vector, vectors, band, rows;
};

class Builder {
 public:
  Builder(const Fold& fold, const ColumnArguments& arguments, const ColumnBlocking& blocking)
      : fold_(fold),
        in_(arguments),
        blocking_(blocking),
        vectors_(deferred(divided_up(in_.length, blocking.lanes))),
        strips_(deferred(divided_up(vectors_, blocking.strip_vectors))),
        strip_vectors_(blocking.strip_vectors == 1 ? Expr(1)
                                                   : deferred(divided_up(vectors_, strips_))),
        items_(deferred(u32(strips_) * u32(in_.bands))),
        task_items_(blocking.task_items) {
    if (blocking.task_items == 0) {
      const Expr reads = cast<float>(strip_vectors_ * blocking.lanes) * max(in_.rows, 1);
      task_items_ = deferred(i32(blocking.task_elements / reads) + 1);
    }
    item_ = item_at(s_.item, s_.task);
  }

  ColumnStages build() {
    define_runs();
    define_totals();
    define_output();
    return s_;
  }

 private:
  // An item past the last stands for the last, so that a thread with nothing to store reads safely.
  Item item_at(const Expr& item, const Expr& task) const {
    const Expr first = u32(task) * u32(task_items_);
    Expr band = deferred(first + min(u32(item), items_ - 1 - first));
    const Expr first_vector = deferred(Divisor(strips_).take_from(band) * strip_vectors_);
    return {first_vector,
            blocking_.strip_vectors == 1 ? Expr(1)
                                         : deferred(min(vectors_ - first_vector, strip_vectors_)),
            i32(band), deferred(select(i32(band) == in_.bands - 1, in_.last_rows, in_.rows))};
  }

  // A row's last vector is moved back to end with it.
  Expr first_element(const Item& item, const Expr& vector) const {
    return min((item.first_vector + vector) * blocking_.lanes, in_.length - blocking_.lanes);
  }

  Expr element_at(const Expr& vector, const Expr& row) const {
    return in_.src(unchecked(first_element(item_, vector) + s_.lane),
                   unchecked(s_.run * fold_.max_run() + row), unchecked(item_.band));
  }

  void define_runs() {
    const int group_rows = blocking_.group_rows;
    const Expr rows = deferred(min(item_.rows - s_.run * fold_.max_run(), fold_.max_run()));
    s_.loads = Func("loads");
    s_.loads(s_.lane, s_.member, s_.vector, s_.group, s_.run, s_.item, s_.task) =
        element_at(s_.vector, s_.group * group_rows + s_.member);

    s_.runs = Func("runs");
    const auto run = [&](const Expr& vector) {
      return s_.runs(s_.lane, vector, s_.run, s_.item, s_.task);
    };
    const auto step = [&](const Expr& vector, const std::vector<Expr>& values) {
      std::vector<Sample> samples(values.size());
      for (size_t i = 0; i < values.size(); ++i) samples[i].value = values[i];
      run(vector) = fold_.step_batch({run(vector)}, samples)[0];
    };
    run(s_.vector) = fold_.start({})[0];

    const int batch = blocking_.batches ? std::min(fold_.max_batch(), group_rows) : 1;
    RDom group(0, group_rows / batch, 0, blocking_.strip_vectors, 0, fold_.max_run() / group_rows,
               "groups");
    group.where(group.y < item_.vectors);
    group.where(group.z < deferred(rows / group_rows));
    std::vector<Expr> loaded(batch);
    for (int i = 0; i < batch; ++i)
      loaded[i] =
          s_.loads(s_.lane, group.x * batch + i, group.y, group.z, s_.run, s_.item, s_.task);
    step(group.y, loaded);
    s_.groups = group;

    RDom rest(0, blocking_.strip_vectors, 0, group_rows, "rest");
    rest.where(rest.x < item_.vectors);
    rest.where(rest.y < deferred(rows % group_rows));
    step(rest.x, {element_at(rest.x, deferred(rows - rows % group_rows) + rest.y)});
    s_.rest = rest;
  }

  void define_totals() {
    RDom merge(0, blocking_.strip_vectors, 0, in_.rows / fold_.max_run() + 1, "merges");
    merge.where(merge.x < item_.vectors);
    merge.where(merge.y < deferred(divided_up(item_.rows, fold_.max_run())));
    s_.totals = Func("totals");
    const auto total = [&](const Expr& vector) {
      return s_.totals(s_.lane, vector, s_.item, s_.task);
    };
    const State wide = fold_.widen({s_.runs(s_.lane, merge.x, merge.y, s_.item, s_.task)}, {});
    total(s_.vector) = fold_.identity()[0];
    total(merge.x) = fold_.merge({total(merge.x)}, wide)[0];
    s_.merges = merge;
  }

  void define_output() {
    RDom place(0, blocking_.lanes, 0, blocking_.strip_vectors, 0, task_items_, 0,
               deferred(i32((items_ - 1) / u32(task_items_) + 1)), "place");
    s_.place = {place.x, place.y, place.z, place.w};
    const Item item = item_at(place.z, place.w);
    place.where(place.y < item.vectors);
    place.where(place.z <
                deferred(i32(min(items_ - u32(place.w) * u32(task_items_), u32(task_items_)))));
    const Expr total = fold_.results({s_.totals(place.x, place.y, place.z, place.w)}, {})[0];
    s_.output = Func("output");
    s_.output(s_.lane, s_.item) = undef<double>();
    s_.output(unchecked(first_element(item, place.y) + place.x), unchecked(item.band)) =
        line_result(total, in_.divisor);
  }

  ColumnStages s_;
  const Fold& fold_;
  const ColumnArguments& in_;
  ColumnBlocking blocking_;
  Expr vectors_, strips_, strip_vectors_, items_, task_items_;
  Item item_;
};

}  // namespace

ColumnStages fold_columns(const Fold& fold, const ColumnArguments& arguments,
                          const ColumnBlocking& blocking) {
  return Builder(fold, arguments, blocking).build();
}

}  // namespace sylvite::gen
