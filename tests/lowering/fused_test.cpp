// The passes that finish a nest that is written out as statements.
#include "generators/pipeline/expressions.h"
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/byte_weights.h"
#include "schedules/lowering/high_products.h"
#include "schedules/lowering/high_words.h"
#include "schedules/lowering/instructions.h"
#include "schedules/lowering/products.h"
#include "schedules/lowering/rounding.h"
#include "schedules/lowering/thirds.h"
#include "schedules/lowering/unswitch.h"
#include "schedules/lowering/written_nests.h"
#include "schedules/lowering/x86_choices.h"
#include "schedules/lowering/x86_packs.h"
#include "schedules/lowering/x86_unpacks.h"
#include "schedules/lowering/x86_widths.h"
#include "tests/lowering/ir.h"

namespace sylvite::gen {
namespace {

const Expr kX = variable("x");

TEST(Pass, ReplacesTheBodyAndClaimsNoAlignment) {
  const Expr bytes = load(UInt(8), "row", dense(kX * 64, 64));
  const Lowering lowering{Target(kAvx2)};
  replace_body(lowering, store(cast(UInt(16, 64), bytes) + cast(UInt(16, 64), bytes), kX * 64));
  const Stmt after = lowering.run(store(1));
  EXPECT_EQ(count_in(after, "widening_"), 1);
  EXPECT_EQ(count_in(after, "aligned"), 0);
}

TEST(Pass, KeepsTheNameOfEachOfTwoEqualPointers) {
  const auto copy_through = [](const char* pointer, int index) {
    const Expr address = reinterpret(Handle(), variable("address", UInt(64)));
    return LetStmt::make(pointer, address, store(load(Int(32), pointer, kX), index));
  };
  const Lowering lowering{Target(kAvx2)};
  replace_body(lowering, Block::make(copy_through("first", 0), copy_through("second", 1)));
  const Stmt after = lowering.run(store(1));
  EXPECT_EQ(count_in(after, "let first = reinterpret"), 1);
  EXPECT_EQ(count_in(after, "let second = reinterpret"), 1);
}

TEST(Pass, DoesNoArithmeticToPutTwoFloatsSideBySide) {
  const Lowering lowering{Target(kAvx2)};
  const auto real = [](const char* name) { return Variable::make(Float(32), name); };
  replace_body(lowering, store(Shuffle::make_concat({real("a"), real("b")})));
  EXPECT_EQ(count_in(lowering.run(store(1)), "b - a"), 0);
}

TEST(Pass, DeclaresInstructionsInTheKernelAndInEachTask) {
  const Expr bytes = load(UInt(8), "row", dense(kX, 32));
  const Stmt shuffles = store(instruction("x86.avx2.pshuf.b", bytes.type(), {bytes, bytes}));
  const Stmt after = lowered("declare_instructions", declare_instructions,
                             loop("task", shuffles, ForType::Parallel), store(bytes));
  const auto declared = [](const Stmt& body) { return Block::make(Evaluate::make(0), body); };
  EXPECT_EQ(text_of(after), text_of(declared(loop("task", declared(shuffles), ForType::Parallel))));
}

TEST(Pass, KeepsANameInScopeWhereAVectorWidens) {
  const Expr index = variable("index"), wide = Internal::Variable::make(Float(64, 8), "wide");
  const auto widened = [&](int offset) {
    return cast(Float(64, 8), load(Float(32), "row", dense(index + offset, 8)));
  };
  const Expr sum = Internal::Let::make("index", max(kX * kX, 1), widened(0) + widened(9));
  const Lowering lowering{Target(kAvx2)};
  replace_body(lowering, Internal::LetStmt::make("wide", sum, store(wide * wide)));
  const std::string after = text_of(lowering.run(store(kX)));
  EXPECT_EQ(after.find("ramp(index"), std::string::npos) << after;
}

TEST(Pass, TakesHighWordsByOneShuffle) {
  const Expr wide = load(UInt(64), "row", dense(kX, 8));
  const auto narrowed = [&](int shift) { return store(cast(UInt(32, 8), wide >> shift)); };
  const Stmt after = lowered("shuffle_high_words", shuffle_high_words, narrowed(32), narrowed(31));
  EXPECT_EQ(text_of(after),
            text_of(store(Shuffle::make_slice(reinterpret(UInt(32, 16), wide), 1, 2, 8))));
}

TEST(Pass, TakesHighProductsWhereTheyLie) {
  const auto product = [](int shift) {
    const Expr factor = Internal::Broadcast::make(cast(UInt(32), kX), 8);
    return store(mul_shift_right(load(UInt(32), "row", dense(kX, 8)), factor, shift));
  };
  const Stmt after =
      lowered("take_high_products_in_place", take_high_products_in_place, product(32), product(31));
  EXPECT_EQ(count_in(after, "mul_shift_right"), 0);
  EXPECT_EQ(count_in(after, "reinterpret<uint64x4>") + count_in(after, "uint64x4)reinterpret"), 1);
}

TEST(Pass, NarrowsFourRegistersInThreePacks) {
  const auto narrowed = [](int lanes) {
    return store(saturating_cast(UInt(8, lanes), load(Int(32), "row", dense(kX, lanes))));
  };
  const Stmt after =
      lowered("narrow_by_packs", narrow_by_packs, narrowed(64), narrowed(32), kAvx512);
  EXPECT_EQ(count_in(after, "packssdw.512"), 2);
  EXPECT_EQ(count_in(after, "packuswb.512"), 1);
}

TEST(Pass, CopiesALoopForEachArmOfAFixedBranch) {
  const auto request = [](const Lowering& lowering) { unswitch_loops(lowering, "step"); };
  const auto by = [](const Expr& test) { return loop("f.step", store(branch(test > 0, 1, 2))); };
  const Stmt after = lowered("unswitch_loops", request, by(kX), by(variable("f.step")));
  EXPECT_EQ(text_of(after),
            text_of(IfThenElse::make(kX > 0, loop("f.step", store(1)), loop("f.step", store(2)))));
}

TEST(Pass, WidensInTheOrderThatAPackUndoes) {
  const auto request = [](const Lowering& lowering) { widen_within_halves(lowering, kX); };
  const Expr wide = cast(Int(32, 16), load(UInt(16), "row", dense(kX, 16)));
  const auto saturated = [](const Expr& value) {
    return store(saturating_cast(UInt(16, 16), value));
  };
  // A wide value that differs between lanes would be in another order.
  const Stmt after =
      lowered("widen_within_halves", request, saturated(wide * 3), saturated(wide + dense(0, 16)));
  EXPECT_EQ(count_in(after, "packusdw"), 1);
  EXPECT_EQ(count_in(after, "0, 16, 1, 17, 2, 18, 3, 19, 8, 24, 9, 25, 10, 26, 11, 27"), 1);
}

TEST(Pass, NarrowsTwoRegistersInTurnByOnePack) {
  const auto in_turn = [](int lanes) {
    const auto bytes = [&](const char* name) {
      return saturating_cast(UInt(8, lanes), load(Int(16), name, dense(kX, lanes)));
    };
    return store(Shuffle::make_interleave({bytes("even"), bytes("odd")}));
  };
  const Stmt after = lowered("narrow_by_packs", narrow_by_packs, in_turn(16), in_turn(8));
  EXPECT_EQ(count_in(after, "packuswb"), 1);
  EXPECT_EQ(count_in(after, "saturating_cast"), 0);
}

TEST(Pass, RoundsEachRegisterOfFloatsByOneInstruction) {
  const auto rounded = [](Type type) {
    return store(strictify_float(nearest_integer(load(type, "row", dense(kX, 16)))));
  };
  const auto count = [&](const char* target, const char* name) {
    return count_in(lowered("round_by_instruction", round_by_instruction, rounded(Float(32)),
                            rounded(Float(64)), target),
                    name);
  };
  EXPECT_EQ(count(kAvx512, "cvtps2dq"), 1);
  EXPECT_EQ(count(kAvx2, "cvt.ps2dq"), 2);
  EXPECT_EQ(count("x86-64-linux", "cvtps2dq"), 4);
  EXPECT_EQ(count("arm-64-linux", "fcvtns"), 4);
}

TEST(Pass, LeavesTheFloorOfAnUnsignedResultToItsSaturation) {
  const auto comparisons = [](Type result) {
    const Type reals = Float(32, 16);
    const Expr real = load(Float(32), "row", dense(kX, 16));
    const Expr raised =
        select(Call::make(Bool(16), Call::strict_lt, {make_zero(reals), real}, Call::PureIntrinsic),
               real, make_zero(reals));
    const Stmt before =
        store(saturating_cast(result.with_lanes(16), strictify_float(nearest_integer(raised))));
    return count_in(lowered("round_by_instruction", round_by_instruction, before, store(1)),
                    "strict_lt");
  };
  EXPECT_EQ(comparisons(UInt(8)), 0);
  EXPECT_EQ(comparisons(Int(8)), 1);
}

TEST(Pass, ChoosesBetweenTheFloatsThatItComparedByOneInstruction) {
  const auto of = [](const char* name) { return load(Float(32), name, dense(kX, 16)); };
  const auto choice = [&](const char* if_less, const char* otherwise) {
    const Expr less =
        Call::make(Bool(16), Call::strict_lt, {of("a"), of("b")}, Call::PureIntrinsic);
    return store(select(less, of(if_less), of(otherwise)));
  };
  const auto count = [&](const Stmt& before, const char* target, const char* name) {
    return count_in(lowered("choose_floats_by_instruction", choose_floats_by_instruction, before,
                            choice("a", "c"), target),
                    name);
  };
  EXPECT_EQ(count(choice("a", "b"), kAvx2, "min.ps.256"), 2);
  EXPECT_EQ(count(choice("b", "a"), kAvx2, "max.ps.256"), 2);
  EXPECT_EQ(count(choice("a", "b"), kAvx512, "min.ps.512"), 1);
}

TEST(Pass, CountsANonZeroAsItsLeastWithOne) {
  const auto differs_from = [](int number) {
    return store(Cast::make(UInt(16, 16), load(UInt(16), "a", dense(kX, 16)) != number));
  };
  const Request request = [](const Lowering& lowering) { count_by_least(lowering, kX >> 31); };
  const Stmt after = lowered("count_by_least", request, differs_from(0), differs_from(1));
  EXPECT_EQ(count_in(after, "min("), 1);
  EXPECT_EQ(count_in(after, "!="), 0);
}

TEST(Pass, AddsTheHalfOnlyWhereTheSumFits) {
  const auto shifted = [](Type type) {
    const Expr value = cast(UInt(32, 8), load(type, "row", dense(kX, 8)));
    return store(rounding_shift_right(value, make_const(UInt(32, 8), 4)));
  };
  const Stmt after = lowered("round_shifts_unchecked", round_shifts_unchecked, shifted(UInt(16)),
                             shifted(UInt(32)));
  EXPECT_EQ(count_in(after, "rounding_shift_right"), 0);
  EXPECT_EQ(count_in(after, "+ x8((uint32)8)"), 1);
}

TEST(Pass, KeepsAStrictProductFromItsSum) {
  const Expr a = load(Float(32), "a", kX), product = strict(a, Call::strict_mul, a);
  const Stmt after =
      lowered("keep_products_apart", keep_products_apart,
              loop("f.x", store(product + 1), ForType::GPUThread), store(product + 1));
  EXPECT_EQ(count_in(after, "llvm.nvvm.mul.rn.f"), 1);
  EXPECT_EQ(count_in(after, "strict_mul"), 0);
}

TEST(Pass, HidesAWordsFactorUnlessItIsAShift) {
  const Type words = UInt(16, 16);
  const auto times = [&](int factor) {
    return store(load(UInt(16), "a", dense(kX, 16)) * make_const(words, factor));
  };
  const Request request = [](const Lowering& lowering) {
    keep_word_multiplies(lowering, kX >> 31);
  };
  const Stmt after = lowered("keep_word_multiplies", request, times(56), times(64));
  EXPECT_EQ(count_in(after, "bitwise_xor"), 1);
}

TEST(Pass, WeighsTheBytesOfWordsInTwoMultiplyAdds) {
  const auto grey = [](int green) {
    const Expr words = load(UInt(32), "pixels", dense(kX, 8));
    const auto times = [](const Expr& moved, int weight) {
      return widening_mul(cast(UInt(16, 8), cast(UInt(8, 8), moved)),
                          make_const(UInt(16, 8), weight));
    };
    return store(rounding_shift_right(times(words, 77) + times(words >> 8, green), 8));
  };
  const Stmt after = lowered("weigh_bytes_in_place", weigh_bytes_in_place, grey(150), grey(40000));
  EXPECT_EQ(count_in(after, "vector_reduce_add"), 2);
  EXPECT_EQ(count_in(after, "rounding_shift_right"), 0);
}

TEST(Pass, WeighsTheHalvesOfWordsInOneMultiplyAdd) {
  const auto weighed = [](bool takes_both) {
    const Expr words = load(UInt(32), "pixels", dense(kX, 8));
    const auto times = [](const Expr& moved, int weight) {
      return widening_mul(cast(Int(16, 8), moved), make_const(Int(16, 8), weight));
    };
    return store(times(words, 77) + times(takes_both ? words >> 16 : words, -150));
  };
  const Stmt after =
      lowered("weigh_bytes_in_place", weigh_bytes_in_place, weighed(true), weighed(false));
  EXPECT_EQ(count_in(after, "vector_reduce_add"), 1);
}

TEST(Pass, LeavesAUsersFractionsChecked) {
  const auto squares_in = [](const std::string& loop) {
    const Expr in = load(Int(16), "in", dense(kX, 16));
    return For::make(loop, 0, 4, ForType::Serial, Partition::Never, DeviceAPI::None,
                     store(rounding_mul_shift_right(in, in, 15)));
  };
  const Request request = [](const Lowering& lowering) {
    multiply_fractions_unchecked_in(lowering, "blended");
  };
  const Stmt after = lowered("multiply_fractions_unchecked_in", request, squares_in("a.blended"),
                             squares_in("a.step"));
  EXPECT_EQ(count_in(after, "rounding_mul_shift_right"), 0);
}

TEST(Pass, NamesNoVectorThatIsThreeTimesAPowerOfTwo) {
  const auto scaled = [](int lanes) {
    const Expr pixels = Variable::make(Int(32, lanes), "pixels");
    return LetStmt::make("pixels", load(Int(32), "src", dense(kX, lanes)), store(pixels * kX));
  };
  const Stmt after = lowered("split_in_thirds", split_in_thirds, scaled(24), scaled(32));
  EXPECT_EQ(count_in(after, "let pixels"), 3);
  EXPECT_EQ(count_in(after, "x8(x)"), 3);
  EXPECT_EQ(count_in(after, "x24(x)"), 0);
}

TEST(Pass, SplitsOnlyVectorsThatAreKnownToBeAligned) {
  const auto pixels = [](int alignment) {
    return store(
        Load::make(UInt(16, 24), "src", dense(kX, 24), {}, {}, const_true(24), {alignment, 0}));
  };
  const Request request = [](const Lowering& lowering) {
    split_aligned_vectors(lowering, {"src"});
  };
  EXPECT_EQ(count_in(lowered("split_aligned_vectors", request, pixels(8), pixels(3)), "src["), 3);
  EXPECT_EQ(count_in(lowered("split_aligned_vectors", request, pixels(4), pixels(1)), "src["), 6);
}

}  // namespace
}  // namespace sylvite::gen
