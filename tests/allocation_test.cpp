// A warm call leaves the heap alone, and a failed allocation is a status. This program replaces
// malloc, so it stands apart.
#include <gtest/gtest.h>

#include <atomic>

#include "support/every_op.h"

#ifdef SYLVITE_HAS_PIPELINES
#include <sylvite/custom/focus.h>
#include <sylvite/custom/undistort.h>
#endif

namespace {

std::atomic<int> allocations{0};
std::atomic<int> live_blocks{0};
std::atomic<int> failing_allocation{-1};

template <class Allocate>
void* counted(Allocate allocate) {
  if (allocations++ == failing_allocation) return nullptr;
  ++live_blocks;
  return allocate();
}

}  // namespace

// NOLINTBEGIN(clang-diagnostic-reserved-identifier, readability-identifier-naming)
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_memalign(size_t, size_t);
void __libc_free(void*);

void* malloc(size_t size) noexcept {
  return counted([=] { return __libc_malloc(size); });
}
void* calloc(size_t nmemb, size_t size) noexcept {
  return counted([=] { return __libc_calloc(nmemb, size); });
}
void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return counted([=] { return __libc_memalign(alignment, size); });
}
int posix_memalign(void** memptr, size_t alignment, size_t size) noexcept {
  *memptr = aligned_alloc(alignment, size);
  return *memptr != nullptr ? 0 : ENOMEM;
}
void free(void* ptr) noexcept {
  if (ptr != nullptr) --live_blocks;
  __libc_free(ptr);
}
}
// NOLINTEND(clang-diagnostic-reserved-identifier, readability-identifier-naming)

namespace sylvite::test {
namespace {

template <class Call>
int allocations_when_warm(Call call) {
  EXPECT_TRUE(call().ok());
  const int before = allocations;
  const bool ok = call().ok();
  const int made = allocations - before;
  EXPECT_TRUE(ok);
  return made;
}

TEST(Allocations, AreCounted) {
  EXPECT_EQ(allocations_when_warm([] { return Image::allocate(Type::u8, {8, 8}); }), 1);
}

TEST(Allocations, NoneInAnyWarmCall) {
  const EveryOp ops(Device::cpu());
  for (const OpCall& op : ops.calls()) {
    EXPECT_EQ(allocations_when_warm([&] { return op.call({2}); }), op.allocations) << op.name;
  }
  const Pixels src(Type::f32, {800, 600});
  const Pixels mask(Type::u8, {800, 600});
  EXPECT_EQ(allocations_when_warm([&] { return mean_std_dev(src.view(), {mask.view()}); }), 0);
}

#ifdef SYLVITE_HAS_PIPELINES
TEST(Allocations, NoneInAWarmPipeline) {
  const Pixels frame(Type::u8, {800, 600, 3}), map(Type::f32, {800, 600});
  Pixels gray(Type::u8, {800, 600}), moments(Type::f64, {2, 1});
  EXPECT_EQ(allocations_when_warm([&] {
              return custom::undistort(frame.view(), map.view(), map.view(), gray.view(), {2});
            }),
            0);
  EXPECT_EQ(allocations_when_warm(
                [&] { return custom::focus(frame.view(), gray.view(), moments.view(), {2}); }),
            0);
}
#endif

// Fails each of the call's allocations in turn, and returns how many it makes.
template <class Call>
int fail_each_allocation(Call call) {
  for (int passed = 0;; ++passed) {
    const int live_before = live_blocks;
    failing_allocation = allocations + passed;
    const StatusCode code = call().status().code();
    const bool was_reached = allocations > failing_allocation.exchange(-1);
    EXPECT_EQ(live_blocks, live_before);
    EXPECT_EQ(code, was_reached ? StatusCode::out_of_memory : StatusCode::ok);
    if (!was_reached) return passed;
  }
}

TEST(Allocations, ThatFailAreAStatusAndLeakNothing) {
  const Pixels src(Type::f32, {80, 60}), taps(Type::f32, {3, 3});
  Pixels dst = src;
  EXPECT_EQ(fail_each_allocation([] { return Image::allocate(Type::u8, {8, 8}); }), 1);
  EXPECT_EQ(fail_each_allocation([&]() -> Result<bool> {
              const Status status =
                  morphology(src.view(), dst.view(), {MorphologyOp::open, 3}, {1});
              return status ? Result<bool>(true) : status;
            }),
            1);
  EXPECT_EQ(fail_each_allocation([&] { return Remap::plan(src.view(), src.view(), src.view()); }),
            3);
  EXPECT_EQ(
      fail_each_allocation([&] { return Convolve::plan(src.view(), taps.view(), Type::f32); }), 2);
  EXPECT_EQ(fail_each_allocation(
                [] { return Pool::plan({nullptr, Type::u8, {{1, 1, 4, 4}}}, {PoolKind::max, 2}); }),
            1);
}

TEST(Allocations, NoneForASizePastTheLimits) {
  const Pixels small(Type::f32, {3, 3});
  for (const int64_t side : {int64_t{1} << 16, int64_t{1} << 32, INT64_MAX}) {
    const ImageView huge(small.view().data(), Type::f32, {side, side});
    const int before = allocations;
    const std::array codes = {
        Image::allocate(Type::f32, huge.layout()).status().code(),
        Remap::plan(small.view(), huge, huge).status().code(),
        Convolve::plan(huge, small.view(), Type::f32).status().code(),
        Pool::plan({nullptr, Type::f32, {{side, side, side, side}}}, {PoolKind::max, 2})
            .status()
            .code(),
        Pool::plan({nullptr, Type::f32, {{1, 1, 4, 4}}}, {PoolKind::max, side, 1, 1, Padding::same})
            .status()
            .code()};
    EXPECT_EQ(allocations, before);
    for (const StatusCode code : codes) EXPECT_EQ(code, StatusCode::invalid_argument);
  }
}

}  // namespace
}  // namespace sylvite::test
