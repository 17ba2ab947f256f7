// Makes typical calls on the emulator, and prints a Markdown table of their counts and of the time
// that issuing their instructions would take, over the time to move their bytes once.
#include <sylvite/sylvite.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/words.h"
#include "support/path_watch.h"
#include "support/placed_image.h"

namespace {

using namespace sylvite;
using test::require;

constexpr int kWidth = 1920, kHeight = 1080;

using Counts = std::map<std::string, double>;  // By the profile's column.

struct Gpu {
  double sms, hertz, bytes_per_second;
  double f64_rate;  // Warp instructions for each SM and clock.

  // An SM issues four instructions in a clock, each from another warp.
  double seconds_to_issue(const Counts& launch) const {
    const double busy_sms = std::min(sms, launch.at("grid"));
    const double warps = launch.at("grid") * static_cast<int>((launch.at("block") + 31) / 32);
    const double clocks = launch.at("issued") / std::min(4 * busy_sms, warps);
    return std::max(clocks, launch.at("f64") / (f64_rate * busy_sms)) / hertz;
  }
};
constexpr Gpu kH100 = {132, 1.755e9, 3.35e12, 4.0 / 2};
constexpr Gpu kOrinNx = {8, 0.918e9, 102e9, 4.0 / 64};

const char* const profile = std::getenv("PTX_EMULATOR_PROFILE");

// The launches since the last time. A grid or a block becomes its size.
std::vector<Counts> take_launches() {
  std::vector<Counts> launches;
  std::ifstream file(profile);
  std::string header;
  std::getline(file, header);
  for (std::string row; std::getline(file, row);) {
    Counts& launch = launches.emplace_back();
    std::istringstream names(header), cells(row);
    for (std::string name, cell;
         std::getline(names, name, ',') && std::getline(cells, cell, ',');) {
      if (name == "kernel") continue;
      std::istringstream factors(cell);
      launch[name] = 1;
      for (std::string factor; std::getline(factors, factor, 'x');) launch[name] *= stod(factor);
    }
    launch["issued"] = launch["warp_instructions"] - launch["copies"];
    launch["active"] = launch["warp_instructions"] * launch["active_lane_share"];
  }
  if (launches.empty()) throw std::runtime_error("nothing was counted: is this the emulator?");
  std::remove(profile);
  return launches;
}

// One call's device memory, all of which it must read or write once.
class Call {
 public:
  // value(x, y) gives the bits of each element.
  MutableImageView image(Type type, ImageLayout layout, auto value) {
    layout.device = Device::cpu();
    Image staged = Image::allocate(type, layout).value();
    auto* bytes = static_cast<char*>(staged.view().data());
    for (int64_t y = 0; y < layout.height; ++y) {
      for (int64_t x = 0; x < layout.width * layout.channels; ++x, bytes += size_of(type)) {
        const auto element = value(x, y);
        std::memcpy(bytes, &element, std::min<size_t>(sizeof element, size_of(type)));
      }
    }
    least_bytes_ += static_cast<double>(staged.view().row_bytes() * layout.height);
    layout.device = Device::cuda();
    const MutableImageView view =
        images_.emplace_back(Image::allocate(type, layout).value()).view();
    require(copy(staged.view(), view));
    return view;
  }
  // Random, with floats from 1 to 2.
  MutableImageView image(Type type, const ImageLayout& layout = {kWidth, kHeight}) {
    const int fraction = type == Type::f16 ? 10 : type == Type::f32 ? 23 : 32;
    const uint64_t one = type == Type::f16 ? 0x3c00 : type == Type::f32 ? 0x3f800000 : 0;
    return image(type, layout,
                 [&](int64_t, int64_t) { return one | uint64_t{random_()} >> (32 - fraction); });
  }
  MutableTensorView tensor(Type type, const TensorLayout& layout) {
    return sylvite::tensor(image(type, storage_layout(layout)).data(), type, layout);
  }

  void report(const std::string& name, const Status& status) {
    require(status);
    Counts sum;
    std::string blocks;
    for (const Counts& launch : take_launches()) {
      for (const auto& [column, count] : launch) sum[column] += count;
      sum["h100"] += kH100.seconds_to_issue(launch);
      sum["orin"] += kOrinNx.seconds_to_issue(launch);
      if (!blocks.empty()) blocks += '+';
      blocks += std::to_string(static_cast<int>(launch.at("grid")));
    }
    std::printf(
        "| %s | %s | %.0f | %.0f | %.0f | %.0f | %.1f | %.1f | %.0f | %.1f | %.1f | %.0f | %.1f "
        "|\n",
        name.c_str(), blocks.c_str(), sum["issued"] / 1e3,
        100 * sum["active"] / sum["warp_instructions"], sum["f64"] / 1e3,
        100 * sum["int64"] / sum["issued"], least_bytes_ / 1e6,
        32 * (sum["load_sectors"] + sum["store_sectors"]) / least_bytes_,
        sum["global_bytes"] / sum["global_requests"], 1e6 * sum["h100"],
        sum["h100"] * kH100.bytes_per_second / least_bytes_, 1e6 * sum["orin"],
        sum["orin"] * kOrinNx.bytes_per_second / least_bytes_);
    images_.clear();
    least_bytes_ = 0;
  }

 private:
  std::deque<Image> images_;
  double least_bytes_ = 0;
  std::mt19937 random_;
};

void count_reductions(Call& c) {
  const auto doubles = [&](int count) { return c.image(Type::f64, {count, 1}); };
  c.report("sum u8", sum_into(c.image(Type::u8), doubles(1)));
  c.report("sum f32", sum_into(c.image(Type::f32), doubles(1)));
  for (const Type type : {Type::u8, Type::f32}) {
    c.report(std::string("mean_std_dev ") + name(type),
             mean_std_dev_into(c.image(type), doubles(2)));
  }
  for (const Type type : {Type::u8, Type::f32}) {
    c.report(std::string("min_max_loc ") + name(type), min_max_loc_into(c.image(type), doubles(6)));
  }
  c.report("reduce sum u8, to row", reduce(c.image(Type::u8), c.image(Type::f32, {kWidth, 1})));
  c.report("reduce sum u8, to column", reduce(c.image(Type::u8), c.image(Type::f32, {1, kHeight}),
                                              {ReduceOp::sum, ReduceTo::column}));
  c.report("normalize min_max u8",
           normalize(c.image(Type::u8), c.image(Type::u8), {NormalizeBy::min_max, 10, 200}));
  c.report("normalize l2 f32", normalize(c.image(Type::f32), c.image(Type::f32)));
  c.report("integral u8 to s32",
           integral(c.image(Type::u8), c.image(Type::s32, {kWidth + 1, kHeight + 1})));
}

void count_remaps(Call& c) {
  const auto lens = [&](bool down) {
    return c.image(Type::f32, {kWidth, kHeight}, [=](float x, float y) {
      constexpr float kCentreX = kWidth / 2.0F, kCentreY = kHeight / 2.0F;
      const float dx = x - kCentreX, dy = y - kCentreY;
      const float scale = 1 - 1e-7F * (dx * dx + dy * dy);
      return down ? kCentreY + dy * scale : kCentreX + dx * scale;
    });
  };
  for (const int channels : {1, 3}) {
    const ImageLayout layout = {kWidth, kHeight, channels};
    c.report("remap bilinear u8 c" + std::to_string(channels),
             remap(c.image(Type::u8, layout), lens(false), lens(true), c.image(Type::u8, layout)));
  }
}

// The taps are not separable.
template <class Tap>
void count_convolve(Call& c, Type type, int side) {
  std::vector<Tap> taps(side * side);
  int total = 0;
  for (int i = 0; i < side * side; ++i) total += static_cast<int>(taps[i] = 1 + i * i % 7);
  const std::string size = std::to_string(side);
  c.report(std::string("convolve ") + name(type) + " " + size + "x" + size,
           convolve(c.image(type), image(taps.data(), {side, side}), c.image(type),
                    {.scale = type == Type::f32 ? 1 : total}));
}

void count_pool(Call& c, const std::string& label, Type type, const TensorShape& shape,
                const PoolOptions& options) {
  for (const TensorOrder order : {TensorOrder::channels_first, TensorOrder::channels_last}) {
    const TensorView src = c.tensor(type, {shape, order, 0, Device::cuda()});
    const Pool plan = Pool::plan(src, options).value();
    c.report(
        label + " " + name(type) + (order == TensorOrder::channels_first ? ", first" : ", last"),
        plan.run(src, c.tensor(type, plan.output_layout())));
  }
}

void count_gain(const std::string& name, const std::function<Status()>& call) {
  const auto seconds = [&](const char* refused) {
    const test::PathWatch watch(refused);
    require(call());
    std::pair<double, double> total;
    for (const Counts& launch : take_launches()) {
      total.first += kH100.seconds_to_issue(launch);
      total.second += kOrinNx.seconds_to_issue(launch);
    }
    return total;
  };
  const auto slow = seconds(test::PathWatch::kEveryPath), fast = seconds("");
  std::printf("| %s | %.2f | %.2f |\n", name.c_str(), slow.first / fast.first,
              slow.second / fast.second);
}

// A call or two for each fast path that CUDA has.
void count_fast_paths(Call& c) {
  std::puts(
      "| Call | The definition's time to issue over the fast path's: H100 | Orin |\n|---|--:|--:|");
  const ImageLayout frame = {kWidth, kHeight}, colour = {kWidth, kHeight, 3};
  const MutableImageView one = c.image(Type::f64, {1, 1}), two = c.image(Type::f64, {2, 1});
  const MutableImageView column = c.image(Type::f64, {1, kHeight});
  for (const Type type : {Type::u8, Type::u16, Type::s32, Type::f32}) {
    const ImageView src = c.image(type, frame);
    const std::string of = std::string(" ") + name(type);
    count_gain("abs_sum" + of, [&] { return abs_sum_into(src, one); });
    count_gain("sqr_sum" + of, [&] { return sqr_sum_into(src, one); });
    count_gain("mean_std_dev" + of, [&] { return mean_std_dev_into(src, two); });
    count_gain("reduce to a column" + of,
               [&] { return reduce(src, column, {.to = ReduceTo::column}); });
  }
  const ImageView map = c.image(Type::f32, frame), rgb = c.image(Type::u8, colour);
  const MutableImageView dst = c.image(Type::u8, colour);
  count_gain("remap u8 c3", [&] { return remap(rgb, map, map, dst); });
  const std::vector<int16_t> box(size_t{15} * 15, 1);
  for (const int side : {9, 11, 15}) {
    count_gain("convolve u8 c3, a box of " + std::to_string(side),
               [&] { return convolve(rgb, image(box.data(), {side, side}), dst, {side * side}); });
  }
  for (const TensorOrder order : {TensorOrder::channels_first, TensorOrder::channels_last}) {
    const TensorView src = c.tensor(Type::f32, {{1, 64, 56, 56}, order, 0, Device::cuda()});
    for (const auto& [window, stride] : {std::pair{3, 1}, {3, 2}, {56, 56}}) {
      const Pool plan = Pool::plan(src, {.window = window, .stride = stride}).value();
      const MutableTensorView pooled = c.tensor(Type::f32, plan.output_layout());
      count_gain("max pool by " + std::to_string(window) + ", stride " + std::to_string(stride) +
                     ", " + detail::word_for(order),
                 [&] { return plan.run(src, pooled); });
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (profile == nullptr) throw std::runtime_error("PTX_EMULATOR_PROFILE must name a spare file");
  std::remove(profile);
  Call c;
  if (argc > 1) {
    if (argc > 2 || argv[1] != std::string("--fast-paths"))
      throw std::runtime_error("the only option is --fast-paths");
    count_fast_paths(c);
    return 0;
  }
  std::puts(
      "| Call | Blocks of each launch | Warp instr., 1000s | Active lanes, % | f64, 1000s "
      "| int64, % | Least MB | Sectors over least | Bytes per request | H100 issue, µs "
      "| H100 ratio | Orin issue, µs | Orin ratio |\n"
      "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
  count_reductions(c);
  count_remaps(c);
  for (const int side : {3, 5, 9}) count_convolve<int16_t>(c, Type::u8, side);
  count_convolve<float>(c, Type::f32, 5);
  for (const Type type : {Type::f32, Type::f16}) {
    count_pool(c, "max pool", type, {4, 64, 112, 112}, {.window = 3, .stride = 2, .ceil = true});
  }
  for (const Type type : {Type::f32, Type::f16}) {
    count_pool(
        c, "average pool", type, {8, 256, 28, 28},
        {.kind = PoolKind::average, .window = 3, .stride = 1, .pad_before = 1, .pad_after = 1});
  }
  count_pool(c, "3-D max pool", Type::f32, {1, 128, 16, 56, 56}, {.window = 2});
} catch (const std::exception& error) {
  std::fprintf(stderr, "count_calls: %s\n", error.what());
  return 1;
}
