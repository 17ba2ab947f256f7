#include "schedules/lowering/instructions.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

constexpr const char* kPrefix = "llvm.";

using Calls = std::map<std::string, Expr>;

struct CodeGenerator : CodeGen_LLVM {
  static void declare(CodeGen_LLVM& generator, const Call& call) {
    using Declarer = llvm::Function* (CodeGen_LLVM::*)(const std::string&, const Type&,
                                                       const std::string&, std::vector<Type>, bool);
    const Declarer declarer = &CodeGenerator::declare_intrin_overload;
    std::vector<Type> types;
    for (const Expr& operand : call.args) types.push_back(operand.type());
    (generator.*declarer)(call.name, call.type, call.name, types, false);
  }
};

// Halide calls a function that it does not know once for each lane, and only its code generator can
// be told of another. This statement does nothing, but tells the generator when it comes by.
struct Declarations : Evaluate {
  explicit Declarations(Calls all) : calls(std::move(all)) { value = 0; }

  void accept(IRVisitor* visitor) const override {
    if (auto* generator = dynamic_cast<CodeGen_LLVM*>(visitor)) {
      for (const auto& entry : calls) CodeGenerator::declare(*generator, *entry.second.as<Call>());
    }
    Evaluate::accept(visitor);
  }

  Calls calls;
};

class DeclareInstructions : public Pass {
 public:
  using IRMutator::mutate;

  Stmt mutate(const Stmt& statement) override {
    const ScopedValue<int> deeper(depth_, depth_ + 1);
    const Stmt visited = IRMutator::mutate(statement);
    return depth_ == 1 ? declared(visited) : visited;
  }

 private:
  using IRMutator::visit;

  Stmt declared(const Stmt& body) const {
    return calls_.empty() ? body : Block::make(new Declarations(calls_), body);
  }

  Expr visit(const Call* call) override {
    if (starts_with(call->name, kPrefix)) {
      has_matched = true;
      calls_.emplace(call->name, call);
    }
    return IRMutator::visit(call);
  }

  // Its body becomes a function, which is compiled before the kernel's own.
  Stmt visit(const For* loop) override {
    if (loop->for_type != ForType::Parallel) return IRMutator::visit(loop);
    const Stmt body = mutate(loop->body);
    return For::make(loop->name, loop->min, loop->extent, loop->for_type, loop->partition_policy,
                     loop->device_api, declared(body));
  }

  Calls calls_;
  int depth_ = 0;
};

}  // namespace

Expr instruction(const std::string& name, Type result, const std::vector<Expr>& operands) {
  return Call::make(result, kPrefix + name, operands, Call::PureExtern);
}

Expr picked_from_pair(const Expr& low, const Expr& high, const Expr& places) {
  const Type type = low.type();
  const std::string kind = type.is_float() ? "ps" : type.bits() == 16 ? "hi" : "d";
  return instruction("x86.avx512.vpermi2var." + kind + ".512", type, {low, places, high});
}

Expr by_pieces(const std::vector<Expr>& vectors, int lanes,
               const std::function<Expr(const std::vector<Expr>&)>& map) {
  if (vectors[0].type().lanes() == lanes) return map(vectors);
  std::vector<Expr> results;
  for (int first = 0; first < vectors[0].type().lanes(); first += lanes) {
    std::vector<Expr> pieces;
    for (const Expr& vector : vectors)
      pieces.push_back(Shuffle::make_slice(vector, first, 1, lanes));
    results.push_back(map(pieces));
  }
  return Shuffle::make_concat(results);
}

void declare_instructions(const Lowering& lowering) {
  lowering.add<DeclareInstructions>(__func__);
}

}  // namespace sylvite::gen
