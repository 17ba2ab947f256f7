#include "schedules/lowering/register_moves.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class WidestFloatReadAsBits : public IRGraphVisitor {
 public:
  int bits = 0;

 private:
  using IRGraphVisitor::visit;

  void visit(const Reinterpret* op) override {
    if (op->value.type().is_float()) bits = std::max(bits, op->value.type().bits());
    IRGraphVisitor::visit(op);
  }
};

class MoveBeforeNarrowStores : public Pass {
  using IRMutator::visit;

  Stmt visit(const For* loop) override {
    if (!is_gpu(loop->for_type)) return IRMutator::visit(loop);
    WidestFloatReadAsBits widest;
    loop->accept(&widest);
    const ScopedValue<int> scope(float_bits_, std::max(float_bits_, widest.bits));
    return IRMutator::visit(loop);
  }

  Stmt visit(const Allocate* array) override {
    if (array->memory_type == MemoryType::Register) registers_.insert(array->name);
    return IRMutator::visit(array);
  }

  // Halide must still find the sum in it.
  Stmt visit(const Atomic* update) override { return update; }

  Stmt visit(const Store* store) override {
    const Type type = store->value.type();
    if (!type.is_int_or_uint() || type.is_bool() || type.bits() >= float_bits_ ||
        registers_.count(store->name) > 0)
      return store;
    has_matched = true;
    return Store::make(store->name, moved(store->value), store->index, store->param,
                       store->predicate, store->alignment);
  }

  int float_bits_ = 0;
  std::set<std::string> registers_;
};

class ConvertWholeRegisters : public GpuPass {
  using GpuPass::visit;

  Expr visit(const Cast* op) override {
    const Type from = op->value.type();
    if (!is_on_gpu() || op->type != Float(32) || !from.is_int_or_uint() || from.bits() >= 32)
      return IRMutator::visit(op);
    has_matched = true;
    return cast<float>(moved(cast<int>(mutate(op->value))));
  }
};

class SaturateInWholeRegisters : public GpuPass {
  using GpuPass::visit;

  Expr visit(const Call* call) override {
    const bool is_product =
        call->is_intrinsic(Call::rounding_mul_shift_right) && is_const(call->args[2], 15);
    const bool is_sum = call->is_intrinsic({Call::saturating_add, Call::saturating_sub});
    if (!is_on_gpu() || call->type != Int(16) || (!is_product && !is_sum))
      return IRMutator::visit(call);
    has_matched = true;
    const Expr a = cast<int>(mutate(call->args[0])), b = cast<int>(mutate(call->args[1]));
    if (is_product) return cast<int16_t>(min((a * b + (1 << 14)) >> 15, INT16_MAX));
    return cast<int16_t>(clamp(moved(call->is_intrinsic(Call::saturating_add) ? a + b : a - b),
                               INT16_MIN, INT16_MAX));
  }
};

}  // namespace

// Halide would lift a pure call of a constant out to the host.
Expr moved(const Expr& value) {
  const Type type = value.type();
  if (type.is_scalar()) {
    const Type held = Int(std::max(type.bits(), 16));
    return cast(type, Call::make(held, "llvm.nvvm.move.i" + std::to_string(held.bits()),
                                 {cast(held, value)}, Call::Extern));
  }
  const std::string name = unique_name("stored");
  std::vector<Expr> lanes(type.lanes());
  for (int i = 0; i < type.lanes(); ++i)
    lanes[i] = moved(Shuffle::make_extract_element(Variable::make(type, name), i));
  return Let::make(name, value, Shuffle::make_concat(lanes));
}

void convert_whole_registers(const Lowering& lowering) {
  lowering.add<ConvertWholeRegisters>(__func__);
}

void saturate_in_whole_registers(const Lowering& lowering) {
  lowering.add<SaturateInWholeRegisters>(__func__);
}

void move_before_narrow_stores(const Lowering& lowering) {
  lowering.add<MoveBeforeNarrowStores>(__func__);
}

}  // namespace sylvite::gen
