// remap and convolve, each as one call and as a plan.
#include "conformance/case.h"

namespace sylvite::test {
namespace {

void check_remap(CaseRun& run) {
  RemapOptions options;
  options.interpolation = run.choice("interpolation", options.interpolation);
  run.read_border(options);
  const ImageView src = run.input("src");
  const ImageView map_x = run.input("map_x");
  const ImageView map_y = run.input("map_y");
  run.expect_output(remap(src, map_x, map_y, run.output(), options, run.context()));
  run.expect_output(run_plan(Remap::plan(src, map_x, map_y, options, run.context()), src,
                             run.output(), run.context()));
}

void check_convolve(CaseRun& run) {
  ConvolveOptions options;
  options.scale = run.option_or<int64_t>("scale", 1);
  options.rounding = run.choice("rounding", options.rounding);
  run.read_border(options);
  const ImageView src = run.input("src");
  const Pixels taps = run.host_input("taps");
  run.expect_output(convolve(src, taps.view(), run.output(), options, run.context()));
  const MutableImageView dst = run.output();
  run.check_dtype(dst.type());
  run.expect_output(run_plan(Convolve::plan(src, taps.view(), dst.type(), options, run.context()),
                             src, dst, run.context()));
}

}  // namespace

bool check_filter(CaseRun& run) {
  if (run.op() == "remap") check_remap(run);
  if (run.op() == "convolve") check_convolve(run);
  return run.op() == "remap" || run.op() == "convolve";
}

}  // namespace sylvite::test
