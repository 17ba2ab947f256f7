// A table reaches the device as the arguments of a launch. A graph keeps those, where a copy would
// read the host's memory again at each replay.
#include <algorithm>
#include <cstring>

#include "cuda/session.h"

namespace sylvite::detail::cuda {
namespace {

constexpr size_t kBytesInLaunch = 2048;
constexpr const char* kName = "upload";
// Each thread copies one word.
constexpr const char* kPtx = R"(.version 6.0
.target sm_70
.address_size 64
.visible .entry upload(.param .u64 to, .param .align 4 .b8 words[2048]) {
  .reg .b32 %thread, %word;
  .reg .b64 %offset, %address;
  mov.u32 %thread, %tid.x;
  mul.wide.u32 %offset, %thread, 4;
  mov.u64 %address, words;
  add.u64 %address, %address, %offset;
  ld.param.b32 %word, [%address];
  ld.param.u64 %address, [to];
  add.u64 %address, %address, %offset;
  st.global.b32 [%address], %word;
  ret;
}
)";

void* loaded_code = nullptr;

}  // namespace

Status Session::upload(Address device, const void* host, size_t bytes) {
  use({&loaded_code, kPtx});
  for (size_t done = 0; done < bytes; done += kBytesInLaunch) {
    const size_t count = std::min(bytes - done, kBytesInLaunch);
    std::array<char, kBytesInLaunch> words = {};
    std::memcpy(words.data(), static_cast<const char*>(host) + done, count);
    Address to = device + done;
    std::array<void*, 2> arguments = {&to, words.data()};
    launch(kName, {{1, 1, 1}, {static_cast<int>(count / 4), 1, 1}, 0}, arguments.data());
  }
  return status_;
}

}  // namespace sylvite::detail::cuda
