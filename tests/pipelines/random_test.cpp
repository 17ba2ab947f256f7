// Random pipelines against the library's calls, one after another.
#include <gtest/gtest.h>

#include <list>
#include <map>

#include "ops/pipeline_plan.h"
#include "pipelines/unfused.h"
#include "property/trial.h"
#include "random_plans.h"
#include "support/backend_test.h"

namespace sylvite::test {
namespace {

// A rough result errs by a share of its terms, for which the largest values in sight stand.
double tolerance_for(const Node& node, const Unfused& unfused, const Pixels& wanted) {
  if (!node.is_rough || (node.op >= Op::min_max && node.op <= Op::count_non_zero)) return 0;
  if (!is_float(wanted.type())) return node.op == Op::filter ? 0 : 1;
  const auto largest = [](const Pixels& pixels) {
    double most = 0;
    for (int64_t i = 0; i < pixels.size(); ++i)
      most = std::isfinite(pixels[i]) ? std::max(most, std::fabs(pixels[i])) : most;
    return most;
  };
  const Pixels& src = unfused.results[node.images[0]];
  double weight = node.op == Op::sum ? static_cast<double>(src.size()) : 1;
  for (const std::vector<double>& row : node.taps) {
    for (const double tap : row) weight += std::fabs(tap) / node.integers[0];
  }
  for (const double tap : node.filter.cells) weight += std::fabs(tap);
  if (node.filter.op == FilterOp::laplacian) weight = 8 + std::pow(4, node.filter.size.rows - 1);
  return 2e-6 * (largest(wanted) + (node.op == Op::normalize ? 0 : weight * (largest(src) + 255)));
}

void expect_alike(const Pixels& got, const Pixels& wanted, double tolerance) {
  for (int64_t i = 0; i < wanted.size(); ++i) {
    if (reference::Expected{wanted[i], tolerance}.accepts(got[i])) continue;
    const int64_t row = wanted.shape().width * wanted.shape().channels;
    FAIL() << "element " << i % row << " of row " << i / row << " is " << got[i] << ", not "
           << wanted[i];
  }
}

void expect_same_as_unfused(const Recipe& recipe, const detail::PipelinePlan& plan,
                            const std::array<Shape, 2>& sizes, const Backend& backend,
                            uint32_t seed) {
  Dice dice(seed);
  const Unfused unfused(recipe, sizes, backend, dice);
  Stage stage(backend.device, seed, dice.one_in(2));
  std::list<PlacedImage> placed;
  std::map<size_t, const PlacedImage*> outputs;
  std::vector<detail::PipelineArgument> arguments;
  const auto add = [&](const Pixels& pixels) {
    arguments.emplace_back(
        placed.emplace_back(pixels, backend.device, stage.spacing_for(pixels)).view());
  };
  bool has_number = false;
  for (size_t i = 0; i < recipe.nodes.size(); ++i) {
    const Node& node = recipe.nodes[i];
    const Pixels& result = unfused.results[i];
    if (node.is_input()) add(result);
    if (node.level.is_argument && !std::exchange(has_number, true))
      arguments.emplace_back(unfused.number);
    if (node.op == Op::lookup) add(unfused.tables[i]);
    if (node.is_output) add(Pixels::filled(result.type(), result.shape(), 101));
    if (node.is_output) outputs[i] = &placed.back();
  }
  ASSERT_EQ(arguments.size(), plan.arguments.count);
  Context context = backend.context();
  context.threads = dice.between(1, 3);
  require(run_pipeline(plan, arguments.data(), context));
  for (const auto& [index, output] : outputs) {
    const Node& node = recipe.nodes[index];
    SCOPED_TRACE("node " + std::to_string(index) + ", op " +
                 std::to_string(static_cast<int>(node.op)));
    const Pixels& wanted = unfused.results[index];
    expect_alike(output->read_back(), wanted, tolerance_for(node, unfused, wanted));
  }
}

class RandomPipelines : public BackendTest {};

TEST_P(RandomPipelines, GiveWhatTheirCallsDo) {
  const std::vector<Shape> sizes = {{0, 0},  {0, 3},   {5, 0},   {1, 1},   {2, 40},  {7, 2},
                                    {31, 9}, {64, 17}, {67, 35}, {259, 5}, {1100, 3}};
  for (const auto& [seed, plan] : kRandomPlans) {
    const Recipe recipe(seed);
    const bool needs_pixels =
        std::any_of(recipe.nodes.begin(), recipe.nodes.end(), [](const Node& node) {
          return node.op == Op::pool || node.op == Op::resize ||
                 (node.op == Op::filter && node.filter.op == FilterOp::otsu_level);
        });
    // The last has several bands and strips, or on a GPU several tiles.
    for (size_t i = 0; i <= sizes.size(); ++i) {
      const Shape size = i < sizes.size() ? sizes[i] : Shape{333, device().is_cuda() ? 75 : 200};
      const Shape other =
          sizes[needs_pixels ? 3 + (i + seed) % (sizes.size() - 3) : (i + seed) % sizes.size()];
      if (needs_pixels && size.width * size.height == 0) continue;
      SCOPED_TRACE("seed " + std::to_string(seed) + " at " + std::to_string(size.width) + "x" +
                   std::to_string(size.height));
      expect_same_as_unfused(recipe, *plan, {size, other}, backend(), size_t{100} * seed + i);
    }
  }
}

SYLVITE_ON_EACH_VECTOR_BACKEND(RandomPipelines);

}  // namespace
}  // namespace sylvite::test
