#include "schedules/nests/columns_nest.h"

#include "generators/pipeline/divisor.h"
#include "generators/pipeline/values.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

struct Item {
  Expr first_vector, vectors, band, rows;
};

// For a count of at least 1. A small call would notice the wait for a division.
Expr pieces_of(const Expr& count, const Expr& most) {
  const Expr several = i32((u32(count) - 1) / u32(most) + 1);
  return deferred(Internal::is_const(most) ? several : branch(u32(count) <= u32(most), 1, several));
}

class Builder {
 public:
  Builder(const LineStatistic& line, const Bands& bands, const ColumnBlocking& blocking)
      : line_(line),
        fold_(*line.of_line.fold),
        in_(bands),
        length_(line.of_line.terms.extent().row_length),
        blocking_(blocking),
        vectors_(deferred(divided_up(length_, blocking.lanes))),
        strips_(pieces_of(vectors_, blocking.strip_limit)),
        strip_vectors_(
            blocking.strip_vectors == 1
                ? Expr(1)
                : deferred(branch(strips_ == 1, vectors_, divided_up(vectors_, strips_)))),
        items_(deferred(u32(strips_) * u32(in_.count))),
        task_items_(blocking.task_items),
        is_short_(blocking.short_rows > 0 ? in_.rows <= blocking.short_rows
                                          : Internal::const_false()),
        batch_(std::min(fold_.max_batch(), blocking.group_rows)) {
    if (blocking.task_items == 0) {
      const Expr reads = cast<float>(strip_vectors_ * blocking.lanes) * max(in_.rows, 1);
      task_items_ = deferred(branch(items_ == 1, 1, i32(blocking.task_elements / reads) + 1));
    }
    item_ = item_at(s_.item, s_.task);
    grouped_rows_ = deferred(item_.rows - item_.rows % blocking.group_rows);
  }

  ColumnStages build() {
    define_runs();
    define_totals();
    define_tail();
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
            i32(band), deferred(select(i32(band) == in_.count - 1, in_.last_rows, in_.rows))};
  }

  // A row's last vector is moved back to end with it.
  Expr first_element(const Item& item, const Expr& vector) const {
    return min((item.first_vector + vector) * blocking_.lanes, length_ - blocking_.lanes);
  }

  Expr element_at(const Expr& vector, const Expr& row) const {
    const Image& terms = line_.of_line.terms;
    Place place(first_element(item_, vector) + s_.lane, row, terms.extent().channels);
    place.band = item_.band;
    return value_at(terms, place);
  }

  // `value_at` takes a member of the group.
  void add_batch(FuncRef state, const Expr& batch,
                 const std::function<Expr(const Expr&)>& value_at) const {
    std::vector<Expr> values(batch_);
    for (int i = 0; i < batch_; ++i) values[i] = value_at(batch * batch_ + i);
    state = step_values(fold_, state, values);
  }

  // By an update, so as to touch only the vectors in use, which are the second index.
  void start_strip(Func& stage, std::vector<Expr> place, const Expr& value) const {
    stage(place) = undef(value.type());
    RDom used(0, blocking_.strip_vectors, "used");
    used.where(used < deferred(select(is_short_, 0, strip_vectors_)));
    place[1] = used;
    stage(place) = value;
  }

  void define_runs() {
    const int group_rows = blocking_.group_rows;
    const Expr top = s_.run * fold_.max_run();
    s_.loads = Func("loads");
    s_.loads(s_.lane, s_.member, s_.vector, s_.group, s_.run, s_.item, s_.task) =
        element_at(s_.vector, top + s_.group * group_rows + s_.member);

    RDom group(0, group_rows / batch_, 0, blocking_.strip_vectors, 0, fold_.max_run() / group_rows,
               "groups");
    group.where(group.y < item_.vectors);
    group.where(group.z < deferred(min(grouped_rows_ - top, fold_.max_run()) / group_rows));
    s_.runs = Func("runs");
    start_strip(s_.runs, {s_.lane, s_.vector, s_.run, s_.item, s_.task}, fold_.start({})[0]);
    add_batch(s_.runs(s_.lane, group.y, s_.run, s_.item, s_.task), group.x,
              [&](const Expr& member) {
                return s_.loads(s_.lane, member, group.y, group.z, s_.run, s_.item, s_.task);
              });
    s_.groups = group;
  }

  void define_totals() {
    RDom merge(0, blocking_.strip_vectors, 0, in_.rows / fold_.max_run() + 1, "merges");
    merge.where(merge.x < item_.vectors);
    merge.where(merge.y <
                deferred(select(is_short_, 0, divided_up(grouped_rows_, fold_.max_run()))));
    s_.totals = Func("totals");
    const auto total = [&](const Expr& vector) {
      return s_.totals(s_.lane, vector, s_.item, s_.task);
    };
    const State wide = fold_.widen({s_.runs(s_.lane, merge.x, merge.y, s_.item, s_.task)}, {});
    start_strip(s_.totals, {s_.lane, s_.vector, s_.item, s_.task}, fold_.identity()[0]);
    total(merge.x) = fold_.merge({total(merge.x)}, wide)[0];
    s_.merges = merge;
  }

  void define_tail() {
    const int group_rows = blocking_.group_rows;
    s_.tail = Func("tail");
    const auto tail = [&] { return s_.tail(s_.lane, s_.vector, s_.item, s_.task); };
    tail() = fold_.start({})[0];
    if (blocking_.short_rows > 0) {
      RDom group(0, group_rows / batch_, 0, blocking_.short_rows / group_rows, "tail_groups");
      group.where(group.y < deferred(select(is_short_, item_.rows / group_rows, 0)));
      add_batch(tail(), group.x, [&](const Expr& member) {
        return element_at(s_.vector, group.y * group_rows + member);
      });
      s_.tail_groups = group;
    }
    RDom rest(0, group_rows, "rest");
    rest.where(rest < deferred(item_.rows % group_rows));
    tail() = step_values(fold_, tail(), {element_at(s_.vector, grouped_rows_ + rest)});
  }

  void define_output() {
    RDom place(0, blocking_.lanes, 0, blocking_.strip_vectors, 0, task_items_, 0,
               pieces_of(items_, task_items_), "place");
    s_.place = {place.x, place.y, place.z, place.w};
    const Item item = item_at(place.z, place.w);
    place.where(place.y < item.vectors);
    place.where(place.z <
                deferred(i32(min(items_ - u32(place.w) * u32(task_items_), u32(task_items_)))));
    const std::vector<Expr> at = {place.x, place.y, place.z, place.w};
    const State tail = fold_.widen({s_.tail(at)}, {});
    const Expr merged = branch(is_short_, tail[0], fold_.merge({s_.totals(at)}, tail)[0]);
    const Expr total = fold_.results({merged}, {})[0];
    s_.output = Func("output");
    s_.output(s_.lane, s_.item) = undef<double>();
    s_.output(unchecked(first_element(item, place.y) + place.x), unchecked(item.band)) =
        line_.finish(total);
  }

  ColumnStages s_;
  const LineStatistic& line_;
  const Fold& fold_;
  const Bands& in_;
  Expr length_;
  ColumnBlocking blocking_;
  Expr vectors_, strips_, strip_vectors_, items_, task_items_, is_short_;
  int batch_;
  Item item_;
  Expr grouped_rows_;
};

}  // namespace

ColumnStages fold_columns(const LineStatistic& line, const Bands& bands,
                          const ColumnBlocking& blocking) {
  return Builder(line, bands, blocking).build();
}

}  // namespace sylvite::gen
