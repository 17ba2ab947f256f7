// Each way in which a view can be wrong, for each view of each op: the status, a message that names
// the argument, and no byte written.
#include <gtest/gtest.h>

#include <map>

#include "descriptors.h"
#include "support/backend.h"
#include "support/pixels.h"
#include "support/pointwise_job.h"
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
  const detail::OpDescriptor* described = nullptr;  // Null for a plan.
};

MutableTensorView planes(const MutableImageView& view,
                         TensorOrder order = TensorOrder::channels_first) {
  const int64_t width = order == TensorOrder::nc4hw4 ? view.width() / 4 : view.width();
  return {view.data(),
          view.type(),
          {{1, 1, view.height(), width}, order, view.row_bytes(), view.device()}};
}

using detail::Input;
using detail::OpDescriptor;
using detail::Output;
using Caller = std::function<Status(Views&)>;

constexpr Shape kSize = {8, 4}, kColours = {8, 4, 3}, kNv12 = {8, 6};

// How to call each op that is not a statistic or pointwise, and each plan, by name.
std::map<std::string, Caller> callers() {
  const ImageView planned(nullptr, Type::u16, {8, 4});
  const Pixels map(Type::f32, kSize), taps(Type::s16, {3, 3});
  return {
      {"reduce", [](Views& v) { return reduce(v["src"], v["dst"]); }},
      {"normalize",
       [](Views& v) { return normalize(v["src"], v["dst"], {NormalizeBy::l2, 1, 0, v["mask"]}); }},
      {"integral", [](Views& v) { return integral(v["src"], v["dst"]); }},
      {"sqr_integral", [](Views& v) { return sqr_integral(v["src"], v["dst"]); }},
      {"remap", [](Views& v) { return remap(v["src"], v["map_x"], v["map_y"], v["dst"]); }},
      {"convolve", [](Views& v) { return convolve(v["src"], v["taps"], v["dst"]); }},
      {"pool",
       [](Views& v) { return pool(planes(v["src"]), planes(v["dst"]), {PoolKind::max, 1}); }},
      {"reorder",
       [](Views& v) { return reorder(planes(v["src"]), planes(v["dst"], TensorOrder::nc4hw4)); }},
      {"resize", [](Views& v) { return resize(v["src"], v["dst"]); }},
      {"warp_affine",
       [](Views& v) { return warp_affine(v["src"], {{1, 0, 0}, {0, 1, 0}}, v["dst"]); }},
      {"warp_perspective",
       [](Views& v) {
         return warp_perspective(v["src"], {{1, 0, 0}, {0, 1, 0}, {0, 0, 2}}, v["dst"]);
       }},
      {"flip", [](Views& v) { return flip(v["src"], v["dst"], {true}); }},
      {"transpose", [](Views& v) { return transpose(v["src"], v["dst"]); }},
      {"rotate", [](Views& v) { return rotate(v["src"], v["dst"], {180}); }},
      {"pad", [](Views& v) { return pad(v["src"], v["dst"], {}); }},
      {"yuv_to_rgb", [](Views& v) { return yuv_to_rgb(v["src"], v["dst"], {}); }},
      {"rgb_to_yuv", [](Views& v) { return rgb_to_yuv(v["src"], v["dst"], {}); }},
      {"preprocess",
       [](Views& v) {
         return preprocess(v["src"], planes(v["dst"]), {PixelFormat::gray, PreprocessOrder::gray});
       }},
      {"gaussian_blur", [](Views& v) { return gaussian_blur(v["src"], v["dst"], {3}); }},
      {"box_blur", [](Views& v) { return box_blur(v["src"], v["dst"], {3}); }},
      {"sobel", [](Views& v) { return sobel(v["src"], v["dst"], {1}); }},
      {"scharr", [](Views& v) { return scharr(v["src"], v["dst"], {1}); }},
      {"laplacian", [](Views& v) { return laplacian(v["src"], v["dst"]); }},
      {"convolve_separable",
       [](Views& v) {
         return convolve_separable(v["src"], v["row_taps"], v["column_taps"], v["dst"]);
       }},
      {"erode", [](Views& v) { return erode(v["src"], v["dst"], {0, v["element"]}); }},
      {"dilate", [](Views& v) { return dilate(v["src"], v["dst"], {0, v["element"]}); }},
      {"morphology",
       [](Views& v) { return morphology(v["src"], v["dst"], {{}, 0, v["element"]}); }},
      {"median_blur", [](Views& v) { return median_blur(v["src"], v["dst"]); }},
      {"adaptive_threshold", [](Views& v) { return adaptive_threshold(v["src"], v["dst"], {3}); }},
      {"histogram", [](Views& v) { return histogram(v["src"], v["dst"], {32, 0, 9, v["mask"]}); }},
      {"otsu_level", [](Views& v) { return otsu_level_into(v["src"], v["out"]); }},
      {"equalize", [](Views& v) { return equalize(v["src"], v["dst"]); }},
      {"Resize::run",
       [=](Views& v) { return Resize::plan(planned, 8, 4).value().run(v["src"], v["dst"]); }},
      {"Remap::run",
       [=](Views& v) {
         return Remap::plan(planned, map.view(), map.view()).value().run(v["src"], v["dst"]);
       }},
      {"Convolve::run",
       [=](Views& v) {
         return Convolve::plan(planned, taps.view(), Type::u16).value().run(v["src"], v["dst"]);
       }},
      {"Pool::run", [](Views& v) {
         return Pool::plan({nullptr, Type::u16, {{1, 1, 4, 8}}}, {PoolKind::max, 1})
             .value()
             .run(planes(v["src"]), planes(v["dst"]));
       }}};
}

Caller caller_of(const OpDescriptor& op) {
  if (op.pointwise.call != nullptr) {
    return [&op](Views& v) {
      const auto view = [&](size_t i) {
        return op.inputs[i].name != nullptr ? v[op.inputs[i].name] : MutableImageView();
      };
      return PointwiseJob(op, view(0).type(), 1).run({view(0), view(1), view(2)}, v["dst"], {});
    };
  }
  for (const Statistic statistic : all_statistics()) {
    if (name(statistic) != std::string(op.name) + (op.choices[0].name != nullptr ? "_l2" : ""))
      continue;
    return [=](Views& v) {
      return compute_into(statistic, {v["src"], v["other"], v["mask"]}, v["out"], {});
    };
  }
  return callers().at(op.name);
}

Parameter input_for(const OpDescriptor& op, const Input& input, Type source) {
  if (op.name == std::string("to_gray") || op.output.shape == Output::frame)
    return {input.name, source, kColours};
  if (op.output.shape == Output::colours) return {input.name, source, kNv12};
  if (input.role == Input::table)
    return {input.name, Type::u8, {source == Type::u16 ? 65536 : 256, 1}};
  if (input.role == Input::mask) return {input.name, Type::u8, kSize};
  if (input.role == Input::element) return {input.name, Type::u8, kSize};
  if (input.role == Input::line_of_taps) return {input.name, Type::f32, {5, 1}};
  if (input.role == Input::map) return {input.name, Type::f32, kSize};
  if (input.role == Input::taps)
    return {input.name, is_float(source) ? Type::f32 : Type::s16, {3, 3}};
  return {input.name, source, kSize};
}

Parameter output_for(const OpDescriptor& op, Type source) {
  const Output& output = op.output;
  const Type type = output.has_source_type       ? source
                    : output.types.has(Type::u8) ? Type::u8
                                                 : Type::f64;
  if (output.shape == Output::values) return {"out", type, {output.value_count, 1}};
  if (output.shape == Output::counts) return {"dst", Type::u32, kSize};
  if (output.shape == Output::transposed) return {"dst", type, {kSize.height, kSize.width}};
  if (output.shape == Output::colours) return {"dst", type, kColours};
  if (output.shape == Output::frame) return {"dst", type, kNv12};
  if (output.shape == Output::line) return {"dst", type, {kSize.width, 1}};
  if (output.shape == Output::one_larger) return {"dst", type, {kSize.width + 1, kSize.height + 1}};
  return {"dst", type, {(output.shape == Output::blocks ? 4 : 1) * kSize.width, kSize.height}};
}

Op op_for(const OpDescriptor& described, Type source) {
  Op op{described.name, {}, caller_of(described), &described};
  for (const Input& input : described.inputs) {
    if (input.name != nullptr) op.parameters.push_back(input_for(described, input, source));
  }
  op.parameters.push_back(output_for(described, source));
  return op;
}

std::vector<Op> every_op() {
  std::vector<Op> ops;
  ops.reserve(detail::ops::kAll.size());
  for (const OpDescriptor* described : detail::ops::kAll) {
    const detail::TypeSet types = described->types;
    ops.push_back(op_for(*described, types.has(Type::u16)   ? Type::u16
                                     : types.has(Type::s16) ? Type::s16
                                                            : Type::u8));
  }
  for (const char* plan : {"Resize::run", "Remap::run", "Convolve::run", "Pool::run"})
    ops.push_back(
        {plan, {{"src", Type::u16, kSize}, {"dst", Type::u16, kSize}}, callers().at(plan)});
  return ops;
}

constexpr size_t kMemory = 34000;  // Doubles.

// Each view has 1 KiB of `memory` to itself, and a table all that follows them.
Views views_in(std::vector<double>& memory, const Op& op) {
  Views views;
  double* next = memory.data();
  for (const auto& [name, type, shape] : op.parameters)
    views[name] = image(name == "table" ? &memory[1024] : next += 128, type,
                        {shape.width, shape.height, shape.channels});
  return views;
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
    std::vector<double> memory(kMemory, 1.5);
    Views views = views_in(memory, op);
    views[spoilt.name] = spoil(views[spoilt.name], views);
    const Status status = op.call(views);
    EXPECT_TRUE(refused(status, code, cause.c_str()));
    EXPECT_TRUE(refused(status, code, spoilt.name.c_str()));
    EXPECT_EQ(memory, std::vector<double>(kMemory, 1.5));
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
                              [&](ImageLayout& l) { l = {side, side, l.channels}; });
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
      if (parameter.name == op.parameters.front().name) continue;
      const bool is_window =
          parameter.name.find("taps") != std::string::npos || parameter.name == "element";
      expect_layout_refused(op, parameter, kInvalid, is_window ? "host memory" : "CUDA device 1",
                            [](ImageLayout& l) { l.device = Device::cuda(1); });
      const Output output = op.described != nullptr ? op.described->output : Output();
      const bool chooses_type = parameter.name == "dst" && output.shape != Output::counts &&
                                (!output.types.empty() || !output.types_for_u8.empty());
      const Type wrong = output.types.has(Type::s8) ? Type::u32 : Type::s8;
      expect_refused(op, parameter,
                     chooses_type || parameter.name == "table" || output.shape == Output::frame
                         ? kUnsupported
                         : kInvalid,
                     name(wrong), [=](const MutableImageView& view, Views&) {
                       return MutableImageView(view.data(), wrong,
                                               {view.width(), view.height(), view.channels()});
                     });
      if (!is_window && output.shape != Output::any_size && output.shape != Output::items)
        expect_layout_refused(op, parameter, kInvalid, "",
                              [](ImageLayout& l) { l.height = l.height + 1; });
    }
  }
}

TEST_F(EveryRefusal, OfJustTheTypesThatTheDescriptorLeavesOut) {
  for (const OpDescriptor* described : detail::ops::kAll) {
    for (const Type source : detail::kAllTypes) {
      SCOPED_TRACE(std::string(described->name) + " of " + name(source));
      const Op op = op_for(*described, source);
      std::vector<double> memory(kMemory, 1.5);
      Views views = views_in(memory, op);
      const std::string cause = op.parameters.front().name + " is " + name(source) + "; it must be";
      if (!described->types.has(source)) {
        EXPECT_TRUE(unsupported(op.call(views), cause.c_str()));
        continue;
      }
      const MutableImageView output = views[op.parameters.back().name];
      for (const Type result : detail::kAllTypes) {
        views[op.parameters.back().name] =
            image(output.data(), result, {output.width(), output.height(), output.channels()});
        if (views.count("table") > 0 && described->output.types.has(result))
          views["table"] = image(memory.data() + 1024, result, {views["table"].width(), 1});
        EXPECT_EQ(op.call(views).ok(), described->output.types_for(source).has(result))
            << name(result);
      }
    }
  }
}

TEST_F(EveryRefusal, OfNumbersThatDoNotSuitTheImage) {
  Pixels rgb = Pixels::filled(Type::u8, {2, 2, 3}, 9);
  const Pixels before = rgb;
  const Pixels mask(Type::u8, {2, 2});
  for (const OpDescriptor* op : pointwise_ops()) {
    PointwiseJob job(*op, Type::u8, 3);
    if (!job.may_take_numbers()) continue;
    job.takes_numbers = true;
    const auto call = [&](const Numbers& b) {
      job.options.operands[1] = b;
      return job.run({rgb.view(), {}, mask.view()}, rgb.view(), {});
    };
    EXPECT_TRUE(invalid(call({1, 2}), "b has 2 numbers, but a has 3 channels"));
    EXPECT_TRUE(invalid(call({1, 2, NAN}), "b is NaN, but a is u8"));
  }
  EXPECT_EQ(rgb.bytes(), before.bytes());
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
