#include "schedules/lowering/aligned_loads.h"

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

// Each vector becomes one scalar, since Halide claims at most 8 bytes of alignment for a vector.
class DeclareAligned : public Pass {
 public:
  explicit DeclareAligned(std::set<std::string> buffers) : buffers_(std::move(buffers)) {}

 private:
  using IRMutator::visit;

  bool is_whole_vector(const std::string& buffer, const Expr& index, const Expr& predicate) const {
    const Ramp* ramp = index.as<Ramp>();
    return buffers_.count(buffer) > 0 && ramp != nullptr && is_const_one(ramp->stride) &&
           is_const_one(predicate);
  }

  static Type scalar_for(Type vector) { return UInt(vector.bits() * vector.lanes()); }

  Expr scalar_index(const Expr& index) {
    has_matched = true;
    return simplify(mutate(index.as<Ramp>()->base) / index.type().lanes());
  }

  Expr visit(const Load* load) override {
    if (!is_whole_vector(load->name, load->index, load->predicate)) return IRMutator::visit(load);
    return reinterpret(load->type,
                       Load::make(scalar_for(load->type), load->name, scalar_index(load->index), {},
                                  load->param, const_true(), {}));
  }

  Stmt visit(const Store* store) override {
    if (!is_whole_vector(store->name, store->index, store->predicate))
      return IRMutator::visit(store);
    return Store::make(store->name,
                       reinterpret(scalar_for(store->value.type()), mutate(store->value)),
                       scalar_index(store->index), store->param, const_true(), {});
  }

  std::set<std::string> buffers_;
};

}  // namespace

void declare_vectors_aligned(const Lowering& lowering, const std::set<std::string>& buffers) {
  lowering.add<DeclareAligned>(__func__, buffers);
}

}  // namespace sylvite::gen
