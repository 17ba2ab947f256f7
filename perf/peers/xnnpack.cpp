// XNNPACK's pooling of tensors whose channels are last, with each operator set up beforehand.
#include <xnnpack.h>

#include <map>
#include <memory>

#include "peers/agreement.h"
#include "peers/peers.h"
#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

void require_ok(xnn_status status) {
  if (status != xnn_status_success)
    throw std::runtime_error("XNNPACK failed with status " + std::to_string(status));
}

// Null for one thread.
pthreadpool_t threads_now() {
  static std::map<int, pthreadpool_t> pools = {{1, nullptr}};
  const int threads = peers_context().threads;
  if (pools.count(threads) == 0) pools[threads] = pthreadpool_create(threads);
  return pools[threads];
}

// The cases' windows are square. Padding after stands in for `ceil`.
struct Windows {
  explicit Windows(const PoolCall& call)
      : side(call.options.window[0]),
        stride(call.options.stride.size() > 0 ? call.options.stride[0] : side),
        dilation(call.options.dilation[0]),
        before(call.options.pad_before[0]),
        right(after(call.src.shape().width(), call.ours.shape().width())),
        below(after(call.src.shape().height(), call.ours.shape().height())) {}

  uint32_t after(int64_t size, int64_t outputs) const {
    const int64_t reach = (outputs - 1) * stride + int64_t{side - 1} * dilation + 1;
    return std::max<int64_t>(reach - before - size, 0);
  }

  uint32_t side, stride, dilation, before, right, below;
};

// Null where it has no such pooling on this processor. Its averages do not count the padding.
xnn_operator_t set_up(const PoolCall& call, void* dst) {
  const TensorShape& shape = call.src.shape();
  const auto channels = static_cast<size_t>(shape.channels());
  const Windows w(call);
  xnn_operator_t made = nullptr;
  const auto in_windows = [&](auto setup, auto element) {
    using T = decltype(element);
    if (made == nullptr) return;
    require_ok(setup(made, shape.batch(), shape.height(), shape.width(),
                     static_cast<const T*>(call.src.data()), static_cast<T*>(dst), threads_now()));
  };
  const auto maximum = [&](auto create, auto setup, auto element, auto least, auto most) {
    create(w.before, w.right, w.below, w.before, w.side, w.side, w.stride, w.stride, w.dilation,
           w.dilation, channels, channels, channels, least, most, 0, &made);
    in_windows(setup, element);
  };
  const auto global = [&](auto create, auto setup, auto element, auto... numbers) {
    using T = decltype(element);
    create(channels, channels, channels, numbers..., 0, &made);
    if (made == nullptr) return;
    require_ok(setup(made, shape.batch(), shape.height() * shape.width(),
                     static_cast<const T*>(call.src.data()), static_cast<T*>(dst), threads_now()));
  };
  const Type type = call.src.type();
  const bool is_unpadded = w.before == 0 && w.right == 0 && w.below == 0 && w.dilation == 1;
#define SYLVITE_XNN(name) xnn_create_##name, xnn_setup_##name
  if (call.options.kind == PoolKind::max) {
    if (type == Type::u8) maximum(SYLVITE_XNN(max_pooling2d_nhwc_u8), uint8_t{}, 0, 255);
    if (type == Type::s8) maximum(SYLVITE_XNN(max_pooling2d_nhwc_s8), int8_t{}, -128, 127);
    if (type == Type::f16)
      maximum(SYLVITE_XNN(max_pooling2d_nhwc_f16), uint16_t{}, -HUGE_VALF, HUGE_VALF);
    if (type == Type::f32)
      maximum(SYLVITE_XNN(max_pooling2d_nhwc_f32), 0.0F, -HUGE_VALF, HUGE_VALF);
  } else if (is_unpadded && w.side == shape.width() && w.side == shape.height()) {
    if (type == Type::u8)
      global(SYLVITE_XNN(global_average_pooling_nwc_qu8), uint8_t{}, 0, 1.0F, 0, 1.0F, 0, 255);
    if (type == Type::s8)
      global(SYLVITE_XNN(global_average_pooling_nwc_qs8), int8_t{}, 0, 1.0F, 0, 1.0F, -128, 127);
    if (type == Type::f32)
      global(SYLVITE_XNN(global_average_pooling_nwc_f32), 0.0F, -HUGE_VALF, HUGE_VALF);
  } else if (is_unpadded && type == Type::u8) {
    xnn_create_average_pooling2d_nhwc_qu8(0, 0, 0, 0, w.side, w.side, w.stride, w.stride, channels,
                                          channels, channels, 0, 1, 0, 1, 0, 255, 0, &made);
    in_windows(xnn_setup_average_pooling2d_nhwc_qu8, uint8_t{});
  }
  return made;
}

// It holds a pointer for each cell of each window, which for an image's few channels is no rival.
void add_pool(Workload& workload, const PoolCall& call) {
  const TensorShape& shape = call.src.shape();
  if (call.src.order() != TensorOrder::channels_last || shape.spatial_axes() != 2 ||
      shape.channels() <= 4 || call.options.kind == PoolKind::l2 || !is_dense(call.src.storage()))
    return;
  require_ok(xnn_initialize(nullptr));
  // It may read a little past the source's end.
  const ImageView stored = call.src.storage();
  const MutableImageView padded =
      workload
          .allocate(stored.type(), {stored.width(), stored.height() + XNN_EXTRA_BYTES,
                                    static_cast<int>(stored.channels())})
          .region({0, 0, stored.width(), stored.height()});
  test::require(copy(stored, padded));
  const PoolCall own{
      {padded.data(), stored.type(), {shape, call.src.order()}}, call.options, call.ours};
  const MutableImageView theirs = workload.allocate_like(call.ours.storage());
  using Operator = std::shared_ptr<xnn_operator>;
  if (!Operator(set_up(own, theirs.data()), xnn_delete_operator)) return;
  const auto run = [=, by_threads = std::map<int, Operator>()]() mutable {
    Operator& ready = by_threads[peers_context().threads];
    if (!ready) ready.reset(set_up(own, theirs.data()), xnn_delete_operator);
    require_ok(xnn_run_operator(ready.get(), threads_now()));
  };
  const double error = call.options.kind == PoolKind::max ? 0 : 1;
  workload.peers.push_back(
      {"xnnpack", run, [=] { require_close(call.ours.storage(), theirs, error); }});
}

const PeerFor<PoolCall> kPool(add_pool);
const PeerLibrary kXnnpack([] { return std::string("XNNPACK"); }, [](const Context&) {});

}  // namespace
}  // namespace sylvite::perf
