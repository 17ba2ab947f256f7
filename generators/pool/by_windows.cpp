#include "generators/divisor.h"
#include "generators/pool/pool.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using ConciseCasts::i32;
using ConciseCasts::u32;

constexpr int kTunedWindow = 3;

struct Place {
  Expr vector, x, y, z, volume;
};

class Builder {
 public:
  Builder(const PoolArguments& arguments, PoolForm form, const PoolBlocking& blocking)
      : in_(arguments),
        combiner_(arguments.combiner),
        blocking_(blocking),
        form_(form),
        channel_lanes_(form == PoolForm::span || form == PoolForm::plane ? 1 : blocking.lanes),
        group_rows_(shares_rows() ? blocking.rows : 1),
        vectors_(deferred(divided_up(in_.channels, channel_lanes_ * blocking.rows / group_rows_))),
        groups_(deferred(divided_up(in_.y.outputs, group_rows_))) {
    items_ = u32(groups_) * u32(in_.z.outputs) * u32(in_.volumes);
    task_items_ = blocking.task_items;
    if (takes_rows()) {
      const Expr reads = cast<float>(in_.x.size * in_.channels) * group_rows_ *
                         min(in_.y.window, in_.y.stride) * min(in_.z.window, in_.z.stride);
      task_items_ = deferred(i32(blocking.task_elements / reads) + 1);
    } else {
      items_ *= u32(vectors_) * u32(in_.x.outputs);
    }
    at_ = place_of(s_.vector, s_.x, s_.item, s_.task);
  }

  WindowStages build() {
    const Expr total = shares_rows() ? total_from_rows() : total_of_window();
    const Expr divisor = deferred(in_.x.divisor(at_.x) * in_.z.divisor(at_.z)) *
                         deferred(in_.y.divisor(shares_rows() ? at_.y + s_.row : at_.y));
    s_.results = {Func("results"), channel_lanes_, blocking_.rows};
    s_.results.func(vars()) = in_.finish(total, divisor);
    define_output();
    return s_;
  }

 private:
  bool shares_rows() const { return form_ >= PoolForm::pixels1; }
  bool takes_rows() const { return blocking_.task_items == 0; }
  std::vector<Var> vars() const { return {s_.lane, s_.row, s_.vector, s_.x, s_.item, s_.task}; }
  Expr value_of(const LaneStage& stage, const Expr& lane, const Expr& row) const {
    return stage.func(lane, row, s_.vector, s_.x, s_.item, s_.task);
  }

  // An item past the last stands for the last, so that a thread with nothing to store reads safely.
  Place place_of(const Expr& vector, const Expr& x, const Expr& item, const Expr& task) const {
    const Expr first = u32(task) * u32(task_items_);
    Expr rest = deferred(first + min(u32(item), deferred(items_ - 1) - first));
    Place place{vector, x, {}, {}, {}};
    if (!takes_rows()) {
      place.vector = Divisor(vectors_).take_from(rest);
      place.x = Divisor(in_.x.outputs).take_from(rest);
    }
    place.y = Divisor(groups_).take_from(rest) * group_rows_;
    place.z = Divisor(in_.z.outputs).take_from(rest);
    place.volume = i32(rest);
    return place;
  }

  // A pixel's last vector is moved back to end with it.
  Expr first_channel(const Place& place, const Expr& row) const {
    const Expr vector = shares_rows() ? place.vector : place.vector * blocking_.rows + row;
    return deferred(min(vector * channel_lanes_, in_.channels - channel_lanes_));
  }

  Expr term_along_row(const Expr& step, const Expr& src_row) const {
    if (channel_lanes_ == blocking_.lanes) {
      const Expr x = in_.x.first(at_.x) + step * in_.x.dilation;
      return in_.term(x * in_.channels + first_channel(at_, s_.row) + s_.lane, src_row);
    }
    const int lanes = blocking_.lanes;
    const Expr wanted = in_.x.first(at_.x) + step * lanes;
    const Expr start = deferred(min(wanted, in_.x.size - lanes));
    const Type narrow = UInt(std::min(combiner_.narrow().bits(), 32));
    const Expr is_new = cast(narrow, s_.lane) - deferred(cast(narrow, wanted - start)) <
                        deferred(cast(narrow, min(in_.x.count(at_.x) - step * lanes, lanes)));
    return select(is_new, in_.term(start + s_.lane, src_row), combiner_.identity());
  }

  Expr total_of_window() {
    const int step_cells = blocking_.lanes / channel_lanes_;
    const Expr steps = deferred(divided_up(in_.x.count(at_.x), step_cells));
    const Var chain("chain"), down("down"), deep("deep");
    std::vector<Var> chain_vars = vars();
    chain_vars.insert(chain_vars.end(), {chain, down, deep});
    RDom step(0, kMaxChain, "step");
    step.where(step < deferred(steps - chain * kMaxChain));
    const Expr src_row =
        deferred(in_.src_row(at_.volume, in_.z.first(at_.z) + deep * in_.z.dilation,
                             in_.y.first(at_.y) + down * in_.y.dilation));
    s_.chain = {Func("chain"), blocking_.lanes, blocking_.rows};
    Func& narrow = s_.chain.func;
    narrow(chain_vars) = combiner_.identity();
    narrow(chain_vars) =
        combiner_.combine(narrow(chain_vars), term_along_row(chain * kMaxChain + step, src_row));

    RDom part(0, in_.x.window / kMaxChain + 1, 0, in_.y.window, 0, in_.z.window, "part");
    part.where(part.x < deferred(divided_up(steps, kMaxChain)));
    part.where(part.y < in_.y.count(at_.y));
    part.where(part.z < in_.z.count(at_.z));
    s_.totals = {Func("totals"), blocking_.lanes, blocking_.rows};
    Func& wide = s_.totals.func;
    wide(vars()) = combiner_.widen(combiner_.identity());
    wide(vars()) = combiner_.combine(
        wide(vars()), combiner_.widen(narrow(s_.lane, s_.row, s_.vector, s_.x, s_.item, s_.task,
                                             part.x, part.y, part.z)));

    LaneStage last = s_.totals;
    while (last.lanes > channel_lanes_) {
      const LaneStage half{Func("merged"), last.lanes / 2, last.rows};
      half.func(vars()) = combiner_.combine(value_of(last, s_.lane, s_.row),
                                            value_of(last, s_.lane + half.lanes, s_.row));
      last = s_.merges.emplace_back(half);
    }
    return value_of(last, s_.lane, s_.row);
  }

  // `totals` is along and deep, for each source row that the group's windows reach.
  Expr total_from_rows() {
    const int stride = form_ == PoolForm::pixels1 || form_ == PoolForm::single1 ? 1 : 2;
    const int last_top = stride * (group_rows_ - 1);
    const Expr top = deferred(in_.y.start(at_.y));
    const Expr y =
        clamp(top + s_.row, 0, deferred(min(top + last_top + in_.y.window, in_.y.size) - 1));
    const auto term = [&](const Expr& along, const Expr& deep) {
      return in_.term(
          deferred((in_.x.first(at_.x) + along) * in_.channels) + first_channel(at_, 0) + s_.lane,
          deferred(in_.src_row(at_.volume, in_.z.first(at_.z) + deep, y)));
    };
    s_.totals = {Func("totals"), blocking_.lanes, last_top + kTunedWindow};
    Func& totals = s_.totals.func;
    totals(vars()) = term(0, 0);
    totals(vars()) =
        combiner_.combine(totals(vars()), term(1 + only_if(in_.x.count(at_.x) == 2), 0));
    const RDom three = only_if(in_.x.count(at_.x) == 3);
    totals(vars()) = combiner_.combine({totals(vars()), term(1 + three, 0), term(2, 0)});
    RDom far(0, kTunedWindow, 1, in_.z.window - 1, "far");
    far.where(far.x < in_.x.count(at_.x));
    far.where(far.y < in_.z.count(at_.z));
    totals(vars()) = combiner_.combine(totals(vars()), term(far.x, far.y));
    s_.far = far;

    // A row outside has repeated one of the window's own, which a max does not mind.
    const auto of_row = [&](int down) {
      const Expr row = stride * s_.row + down;
      const Expr total = value_of(s_.totals, s_.lane, row);
      if (combiner_.is_max()) return total;
      // Not select(): x86 would widen its condition to a mask again at every use.
      const Expr kept = deferred(~((top + row) | (in_.y.size - 1 - top - row)) >> 31);
      return reinterpret(total.type(), bits_of(total) & cast(bits_of(total).type(), kept));
    };
    return branch(in_.y.window == kTunedWindow,
                  combiner_.combine({of_row(0), of_row(1), of_row(2)}),
                  combiner_.combine(of_row(0), of_row(1)));
  }

  void define_output() {
    RDom place({{0, channel_lanes_},
                {0, blocking_.rows},
                {0, takes_rows() ? vectors_ : 1},
                {0, takes_rows() ? in_.x.outputs : 1},
                {0, task_items_},
                {0, deferred(i32((items_ - 1) / u32(task_items_) + 1))}},
               "place");
    s_.place = {place[0], place[1], place[2], place[3], place[4], place[5]};
    const auto& [lane, row, vector, x, item, task] = s_.place;
    const Place at = place_of(vector, x, item, task);
    const Expr y = shares_rows() ? at.y + row : at.y;
    place.where(item < deferred(i32(min(items_ - u32(task) * u32(task_items_), u32(task_items_)))));
    if (group_rows_ > 1) place.where(deferred(y < in_.y.outputs));
    s_.output = Func("output");
    s_.output(s_.x, s_.row) = undef(s_.results.func.type());
    s_.output(unchecked(deferred(at.x * in_.channels) + first_channel(at, row) + lane),
              unchecked(deferred(in_.dst_row(at.volume, at.z, y)))) =
        s_.results.func(lane, row, vector, x, item, task);
  }

  WindowStages s_;
  const PoolArguments& in_;
  const Combiner& combiner_;
  PoolBlocking blocking_;
  PoolForm form_;
  int channel_lanes_;
  int group_rows_;
  Expr vectors_, groups_;  // Steps through a pixel's channels, and through a slice's rows.
  Expr items_, task_items_;
  Place at_;
};

}  // namespace

WindowStages pool_by_windows(const PoolArguments& in, PoolForm form, const PoolBlocking& blocking) {
  return Builder(in, form, blocking).build();
}

}  // namespace sylvite::gen
