#include "compiler/planner.h"

#include "compiler/reads.h"
#include "shells/types.h"

namespace sylvite::pipeline {
namespace {

using Kind = detail::PipelineSlot::Kind;
using Stage = gen::Image;

// An image to store, a statistic to fold, or a library op to call.
struct Sink {
  int level;  // It follows every sink of a lower one.
  const StoredImage* image = nullptr;
  const StatisticNode* statistic = nullptr;
  const LibraryCall* call = nullptr;
};

bool fits(const gen::Fusion& fusion) {
  return gen::kept_bytes(gen::kept_stages(fusion), gen::kLeastPieceWidth, gen::kLeastPieceHeight) <=
         gen::kMostKeptBytes;
}

constexpr auto slot_named = Graph::slot_named;

class Planner {
 public:
  explicit Planner(Graph& graph) : graph_(graph), stored_(graph.outputs) {}

  Plan plan() {
    find_what_is_used();
    while (!arrange()) plan_.steps.clear();
    for (PlannedStep& step : plan_.steps) {
      if (step.call.empty()) describe_pass(step);
    }
    return plan_;
  }

 private:
  const Origin& origin_of(const Stage& stage) const { return graph_.made.at(stage).origin; }

  void find_what_is_used() {
    for (const StoredImage& output : graph_.outputs) use(output.stage);
    for (const int slot : graph_.arguments) {
      if (graph_.slots[slot].plain.is_written()) use_slot(slot);
    }
    if (used_slots_.empty()) throw std::runtime_error("the pipeline has no output");
    for (const int index : graph_.arguments) {
      const Slot& slot = graph_.slots[index];
      if (used_slots_.count(index) == 0)
        throw Mistake(slot.origin.where, slot.origin.op + ": no output depends on " + slot.name);
    }
  }

  void use_slot(int slot) {
    if (!used_slots_.insert(slot).second) return;
    if (const StatisticNode* node = statistic_in(slot)) {
      use(node->statistic.terms);
      if (node->statistic.mask.defined()) use(node->statistic.mask);
    } else if (const LibraryCall* call = call_into(slot)) {
      use(call->src.node()->stage);
      const Origin& origin = graph_.slots[slot].origin;
      plan_.cuts.push_back({origin, "it runs as the library's own kernel, on a whole image"});
      store(call->src.node()->stage);
    }
  }

  void use(const Stage& stage) {
    if (!used_stages_.insert(stage).second) return;
    for (const Stage& input : stage.inputs()) use(input);
    if (const auto* loaded = stage.as<gen::Loaded>()) use_slot(slot_named(loaded->buffer.name()));
    for (const int slot : slots_read_by(stage)) {
      use_slot(slot);
      if (statistic_in(slot) != nullptr && awaited_.insert(slot).second)
        plan_.cuts.push_back({origin_of(stage), "it needs " + graph_.slots[slot].origin.op +
                                                    "'s statistic of a whole image first"});
    }
    if (!stage.reads_from_memory()) return;
    for (const Stage& guide : gen::Fusion().operands_of(stage)) mark_guides(guide);
    if (stage.inputs()[0].as<gen::Loaded>() != nullptr) return;
    plan_.cuts.push_back(
        {origin_of(stage),
         stage.as<gen::Gather>() != nullptr
             ? "it may read any pixel of its source, which must first be whole"
             : "it reads its source at another size, so that must first be whole"});
    store(stage.inputs()[0]);
  }

  void mark_guides(const Stage& stage) {
    if (const auto* loaded = stage.as<gen::Loaded>())
      graph_.slots[slot_named(loaded->buffer.name())].plain.guides = true;
    for (const Stage& input : stage.inputs()) mark_guides(input);
  }

  const StatisticNode* statistic_in(int slot) const {
    for (const Statistic& statistic : graph_.statistics) {
      if (statistic.node()->slot == slot) return statistic.node();
    }
    return nullptr;
  }

  const LibraryCall* call_into(int slot) const {
    for (const LibraryCall& call : graph_.library_calls) {
      if (call.slot == slot) return &call;
    }
    return nullptr;
  }

  // The slot that holds the whole of a stage, or -1.
  int slot_of(const Stage& stage) const {
    if (const auto* loaded = stage.as<gen::Loaded>()) return slot_named(loaded->buffer.name());
    for (const StoredImage& image : stored_) {
      if (image.stage == stage) return image.slot;
    }
    return -1;
  }

  void store(const Stage& stage) {
    if (slot_of(stage) >= 0) return;
    const Graph::Made& made = graph_.made.at(stage);
    const int slot = graph_.add_slot(
        {"", Kind::cut, gen::public_type(stage.type()), stage.fixed_channels(), made.sized_like},
        "the result of " + made.origin.op, made.origin);
    stored_.push_back({stage, made.sized_like, slot});
  }

  // The first level at which a slot holds its values.
  int level_of_slot(int slot) {
    if (const StatisticNode* node = statistic_in(slot)) return level_of(node->statistic) + 1;
    const LibraryCall* call = call_into(slot);
    return call != nullptr ? level_of(call->src.node()->stage) + 2 : 0;
  }

  int level_of(const gen::Statistic& statistic) {
    return std::max(level_of(statistic.terms),
                    statistic.mask.defined() ? level_of(statistic.mask) : 0);
  }

  // The first at which a stage can be worked out.
  int level_of(const Stage& stage) {
    if (const auto known = levels_.find(stage); known != levels_.end()) return known->second;
    int level = stage.as<gen::Loaded>() != nullptr ? level_of_slot(slot_of(stage)) : 0;
    for (const int slot : slots_read_by(stage)) level = std::max(level, level_of_slot(slot));
    for (const Stage& input : stage.inputs()) {
      const bool is_gathered = stage.reads_from_memory() && input == stage.inputs()[0] &&
                               input.as<gen::Loaded>() == nullptr;
      level =
          std::max(level, level_of(input) + (is_gathered || set_apart_.count(input) > 0 ? 1 : 0));
    }
    return levels_[stage] = level;
  }

  std::vector<Sink> sinks() {
    levels_.clear();
    const auto order_of = [&](const Stage& stage) { return graph_.made.at(stage).order; };
    std::multimap<std::pair<int, size_t>, Sink> by_turn;
    const auto add = [&](size_t order, const Sink& sink) {
      by_turn.emplace(std::pair(sink.level, order), sink);
    };
    for (const StoredImage& image : stored_)
      add(order_of(image.stage), {level_of(image.stage), &image});
    for (const int slot : used_slots_) {
      if (const StatisticNode* node = statistic_in(slot))
        add(SIZE_MAX, {level_of(node->statistic), nullptr, node});
      if (const LibraryCall* call = call_into(slot))
        add(0, {level_of_slot(slot) - 1, nullptr, nullptr, call});
    }
    std::vector<Sink> all;
    all.reserve(by_turn.size());
    for (const auto& entry : by_turn) all.push_back(entry.second);
    return all;
  }

  static gen::Fusion with(gen::Fusion fusion, const Sink& sink) {
    if (sink.image != nullptr)
      fusion.stored.push_back({sink.image->stage, Graph::kernel_name_of(sink.image->slot)});
    if (sink.statistic != nullptr)
      fusion.folded.push_back(
          {sink.statistic->statistic, Graph::kernel_name_of(sink.statistic->slot)});
    return fusion;
  }

  // Puts each sink in a step. Returns false if it had to add a cut, and so must start again.
  bool arrange() {
    std::vector<int> levels;
    for (const Sink& sink : sinks()) {
      if (sink.call != nullptr) {
        const int src = slot_of(sink.call->src.node()->stage), dst = sink.call->slot;
        plan_.steps.push_back(
            {{0, 0, false, 0, nullptr, src, dst}, {}, sink.call->call, graph_.slots[dst].origin});
        levels.push_back(-1);
        continue;
      }
      const int size = graph_.size_root(sink.image != nullptr ? sink.image->sized_like
                                                              : sink.statistic->sized_like);
      size_t step = 0;
      while (step < levels.size() &&
             (levels[step] != sink.level || plan_.steps[step].plain.sized_like != size ||
              !fits(with(plan_.steps[step].fusion, sink))))
        ++step;
      if (step == levels.size()) {
        plan_.steps.push_back({{size}});
        levels.push_back(sink.level);
      }
      plan_.steps[step].fusion = with(plan_.steps[step].fusion, sink);
      give_earlier_results();
      if (!fits(plan_.steps[step].fusion)) return split(plan_.steps[step].fusion);
    }
    return works_out_nothing_twice();
  }

  void give_earlier_results() {
    std::map<Stage, std::string> given;
    for (PlannedStep& step : plan_.steps) {
      step.fusion.given = given;
      for (const gen::Fusion::Stored& stored : step.fusion.stored)
        given.emplace(stored.image, stored.buffer);
    }
  }

  // For a pass of one sink that has too many windows: its first becomes a pass of its own.
  bool split(const gen::Fusion& fusion) {
    for (const Stage& stage : fusion.stages()) {
      if (gen::border_of(stage) == nullptr || !fusion.buffer_of(stage).empty()) continue;
      if (!set_apart_.insert(stage).second)
        throw Mistake(origin_of(stage).where,
                      origin_of(stage).op + ": the window is too large for pixels of this type");
      plan_.cuts.push_back(
          {origin_of(stage), "its window and those after it would not fit a GPU's shared memory"});
      store(stage);
      break;
    }
    return false;
  }

  bool works_out_nothing_twice() {
    std::set<Stage> earlier;
    for (const PlannedStep& step : plan_.steps) {
      std::set<Stage> costly;
      Stage repeated;
      for (const Stage& stage : step.fusion.stages()) {
        if (!step.fusion.buffer_of(stage).empty()) continue;
        const auto is_costly = [&](const Stage& input) { return costly.count(input) > 0; };
        if (stage.as<gen::Stencil>() == nullptr && stage.as<gen::Gather>() == nullptr &&
            std::none_of(stage.inputs().begin(), stage.inputs().end(), is_costly))
          continue;
        costly.insert(stage);
        if (earlier.count(stage) > 0 && slot_of(stage) < 0) repeated = stage;
      }
      if (repeated.defined()) {
        plan_.cuts.push_back(
            {origin_of(repeated), "two passes need it, so it is stored and not worked out twice"});
        store(repeated);
        return false;
      }
      earlier.merge(costly);
    }
    return true;
  }

  void describe_pass(PlannedStep& step) const {
    const gen::Fusion& fusion = step.fusion;
    detail::PipelineStep& plain = step.plain;
    const auto add_stream = [&](const std::string& buffer) {
      plain.streams |= uint64_t{1} << slot_named(buffer);
    };
    plain.statistics = static_cast<int>(fusion.folded.size());
    plain.may_join = std::none_of(fusion.folded.begin(), fusion.folded.end(),
                                  [&](const gen::Fusion::Folded& one) {
                                    return statistic_in(slot_named(one.buffer))->needs_places;
                                  });
    for (const gen::Fusion::Stored& stored : fusion.stored) add_stream(stored.buffer);
    for (const Stage& stage : fusion.stages()) {
      if (!fusion.buffer_of(stage).empty()) {
        add_stream(fusion.buffer_of(stage));
      } else if (gen::border_of(stage) != nullptr || stage.reads_from_memory() ||
                 stage.as<gen::Coordinate>() != nullptr) {
        plain.may_join = false;
      }
    }
  }

  Graph& graph_;
  Plan plan_;
  std::vector<StoredImage> stored_;
  std::set<int> used_slots_, awaited_;
  std::set<Stage> used_stages_;
  std::set<Stage> set_apart_;  // Stored stages that no other may share a pass with.
  std::map<Stage, int> levels_;
};

}  // namespace

Plan plan_of(Graph& graph) {
  return Planner(graph).plan();
}

}  // namespace sylvite::pipeline
