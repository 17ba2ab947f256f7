// pool, in each order.
#include "conformance/case.h"
#include "support/tensor.h"

namespace sylvite::test {
namespace {

TensorShape shape_of(const Array& array) {
  const std::vector<size_t>& n = array.extents;
  return n.size() == 5 ? TensorShape(n[0], n[1], n[2], n[3], n[4])
                       : TensorShape(n[0], n[1], n.at(2), n.at(3));
}

void read_axes(CaseRun& run, const std::string& name, PerAxis& values) {
  if (!run.has_option(name)) return;
  std::vector<int64_t> list;
  for (const nlohmann::json& value : run.option(name)) {
    list.push_back(value.is_boolean() ? int64_t{value.get<bool>()} : value.get<int64_t>());
  }
  if (list.empty() || list.size() > 3) throw std::runtime_error(name + " needs 1 to 3 values");
  values = list.size() == 3   ? PerAxis(list[0], list[1], list[2])
           : list.size() == 2 ? PerAxis(list[0], list[1])
                              : PerAxis(list[0]);
}

PoolOptions read_options(CaseRun& run) {
  PoolOptions options;
  options.kind = run.choice("kind", options.kind);
  options.padding = run.choice("pad", options.padding);
  options.ceil = run.option_or("ceil", false);
  options.zero_point = run.option_or<int64_t>("zero_point", 0);
  read_axes(run, "window", options.window);
  read_axes(run, "stride", options.stride);
  read_axes(run, "dilation", options.dilation);
  read_axes(run, "pad_before", options.pad_before);
  read_axes(run, "pad_after", options.pad_after);
  read_axes(run, "count_padding", options.count_padding);
  return options;
}

}  // namespace

bool check_pool(CaseRun& run) {
  if (run.op() != "pool") return false;
  const PoolOptions options = read_options(run);
  const Array values = run.array("src");
  const Array blank = run.blank_output();
  for (const TensorOrder order : kOrders) {
    const PlacedTensor src(values.pixels, shape_of(values), order, run.device(), run.placement());
    const PlacedTensor dst(blank.pixels, shape_of(blank), order, run.device(), run.placement());
    const Status status = pool(src.view(), dst.view(), options, run.context());
    run.expect_output(status, dst.read_back());
  }
  return true;
}

}  // namespace sylvite::test
