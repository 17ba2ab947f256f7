// The passes that change how values are computed.
#include "generators/pipeline/deferred.h"
#include "generators/pipeline/expressions.h"
#include "schedules/lowering/branches.h"
#include "schedules/lowering/deferred_values.h"
#include "schedules/lowering/x86_widths.h"
#include "tests/lowering/ir.h"

namespace sylvite::gen {
namespace {

const Expr kX = variable("x");

// The lanes of a store's value, where `in` is a vector of these numbers.
std::vector<int> result_of(const Stmt& statement, Type type, const std::vector<int>& numbers) {
  std::vector<Expr> elements;
  elements.reserve(numbers.size());
  for (const int number : numbers) elements.push_back(make_const(type, number));
  const Expr in = Shuffle::make_concat(elements);
  const Expr value = substitute("in", in, statement.as<Store>()->value);
  // The vector is put in place of a scalar once Halide has lowered this, and then is compiled.
  class Replace : public IRMutator {
   public:
    Expr with;
    using IRMutator::visit;
    Stmt visit(const Store* old) override {
      const int lanes = with.type().lanes();
      return Store::make(old->name, cast(Int(32, lanes), with), dense(0, lanes), old->param,
                         const_true(lanes), {});
    }
  };
  auto* replace = new Replace;
  replace->with = value;
  Func result;
  result(Var("i")) = 0;
  result.add_custom_lowering_pass(replace);
  const Buffer<int> lanes = result.realize({value.type().lanes()});
  return {lanes.data(), lanes.data() + lanes.width()};
}

TEST(Pass, ExpandsDeferredValues) {
  const Stmt after = lowered("expand_deferred_values", expand_deferred_values,
                             store(deferred(deferred(kX * 3) + 1)), store(kX * 3));
  EXPECT_EQ(text_of(after), text_of(store(kX * 3 + 1)));
}

TEST(Pass, SinksAValueIntoTheOneArmThatUsesIt) {
  const Expr costly = variable("costly");
  const Stmt after =
      lowered("sink_into_branches", sink_into_branches,
              store(Let::make("costly", kX / 7, branch(kX > 0, costly * costly, 0))),
              store(Let::make("costly", kX / 7, select(kX > 0, costly * costly, 0))));
  EXPECT_EQ(text_of(after),
            text_of(store(branch(kX > 0, Let::make("costly", kX / 7, costly * costly), 0))));
}

TEST(Pass, BranchesOnceForAWholeVector) {
  const Expr in = variable("in", Int(32, 4));
  const Stmt after = lowered("sink_into_branches", sink_into_branches,
                             store(branch(in > 2, in * 10, in)), store(in));
  EXPECT_TRUE(after.as<Store>()->value.as<Call>()->args[0].type().is_scalar());
  EXPECT_EQ(result_of(after, Int(32), {1, 3, 2, 4}), (std::vector{1, 30, 2, 40}));
}

TEST(Pass, AddsUnsignedNeighboursWithNoShuffle) {
  const auto pairs = [](Type type) {
    return store(VectorReduce::make(
        VectorReduce::Add, cast(type.widen().with_lanes(4), variable("in", type.with_lanes(4))),
        2));
  };
  const Stmt after =
      lowered("add_neighbours_in_place", add_neighbours_in_place, pairs(UInt(16)), pairs(Int(16)));
  EXPECT_EQ(count_in(after, "vector_reduce"), 0);
  EXPECT_EQ(result_of(after, UInt(16), {65535, 65535, 1, 2}), (std::vector{131070, 3}));
  // SSE2 has no instruction that adds neighbouring bytes.
  const Stmt of_bytes = lowered("add_neighbours_in_place", add_neighbours_in_place, pairs(UInt(8)),
                                pairs(Int(8)), "x86-64-linux");
  EXPECT_EQ(count_in(of_bytes, "vector_reduce"), 0);
  EXPECT_EQ(result_of(of_bytes, UInt(8), {255, 255, 1, 2}), (std::vector{510, 3}));
}

TEST(Pass, AddsSquaresOfBytesAndTruthsWithNoShuffle) {
  const Expr bytes = variable("in", UInt(8, 8));
  const auto added = [&](const Expr& terms, int lanes) {
    const auto sum_of = [&](const Expr& all) {
      return store(VectorReduce::make(VectorReduce::Add, cast(Int(32, 8), all), lanes));
    };
    const Stmt after = lowered("add_neighbours_in_place", add_neighbours_in_place, sum_of(terms),
                               sum_of(variable("in", Int(8, 8))));
    return result_of(after, UInt(8), {255, 255, 255, 255, 0, 2, 3, 4});
  };
  EXPECT_EQ(added(widening_mul(bytes, bytes), 2), (std::vector{260100, 29}));
  EXPECT_EQ(added(widening_mul(bytes, bytes), 4), (std::vector{130050, 9, 130050, 20}));
  EXPECT_EQ(added(bytes != 0, 2), (std::vector{4, 3}));
  EXPECT_EQ(added(bytes != 0, 4), (std::vector{2, 2, 1, 2}));
}

TEST(Pass, ClampsInPlaceOfAPack) {
  const Expr in = variable("in", Int(32, 4));
  const Stmt pack = store(saturating_cast(UInt(8, 4), in)), plain = store(cast(UInt(8, 4), in));
  const Stmt after = lowered("pack_whole_vectors", pack_whole_vectors, pack, plain, kAvx512);
  EXPECT_EQ(count_in(after, "saturating_cast"), 0);
  EXPECT_EQ(result_of(after, Int(32), {-1, 7, 255, 256}), (std::vector{0, 7, 255, 255}));
}

TEST(Pass, MapsBytesWithinTheirWords) {
  const Expr wide = Cast::make(Int(32, 8), variable("in", UInt(8, 8)));
  const auto saturated = [](const Expr& value) {
    return store(saturating_cast(UInt(8, 8), value));
  };
  // A value that differs between lanes has no word to be taken from.
  const Stmt after = lowered("map_within_words", map_within_words, saturated(wide * 2 - 3),
                             saturated(wide + dense(0, 8)));
  EXPECT_EQ(count_in(after, "saturating_cast"), 0);
  EXPECT_EQ(result_of(after, UInt(8), {0, 1, 2, 3, 100, 129, 130, 255}),
            (std::vector{0, 0, 1, 3, 197, 255, 255, 255}));
}

TEST(Pass, WidensOddElementsByAShift) {
  const auto every = [](int stride) {
    return store(
        Cast::make(Int(16, 4), Shuffle::make_slice(variable("in", UInt(8, 8)), 1, stride, 4)));
  };
  const Stmt after = lowered("widen_alternate_elements_in_place", widen_alternate_elements_in_place,
                             every(2), every(1));
  EXPECT_EQ(count_in(after, "slice_vectors"), 0);
  EXPECT_EQ(result_of(after, UInt(8), {0, 255, 2, 3, 4, 5, 6, 7}), (std::vector{255, 3, 5, 7}));
}

TEST(Pass, MultipliesFractionsWithoutSaturating) {
  const Expr in = variable("in", Int(16, 4));
  const Stmt after = lowered("multiply_fractions_unchecked", multiply_fractions_unchecked,
                             store(rounding_mul_shift_right(in, in, 15)), store(in * in));
  EXPECT_EQ(count_in(after, "rounding_mul_shift_right"), 0);
  EXPECT_EQ(result_of(after, Int(16), {16384, -32767, 128, 127}), (std::vector{8192, 32766, 1, 0}));
}

}  // namespace
}  // namespace sylvite::gen
