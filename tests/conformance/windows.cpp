// The filters, morphology and histograms.
#include "conformance/case.h"
#include "support/filter_job.h"

namespace sylvite::test {
namespace {

template <class T>
RowsAndColumns<T> pair_of(CaseRun& run, const std::string& name, T fallback) {
  if (!run.has_option(name)) return fallback;
  const nlohmann::json& given = run.option(name);
  return {(given.is_array() ? given.at(0) : given).get<T>(),
          (given.is_array() ? given.at(1) : given).get<T>()};
}

void check_histogram(CaseRun& run, const ImageView& src) {
  HistogramOptions options{run.option_or("bins", 256)};
  if (run.has_option("low")) options.low = run.option("low").get<double>();
  if (run.has_option("high")) options.high = run.option("high").get<double>();
  if (run.has_input("mask")) options.mask = run.input("mask");
  const PlacedImage counts(Pixels::filled(Type::u32, {options.bins * src.channels(), 1}, 101),
                           run.device(), run.placement());
  const Status status = histogram(src, counts.view(), options, run.context());
  if (run.expect_status(status)) run.expect_output(status, counts.read_back());
}

FilterJob job_in(CaseRun& run, FilterOp op) {
  const RowsAndColumns<int> size = pair_of(run, "size",
                                           op == FilterOp::sobel       ? 3
                                           : op == FilterOp::laplacian ? 1
                                                                       : 0);
  FilterJob job{op,
                run.blank_output().pixels.type(),
                {size.rows, size.columns},
                pair_of(run, "sigma", 0.0),
                run.option_or("dx", 0),
                run.option_or("dy", 0)};
  run.read_border(job);
  run.check_dtype(job.result);
  if (run.has_input("element")) {
    const Pixels element = run.host_input("element");
    job.size = {element.shape().height, element.shape().width};
    job.cells = element.values();
  }
  if (op == FilterOp::convolve_separable) {
    job.row_taps = run.host_input("row_taps").values();
    job.column_taps = run.host_input("column_taps").values();
  }
  job.morphology = run.choice("op", job.morphology);
  job.offset = run.option_or("offset", 0.0);
  job.inverted = run.option_or("inverted", false);
  return job;
}

}  // namespace

bool check_window(CaseRun& run) {
  const auto found = std::find(kFilterNames.begin(), kFilterNames.end(), run.op());
  if (found == kFilterNames.end()) return false;
  const auto op = static_cast<FilterOp>(found - kFilterNames.begin());
  const ImageView src = run.input("src");
  if (op == FilterOp::histogram) {
    check_histogram(run, src);
  } else if (op == FilterOp::otsu_level) {
    const Result<int64_t> level = otsu_level(src, run.context());
    if (run.expect_status(level.status()))
      run.expect_values("value", {static_cast<double>(level.value())});
  } else {
    run.expect_output(job_in(run, op).run(src, run.output(), run.context()));
  }
  return true;
}

}  // namespace sylvite::test
