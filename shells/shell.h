// What every generator does around its op. A shell names the kernel's arguments, calls a definition
// or a fast path, and hands the result to a schedule. It is compiled once for each device, against
// that device's folder of schedules.
#pragma once

#include <Halide.h>

#include "core/words.h"
#include "generators/pipeline/image.h"
#include "machine.h"
#include "schedules/lowering/deferred_values.h"
#include "schedules/lowering/wide_indexes.h"

namespace sylvite::gen {

template <class T>
using Parameter = Halide::GeneratorParam<T>;

// A parameter that takes the words of an enum, and by default the first.
template <class Enum>
class Choice : public Parameter<Enum> {
 public:
  explicit Choice(const char* name) : Parameter<Enum>(name, Enum{}, by_word()) {}

 private:
  static std::map<std::string, Enum> by_word() {
    std::map<std::string, Enum> values;
    for (const char* word : detail::kWords<Enum>)
      values.emplace(word, static_cast<Enum>(values.size()));
    return values;
  }
};

// `Derived` has `Func define(const Lowering&)`, which returns the scheduled output.
template <class Derived, class Inputs>
class Shell : public Halide::Generator<Derived> {
 public:
  Parameter<Type> type{"type", Halide::UInt(8)};
  // For a user's own constants or knobs, which may leave a pass nothing to do.
  Parameter<bool> is_customised{"customised", false};
  Inputs in;
  // See schedules/fused/code.h. Such a nest has 64-bit indexes of its own.
  static constexpr bool kWritesItsNest = false;

  void generate() {
    const Lowering lowering(this->get_target(),
                            is_customised ? Lowering::Miss::warning : Lowering::Miss::error);
    if (!Derived::kWritesItsNest) widen_strided_indexes(lowering);
    const Halide::Func output = static_cast<Derived*>(this)->define(lowering);
    in.dst = output;
    for (int i = 0; i < output.dimensions(); ++i) output.output_buffers()[0].dim(i).set_min(0);
    expand_deferred_values(lowering.where_it_applies());
    add_last_passes(lowering);
    lowering.attach_to(this->get_pipeline());
  }

 protected:
  Arithmetic arithmetic() const { return arithmetic_of(this->get_target()); }
  Image image_in(const Halide::ImageParam& buffer, const Expr& channels = 1) const {
    return loaded(buffer, channels, arithmetic());
  }
};

}  // namespace sylvite::gen
