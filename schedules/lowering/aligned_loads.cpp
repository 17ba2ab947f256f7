#include "schedules/lowering/aligned_loads.h"

#include <numeric>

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

class SplitAligned : public Pass {
 public:
  explicit SplitAligned(std::set<std::string> buffers) : buffers_(std::move(buffers)) {}

 private:
  using IRMutator::visit;

  // The elements in each piece, or 1 where there are to be no pieces.
  template <class Access>
  int piece_lanes(const Access* access, Type type) {
    const Ramp* ramp = access->index.template as<Ramp>();
    if (buffers_.count(access->name) == 0 || ramp == nullptr || !is_const_one(ramp->stride))
      return 1;
    const int64_t aligned = std::gcd(access->alignment.modulus, access->alignment.remainder);
    const auto lanes = std::gcd(std::gcd(aligned, type.lanes()), kLoadBytes / type.bytes());
    has_matched = has_matched || lanes > 1;
    return static_cast<int>(lanes);
  }

  Expr visit(const Load* load) override {
    const int lanes = piece_lanes(load, load->type);
    if (lanes == 1) return IRMutator::visit(load);
    const Expr first = load->index.as<Ramp>()->base >> __builtin_ctz(lanes);
    std::vector<Expr> pieces(load->type.lanes() / lanes);
    for (size_t i = 0; i < pieces.size(); ++i) {
      const Expr bits = Load::make(UInt(load->type.bits() * lanes), load->name,
                                   first + static_cast<int>(i), {}, {}, const_true(), {});
      pieces[i] = reinterpret(load->type.with_lanes(lanes), bits);
    }
    return Shuffle::make_concat(pieces);
  }

  Stmt visit(const Store* store) override {
    const Type type = store->value.type();
    const int lanes = piece_lanes(store, type);
    if (lanes == 1) return IRMutator::visit(store);
    const Expr first = store->index.as<Ramp>()->base >> __builtin_ctz(lanes);
    const std::string value = unique_name("stored");
    std::vector<Stmt> pieces;
    for (int i = 0; i < type.lanes() / lanes; ++i) {
      const Expr piece = Shuffle::make_slice(Variable::make(type, value), i * lanes, 1, lanes);
      pieces.push_back(Store::make(store->name, reinterpret(UInt(type.bits() * lanes), piece),
                                   first + i, {}, const_true(), {}));
    }
    return LetStmt::make(value, mutate(store->value), Block::make(pieces));
  }

  std::set<std::string> buffers_;
};

}  // namespace

void split_aligned_vectors(const Lowering& lowering, const std::set<std::string>& buffers) {
  lowering.add<SplitAligned>(__func__, buffers);
}

void declare_vectors_aligned(const Lowering& lowering, const std::set<std::string>& buffers) {
  lowering.add<DeclareAligned>(__func__, buffers);
}

}  // namespace sylvite::gen
