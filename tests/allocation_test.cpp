// A warm call leaves the heap alone. This program replaces malloc to count, so it stands apart.
#include <gtest/gtest.h>

#include <atomic>

#include "support/every_op.h"

namespace {
std::atomic<int> allocations{0};
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_memalign(size_t, size_t);

void* malloc(size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
void* calloc(size_t nmemb, size_t size) noexcept {
  ++allocations;
  return __libc_calloc(nmemb, size);
}
void* aligned_alloc(size_t alignment, size_t size) noexcept {
  ++allocations;
  return __libc_memalign(alignment, size);
}
int posix_memalign(void** memptr, size_t alignment, size_t size) noexcept {
  *memptr = aligned_alloc(alignment, size);
  return *memptr != nullptr ? 0 : ENOMEM;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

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
    EXPECT_EQ(allocations_when_warm([&] { return op.call({2}); }), 0) << op.name;
  }
  const Pixels src(Type::f32, {800, 600});
  const Pixels mask(Type::u8, {800, 600});
  EXPECT_EQ(allocations_when_warm([&] { return mean_std_dev(src.view(), {mask.view()}); }), 0);
}

}  // namespace
}  // namespace sylvite::test
