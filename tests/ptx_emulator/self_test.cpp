// Hand-written PTX, with answers worked out from the PTX ISA, and a case that trips each check.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): the driver's own names.
extern "C" {
int cuDevicePrimaryCtxRetain(void**, int);
int cuCtxSetCurrent(void*);
int cuGetErrorName(int, const char**);
int cuMemAlloc_v2(uint64_t*, size_t);
int cuMemcpyDtoHAsync_v2(void*, uint64_t, size_t, void*);
int cuModuleLoadData(void**, const char*);
int cuModuleGetFunction(void**, void*, const char*);
int cuLaunchKernel(void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   void*, void**, void**);
}
// NOLINTEND(readability-identifier-naming)

namespace {

// The body finds its thread in %t, 256 bytes at %g and a shared word of its own at %s. The outcome
// is thread 0's %r, in hexadecimal, or the error.
std::string outcome(const std::string& body, unsigned threads, unsigned blocks) {
  const std::string source = R"(.version 6.1 .target sm_70 .address_size 64
      .visible .entry test(.param .u64 memory) {
      .reg .pred %p; .reg .b16 %h; .reg .b32 %t, %r, %s, %x; .reg .b64 %g, %d;
      .shared .align 4 .b8 words[256]; .local .align 4 .b8 own[8];
      ld.param.u64 %g, [memory]; mov.u32 %t, %tid.x; mad.lo.u32 %s, %t, 4, words;)" +
                             body + "setp.eq.u32 %p, %t, 0; @%p st.global.b32 [%g], %r; ret; }";
  void* context = nullptr;
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  void *module = nullptr, *kernel = nullptr;
  uint64_t memory = 0;
  void* arguments[] = {&memory};
  unsigned word = 0;
  int error = cuMemAlloc_v2(&memory, 256);
  if (!error) error = cuModuleLoadData(&module, source.c_str());
  if (!error) error = cuModuleGetFunction(&kernel, module, "test");
  if (!error) error = cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, {}, arguments, {});
  if (!error) error = cuMemcpyDtoHAsync_v2(&word, memory, sizeof word, nullptr);
  char digits[16];
  std::snprintf(digits, sizeof digits, "=%x.", word);
  const char* text = digits;
  if (error) cuGetErrorName(error, &text);
  return text;
}

struct Case {
  const char* expected;
  const char* body;
  unsigned threads = 64;
  unsigned blocks = 1;
  const char* expected_if_strict = expected;
};

// clang-format off
const Case kCases[] = {
    // Each thread counts to its number; warp 0 then adds up both warps' counts.
    {"=7e0.", R"(mov.b32 %r, 0; again: setp.eq.u32 %p, %r, %t; @%p bra done; add.u32 %r, %r, 1; bra again;
        done: st.shared.b32 [%s], %r; setp.ge.u32 %p, %t, 32; bar.sync 0; @%p ret;
        ld.shared.b32 %x, [%s+128]; add.u32 %r, %r, %x; mov.b32 %s, 16;
        fold: shfl.sync.down.b32 %x, %r, %s, 31, -1; add.u32 %r, %r, %x; shr.u32 %s, %s, 1;
        setp.ne.u32 %p, %s, 0; @%p bra fold;)"},
    {"=7.", "setp.lt.u32 %p, %t, 3; vote.sync.ballot.b32 %r, %p, -1;"},
    {"=40.", "setp.eq.u32 %p, %t, 0; @%p st.shared.b32 [words], 0; bar.sync 0;"
             "red.shared.add.u32 [words], 1; bar.sync 0; ld.shared.b32 %r, [words];"},
    {"=5.", "add.u32 %x, %t, 5; cvta.local.u64 %d, own; st.b32 [%d+4], %x; bar.sync 0; ld.local.b32 %r, [own+4];"},
    {"=1.", "mov.u64 %d, memory; and.b32 %x, %t, 1; mad.wide.u32 %d, %x, 4, %d; ld.param.b32 %x, [%d];"
            "shfl.sync.idx.b32 %x, %x, 1, 31, -1; mov.b64 {%s, %r}, %g; setp.eq.u32 %p, %r, %x; selp.b32 %r, 1, 0, %p;"},
    {"=7b7b7b7b.", "ld.shared.b32 %r, [%s];"},
    {"=3f800001.", "add.rp.f32 %r, 0f3f800000, 0f00000001;"},
    {"=3f800000.", "add.rp.ftz.f32 %r, 0f3f800000, 0f00000001;"},
    {"=28800000.", "fma.rn.f32 %r, 0f3f800001, 0f3f800001, 0fbf800002;"},
    {"=3eaaaaaa.", "div.rz.f32 %r, 0f3f800000, 0f40400000;"},
    {"=80000000.", "min.f32 %r, 0f00000000, 0f80000000; max.f32 %r, %r, 0f7fc00000;"},
    {"=4f7fffff.", "cvt.rz.f32.u32 %r, -1;"},
    {"=2.", "cvt.rni.s32.f32 %r, 0f40200000;"},
    {"=7fffffff.", "cvt.rzi.s32.f32 %r, 0f7f800000;"},
    {"=7bff.", "cvt.rz.f16.f32 %h, 0f47800000; cvt.u32.u16 %r, %h;"},
    {"=33800000.", "mov.b16 %h, 1; cvt.f32.f16 %r, %h;"},
    {"=ffffff0b.", "dp4a.u32.s32 %r, 0x010203ff, 0x010101ff, 4;"},
    {"=1.", "dp2a.hi.s32.u32 %r, 0xffff0002, 0x03020000, 0;"},
    {"=ff778811.", "prmt.b32 %r, 0x44332211, 0x88776655, 0xf670;"},
    {"=fffffffa.", "bfe.s32 %r, 0xa50, 8, 4;"},
    {"=f00000ab.", "bfi.b32 %r, 0xff, 0xab, 28, 8;"},
    {"=e8.", "lop3.b32 %r, 0xf0, 0xcc, 0xaa, 0xe8;"},
    {"=23456789.", "shf.l.wrap.b32 %r, 0x9abcdef0, 0x12345678, 36;"},
    {"=ffffffff.", "mul.hi.s32 %r, -2, 3;"},
    {"=fffffffe.", "mul.wide.u32 %d, -1, -1; mov.b64 {%x, %r}, %d;"},

    {"`ld.global.v2.b32 {%r, %x}, [%g+4]`, block 0: thread 0: misaligned", "ld.global.v2.b32 {%r, %x}, [%g+4];"},
    {"out of bounds", "ld.global.u8 %r, [%g+256];"},
    {"out of bounds", "ld.global.u8 %r, [%g+-1];"},
    {"thread 63: out of bounds", "st.shared.b32 [%s+4], 0;"},
    {"race with the store", "st.shared.b32 [%s], %t; ld.shared.b32 %r, [words];"},
    {"race with the load", "ld.shared.u8 %r, [words+255]; st.shared.b32 [%s], %t;"},
    {"not all live threads", "setp.lt.u32 %p, %t, 5; @%p bar.sync 0; @!%p bar.sync 0;"},
    {"the mask has", "setp.lt.u32 %p, %t, 5; @%p shfl.sync.idx.b32 %r, %t, 0, 31, -1;"},
    {"ptxas would convert", "add.f32 %r, %t, 0f4b400000; st.global.b8 [%g+4], %r;"},
    {"ptxas would convert", "add.f64 %d, %g, %g; st.shared.b32 [%s], %d;"},
    {"=4b400000.", "add.f32 %x, %t, 0f4b400000; mov.b32 %r, %x; st.shared.b8 [%s], %r;"},
    {"unknown instruction", "tanh.approx.f32 %r, %r;"},
    {"unknown instruction", "add.cc.u32 %r, %r, 1;"},
    {"shared memory is", ".shared .b8 more[48897];"},
    {"the parameters' size", "ret; } .entry test(.param .u64 a, .param .b8 b[4089]) { .reg .b64 %p, %t, %g, %r;"},
    {"past the limits", "", 1025},

    {"=0.", "st.shared.b32 [%s], %t; ld.shared.b32 %r, [words];", 32, 1, "race with the store"},
    {"=1.", "mov.u32 %r, %ctaid.x;", 1, 2, "in another block"},
    // A word and its bytes, in either order. Two threads may each store a byte of one word.
    {"=0.", "mov.b32 %r, 0; setp.eq.u32 %p, %t, 0; @%p st.global.b32 [%g+8], 1; @!%p ld.global.u8 %x, [%g+11];", 2, 1, "race with the store"},
    {"=0.", "mov.b32 %r, 0; setp.eq.u32 %p, %t, 0; @%p st.global.u8 [%g+11], 1; @!%p ld.global.b32 %x, [%g+8];", 2, 1, "race with the store"},
    {"=0.", "mov.b32 %r, 0; setp.eq.u32 %p, %t, 0; @%p st.global.u8 [%g+10], 1; @!%p st.global.u8 [%g+11], 2;", 2, 1},
    {"=1.", "st.global.b32 [%g], 1; ld.global.nc.b32 %r, [%g];", 1, 1, "a read-only load"},
    {"=1.", "ld.global.nc.b32 %x, [%g]; mov.b32 %r, 1; st.global.b32 [%g], %r;", 1, 1, "loaded as read-only"},
};
// clang-format on

TEST(Emulator, GivesEachAnswerAndFindsEachFault) {
  const bool is_strict = std::getenv("PTX_EMULATOR_STRICT") != nullptr;
  for (const Case& test : kCases) {
    testing::internal::CaptureStderr();  // The faults are provoked, and would read as failures.
    const std::string got = outcome(test.body, test.threads, test.blocks);
    testing::internal::GetCapturedStderr();
    EXPECT_PRED_FORMAT2(testing::IsSubstring, is_strict ? test.expected_if_strict : test.expected,
                        got)
        << test.body;
  }
}

// Two blocks of two warps. A warp runs 3 instructions before the body, 8 in it and 3 after. Its
// bytes are 4 apart, so it loads 4 sectors, and the first warp alone stores.
TEST(Profile, HasTheCountsOfALaunch) {
  const char* path = std::getenv("PTX_EMULATOR_PROFILE");
  if (path == nullptr) GTEST_SKIP() << "needs PTX_EMULATOR_PROFILE";
  std::remove(path);
  outcome(R"(mul.wide.u32 %d, %t, 4; add.s64 %d, %d, %g; ld.global.u8 %x, [%d]; div.u32 %r, %x, 3;
      cvt.rn.f64.u32 %d, %r; add.f64 %d, %d, %d; st.shared.b32 [%s], %r; bar.sync 0;)",
          64, 2);
  std::string last;
  std::ifstream rows(path);
  for (std::string row; std::getline(rows, row);) last = row;
  const std::string blocks_run = std::getenv("PTX_EMULATOR_SAMPLE") != nullptr ? "1" : "2";
  EXPECT_EQ(last, "test,2x1x1,64x1x1," + blocks_run + ",1,56,8,8,8,4,4,6,136,16,2,4");
}

}  // namespace
