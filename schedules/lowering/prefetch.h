#pragma once

#include <Halide.h>

#include <string>
#include <vector>

#include "schedules/lowering/lowering.h"

namespace sylvite::gen {

constexpr int kCacheLine = 64;  // In bytes.

// A prefetch into every level of cache, for a loop nest that is written out as statements.
Halide::Internal::Stmt prefetch_of(const std::string& buffer, Halide::Type element,
                                   const Halide::Expr& index, const Halide::Expr& bytes_ahead);

// Has each vector load from `inputs`, within the loop over `step`, prefetch `bytes` past itself.
// This stands in for Func::prefetch, whose non-temporal hint bypasses the L2 on Intel's servers
// and cuts streaming to a third of its speed.
void prefetch_ahead(const Lowering& lowering, const Halide::VarOrRVar& step,
                    const std::vector<Halide::ImageParam>& inputs, const Halide::Expr& bytes);
// The same, for a step that reads so many neighbouring elements of each input. Each line is then
// fetched once, in however many ways the step spells its indexes.
void prefetch_spans(const Lowering& lowering, const Halide::VarOrRVar& step,
                    const std::vector<Halide::ImageParam>& inputs, const Halide::Expr& bytes,
                    int elements);

// The same as prefetch_ahead(), for each vector store to `output`. One that misses holds up every
// store behind it.
void prefetch_stores(const Lowering& lowering, const Halide::VarOrRVar& step,
                     const Halide::Func& output, const Halide::Expr& bytes);

// After those: adds a copy of the loop over `step` with no prefetches, for AMD's processors, which
// read a plain stream a quarter faster if left alone. Baseline kernels are too slow to gain.
void omit_prefetches_on_amd(const Lowering& lowering, const Halide::VarOrRVar& step);
// The same on any processor, under a condition of the kernel's scalar arguments.
void omit_prefetches_if(const Lowering& lowering, const Halide::VarOrRVar& step,
                        const Halide::Expr& condition);

// Each time that `offsets`, a tuple stage, has been computed, prefetches the element of `source`
// that lies `distance` past every `interval`th of the first `count` offsets.
struct IndirectPrefetch {
  Halide::Func offsets;
  int count;
  int interval;
  Halide::ImageParam source;
  Halide::Expr distance;
};

void prefetch_indirect(const Lowering& lowering, const IndirectPrefetch& wanted);

}  // namespace sylvite::gen
