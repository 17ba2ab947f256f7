#include "schedules/cuda/aligned_loads.h"

#include <set>
#include <string>

namespace sylvite::gen {
namespace {

using namespace Halide;
using namespace Halide::Internal;

class DeclareAligned : public IRMutator {
 public:
  explicit DeclareAligned(std::set<std::string> inputs) : inputs_(std::move(inputs)) {}

 private:
  using IRMutator::visit;
  Expr visit(const Load* load) override {
    if (inputs_.count(load->name) == 0 || load->type.is_scalar()) return IRMutator::visit(load);
    const int lanes = load->type.lanes();
    if (lanes * load->type.bytes() == kLoadBytes) {
      // As one scalar, since Halide claims at most 8 bytes of alignment for a vector.
      const Expr index = simplify(load->index.as<Ramp>()->base / lanes);
      return reinterpret(load->type, Load::make(UInt(8 * kLoadBytes), load->name, index, {},
                                                load->param, const_true(), {}));
    }
    Parameter aligned(load->type.element_of(), true, load->param.dimensions(), load->name);
    aligned.set_host_alignment(kLoadBytes);
    return Load::make(load->type, load->name, load->index, {}, aligned, load->predicate,
                      ModulusRemainder(lanes, 0));
  }

  std::set<std::string> inputs_;
};

}  // namespace

void declare_vector_loads_aligned(Pipeline pipeline, const std::vector<ImageParam>& inputs) {
  std::set<std::string> names;
  for (const ImageParam& input : inputs) names.insert(input.name());
  pipeline.add_custom_lowering_pass(new DeclareAligned(names));
}

}  // namespace sylvite::gen
