// Zeros that take no memory until they are written.
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace sylvite::test {

class ZeroPages {
 public:
  explicit ZeroPages(size_t bytes)
      : bytes_(bytes),
        memory_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (memory_ == MAP_FAILED) throw std::bad_alloc();
  }
  ZeroPages(const ZeroPages&) = delete;
  ZeroPages& operator=(const ZeroPages&) = delete;
  ~ZeroPages() { munmap(memory_, bytes_); }

  template <class T = uint8_t>
  T* as() const {
    return static_cast<T*>(memory_);
  }

 private:
  size_t bytes_;
  void* memory_;
};

}  // namespace sylvite::test
