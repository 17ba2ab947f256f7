// The program's signal handlers, while a call is running.
#include <gtest/gtest.h>
#include <sylvite/sylvite.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace sylvite::test {
namespace {

constexpr int kSide = 2048;
constexpr size_t kBytes = size_t{kSide} * kSide;
constexpr int kHandled = 7;

enum class On { caller, worker };
On exiting_thread = On::caller;

// Every task faults. The other thread stays in its task, so the call can never finish.
void exit_on_one_thread(int) {
  if ((gettid() == getpid()) == (exiting_thread == On::caller))
    std::exit(kHandled);  // NOLINT(bugprone-signal-handler): programs do, so it must not hang.
  for (;;) pause();
}

void sum_with_fault(int fault, On thread) {
  exiting_thread = thread;
  std::signal(fault, exit_on_one_thread);
  alarm(20);
  const int empty_file = memfd_create("empty", 0);  // Reading past its end gives SIGBUS.
  const void* pixels =
      mmap(nullptr, kBytes, fault == SIGBUS ? PROT_READ : PROT_NONE, MAP_PRIVATE, empty_file, 0);
  std::exit(sum(image(pixels, Type::u8, {kSide, kSide}), {}, {2}).ok() ? 1 : 2);
}

TEST(SignalsDeathTest, AHandlerMayExitDuringACall) {
  EXPECT_EXIT(sum_with_fault(SIGSEGV, On::caller), testing::ExitedWithCode(kHandled), "");
}

TEST(SignalsDeathTest, AFaultOnAWorkerReachesTheProgramsHandler) {
  EXPECT_EXIT(sum_with_fault(SIGSEGV, On::worker), testing::ExitedWithCode(kHandled), "");
  EXPECT_EXIT(sum_with_fault(SIGBUS, On::worker), testing::ExitedWithCode(kHandled), "");
}

}  // namespace
}  // namespace sylvite::test
