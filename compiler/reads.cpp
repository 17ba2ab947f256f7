#include "compiler/reads.h"

#include "compiler/graph.h"

namespace sylvite::pipeline {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class FindNames : public IRGraphVisitor {
 public:
  std::set<std::string> found, bound;

 private:
  using IRGraphVisitor::visit;
  void visit(const Variable* variable) override { found.insert(variable->name); }
  void visit(const Let* let) override {
    bound.insert(let->name);
    IRGraphVisitor::visit(let);
  }
  void visit(const Call* call) override {
    if (call->call_type == Call::Image || !call->is_pure() || call->is_intrinsic(Call::random))
      found.insert(call->name);
    IRGraphVisitor::visit(call);
  }
};

std::vector<Expr> formulas_of(const gen::Image& stage) {
  if (const auto* uniform = stage.as<gen::Uniform>()) return uniform->numbers;
  if (const auto* gather = stage.as<gen::Gather>()) return gather->coefficients;
  std::vector<Expr> elements, formulas;
  std::vector<gen::Pixelwise::Pixel> pixels;
  for (const gen::Image& input : stage.inputs()) {
    elements.push_back(Variable::make(input.type(), "element"));
    pixels.emplace_back(input.fixed_channels(), elements.back());
  }
  if (const auto* kind = stage.as<gen::Pixelwise>()) return kind->formula(pixels);
  if (const auto* kind = stage.as<gen::Pointwise>()) {
    elements.insert(elements.end(), kind->coefficients.begin(), kind->coefficients.end());
    formulas = kind->coefficients;
    formulas.push_back(kind->formula(elements));
  }
  return formulas;
}

}  // namespace

std::set<std::string> names_read_by(const Expr& value) {
  FindNames names;
  value.accept(&names);
  for (const std::string& name : names.bound) names.found.erase(name);
  return names.found;
}

std::set<int> slots_read_by(const gen::Image& stage) {
  std::set<int> slots;
  for (const Expr& formula : formulas_of(stage)) {
    for (const std::string& name : names_read_by(formula)) {
      const bool is_only_its_size = name.find(".extent.") != std::string::npos;
      if (const int slot = Graph::slot_named(name); slot >= 0 && !is_only_its_size)
        slots.insert(slot);
    }
  }
  return slots;
}

}  // namespace sylvite::pipeline
