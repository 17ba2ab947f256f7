// A few lines of IR to try a pass on.
#pragma once

#include <Halide.h>
#include <gtest/gtest.h>

#include <sstream>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

using namespace Halide;
using namespace Halide::Internal;

constexpr const char* kAvx2 = "x86-64-linux-sse41-avx-f16c-fma-avx2";
constexpr const char* kAvx512 = "x86-64-linux-sse41-avx-f16c-fma-avx2-avx512-avx512_skylake";

inline Expr variable(const char* name, Type type = Int(32)) {
  return Variable::make(type, name);
}

inline Expr load(Type element, const char* buffer, const Expr& index) {
  const int lanes = index.type().lanes();
  return Load::make(element.with_lanes(lanes), buffer, index, {}, {}, const_true(lanes), {});
}

inline Expr dense(const Expr& first, int lanes) {
  return Ramp::make(first, 1, lanes);
}

inline Stmt store(const Expr& value, const Expr& first = 0) {
  const int lanes = value.type().lanes();
  return Store::make("dst", value, lanes == 1 ? first : dense(first, lanes), {}, const_true(lanes),
                     {});
}

inline Stmt loop(const char* name, const Stmt& body, ForType kind = ForType::Serial) {
  return For::make(name, 0, 8, kind, Partition::Never, DeviceAPI::None, body);
}

using Request = std::function<void(const Lowering&)>;

// The statement after the pass. It also checks that the pass fails, by name, on `near_miss`.
inline Stmt lowered(const char* name, const Request& request, const Stmt& statement,
                    const Stmt& near_miss, const char* target = kAvx2) {
  const auto run = [&](const Stmt& input) {
    const Lowering lowering{Target(target)};
    request(lowering);
    return lowering.run(input);
  };
  try {
    run(near_miss);
    ADD_FAILURE() << name << " matched " << near_miss;
  } catch (const std::runtime_error& error) {
    EXPECT_EQ(error.what(),
              "the pass " + std::string(name) + " was asked for, but matched nothing");
  }
  return run(statement);
}

inline std::string text_of(const Stmt& statement) {
  std::ostringstream text;
  text << statement;
  return text.str();
}

inline int count_in(const Stmt& statement, const std::string& part) {
  return static_cast<int>(split_string(text_of(statement), part).size()) - 1;
}

}  // namespace sylvite::gen
