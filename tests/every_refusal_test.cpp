// Each way in which a view can be wrong, for each view of each op: the status, a message that names
// the argument, and no byte written.
#include <gtest/gtest.h>

#include <map>

#include "support/backend.h"
#include "support/pixels.h"
#include "support/refusal.h"
#include "support/statistics.h"

namespace sylvite::test {
namespace {

using Views = std::map<std::string, MutableImageView>;

struct Parameter {
  std::string name;
  Type type;
  Shape shape;
};

struct Op {
  std::string name;
  std::vector<Parameter> parameters;  // The output is last.
  std::function<Status(Views&)> call;
};

MutableTensorView planes(const MutableImageView& view,
                         TensorOrder order = TensorOrder::channels_first) {
  const int64_t width = order == TensorOrder::nc4hw4 ? view.width() / 4 : view.width();
  return {view.data(),
          view.type(),
          {{1, 1, view.height(), width}, order, view.row_bytes(), view.device()}};
}

std::vector<Op> every_op() {
  constexpr Shape kSize = {8, 4};
  const Parameter src{"src", Type::u16, kSize}, dst{"dst", Type::u16, kSize},
      mask{"mask", Type::u8, kSize};
  const Parameter map_x{"map_x", Type::f32, kSize}, map_y{"map_y", Type::f32, kSize},
      sums{"dst", Type::f64, {9, 5}};
  const ImageView planned(nullptr, Type::u16, {8, 4});
  const Pixels map(Type::f32, kSize), taps(Type::s16, {3, 3});
  std::vector<Op> ops = {
      {"reduce",
       {src, {"dst", Type::f32, {8, 1}}},
       [](Views& v) { return reduce(v["src"], v["dst"]); }},
      {"normalize",
       {src, mask, {"dst", Type::f32, kSize}},
       [](Views& v) { return normalize(v["src"], v["dst"], {NormalizeBy::l2, 1, 0, v["mask"]}); }},
      {"integral", {src, sums}, [](Views& v) { return integral(v["src"], v["dst"]); }},
      {"sqr_integral", {src, sums}, [](Views& v) { return sqr_integral(v["src"], v["dst"]); }},
      {"remap",
       {src, map_x, map_y, dst},
       [](Views& v) { return remap(v["src"], v["map_x"], v["map_y"], v["dst"]); }},
      {"Remap::run",
       {src, dst},
       [=](Views& v) {
         return Remap::plan(planned, map.view(), map.view()).value().run(v["src"], v["dst"]);
       }},
      {"convolve",
       {src, {"taps", Type::s16, {3, 3}}, dst},
       [](Views& v) { return convolve(v["src"], v["taps"], v["dst"]); }},
      {"Convolve::run",
       {src, dst},
       [=](Views& v) {
         return Convolve::plan(planned, taps.view(), Type::u16).value().run(v["src"], v["dst"]);
       }},
      {"pool",
       {src, {"dst", Type::u16, {4, 2}}},
       [](Views& v) { return pool(planes(v["src"]), planes(v["dst"]), {PoolKind::max, 2}); }},
      {"Pool::run",
       {src, dst},
       [](Views& v) {
         return Pool::plan({nullptr, Type::u16, {{1, 1, 4, 8}}}, {PoolKind::max, 1})
             .value()
             .run(planes(v["src"]), planes(v["dst"]));
       }},
      {"reorder", {src, {"dst", Type::u16, {32, 4}}}, [](Views& v) {
         return reorder(planes(v["src"]), planes(v["dst"], TensorOrder::nc4hw4));
       }}};
  for (const Statistic statistic : all_statistics()) {
    Op op{name(statistic),
          {src, mask, {"out", Type::f64, {value_count(statistic, 1), 1}}},
          [=](Views& v) {
            return compute_into(statistic, {v["src"], v["other"], v["mask"]}, v["out"], {});
          }};
    if (takes_other(statistic))
      op.parameters.insert(op.parameters.begin(), {"other", Type::u16, kSize});
    ops.push_back(op);
  }
  return ops;
}

class EveryRefusal : public testing::Test {
 protected:
  void SetUp() override {
    if (!SYLVITE_CPU) GTEST_SKIP() << "no CPU kernels";
  }

  // `spoil` is given a good view of one parameter, and all the views.
  void expect_refused(
      const Op& op, const Parameter& spoilt, StatusCode code, const std::string& cause,
      const std::function<MutableImageView(const MutableImageView&, Views&)>& spoil) {
    SCOPED_TRACE(op.name + ", " + spoilt.name);
    std::vector<double> memory(1024, 1.5);
    Views views;
    double* next = memory.data();
    for (const auto& [name, type, shape] : op.parameters)
      views[name] = image(next += 128, type, {shape.width, shape.height});
    views[spoilt.name] = spoil(views[spoilt.name], views);
    const Status status = op.call(views);
    EXPECT_TRUE(refused(status, code, cause.c_str()));
    EXPECT_TRUE(refused(status, code, spoilt.name.c_str()));
    EXPECT_EQ(memory, std::vector<double>(1024, 1.5));
  }

  void expect_layout_refused(const Op& op, const Parameter& spoilt, StatusCode code,
                             const std::string& cause,
                             const std::function<void(ImageLayout&)>& change) {
    expect_refused(op, spoilt, code, cause, [&](const MutableImageView& view, Views&) {
      ImageLayout layout = view.layout();
      change(layout);
      return image(view.data(), view.type(), layout);
    });
  }
};

constexpr StatusCode kInvalid = StatusCode::invalid_argument,
                     kUnsupported = StatusCode::unsupported;

TEST_F(EveryRefusal, OfAPointerAPitchOrASize) {
  for (const Op& op : every_op()) {
    for (const Parameter& parameter : op.parameters) {
      expect_refused(op, parameter, kInvalid, "null pointer",
                     [](const MutableImageView& view, Views&) {
                       return MutableImageView(nullptr, view.type(), view.layout());
                     });
      expect_layout_refused(op, parameter, kInvalid, "shorter than its rows",
                            [](ImageLayout& l) { l.row_bytes = 1; });
      expect_layout_refused(op, parameter, kUnsupported, "negative pitch",
                            [](ImageLayout& l) { l.row_bytes = -l.row_bytes; });
      expect_layout_refused(op, parameter, kInvalid, "2^31-1",
                            [](ImageLayout& l) { l.row_bytes = int64_t{1} << 31; });
      for (const int64_t side : {int64_t{-4}, int64_t{1} << 16, int64_t{1} << 32, INT64_MAX}) {
        expect_layout_refused(op, parameter, kInvalid, " is ",
                              [&](ImageLayout& l) { l = {side, side}; });
      }
      if (parameter.type == Type::u8) continue;
      expect_layout_refused(op, parameter, kUnsupported, "not a whole number",
                            [](ImageLayout& l) { l.row_bytes = l.row_bytes + 1; });
      expect_refused(op, parameter, kInvalid, "not aligned",
                     [](const MutableImageView& view, Views&) {
                       return MutableImageView(static_cast<char*>(view.data()) + 1, view.type(),
                                               view.layout());
                     });
    }
  }
}

TEST_F(EveryRefusal, OfAViewThatDoesNotMatchTheSource) {
  for (const Op& op : every_op()) {
    for (const Parameter& parameter : op.parameters) {
      if (parameter.name == "src") continue;
      expect_layout_refused(op, parameter, kInvalid,
                            parameter.name == "taps" ? "host memory" : "CUDA device 1",
                            [](ImageLayout& l) { l.device = Device::cuda(1); });
      const bool chooses_type =
          parameter.name == "dst" && (parameter.type != Type::u16 || op.name == "convolve");
      expect_refused(op, parameter, chooses_type ? kUnsupported : kInvalid, "s8",
                     [](const MutableImageView& view, Views&) {
                       return MutableImageView(view.data(), Type::s8,
                                               {view.width(), view.height()});
                     });
      if (parameter.name != "taps")
        expect_layout_refused(op, parameter, kInvalid, "",
                              [](ImageLayout& l) { l.height = l.height + 1; });
    }
  }
}

TEST_F(EveryRefusal, OfAnOutputThatOverlapsAnInput) {
  for (const Op& op : every_op()) {
    for (size_t i = 0; i + 1 < op.parameters.size(); ++i) {
      const std::string& input = op.parameters[i].name;
      expect_refused(op, op.parameters.back(), kInvalid, "overlaps " + input,
                     [&](const MutableImageView& view, Views& views) {
                       return MutableImageView(static_cast<char*>(views[input].data()) + 8,
                                               view.type(), view.layout());
                     });
    }
  }
}

}  // namespace
}  // namespace sylvite::test
