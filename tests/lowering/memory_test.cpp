// The passes that change how memory is reached.
#include "schedules/lowering/aligned_loads.h"
#include "schedules/lowering/coherent_loads.h"
#include "schedules/lowering/prefetch.h"
#include "schedules/lowering/register_moves.h"
#include "schedules/lowering/shortcut.h"
#include "schedules/lowering/shuffles.h"
#include "schedules/lowering/stack.h"
#include "schedules/lowering/stored_type.h"
#include "schedules/lowering/wide_indexes.h"
#include "tests/lowering/ir.h"

namespace sylvite::gen {
namespace {

const Expr kX = variable("f.x");

// Func names are made unique, so a test takes whatever it is given.
Func stage() {
  Func func;
  func(Var()) = 0;
  return func;
}

TEST(Lowering, AMissIsAnErrorUnlessItIsExpectedOrTolerated) {
  const Stmt plain = store(1);
  const Lowering lenient{Target(kAvx2)}, tolerant(Target(kAvx2), Lowering::Miss::warning);
  keep_large_stages_on_stack(lenient.where_it_applies());
  keep_large_stages_on_stack(tolerant);
  testing::internal::CaptureStderr();
  EXPECT_TRUE(lenient.run(plain).same_as(plain));
  EXPECT_TRUE(tolerant.run(plain).same_as(plain));
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "note: the pass keep_large_stages_on_stack was asked for, but matched nothing\n");
}

TEST(Lowering, AMissStopsAKernelFromCompiling) {
  Func func = stage();
  const Pipeline pipeline(func);
  const Lowering lowering{Target(kAvx2)};
  lowering.attach_to(pipeline);
  keep_large_stages_on_stack(lowering);
  EXPECT_THROW(Pipeline(pipeline).compile_to_module({}, "kernel", Target(kAvx2)),
               std::runtime_error);
}

TEST(Pass, WidensAnIndexThatHasAStride) {
  const Expr stride = variable("src.stride.1");
  const Stmt after =
      lowered("widen_strided_indexes", widen_strided_indexes,
              store(load(UInt(8), "src", kX * stride + 1)), store(load(UInt(8), "src", kX * 3)));
  const Expr wide = cast<int64_t>(kX) * cast<int64_t>(stride) + cast<int64_t>(1);
  EXPECT_EQ(text_of(after), text_of(store(load(UInt(8), "src", wide))));
}

TEST(Pass, WidensAnIndexThroughAnIntrinsic) {
  const Expr index = widen_right_add(kX * variable("src.stride.1"), cast<int16_t>(-3));
  const Stmt after = lowered("widen_strided_indexes", widen_strided_indexes,
                             store(load(UInt(8), "src", index)), store(kX));
  EXPECT_EQ(count_in(after, "cannot_widen"), 0);
  EXPECT_EQ(count_in(after, "int64(src.stride.1)"), 1);
}

TEST(Pass, PrefetchesEachLineOfALoadOnce) {
  const ImageParam src(UInt(8), 1, "src");
  const Stmt body =
      store(load(UInt(8), "src", dense(kX, 128)) + load(UInt(8), "src", dense(kX + 1, 128)));
  const auto ahead = [&](const Lowering& all) { prefetch_ahead(all, Var("x"), {src}, 4096); };
  const Stmt after = lowered("prefetch_ahead", ahead, loop("f.x", body), loop("f.y", body));
  EXPECT_EQ(count_in(after, "llvm.prefetch"), 2);
  EXPECT_EQ(count_in(after, "4096"), 2);

  const auto omit = [](const Lowering& all) { omit_prefetches_on_amd(all, Var("x")); };
  const Stmt split = lowered("omit_prefetches_on_amd", omit, after, loop("f.x", body));
  const auto* choice = split.as<LetStmt>()->body.as<IfThenElse>();
  EXPECT_EQ(count_in(choice->then_case, "llvm.prefetch"), 0);
  EXPECT_EQ(text_of(choice->else_case), text_of(after));

  const auto if_few = [](const Lowering& all) {
    omit_prefetches_if(all, Var("x"), variable("rows", Int(32)) < 9);
  };
  const Stmt by_rows = lowered("omit_prefetches_if", if_few, after, loop("f.x", body));
  EXPECT_EQ(count_in(by_rows, "rows < 9"), 1);
  EXPECT_EQ(count_in(by_rows, "llvm.prefetch"), 2);
}

TEST(Pass, PrefetchesASpanOnceHoweverItIsSpelled) {
  const ImageParam src(UInt(8), 1, "src");
  const auto from = [](const Expr& x) { return store(load(UInt(8), "src", dense(x, 32))); };
  const Stmt body = Block::make({from(kX), from(variable("same_x", Int(32))), from(kX + 32)});
  const auto ahead = [&](const Lowering& all) { prefetch_spans(all, Var("x"), {src}, 4096, 192); };
  const Stmt after = lowered("prefetch_spans", ahead, loop("f.x", body), loop("f.y", body));
  EXPECT_EQ(count_in(after, "llvm.prefetch"), 3);
}

TEST(Pass, PrefetchesVectorStores) {
  const Func output = stage();
  const auto to_output = [&](const Expr& index) {
    const int lanes = index.type().lanes();
    return loop("f.x", Store::make(output.name(), index, index, {}, const_true(lanes), {}));
  };
  const auto ahead = [&](const Lowering& all) { prefetch_stores(all, Var("x"), output, 256); };
  const Stmt after = lowered("prefetch_stores", ahead, to_output(dense(kX, 48)), to_output(kX));
  EXPECT_EQ(count_in(after, "llvm.prefetch"), 3);
}

TEST(Pass, PrefetchesThroughOffsets) {
  const Func offsets = stage();
  const auto through = [&](const Lowering& all) {
    prefetch_indirect(all, {offsets, 64, 16, ImageParam(UInt(8), 1, "src"), cast<int64_t>(100)});
  };
  const Stmt after = lowered("prefetch_indirect", through,
                             ProducerConsumer::make_produce(offsets.name(), store(1)),
                             ProducerConsumer::make_consume(offsets.name(), store(1)));
  EXPECT_EQ(count_in(after, "llvm.prefetch"), 4);
  EXPECT_EQ(count_in(after, offsets.name() + ".0[48]"), 1);
}

TEST(Pass, StoresOnlyAPixelWhereAStageSaysSo) {
  const Func first = stage(), output = stage();
  const auto request = [&](const Lowering& all) {
    store_only_if(all, first, kX > 0, output, {variable("red"), variable("green")});
  };
  const Stmt rest =
      Block::make(store(1), Store::make(output.name(), load(Int(32), "dst", dense(0, 4)),
                                        dense(0, 4), {}, const_true(4), {}));
  const Stmt after =
      lowered("store_only_if", request,
              Block::make(ProducerConsumer::make_produce(first.name(), store(1)), rest), rest);
  const auto* choice = after.as<Block>()->rest.as<IfThenElse>();
  EXPECT_TRUE(equal(choice->else_case, rest));
  EXPECT_EQ(count_in(choice->then_case, "dst"), 0);
  const auto* pixels = choice->then_case.as<Block>()->rest.as<Store>()->value.as<Shuffle>();
  EXPECT_EQ(pixels->indices, (std::vector{0, 1, 0, 1}));
}

TEST(Pass, ShufflesWholeVectorsOfAStage) {
  const Func sums = stage();
  const char* name = sums.name().c_str();
  const auto request = [&](const Lowering& all) { shuffle_in_registers(all, {sums}, 4); };
  const Stmt after =
      lowered("shuffle_in_registers", request, store(load(Int(32), name, Ramp::make(1, 2, 4))),
              store(load(Int(32), name, Ramp::make(kX, 2, 4))));
  const auto* shuffle = after.as<Store>()->value.as<Shuffle>();
  EXPECT_EQ(shuffle->indices, (std::vector{1, 3, 5, 7}));
  EXPECT_TRUE(equal(shuffle->vectors[1].as<Load>()->index, dense(4, 4)));
}

TEST(Pass, LoadsAlternateElementsDensely) {
  const Func columns = stage();
  const char* name = columns.name().c_str();
  const auto request = [&](const Lowering& all) { load_alternate_elements_densely(all, columns); };
  const Stmt after = lowered("load_alternate_elements_densely", request,
                             store(load(Int(32), name, Ramp::make(kX, 2, 4))),
                             store(load(Int(32), name, Ramp::make(kX, 3, 4))));
  EXPECT_EQ(text_of(after),
            text_of(store(Shuffle::make_slice(load(Int(32), name, dense(kX, 8)), 0, 2, 4))));
}

TEST(Pass, KeepsAStageOfConstantSizeOnTheStack) {
  const auto tile = [](const Expr& size) {
    return Allocate::make("tile", UInt(8), MemoryType::Stack, {size}, const_true(), store(1));
  };
  const Stmt after =
      lowered("keep_large_stages_on_stack", keep_large_stages_on_stack, tile(1 << 16), tile(kX));
  EXPECT_EQ(after.as<Allocate>()->memory_type, MemoryType::Register);
}

TEST(Pass, ChoosesTheStoredTypeAtRunTime) {
  const auto into = [](const char* output) {
    return
        [=](const Lowering& all) { choose_stored_type(all, output, UInt(16), variable("stored")); };
  };
  const Stmt real = store(variable("total", Float(64)));
  const Stmt elsewhere =
      Store::make("other", variable("total", Float(64)), 0, {}, const_true(), {});
  const Stmt after = lowered("choose_stored_type", into("dst"), real, elsewhere);
  std::vector<Type> types;
  Stmt rest = after.as<LetStmt>()->body;
  for (; rest.as<IfThenElse>() != nullptr; rest = rest.as<IfThenElse>()->else_case)
    types.push_back(rest.as<IfThenElse>()->then_case.as<Store>()->value.type());
  types.push_back(rest.as<Store>()->value.type());
  EXPECT_EQ(types, (std::vector{Float(32), Int(32), UInt(16), Float(64)}));
}

TEST(Pass, LoadsAnAlignedVectorAsOneScalar) {
  const auto request = [](const Lowering& all) { declare_vectors_aligned(all, {"src"}); };
  const Stmt after =
      lowered("declare_vectors_aligned", request, store(load(UInt(16), "src", dense(kX * 4, 4))),
              store(load(UInt(16), "src", Ramp::make(kX, 2, 4))));
  EXPECT_EQ(text_of(after), text_of(store(reinterpret(UInt(16, 4), load(UInt(64), "src", kX)))));
}

TEST(Pass, MovesTheLowBitsOfAFloatBeforeItStoresThem) {
  const Expr bits = reinterpret<uint32_t>(variable("real", Float(32)));
  const auto in_thread = [](const Stmt& body) { return loop("f.x", body, ForType::GPUThread); };
  const Stmt after = lowered("move_before_narrow_stores", move_before_narrow_stores,
                             in_thread(Block::make(store(cast<uint8_t>(bits)), store(bits))),
                             Block::make(in_thread(store(bits)), store(cast<uint8_t>(bits))));
  EXPECT_EQ(count_in(after, "llvm.nvvm.move"), 1);
  EXPECT_EQ(count_in(after, "llvm.nvvm.move.i16"), 1);
}

TEST(Pass, ConvertsASmallIntegerFromAWholeRegister) {
  const auto in_thread = [](Type type) {
    return loop("f.x", store(cast<float>(variable("value", type))), ForType::GPUThread);
  };
  const Stmt after = lowered("convert_whole_registers", convert_whole_registers, in_thread(UInt(8)),
                             in_thread(Int(32)));
  EXPECT_EQ(count_in(after, "float32(llvm.nvvm.move.i32(int32("), 1);
}

TEST(Pass, SaturatesWordsInWholeRegisters) {
  const Expr a = variable("a", Int(16));
  const Stmt both = store(saturating_sub(a, rounding_mul_shift_right(a, a, 15)));
  const Stmt after = lowered("saturate_in_whole_registers", saturate_in_whole_registers,
                             loop("f.x", both, ForType::GPUThread), both);
  EXPECT_EQ(count_in(after, "saturating_sub") + count_in(after, "rounding_mul"), 0);
  EXPECT_EQ(count_in(after, "-32768"), 1);
}

TEST(Pass, GivesEachThreadAStoreThatNeverRuns) {
  const ImageParam src(Int(32), 1, "src");
  const auto request = [&](const Lowering& all) { treat_as_written(all, src, kX < 0); };
  const Stmt after = lowered("treat_as_written", request, loop("f.x", store(1), ForType::GPUThread),
                             loop("f.x", store(1)));
  const auto* guard = after.as<For>()->body.as<Block>()->rest.as<IfThenElse>();
  EXPECT_TRUE(equal(guard->condition, kX < 0));
  EXPECT_EQ(guard->then_case.as<Store>()->name, "src");
}

}  // namespace
}  // namespace sylvite::gen
