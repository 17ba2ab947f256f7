#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

using test::Statistic;

// "norm_diff_l1" becomes "norm_diff/l1", so that a case starts with its op's name.
std::string op_and_norm(Statistic statistic) {
  std::string text = name(statistic);
  if (text.rfind("norm", 0) == 0) text[text.rfind('_')] = '/';
  return text;
}

Case statistic_case(Statistic statistic, const Input& input, bool masked) {
  const test::Shape shape = input.shape;
  const std::string label = op_and_norm(statistic) + "/" + name(input.type) + "/c" +
                            std::to_string(shape.channels) + (masked ? "/disc/" : "/") +
                            input.size_name();
  return {masked ? "masked" : "stats", label, [=](Workload& workload) {
            test::StatisticInputs inputs{workload.add_input(input)};
            if (takes_other(statistic)) inputs.other = workload.add_input(input, 1);
            if (masked) inputs.mask = workload.add_input(centred_disc(shape));
            const MutableImageView out =
                workload.allocate(Type::f64, {value_count(statistic, shape.channels), 1});
            workload.values = out;
            workload.call = [=](const Context& context) {
              test::require(compute_into(statistic, inputs, out, context));
            };
            add_peers(workload, StatisticCall{statistic, inputs, out});
          }};
}

}  // namespace

std::vector<Case> statistics_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Statistic>& statistics, const std::vector<Type>& types,
                       int channels = 1, bool masked = false) {
    for (const Type type : types) {
      for (const Statistic statistic : statistics) {
        cases.push_back(
            statistic_case(statistic, {type, {size.width, size.height, channels}}, masked));
      }
    }
  };
  add({Statistic::norm_inf, Statistic::norm_l1, Statistic::norm_l2},
      {Type::u8, Type::u16, Type::s32, Type::f32});
  add({Statistic::norm_diff_inf, Statistic::norm_diff_l1, Statistic::norm_diff_l2}, {Type::u8});
  for (const int channels : {1, 3, 4}) {
    add({Statistic::sum, Statistic::abs_sum, Statistic::sqr_sum}, {Type::u8, Type::u16, Type::f32},
        channels);
  }
  add({Statistic::min_max, Statistic::min_max_loc, Statistic::count_non_zero},
      {Type::u8, Type::u16, Type::f32, Type::f64});
  for (const Statistic statistic : {Statistic::min_max, Statistic::min_max_loc}) {
    for (const Type type : {Type::u8, Type::u16})
      cases.push_back(statistic_case(statistic, {type, size, Content::unsaturated}, false));
  }
  add({Statistic::mean_std_dev}, {Type::u8, Type::u16, Type::f32});
  add({Statistic::sum, Statistic::min_max_loc, Statistic::mean_std_dev}, {Type::u8, Type::f32}, 1,
      true);
  if (breadth == Breadth::benchmarks) return cases;
  for (const Statistic statistic : test::all_statistics()) {
    for (const bool masked : {false, true}) {
      add({statistic}, test::kSevenTypes, 1, masked);
      if (max_channels(statistic) > 1) add({statistic}, test::kSevenTypes, 3, masked);
    }
  }
  return cases;
}

Case draw_statistic(test::Dice& dice) {
  const auto statistic = dice.weighted<Statistic>({{16, Statistic::sum},
                                                   {2, Statistic::abs_sum},
                                                   {2, Statistic::sqr_sum},
                                                   {2, Statistic::norm_inf},
                                                   {3, Statistic::norm_l1},
                                                   {5, Statistic::norm_l2},
                                                   {3, Statistic::norm_diff_inf},
                                                   {5, Statistic::norm_diff_l1},
                                                   {7, Statistic::norm_diff_l2},
                                                   {12, Statistic::min_max},
                                                   {13, Statistic::min_max_loc},
                                                   {10, Statistic::count_non_zero},
                                                   {20, Statistic::mean_std_dev}});
  const Input input = draw_input(dice, draw_type(dice, test::kSevenTypes), max_channels(statistic));
  return statistic_case(statistic, input, dice.one_in(4));
}

}  // namespace sylvite::perf
