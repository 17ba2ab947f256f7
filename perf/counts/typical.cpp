#include "counts/typical.h"

#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

using test::Shape;
using Caller = std::function<Status(const ImageView&, const MutableImageView&, const Context&)>;

constexpr Shape kFrame = {1920, 1080};

Case typical(const std::string& name, const Input& input, Type result, Shape size,
             const Caller& call) {
  return {"typical", name, [=](Workload& w) {
            w.call = [=, src = w.add_input(input), dst = w.add_output(result, size)](
                         const Context& context) { test::require(call(src, dst, context)); };
          }};
}

void add_reductions(std::vector<Case>& cases) {
  for (const Type type : {Type::u8, Type::f32}) {
    const auto add = [&](const std::string& op, int values, auto into) {
      cases.push_back(
          typical(op + " " + name(type), {type, kFrame}, Type::f64, {values, 1},
                  [=](auto src, auto out, auto context) { return into(src, out, {}, context); }));
    };
    add("sum", 1, sum_into);
    add("mean_std_dev", 2, mean_std_dev_into);
    add("min_max_loc", 6, min_max_loc_into);
    add("l2 norm", 1, norm_into);
    for (const ReduceTo to : {ReduceTo::row, ReduceTo::column}) {
      cases.push_back(typical(
          std::string("reduce sum ") + name(type) + ", to " + detail::word_for(to), {type, kFrame},
          Type::f32, to == ReduceTo::row ? Shape{kFrame.width, 1} : Shape{1, kFrame.height},
          [=](auto src, auto dst, auto context) {
            return reduce(src, dst, {ReduceOp::sum, to}, context);
          }));
    }
    const NormalizeOptions options =
        type == Type::u8 ? NormalizeOptions{NormalizeBy::min_max, 10, 200} : NormalizeOptions{};
    cases.push_back(typical(
        std::string("normalize ") + detail::word_for(options.norm) + " " + name(type),
        {type, kFrame}, type, kFrame,
        [=](auto src, auto dst, auto context) { return normalize(src, dst, options, context); }));
  }
  cases.push_back(
      typical("sum u8, one byte off", {Type::u8, kFrame, Content::random, 1}, Type::f64, {1, 1},
              [](auto src, auto out, auto context) { return sum_into(src, out, {}, context); }));
  for (const Shape size : {kFrame, Shape{5, 70001}}) {
    cases.push_back(typical("integral u8 to s32, " + name_of(size), {Type::u8, size}, Type::s32,
                            {size.width + 1, size.height + 1}, integral));
  }
}

Case remap_case(int channels) {
  const Shape size{kFrame.width, kFrame.height, channels};
  return {"typical", "remap bilinear u8 c" + std::to_string(channels), [=](Workload& w) {
            w.call = [src = w.add_input(Input{Type::u8, size}),
                      x = w.add_input(lens_map(kFrame, 0)), y = w.add_input(lens_map(kFrame, 1)),
                      dst = w.add_output(Type::u8, size)](const Context& context) {
              test::require(remap(src, x, y, dst, {}, context));
            };
          }};
}

// The taps are not separable.
Case convolve_case(Type type, int side) {
  const test::Pixels taps = test::Pixels::from(type == Type::u8 ? Type::s16 : type, {side, side},
                                               [](int64_t i) { return 1 + i * i % 7; });
  int64_t total = 0;
  for (int64_t i = 0; i < taps.size(); ++i) total += static_cast<int64_t>(taps[i]);
  return typical(std::string("convolve ") + name(type) + " " + name_of({side, side}),
                 {type, kFrame}, type, kFrame, [=](auto src, auto dst, auto context) {
                   return convolve(src, taps.view(), dst, {type == Type::u8 ? total : 1}, context);
                 });
}

void add_pools(std::vector<Case>& cases, const std::string& label, Type type,
               const TensorShape& shape, const PoolOptions& options) {
  for (const TensorOrder order : {TensorOrder::channels_first, TensorOrder::channels_last}) {
    const TensorLayout from{shape, order, 0, Device::cuda()};
    const TensorLayout to = Pool::plan({nullptr, type, from}, options)->output_layout();
    const ImageLayout in = storage_layout(from), out = storage_layout(to);
    cases.push_back(typical(
        label + " " + name(type) + (order == TensorOrder::channels_first ? ", first" : ", last"),
        {type, {in.width, in.height}}, type, {out.width, out.height},
        [=](auto src, auto dst, auto context) {
          return pool({src.data(), type, from}, {dst.data(), type, to}, options, context);
        }));
  }
}

}  // namespace

std::vector<Case> typical_cases() {
  std::vector<Case> cases;
  add_reductions(cases);
  for (const int channels : {1, 3}) cases.push_back(remap_case(channels));
  for (const int side : {3, 5, 9}) cases.push_back(convolve_case(Type::u8, side));
  cases.push_back(convolve_case(Type::f32, 5));
  for (const Type type : {Type::f32, Type::f16}) {
    add_pools(cases, "max pool", type, {4, 64, 112, 112},
              {PoolKind::max, 3, 2, 1, Padding::given, 0, 0, true});
    add_pools(cases, "average pool", type, {8, 256, 28, 28},
              {PoolKind::average, 3, 1, 1, Padding::given, 1, 1});
  }
  add_pools(cases, "3-D max pool", Type::f32, {1, 128, 16, 56, 56}, {PoolKind::max, 2});
  add_pools(cases, "global average pool", Type::f32, {8, 2048, 7, 7},
            {PoolKind::average, kWholeAxis});
  return cases;
}

}  // namespace sylvite::perf
