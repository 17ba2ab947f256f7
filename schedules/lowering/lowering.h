// The passes that a schedule has asked to be run on its kernel, once Halide has lowered it.
#pragma once

#include <Halide.h>

#include <memory>
#include <string>
#include <vector>

namespace sylvite::gen {

class Pass : public Halide::Internal::IRMutator {
 public:
  // Whether it has found what it looks for.
  bool has_matched = false;
};

// One for the code that a GPU runs, and not for that which launches it.
class GpuPass : public Pass {
 protected:
  using IRMutator::visit;

  bool is_on_gpu() const { return is_on_gpu_; }

  Halide::Internal::Stmt visit(const Halide::Internal::For* loop) override {
    const Halide::Internal::ScopedValue<bool> scope(is_on_gpu_,
                                                    is_on_gpu_ || is_gpu(loop->for_type));
    return IRMutator::visit(loop);
  }

 private:
  bool is_on_gpu_ = false;
};

// A handle: its copies add to the same list of passes.
class Lowering {
 public:
  // What becomes of a pass that matches nothing. Left unnoticed, a kernel would just be slow.
  enum class Miss { error, warning, expected };

  explicit Lowering(const Halide::Target& target, Miss miss = Miss::error)
      : target_(target), miss_(miss) {}

  const Halide::Target& target() const { return target_; }

  // For a pass that looks for a pattern in the formulas of a chain, which a schedule cannot know.
  Lowering where_it_applies() const;

  template <class Kind, class... Arguments>
  void add(const std::string& name, Arguments&&... arguments) const {
    steps_->push_back({name, std::make_shared<Kind>(std::forward<Arguments>(arguments)...), miss_});
  }

  // In the order in which they were added.
  Halide::Internal::Stmt run(Halide::Internal::Stmt statement) const;
  // Has `pipeline` run them when it is compiled, with any that are added before then.
  void attach_to(Halide::Pipeline pipeline) const;

 private:
  struct Step {
    std::string name;
    std::shared_ptr<Pass> pass;
    Miss miss;
  };

  Halide::Target target_;
  Miss miss_;
  std::shared_ptr<std::vector<Step>> steps_ = std::make_shared<std::vector<Step>>();
};

}  // namespace sylvite::gen
