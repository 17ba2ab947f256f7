#include "schedules/fused/lanes.h"

#include <map>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Halide vectorizes only loops, so a formula is put in one that loads each operand by lane. This
// takes the loop's one stored value, with the operands in place of those loads.
class TakeValue : public IRMutator {
 public:
  explicit TakeValue(std::map<std::string, Expr> operands) : operands_(std::move(operands)) {}
  Expr value;

 private:
  using IRMutator::visit;

  Expr visit(const Load* load) override {
    const auto found = operands_.find(load->name);
    return found != operands_.end() ? found->second : IRMutator::visit(load);
  }
  Stmt visit(const Halide::Internal::Store* store) override {
    value = mutate(store->value);
    return store;
  }
  Stmt visit(const LetStmt* let) override {
    mutate(let->body);
    value = Let::make(let->name, mutate(let->value), value);
    return let;
  }

  std::map<std::string, Expr> operands_;
};

// A definition reads a table or a statistic by calling its buffer, which is one dense row.
class CallsToLoads : public IRMutator {
  using IRMutator::visit;
  Expr visit(const Call* call) override {
    if (call->call_type != Call::Image) return IRMutator::visit(call);
    return Load::make(call->type, call->name, mutate(call->args[0]), {}, {},
                      const_true(call->type.lanes()), {});
  }
};

}  // namespace

Expr prepared(const Expr& value) {
  return CallsToLoads().mutate(common_subexpression_elimination(value));
}

Exprs in_each_lane(int lanes, const Exprs& operands,
                   const std::function<Exprs(const Exprs&)>& formula) {
  if (lanes == 1) return formula(operands);
  const std::string lane_name = unique_name("lane");
  const Expr lane = Variable::make(Int(32), lane_name);
  std::map<std::string, Expr> vectors;
  Exprs scalars;
  for (const Expr& operand : operands) {
    const std::string name = unique_name("operand");
    vectors[name] = operand;
    scalars.push_back(operand.type().is_scalar() ? operand
                                                 : Load::make(operand.type().element_of(), name,
                                                              lane, {}, {}, const_true(), {}));
  }
  Exprs results;
  for (const Expr& result : formula(scalars)) {
    const Stmt store =
        Halide::Internal::Store::make("result", prepared(result), lane, {}, const_true(), {});
    const Stmt loop = For::make(lane_name, 0, lanes, ForType::Vectorized, Partition::Never,
                                DeviceAPI::None, store);
    TakeValue taker(vectors);
    taker.mutate(vectorize_loops(loop, {}));
    results.push_back(taker.value);
  }
  return results;
}

Expr rearranged(const Expr& vector, int lanes, const std::function<int(int)>& source_of) {
  if (vector.type().is_scalar()) return lanes == 1 ? vector : Broadcast::make(vector, lanes);
  std::vector<int> indexes(lanes);
  bool is_same = lanes == vector.type().lanes();
  for (int i = 0; i < lanes; ++i) {
    indexes[i] = source_of(i);
    is_same = is_same && indexes[i] == i;
  }
  return is_same ? vector : Shuffle::make({vector}, indexes);
}

Expr each_repeated(const Expr& vector, int times) {
  return rearranged(vector, vector.type().lanes() * times, [=](int i) { return i / times; });
}

Expr alternate_pixels(const Expr& vector, int channels, int odd) {
  return rearranged(vector, vector.type().lanes() / 2,
                    [=](int i) { return i + (i / channels + odd) * channels; });
}

Expr as_elements(int bits, const Expr& vector) {
  return reinterpret(UInt(bits, vector.type().bits() * vector.type().lanes() / bits), vector);
}

Expr counting_from(const Expr& first, int lanes) {
  return lanes == 1 ? first : Ramp::make(first, make_one(first.type()), lanes);
}

}  // namespace sylvite::gen
