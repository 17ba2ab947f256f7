// oneDNN's pooling for inference, with its primitive and scratchpad made beforehand.

#include <map>
#include <oneapi/dnnl/dnnl.hpp>

#include "peers/agreement.h"
#include "peers/peers.h"

// GCC's omp.h is not one that clang-tidy can read.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int threads);

namespace sylvite::perf {
namespace {

using dnnl::memory;

const std::map<Type, memory::data_type> kTypes = {{Type::u8, memory::data_type::u8},
                                                  {Type::s8, memory::data_type::s8},
                                                  {Type::f16, memory::data_type::f16},
                                                  {Type::f32, memory::data_type::f32}};

memory::dims extents_of(const TensorShape& shape) {
  if (shape.spatial_axes() == 2)
    return {shape.batch(), shape.channels(), shape.height(), shape.width()};
  return {shape.batch(), shape.channels(), shape.depth(), shape.height(), shape.width()};
}

memory::desc describe(const TensorView& view) {
  using Tag = memory::format_tag;
  const bool deep = view.shape().spatial_axes() == 3;
  const Tag first = deep ? Tag::ncdhw : Tag::nchw;
  const Tag last = deep ? Tag::ndhwc : Tag::nhwc;
  return {extents_of(view.shape()), kTypes.at(view.type()),
          view.order() == TensorOrder::channels_first ? first : last};
}

// Empty where oneDNN has no such pooling on this processor. Padding after stands in for `ceil`.
dnnl::pooling_forward::primitive_desc describe(const dnnl::engine& engine, const PoolCall& call) {
  const memory::dims from = extents_of(call.src.shape());
  const memory::dims to = extents_of(call.ours.shape());
  const PoolOptions& options = call.options;
  memory::dims window, stride, gaps, before, after;
  for (int axis = 0; axis < call.src.shape().spatial_axes(); ++axis) {
    window.push_back(options.window[axis]);
    stride.push_back(options.stride.size() > 0 ? options.stride[axis] : window[axis]);
    gaps.push_back(options.dilation[axis] - 1);
    const int64_t span = (window[axis] - 1) * options.dilation[axis] + 1;
    before.push_back(options.pad_before[axis]);
    after.push_back(std::max<int64_t>(
        (to[axis + 2] - 1) * stride[axis] + span - before[axis] - from[axis + 2], 0));
  }
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return {engine,
          dnnl::prop_kind::forward_inference,
          options.kind == PoolKind::max ? dnnl::algorithm::pooling_max
                                        : dnnl::algorithm::pooling_avg_include_padding,
          describe(call.src),
          describe(call.ours),
          stride,
          window,
          gaps,
          before,
          after,
          attributes,
          true};
}

// A primitive is made for a thread count, so there is one for each.
struct Prepared {
  dnnl::pooling_forward primitive;
  std::unordered_map<int, memory> arguments;
};

void add_pool(Workload& workload, const PoolCall& call) {
  static const dnnl::engine kEngine(dnnl::engine::kind::cpu, 0);
  static const dnnl::stream kStream(kEngine);
  if (kTypes.count(call.src.type()) == 0 || call.options.kind == PoolKind::l2 ||
      call.src.order() == TensorOrder::nc4hw4 || !is_dense(call.src.storage()))
    return;
  const auto chosen = describe(kEngine, call);
  if (!chosen) return;
  const bool is_reference = std::string(chosen.impl_info_str()).rfind("ref", 0) == 0;
  const MutableImageView theirs = workload.allocate_like(call.ours.storage());
  const auto run = [=, by_threads = std::map<int, Prepared>()]() mutable {
    Prepared& ready = by_threads[omp_get_max_threads()];
    if (!ready.primitive) {
      const auto pooling = describe(kEngine, call);
      ready = {pooling,
               {{DNNL_ARG_SRC, {pooling.src_desc(), kEngine, const_cast<void*>(call.src.data())}},
                {DNNL_ARG_DST, {pooling.dst_desc(), kEngine, theirs.data()}},
                {DNNL_ARG_SCRATCHPAD, {pooling.scratchpad_desc(), kEngine}}}};
    }
    ready.primitive.execute(kStream, ready.arguments);
  };
  const double error = call.options.kind == PoolKind::max ? 0 : 1;
  workload.peers.push_back({is_reference ? kReferencePeer : "onednn", run,
                            [=] { require_close(call.ours.storage(), theirs, error); }});
}

const PeerFor<PoolCall> kPool(add_pool);
const PeerLibrary kOneDnn(
    [] {
      const dnnl_version_t& version = *dnnl_version();
      return "oneDNN " + std::to_string(version.major) + "." + std::to_string(version.minor);
    },
    [](const Context& context) { omp_set_num_threads(context.threads); });

}  // namespace
}  // namespace sylvite::perf
