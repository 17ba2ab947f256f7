// Memory between two inaccessible pages, and against one of them.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

namespace sylvite::test {

class GuardedMemory {
 public:
  GuardedMemory(size_t bytes, bool starts_at_page) {
    const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t usable = (bytes + page - 1) / page * page;
    mapping_bytes_ = usable + 2 * page;
    mapping_ = mmap(nullptr, mapping_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<uint8_t*>(mapping_) + page;
    if (mprotect(data_, usable, PROT_READ | PROT_WRITE) != 0) {
      munmap(mapping_, mapping_bytes_);
      throw std::bad_alloc();
    }
    if (!starts_at_page) data_ += usable - bytes;
  }
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory() { munmap(mapping_, mapping_bytes_); }

  uint8_t* data() const { return data_; }

 private:
  void* mapping_;
  size_t mapping_bytes_;
  uint8_t* data_;
};

}  // namespace sylvite::test
