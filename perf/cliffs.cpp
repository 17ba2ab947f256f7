#include "cliffs.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>

#include "ladders.h"
#include "measure.h"

namespace sylvite::perf {
namespace {

constexpr double kCliff = 2;

// One for each listed case. Any width that a guard tests lies within a step of an eighth.
std::vector<Ladder> width_ladders() {
  std::vector<Ladder> ladders;
  for (int width = 16; width <= 2400; width += width / 16 * 2) {
    const std::vector<Case> cases = image_cases({width, kLadderHeight / 2}, Breadth::benchmarks);
    ladders.resize(cases.size(), {"width", {}});
    for (size_t i = 0; i < cases.size(); ++i) ladders[i].rungs.push_back({cases[i]});
  }
  return ladders;
}

struct Timed {
  Timed(const Rung& rung, const Context& context) : name(rung.call.name) {
    rung.call.prepare(workload);
    contender = by_the_clock([this, context] { workload.call(context); });
    work = static_cast<double>(workload.input_bytes() + workload.output_bytes() * rung.cells);
    ns = std::min({contender(1), contender(1), contender(1)});
  }

  std::string name;
  Workload workload;
  Contender contender;
  double work, ns;
};

// More work may take as much more time, or none. Less work may not take longer.
double jump(double less_ns, double more_ns, double more_work) {
  return std::max(more_ns / less_ns / more_work, less_ns / more_ns);
}

// A jump that the first, rough times suggest is timed again, in turns.
double jump_between(const Timed& a, const Timed& b) {
  if (b.work < a.work) return jump_between(b, a);
  const double rough = jump(a.ns, b.ns, b.work / a.work);
  if (rough < 0.8 * kCliff) return rough;
  const std::vector<double> times = time_in_turns({a.contender, b.contender}, 7, 2e5);
  return jump(times[0], times[1], b.work / a.work);
}

}  // namespace

void print_cliffs(const std::function<bool(const Case&)>& wants, Context context) {
  context.threads = 1;
  std::map<std::string, std::vector<double>> jumps;
  for (const auto ladders : {width_ladders, convolve_ladders, filter_ladders, pool_ladders}) {
    for (const Ladder& ladder : ladders()) {
      if (!wants(ladder.rungs.front().call)) continue;
      std::unique_ptr<Timed> last;
      for (const Rung& rung : ladder.rungs) {
        auto next = std::make_unique<Timed>(rung, context);
        if (last) {
          const double size = jump_between(*last, *next);
          jumps[rung.call.family + ", " + ladder.axis].push_back(size);
          if (size > kCliff) {
            std::printf("%6.1fx %s (%.1f us) to %s (%.1f us)\n", size, last->name.c_str(),
                        last->ns / 1e3, next->name.c_str(), next->ns / 1e3);
          }
        }
        last = std::move(next);
      }
    }
  }
  std::printf("\n%-24s %7s %7s %8s\n", "family, and what steps", "steps", "cliffs", "largest");
  for (const auto& [title, sizes] : jumps) {
    std::printf(
        "%-24s %7zu %7td %7.1fx\n", title.c_str(), sizes.size(),
        std::count_if(sizes.begin(), sizes.end(), [](double size) { return size > kCliff; }),
        *std::max_element(sizes.begin(), sizes.end()));
  }
}

}  // namespace sylvite::perf
