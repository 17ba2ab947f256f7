#include "schedules/fused/fusion.h"

#include <algorithm>

namespace sylvite::gen {
namespace {

using Halide::Internal::equal;
using Halide::Internal::is_const_one;

bool is_same_rule(const BorderRule& a, const BorderRule& b) {
  if (!equal(a.constant, b.constant) || !equal(a.replicate, b.replicate) ||
      !equal(a.repeats_edge, b.repeats_edge))
    return false;
  return !is_const_one(a.constant) ||
         std::equal(a.value.begin(), a.value.end(), b.value.begin(),
                    [](const Expr& one, const Expr& other) { return equal(one, other); });
}

Reach greater_of(Reach a, Reach b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y)};
}

// The kept stage, or with none the sinks, in whose loop a value is wanted.
struct Use {
  Image loop;
  Reach margin;
  Image window = {};  // The stage that reads it through one, if any.
};

Kept kept_for(const Image& stage, const std::vector<Use>& uses) {
  Kept kept{stage, {}};
  int lowest_row = INT32_MAX;
  for (const Use& use : uses) {
    const Reach reach = use.window.defined() ? reach_of(use.window) : Reach();
    kept.margin = greater_of(kept.margin, {use.margin.x + reach.x, use.margin.y + reach.y});
    lowest_row = std::min(lowest_row, use.margin.y - reach.y);
    if (!use.window.defined()) continue;
    const size_t copy = kept.copy_for(use.window);
    if (copy == kept.copies.size()) kept.copies.push_back({*border_of(use.window), {}});
    kept.copies[copy].reach = greater_of(kept.copies[copy].reach, reach);
  }
  if (kept.copies.empty())
    kept.copies.push_back(
        {{Halide::Internal::const_false(), Halide::Internal::const_true(), {}}, {}});
  kept.rows = kept.margin.y - lowest_row + 1;
  return kept;
}

}  // namespace

std::string Fusion::buffer_of(const Image& stage) const {
  if (const auto found = given.find(stage); found != given.end()) return found->second;
  return stage.as<Loaded>() != nullptr ? stage.as<Loaded>()->buffer.name() : "";
}

std::vector<Image> Fusion::results() const {
  std::vector<Image> images;
  for (const Stored& one : stored) images.push_back(one.image);
  for (const Folded& one : folded) {
    images.push_back(one.statistic.terms);
    if (one.statistic.mask.defined()) images.push_back(one.statistic.mask);
  }
  return images;
}

std::vector<Image> Fusion::operands_of(const Image& stage) const {
  if (!buffer_of(stage).empty() || border_of(stage) != nullptr) return {};
  return {stage.inputs().begin() + (stage.reads_from_memory() ? 1 : 0), stage.inputs().end()};
}

std::vector<Image> Fusion::stages() const {
  std::vector<Image> ordered;
  std::set<Image> seen;
  const std::function<void(const Image&)> add = [&](const Image& stage) {
    if (!seen.insert(stage).second) return;
    if (buffer_of(stage).empty() && border_of(stage) != nullptr) add(stage.inputs().front());
    for (const Image& operand : operands_of(stage)) add(operand);
    ordered.push_back(stage);
  };
  for (const Image& result : results()) add(result);
  return ordered;
}

const BorderRule* border_of(const Image& stage) {
  if (const auto* stencil = stage.as<Stencil>()) return &stencil->border;
  return stage.as<Shift>() != nullptr ? &stage.as<Shift>()->border : nullptr;
}

Reach reach_of(const Image& stage) {
  if (const auto* moved = stage.as<Shift>()) return {std::abs(moved->x), std::abs(moved->y)};
  const auto half = [](const Expr& side) {
    return static_cast<int>(Halide::Internal::as_const_int(side).value_or(0) / 2);
  };
  const Window& window = stage.as<Stencil>()->window;
  return {half(window.width), half(window.height)};
}

size_t Kept::copy_for(const Image& reader) const {
  const auto serves = [&](const Copy& copy) {
    return is_same_rule(copy.border, *border_of(reader));
  };
  return std::find_if(copies.begin(), copies.end(), serves) - copies.begin();
}

std::vector<Kept> kept_stages(const Fusion& fusion, bool has_inputs) {
  std::map<Image, std::vector<Use>> uses;
  for (const Image& result : fusion.results()) uses[result].push_back({});
  std::vector<Kept> kept;
  const std::vector<Image> stages = fusion.stages();
  for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) {
    std::map<Image, Reach> loops;
    bool has_window = false;
    for (const Use& use : uses[*stage]) {
      loops[use.loop] = use.margin;
      has_window = has_window || use.window.defined();
    }
    const bool is_computed = fusion.buffer_of(*stage).empty();
    const bool is_costly =
        is_computed && (stage->as<Stencil>() != nullptr || stage->as<Gather>() != nullptr);
    if (has_window || (is_costly && loops.size() > 1) || (has_inputs && !is_computed)) {
      kept.push_back(kept_for(*stage, uses[*stage]));
      loops = {{*stage, kept.back().margin}};
    }
    for (const auto& [loop, margin] : loops) {
      if (is_computed && border_of(*stage) != nullptr)
        uses[stage->inputs().front()].push_back({loop, margin, *stage});
      for (const Image& operand : fusion.operands_of(*stage))
        uses[operand].push_back({loop, margin});
    }
  }
  return {kept.rbegin(), kept.rend()};
}

int64_t kept_bytes(const std::vector<Kept>& kept, int width, int height) {
  int64_t bytes = 0;
  for (const Kept& one : kept) {
    const int64_t pixels = int64_t{width + 2 * one.margin.x} * (height + 2 * one.margin.y);
    const int64_t copy = pixels * one.stage.fixed_channels() * one.stage.type().bytes();
    bytes += (copy + 7) / 8 * 8 * static_cast<int64_t>(one.copies.size());
  }
  return bytes;
}

}  // namespace sylvite::gen
