// The memory of an op that takes several steps, or a table, on either device.
#pragma once

#include <cstdlib>
#include <memory>

#include "core/kernel.h"
#include "cuda/session.h"

namespace sylvite::detail {

class Workspace {
 public:
  Workspace(const char* op, const Context& context, Device device)
      : context_(context), session_(op, context_), call_{op, context_, device} {}

  static size_t bytes_like(const ImageView& view);

  // Makes room for `bytes` of take() and image_like(), and on CUDA for `table_bytes` more. A CPU
  // allocates it. Where it passes cuda_scratch_bytes(), a caller's scratch need not have it.
  Status open(size_t bytes, size_t table_bytes = 0);
  void* take(size_t bytes);
  MutableImageView image_like(const ImageView& view);
  // Makes `table`, of whole words in host memory, the address of the same on the device.
  Status send(const void*& table, size_t bytes);

  const Call& call() const { return call_; }
  cuda::Session& session() { return session_; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  Context context_;
  cuda::Session session_;
  Call call_;
  std::unique_ptr<char, Free> memory_;
  size_t used_ = 0;
};

}  // namespace sylvite::detail
