#include <cmath>
#include <map>
#include <memory>
#include <sstream>

#include "ladders.h"
#include "peers/peers.h"
#include "support/tensor.h"
#include "sweep.h"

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

// `input` is the image that stores the tensor.
void prepare(Workload& workload, const Input& input, const TensorLayout& layout,
             const PoolOptions& options) {
  const Type type = input.type;
  const ImageView stored = workload.add_input(input);
  const TensorView src(stored.data(), type,
                       {layout.shape, layout.order, stored.row_bytes(), workload.device});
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
                       const TensorShape shape = layer.shape(batch);
                       prepare(workload, {type, test::storage_shape(shape, order)}, {shape, order},
                               layer.options);
                     },
                     std::string(layer.depth > 0 ? "3-D " : "2-D ") + test::name(order),
                     layer.network.empty() ? "" : layer.network + variant});
  }
}

// Such as "max/3s2p1": the window, stride, padding and dilation, which are alike on every axis.
std::string windows_name(const PoolOptions& options) {
  const auto part = [](const char* letter, int64_t value, int64_t usual) {
    return value == usual ? "" : letter + std::to_string(value);
  };
  return detail::word_for(options.kind) + ("/" + std::to_string(options.window[0])) +
         part("s", options.stride[0], 0) + part("p", options.pad_before[0], 0) +
         part("d", options.dilation[0], 1);
}

PyTorchPool draw_layer_windows(test::Dice& dice, int side) {
  if (side <= 32 && dice.one_in(4)) return {side, side};
  const int window = std::min(dice.weighted<int>({{4, 2}, {4, 3}, {2, dice.between(4, 13)}}), side);
  const int stride = dice.weighted<int>({{5, 2}, {2, 1}, {2, window}, {1, dice.between(3, 5)}});
  const int padding = dice.one_in(2) ? (window - 1) / 2 : 0;
  return {window, stride, padding, 2 * window <= side && dice.one_in(20) ? 2 : 1};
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

std::vector<Case> wide_pool_cases() {
  std::vector<Case> cases;
  for (const PoolKind kind : {PoolKind::max, PoolKind::average}) {
    for (const int window : {200, 500}) {
      const PoolOptions options = pytorch_pool(kind, {window});
      for (const Type type : {Type::u8, Type::f32})
        add_cases(cases, {windows_name(options), 1, 0, 1024, options}, type, 1);
    }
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

std::vector<Ladder> pool_ladders() {
  std::vector<Ladder> ladders;
  for (const Type type : {Type::u8, Type::f32}) {
    for (const PoolKind kind : {PoolKind::max, PoolKind::average}) {
      const auto rung = [&](int window, int stride, int channels, int side) {
        const PoolOptions options = pytorch_pool(kind, {window, stride});
        const std::string name = windows_name(options) + "/" + name_of({side, channels});
        std::vector<Case> in_each_order;
        add_cases(in_each_order, {name, channels, 0, side, options}, type, 1);
        return Rung{in_each_order.back(), int64_t{window} * window};
      };
      const auto add = [&](const char* axis, int first, int last, const auto& rung_of) {
        ladders.push_back(ladder_of(axis, first, last, 1, rung_of));
      };
      for (const int channels : {1, 3, 64}) {
        const int side = channels == 64 ? 80 : 400;
        add("window", 2, 40, [&](int window) { return rung(window, 1, channels, side); });
        add("window", 2, 40, [&](int window) { return rung(window, 2, channels, side); });
        add("window", 2, 40, [&](int window) { return rung(window, window, channels, side); });
        add("stride", 1, 8, [&](int stride) { return rung(3, stride, channels, side); });
        add("width", 8, 70, [&](int width) { return rung(3, 2, channels, width); });
      }
      for (const auto& windows : {std::pair(2, 2), {3, 1}, {3, 2}, {5, 3}}) {
        add("channels", 1, 70,
            [&](int channels) { return rung(windows.first, windows.second, channels, 80); });
      }
    }
  }
  return ladders;
}

// Binning, or a maximum or mean about each pixel.
Case draw_image_pool(test::Dice& dice) {
  Input input = draw_input(dice, draw_type(dice, {Type::u8, Type::u16, Type::s16, Type::f32}), 4);
  const bool bins = dice.one_in(2);
  const int window = bins ? dice.weighted<int>({{5, 2}, {2, 4}, {3, dice.between(3, 16)}})
                          : draw_by_octave(dice, 2, 31) | 1;
  const PoolKind kind = bins != dice.one_in(5) ? PoolKind::average : PoolKind::max;
  const PoolOptions options =
      pytorch_pool(kind, {window, bins ? window : 1, bins ? 0 : window / 2});
  if (!bins) limit_work(input, int64_t{window} * window);
  const auto [width, height, channels] = input.shape;
  const TensorLayout layout{{1, channels, height, width}, TensorOrder::channels_last};
  return {"pool",
          "pool/image/" + windows_name(options) + "/" + name(input.type) + "/c" +
              std::to_string(channels) + "/" + input.size_name(),
          [=](Workload& workload) { prepare(workload, input, layout, options); }};
}

Case draw_layer_pool(test::Dice& dice) {
  const Type type =
      dice.weighted<Type>({{10, Type::f32}, {3, Type::f16}, {4, Type::s8}, {3, Type::u8}});
  const int depth = dice.one_in(7) ? dice.between(13, 32) : 0;
  const int side = draw_by_octave(dice, 7, depth > 0 ? 64 : 224);
  // Networks trade size for channels, which mostly come in eights.
  const int most_channels = std::max(16384 / side / std::max(depth / 4, 1), 16);
  const int any_channels = draw_by_octave(dice, most_channels / 16, most_channels);
  const int channels = dice.one_in(4) ? any_channels : (any_channels + 7) / 8 * 8;
  const int batch = dice.weighted<int>({{7, 1}, {3, dice.between(2, 8)}});
  const auto kind = dice.weighted<PoolKind>(
      {{12, PoolKind::max}, {7, PoolKind::average}, {test::is_float(type) ? 1 : 0, PoolKind::l2}});
  const PoolOptions options =
      pytorch_pool(kind, draw_layer_windows(dice, depth > 0 ? std::min(side, depth) : side));
  const TensorLayout layout{Layer{"", channels, depth, side, options}.shape(batch),
                            dice.weighted<TensorOrder>({{9, TensorOrder::channels_first},
                                                        {10, TensorOrder::channels_last},
                                                        {1, TensorOrder::nc4hw4}})};
  const Input input{type, test::storage_shape(layout.shape, layout.order), Content::photograph};
  std::ostringstream label;
  label << "pool/layer/" << windows_name(options) << "/" << name(type) << "/"
        << test::name(layout.order) << "/" << layout.shape;
  return {"pool", label.str(),
          [=](Workload& workload) { prepare(workload, input, layout, options); }};
}

}  // namespace sylvite::perf
