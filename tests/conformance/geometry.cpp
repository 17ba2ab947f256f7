// resize, the warps, and the ops that only move pixels.
#include "conformance/case.h"

namespace sylvite::test {
namespace {

// In C++, dst gives the size.
MutableImageView sized_output(CaseRun& run) {
  const MutableImageView dst = run.output();
  if (run.option_or("width", dst.width()) != dst.width() ||
      run.option_or("height", dst.height()) != dst.height())
    throw std::runtime_error("the size is not that of the expected array");
  return dst;
}

Status check_resize(CaseRun& run, const ImageView& src) {
  ResizeOptions options;
  options.interpolation = run.choice("interpolation", options.interpolation);
  options.antialias = run.option_or("antialias", false);
  const MutableImageView dst = sized_output(run);
  run.expect_output(run_plan(Resize::plan(src, dst.width(), dst.height(), options, run.context()),
                             src, dst, run.context()));
  return resize(src, run.output(), options, run.context());
}

Status check_warp(CaseRun& run, const ImageView& src) {
  WarpOptions options;
  options.inverse = run.option_or("inverse", false);
  options.interpolation = run.choice("interpolation", options.interpolation);
  run.read_border(options);
  const auto rows = run.option("matrix").get<std::vector<MatrixRow>>();
  if (run.op() == "warp_affine")
    return warp_affine(src, {rows.at(0), rows.at(1)}, sized_output(run), options, run.context());
  return warp_perspective(src, {rows.at(0), rows.at(1), rows.at(2)}, sized_output(run), options,
                          run.context());
}

Status check_flip(CaseRun& run, const ImageView& src) {
  return flip(src, run.output(),
              {run.option_or("horizontal", false), run.option_or("vertical", false)},
              run.context());
}

Status check_transpose(CaseRun& run, const ImageView& src) {
  return transpose(src, run.output(), run.context());
}

Status check_rotate(CaseRun& run, const ImageView& src) {
  return rotate(src, run.output(), {run.option("degrees").get<int64_t>()}, run.context());
}

Status check_pad(CaseRun& run, const ImageView& src) {
  PadOptions options{run.option_or("top", 0), run.option_or("bottom", 0), run.option_or("left", 0),
                     run.option_or("right", 0)};
  run.read_border(options);
  return pad(src, run.output(), options, run.context());
}

}  // namespace

bool check_geometry(CaseRun& run) {
  static const std::map<std::string, Status (*)(CaseRun&, const ImageView&)> kChecks = {
      {"resize", check_resize}, {"warp_affine", check_warp},    {"warp_perspective", check_warp},
      {"flip", check_flip},     {"transpose", check_transpose}, {"rotate", check_rotate},
      {"pad", check_pad}};
  const auto found = kChecks.find(run.op());
  if (found == kChecks.end()) return false;
  run.expect_output(found->second(run, run.input("src")));
  return true;
}

}  // namespace sylvite::test
