#include "tuner/course.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "counts/model.h"
#include "graph_timer.h"
#include "measure.h"
#include "peers/agreement.h"
#include "sweep.h"
#include "tuner/pipeline_case.h"

namespace sylvite::tuner {
namespace {

using perf::Breadth;
using perf::Case;
using perf::Workload;

constexpr size_t kMostListedWorkloads = 4, kMostDrawnWorkloads = 8;
constexpr double kTurnNs = 5e5;

// That of the kernels which it runs.
std::string family_of(const Case& one) {
  if (one.group == "histogram" || one.group == "equalize") return "histogram";
  return one.family == "masked" ? "stats" : one.group == "warps" ? "remap" : one.family;
}

std::vector<Case> cases_of(const std::string& family, std::optional<test::Shape> size,
                           Breadth breadth) {
  const test::Shape shape = size.value_or(test::Shape{1920, 1080});
  if (family == "pool") {
    return size || breadth == Breadth::all_types ? perf::pool_cases_of_size(shape)
                                                 : perf::pool_cases(false);
  }
  std::vector<Case> cases = perf::image_cases(shape, breadth);
  const auto is_other = [&](const Case& one) { return family_of(one) != family; };
  cases.erase(std::remove_if(cases.begin(), cases.end(), is_other), cases.end());
  return cases;
}

// Preparing a case is slow, so it is asked once about every back end of its device.
bool reaches(const Case& one, const std::string& id, Device device) {
  static std::map<std::pair<std::string, bool>, std::set<std::string>> known;
  const auto [entry, is_new] = known.try_emplace({one.name, device.is_cuda()});
  if (is_new) {
    Workload workload;
    workload.device = device;
    one.prepare(workload);
    for (const test::Backend& backend : test::all_backends()) {
      if (backend.device != device) continue;
      entry->second.merge(kernels_behind([&] { workload.call(backend.context()); }));
    }
  }
  return entry->second.count(id) > 0;
}

// The first calls of a sweep that reach the kernel. The seed is one that no figure is given for.
std::vector<Case> drawn_cases(const Subject& subject, Device device) {
  constexpr int kSeed = 0, kMostDraws = 4000;
  std::vector<Case> cases;
  for (int index = 0; index < kMostDraws && cases.size() < kMostDrawnWorkloads; ++index) {
    const Case one = perf::drawn_case(kSeed, index);
    if (family_of(one) == subject.family && reaches(one, subject.id(), device))
      cases.push_back(one);
  }
  return cases;
}

void require_alike(const test::Pixels& held, const test::Pixels& challenged, double integer_error) {
  if (held.bytes() == challenged.bytes()) return;
  const bool is_real = test::is_float(held.type());
  for (int64_t i = 0; i < held.size(); ++i)
    perf::require_close(held[i], challenged[i], is_real ? 1e-3 : 0, is_real ? 0.01 : integer_error);
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

}  // namespace

Course::Course(const Subject& subject, const test::Backend& backend,
               std::optional<test::Shape> size, int threads, bool sweeps)
    : subject_(subject) {
  Context context;
  context.max_isa = backend.isa;
  context.threads = threads;
  if (backend.device.is_cuda()) {
    context.stream = stream_.emplace().get();
    scratch_ = Image::allocate(Type::u8, {cuda_scratch_bytes(), 1, 1, 0, backend.device}).value();
    context.scratch = scratch_.view().data();
    context.scratch_bytes = cuda_scratch_bytes();
  }
  contexts_.push_back(context);
  if (threads == 0 && !stream_) contexts_.emplace_back(context).threads = 1;

  std::vector<Case> cases;
  if (sweeps && !subject.is_pipeline()) cases = drawn_cases(subject, backend.device);
  const size_t most = cases.empty() ? kMostListedWorkloads : kMostDrawnWorkloads;
  if (subject.is_pipeline())
    cases = {pipeline_case(subject.plan, subject.name, size.value_or(test::Shape{1920, 1080}))};
  for (const Breadth breadth : {Breadth::benchmarks, Breadth::all_types}) {
    for (const Case& one :
         cases.empty() ? cases_of(subject.family, size, breadth) : std::vector<Case>()) {
      if (reaches(one, subject.id(), backend.device)) cases.push_back(one);
    }
  }
  const size_t count = std::min(cases.size(), most);
  for (size_t i = 0; i < count; ++i) {
    const Case& one = cases[count > 1 ? i * (cases.size() - 1) / (count - 1) : 0];
    workloads_.emplace_back().device = backend.device;
    one.prepare(workloads_.back());
    names_.push_back(one.name);
  }
}

void Course::compare(EntryPoint holder, EntryPoint challenger) const {
  for (const Workload& workload : workloads_) {
    const auto results_of = [&](EntryPoint entry) {
      substitute(subject_.name, entry);
      workload.call(contexts_[0]);
      if (stream_) stream_->wait();
      std::vector<test::Pixels> results;
      results.reserve(workload.outputs.size());
      for (const ImageView& output : workload.outputs) results.push_back(perf::download(output));
      if (results.empty()) results.push_back(perf::download(workload.values));
      return results;
    };
    const std::vector<test::Pixels> held = results_of(holder), challenged = results_of(challenger);
    for (size_t i = 0; i < held.size(); ++i)
      require_alike(held[i], challenged[i], subject_.family == "normalize" ? 1 : 0);
  }
}

bool Course::is_counted() const {
  return stream_ && ptx::find_record() != nullptr;
}

// The geometric mean, over the workloads and the modelled cards.
double Course::seconds_to_issue(EntryPoint entry) const {
  substitute(subject_.name, entry);
  double logarithms = 0;
  for (const Workload& workload : workloads_) {
    const auto call = [&] { workload.call(contexts_[0]); };
    for (const perf::Card& card : perf::kCards)
      logarithms += std::log(perf::Tally(call, card).seconds_to_issue());
  }
  return std::exp(logarithms / static_cast<double>(workloads_.size() * perf::kCards.size()));
}

RaceResult Course::race(EntryPoint holder, EntryPoint challenger, int rounds) const {
  if (is_counted()) return {seconds_to_issue(holder) / seconds_to_issue(challenger)};
  std::vector<double> gains(rounds);
  for (const Workload& workload : workloads_) {
    for (const Context& context : contexts_) {
      std::vector<perf::GraphTimer> graphs;
      const auto contender = [&](EntryPoint entry) -> perf::Contender {
        const auto call = [&, entry] {
          substitute(subject_.name, entry);
          workload.call(context);
        };
        call();
        if (!stream_) return perf::by_the_clock(call);
        return graphs.emplace_back(*stream_, 16, [&](int) { call(); });
      };
      const auto times =
          perf::samples_in_turns({contender(holder), contender(challenger)}, rounds, kTurnNs);
      for (int i = 0; i < rounds; ++i) {
        gains[i] += std::log(times[0][i] / times[1][i]) /
                    static_cast<double>(workloads_.size() * contexts_.size());
      }
      for (const perf::GraphTimer& graph : graphs) graph.destroy();
    }
  }
  const double middle = median(gains);
  for (double& gain : gains) gain = std::fabs(gain - middle);
  constexpr double kErrorOfMedian = 1.86;  // For each median deviation, in normal noise.
  return {std::exp(middle), kErrorOfMedian * median(gains) / std::sqrt(rounds)};
}

}  // namespace sylvite::tuner
