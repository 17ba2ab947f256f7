// One call of an op in a definition: checks its arguments, in the library's words, and makes its
// result.
#pragma once

#include "compiler/graph.h"
#include "generators/ops/pointwise.h"
#include "ops/pointwise_rules.h"

namespace sylvite::pipeline {

// Everything here throws a Mistake.
class OpCall {
 public:
  // `src` is the op's source, and `argument` its name.
  OpCall(const char* op, const Where& where, std::string argument, const Image& src);
  OpCall(const char* op, const Where& where, std::string argument, const Image& src,
         detail::TypeSet types);

  Graph& graph() const { return *src_.node()->graph; }
  const gen::Image& stage() const { return src_.node()->stage; }
  int sized_like() const { return src_.node()->sized_like; }
  const Origin& origin() const { return origin_; }

  [[noreturn]] void refuse(const std::string& cause) const;
  void require(const Status& status) const;
  void require_one_channel() const;
  // Of the result.
  gen::Type type_among(Type type, detail::TypeSet offered) const;
  template <class Enum>
  Halide::Expr choice(const char* option, Enum value) const {
    require(detail::check_choice(origin_.op.c_str(), option, value));
    return static_cast<int>(value);
  }

  // Other arguments. The first has any type, and a size of its own.
  const gen::Image& any(const std::string& argument, const Image& image) const;
  gen::Image beside(const std::string& argument, const Image& image) const;
  gen::Image of_pixels(const std::string& argument, const Image& image, Type type,
                       int channels) const;
  gen::Image alike(const std::string& argument, const Image& image) const;
  gen::Image mask(const std::optional<Image>& mask) const;
  gen::Second second(const Operand& b,
                     detail::PipelineSlot::Rule rule = detail::PipelineSlot::not_nan) const;
  // With 0 channels, for those of the source.
  gen::Reals numbers(const std::string& argument, const Numbers& numbers, int channels = 0) const;
  gen::BorderRule border(Border border, const BorderValue& value) const;
  // Has the runtime apply the rule to a number that is an argument as it stands.
  void restrict(const Number& number, detail::PipelineSlot::Rule rule) const;

  // A slot for the size that this C++ gives, in terms of `src`; see runtime/ops/pipeline_steps.h.
  int new_size(const std::string& measure, const std::string& name = "") const;
  // As such C++, once it is checked.
  std::string spelled(const Size& size) const;

  Image result(const gen::Image& stage) const {
    return graph().image_of(stage, sized_like(), origin_);
  }

 private:
  void check_count(const std::string& argument, int count, int channels) const;

  Origin origin_;
  std::string argument_;
  Image src_;
};

}  // namespace sylvite::pipeline
