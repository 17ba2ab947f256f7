#include "fast_path_gains.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <optional>

#include "report.h"
#include "support/path_watch.h"

namespace sylvite::perf {
namespace {

using test::PathWatch;

struct Gains {
  std::vector<double> over_definition, over_next;
};

// A plan may keep its path, so each contender prepares the case for itself.
class Contestant {
 public:
  Contestant(const Case& one, std::string refused) : refused_(std::move(refused)) {
    const PathWatch watch(refused_);
    one.prepare(workload_);
  }

  std::set<std::string> paths(const Context& context) const {
    const PathWatch watch(refused_);
    workload_.call(context);
    return watch.taken();
  }

  Contender timed(const Context& context) const {
    return [this, context](int calls) {
      const PathWatch watch(refused_);
      return by_the_clock([&] { workload_.call(context); })(calls);
    };
  }

 private:
  std::string refused_;
  Workload workload_;
};

}  // namespace

void print_fast_path_gains(const std::vector<Case>& cases, Context context, bool lists_calls) {
  constexpr size_t kMostCallsOfPath = 16;
  context.threads = 1;
  std::map<std::string, Gains> by_path;
  for (const Case& one : cases) {
    // Where a statistic is only the first pass, its gain would be diluted.
    if (one.family == "normalize") continue;
    const Contestant fast(one, "");
    const std::set<std::string> taken = fast.paths(context);
    if (taken.size() != 1) continue;
    const std::string& path = *taken.begin();
    if (!lists_calls && by_path[path].over_next.size() == kMostCallsOfPath) continue;
    const Contestant next(one, path), definition(one, PathWatch::kEveryPath);
    std::vector<Contender> contenders = {fast.timed(context), definition.timed(context)};
    if (!next.paths(context).empty()) contenders.push_back(next.timed(context));
    const std::vector<double> times = time_in_turns(contenders, 5, 1e6);
    Gains& gains = by_path[path];
    gains.over_definition.push_back(times[1] / times[0]);
    gains.over_next.push_back(times.back() / times[0]);
    if (!lists_calls) continue;
    std::printf("%-28s %-72s %7.2fx %7.2fx\n", path.c_str(), one.name.c_str(),
                gains.over_definition.back(), gains.over_next.back());
  }
  std::printf("%-28s %5s %16s %8s %16s\n", "fast path", "calls", "over definition", "least",
              "over next path");
  for (const auto& [path, gains] : by_path) {
    const std::vector<double>& all = gains.over_definition;
    std::printf("%-28s %5zu %15.2fx %7.2fx %15.2fx\n", path.c_str(), all.size(),
                geometric_mean(all), *std::min_element(all.begin(), all.end()),
                geometric_mean(gains.over_next));
  }
}

}  // namespace sylvite::perf
