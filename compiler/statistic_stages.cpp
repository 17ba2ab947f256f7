// The statistics, and normalize, which waits for one.
#include "compiler/op_call.h"
#include "generators/ops/normalize.h"
#include "generators/ops/statistics.h"

namespace sylvite::pipeline {
namespace {

using detail::kSevenTypes;
using Definition = gen::Statistic (*)(const gen::Image&, const gen::Image&);

Statistic statistic_of(const OpCall& call, const gen::Statistic& statistic,
                       bool needs_places = false) {
  Graph& graph = call.graph();
  const gen::Fold& fold = *statistic.fold;
  const bool merges = Halide::Internal::is_const_one(statistic.merges_channels);
  const Halide::Expr one = Halide::cast<uint64_t>(1);
  const size_t fields = fold.results(fold.identity(), {one, 1, statistic.root}).size();
  const int count = static_cast<int>(fields) * (merges ? 1 : statistic.terms.fixed_channels());
  const int slot = graph.add_slot({"", detail::PipelineSlot::cut_values, Type::f64, count},
                                  "the result of " + call.origin().op, call.origin());
  call.result(statistic.terms);
  return graph.statistics.emplace_back(std::make_shared<StatisticNode>(
      StatisticNode{&graph, statistic, call.sized_like(), slot, needs_places}));
}

Statistic plain(const char* op, Definition definition, const Image& src,
                const StatisticsOptions& options, const Where& where) {
  const OpCall call(op, where, "src", src, kSevenTypes);
  return statistic_of(call, definition(call.stage(), call.mask(options.mask)));
}

}  // namespace

Statistic sum(const Image& src, const StatisticsOptions& options, Where where) {
  return plain("sum", gen::sum, src, options, where);
}

Statistic abs_sum(const Image& src, const StatisticsOptions& options, Where where) {
  return plain("abs_sum", gen::abs_sum, src, options, where);
}

Statistic sqr_sum(const Image& src, const StatisticsOptions& options, Where where) {
  return plain("sqr_sum", gen::sqr_sum, src, options, where);
}

Statistic min_max(const Image& src, const StatisticsOptions& options, Where where) {
  return plain("min_max", gen::min_max, src, options, where);
}

Statistic mean_std_dev(const Image& src, const StatisticsOptions& options, Where where) {
  return plain("mean_std_dev", gen::mean_std_dev, src, options, where);
}

Statistic norm(const Image& src, const NormOptions& options, Where where) {
  const OpCall call("norm", where, "src", src, kSevenTypes);
  call.choice("norm", options.norm);
  return statistic_of(call, gen::norm(call.stage(), options.norm, call.mask(options.mask)));
}

Statistic norm_diff(const Image& src, const Image& other, const NormOptions& options, Where where) {
  const OpCall call("norm_diff", where, "src", src, kSevenTypes);
  call.choice("norm", options.norm);
  return statistic_of(call, gen::norm_diff(call.stage(), call.alike("other", other), options.norm,
                                           call.mask(options.mask)));
}

Statistic min_max_loc(const Image& src, const StatisticsOptions& options, Where where) {
  const OpCall call("min_max_loc", where, "src", src, kSevenTypes);
  call.require_one_channel();
  return statistic_of(call, gen::min_max_loc(call.stage(), call.mask(options.mask)), true);
}

Statistic count_non_zero(const Image& src, const StatisticsOptions& options, Where where) {
  const OpCall call("count_non_zero", where, "src", src, kSevenTypes);
  call.require_one_channel();
  return statistic_of(call, gen::count_non_zero(call.stage(), call.mask(options.mask)));
}

Image normalize(const Image& src, const NormalizeOptions& options, Where where) {
  const OpCall checked("normalize", where, "src", src);
  return normalize(src, src.type(), options, where);
}

Image normalize(const Image& src, Type type, const NormalizeOptions& options, Where where) {
  const OpCall call("normalize", where, "src", src, kSevenTypes);
  const gen::Type result = call.type_among(type, {src.type(), Type::u8, Type::f32});
  call.choice("norm", options.norm);
  for (const auto& [field, number] : {std::pair{"alpha", options.alpha}, {"beta", options.beta}}) {
    call.restrict(number, detail::PipelineSlot::moderate);
    if (!(std::fabs(Halide::Internal::as_const_float(number.value()).value_or(0)) <= 1e150))
      call.refuse("options." + std::string(field) + " must be -1e150 to 1e150");
  }
  const gen::Image mask = call.mask(options.mask);
  const bool by_range = options.norm == NormalizeBy::min_max;
  const Statistic found =
      statistic_of(call, by_range ? gen::min_max(call.stage(), mask)
                                  : gen::norm(call.stage(), static_cast<Norm>(options.norm), mask));
  const Halide::Expr &alpha = options.alpha.value(), &beta = options.beta.value();
  const gen::MappingArguments line{call.stage().type(),
                                   result,
                                   {found.at(0).value(), found.at(found.size() - 1).value()},
                                   Halide::Internal::make_bool(by_range),
                                   by_range ? min(alpha, beta) : alpha,
                                   max(alpha, beta)};
  const gen::Image mapped = gen::normalize(call.stage(), {}, line).image;
  return call.result(mask.defined() ? gen::select_by(mask, mapped, {{}, call.numbers("0", 0)})
                                    : mapped);
}

}  // namespace sylvite::pipeline
