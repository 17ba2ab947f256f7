#include "cuda/session.h"

#include "core/failure.h"

size_t sylvite::cuda_scratch_bytes() {
  return size_t{4} << 20;
}

namespace sylvite::detail::cuda {

Status Session::open(Device device, size_t scratch_bytes) {
  if (context_.scratch != nullptr && context_.scratch_bytes < scratch_bytes) {
    return failure(StatusCode::invalid_argument, "%s: context.scratch has %zu bytes, but needs %zu",
                   op_, context_.scratch_bytes, scratch_bytes);
  }
  SYLVITE_TRY(scope_.enter(op_, device));
  scratch_ = reinterpret_cast<Address>(context_.scratch);
  if (scratch_ == 0 && scratch_bytes > 0) {
    const Result<Slab*> slab =
        borrow_slab(op_, scope_.context_id(), context_.stream, scratch_bytes);
    if (!slab.ok()) return slab.status();
    slab_ = slab.value();
    scratch_ = slab_->address;
  }
  scratch_end_ = scratch_ + scratch_bytes;
  return {};
}

Session::~Session() {
  if (slab_ != nullptr) return_slab(slab_, context_.stream);
}

Address Session::take_scratch(size_t bytes) {
  const Address taken = scratch_;
  scratch_ += (bytes + 15) / 16 * 16;
  if (scratch_ > scratch_end_ && status_.ok()) {
    status_ = failure(StatusCode::out_of_memory, "%s: a kernel outgrew the op's scratch", op_);
  }
  return taken;
}

int Session::attribute(Attribute which) {
  int value = 1;
  if (status_.ok()) {
    status_ =
        check(op_, "describe the device",
              driver().device_get_attribute(&value, static_cast<int>(which), scope_.device()));
  }
  return value;
}

void Session::launch(const char* function, const LaunchShape& shape, void** arguments) {
  const auto& [blocks, threads, shared_bytes] = shape;
  if (!status_.ok() || blocks[0] == 0 || blocks[1] == 0 || blocks[2] == 0) return;
  const Result<Function> found = find_function(op_, code_, scope_.context_id(), function);
  status_ = found.status();
  if (!found.ok() || context_.warm_up) return;
  const LaunchAttribute early{LaunchAttribute::kMayStartEarly, {1}};
  const LaunchConfig config{blocks, threads, shared_bytes, context_.stream, &early, 1};
  status_ =
      check(op_, "launch the kernel",
            found->starts_early ? driver().launch_with(&config, found->handle, arguments, nullptr)
                                : driver().launch(found->handle, blocks[0], blocks[1], blocks[2],
                                                  threads[0], threads[1], threads[2], shared_bytes,
                                                  context_.stream, arguments, nullptr));
}

Status Session::download(void* host, Address device, size_t bytes) {
  if (context_.warm_up) return {};
  SYLVITE_TRY(
      check(op_, "fetch the result", driver().copy_to_host(host, device, bytes, context_.stream)));
  return wait();
}

Status Session::wait() {
  return check(op_, "finish the stream's work", driver().stream_wait(context_.stream));
}

}  // namespace sylvite::detail::cuda
