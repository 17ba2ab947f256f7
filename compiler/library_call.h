// A step that calls the library's own kernel, and the C++ that spells its arguments.
#pragma once

#include "compiler/op_call.h"

namespace sylvite::pipeline {

// `measure` and `call` are C++; see runtime/ops/pipeline_steps.h. With no measure, the result has
// the source's size, and with 0 channels its channels.
Image by_library(const OpCall& op, const Image& src, gen::Type type, const std::string& measure,
                 const std::string& call, int channels = 0);

template <class Enum>
std::string spelled(const char* type, Enum value) {
  return type + std::string("::") + detail::word_for(value);
}

inline const char* spelled(bool flag) {
  return flag ? "true" : "false";
}

std::string spelled(double number);
std::string spelled(const PerAxis& axes);
std::string spelled(const sylvite::Numbers& numbers);
std::string spelled(const WindowSize& size);
// As two members of an options struct.
std::string spelled(Border border, const BorderValue& value);
// A view of u8, s16, f32 or f64 constants, which lasts as long as the call that it is in.
std::string spelled(Type type, const std::vector<double>& elements, size_t width);

}  // namespace sylvite::pipeline
