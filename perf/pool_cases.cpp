#include <cmath>
#include <map>
#include <memory>

#include "case.h"
#include "inputs.h"
#include "peers/peers.h"
#include "support/tensor.h"

namespace sylvite::perf {
namespace {

struct Layer {
  std::string name;
  int channels;
  int depth;  // 0 in 2-D.
  int side;
  PoolOptions options;
  std::string network = {};

  TensorShape shape(int batch) const {
    return depth > 0 ? TensorShape(batch, channels, depth, side, side)
                     : TensorShape(batch, channels, side, side);
  }
};

std::vector<Layer> network_layers() {
  std::vector<Layer> layers;
  const auto add = [&](const std::string& network, const PyTorchPool& windows,
                       const std::vector<std::pair<int, int>>& sizes) {
    for (const auto& [side, channels] : sizes) {
      layers.push_back({network + "_" + name_of({side, channels}), channels, 0, side,
                        pytorch_pool(PoolKind::max, windows), network});
    }
  };
  add("alexnet", {3, 2}, {{55, 96}, {27, 256}, {13, 256}});
  add("lenet5", {2, 2}, {{24, 20}, {8, 50}});
  add("googlenet", {3, 2, 0, 1, true}, {{112, 64}, {56, 192}, {28, 480}, {14, 832}});
  add("googlenet", {3, 1, 1, 1, true},
      {{28, 192}, {28, 256}, {14, 480}, {14, 512}, {14, 528}, {7, 832}});
  add("squeezenet", {3, 2, 0, 1, true}, {{111, 64}, {55, 128}, {27, 256}});
  add("yolov2", {2, 2, 0, 1, true}, {{416, 32}, {208, 64}, {104, 128}, {52, 256}, {26, 512}});
  layers.push_back({"global_average_7x1024", 1024, 0, 7, pytorch_pool(PoolKind::average, {7})});
  layers.push_back({"average_28x256", 256, 0, 28, pytorch_pool(PoolKind::average, {3, 1, 1})});
  return layers;
}

void prepare(Workload& workload, Type type, const TensorLayout& layout,
             const PoolOptions& options) {
  const ImageView input =
      workload.add_input(random_pixels(type, test::storage_shape(layout.shape, layout.order)));
  const TensorView src(input.data(), type, {layout.shape, layout.order, 0, workload.device});
  const auto plan = std::make_shared<Pool>(Pool::plan(src, options).value());
  const TensorShape shape = plan->output_layout().shape;
  const MutableTensorView dst = test::as_tensor(
      workload.add_output(type, test::storage_shape(shape, layout.order)), shape, layout.order);
  workload.call = [=](const Context& context) { test::require(plan->run(src, dst, context)); };
  add_peers(workload, PoolCall{src, options, dst});
}

void add_cases(std::vector<Case>& cases, const Layer& layer, Type type, int batch) {
  for (const TensorOrder order : {TensorOrder::channels_first, TensorOrder::channels_last}) {
    const std::string variant =
        std::string("/") + name(type) + "/" + test::name(order) + "/n" + std::to_string(batch);
    cases.push_back({"pool", "pool/" + layer.name + variant,
                     [=](Workload& workload) {
                       prepare(workload, type, {layer.shape(batch), order}, layer.options);
                     },
                     std::string(layer.depth > 0 ? "3-D " : "2-D ") + test::name(order),
                     layer.network.empty() ? "" : layer.network + variant});
  }
}

}  // namespace

std::vector<Case> pool_cases(bool full) {
  std::vector<Case> cases;
  for (const int batch : full ? std::vector{1, 4, 8} : std::vector{1}) {
    for (const Layer& layer : network_layers()) {
      for (const Type type : {Type::f32, Type::f16, Type::s8}) add_cases(cases, layer, type, batch);
    }
  }
  for (const PoolKind kind : {PoolKind::max, PoolKind::average}) {
    const std::string prefix = kind == PoolKind::max ? "max3d_" : "average3d_";
    add_cases(cases, {prefix + "64x16x112x112", 64, 16, 112, pytorch_pool(kind, {{1, 2, 2}})},
              Type::f32, 1);
    add_cases(cases, {prefix + "128x16x56x56", 128, 16, 56, pytorch_pool(kind, {2})}, Type::f32, 1);
    add_cases(cases, {prefix + "64x8x28x28", 64, 8, 28, pytorch_pool(kind, {3, 2, 1})}, Type::f32,
              1);
    add_cases(cases, {prefix + "1x256x512x512", 1, 256, 512, pytorch_pool(kind, {2})}, Type::s16,
              1);
  }
  return cases;
}

std::vector<Case> pool_cases_of_size(test::Shape size) {
  std::vector<Case> cases;
  const auto side = static_cast<int>(std::sqrt(size.width * size.height / 64)) + 7;
  const std::map<std::string, PyTorchPool> windows = {
      {"2s2", {2}},    {"3s1", {3, 1, 1}}, {"3s2", {3, 2}},      {"5s1", {5, 1}},
      {"5s2", {5, 2}}, {"5s3", {5, 3}},    {"half", {side / 2}}, {"global", {side}}};
  for (const Type type : {Type::u8, Type::s8, Type::u16, Type::s16, Type::f16, Type::f32}) {
    for (const auto& [kind_name, kind] :
         {std::pair("max", PoolKind::max), {"average", PoolKind::average}, {"l2", PoolKind::l2}}) {
      if (kind == PoolKind::l2 && !test::is_float(type)) continue;
      for (const auto& [window_name, window] : windows) {
        add_cases(cases, {kind_name + ("_" + window_name), 64, 0, side, pytorch_pool(kind, window)},
                  type, 1);
      }
      for (const char* name : {"3s1", "5s3"}) {
        const std::string small = kind_name + ("_" + std::string(name)) + "_small";
        add_cases(cases, {small, 512, 0, 14, pytorch_pool(kind, windows.at(name))}, type, 1);
      }
    }
  }
  return cases;
}

}  // namespace sylvite::perf
