#include "case.h"
#include "inputs.h"
#include "peers/peers.h"
#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

using test::Statistic;

// "norm_diff_l1" becomes "norm_diff/l1", so that a case starts with its op's name.
std::string op_and_norm(Statistic statistic) {
  std::string text = name(statistic);
  if (text.rfind("norm", 0) == 0) text[text.rfind('_')] = '/';
  return text;
}

template <class MakeSource>
Case case_on(Statistic statistic, Type type, test::Shape shape, const std::string& kind,
             MakeSource make_source) {
  const bool masked = kind == "/disc/";
  const std::string label = op_and_norm(statistic) + "/" + name(type) + "/c" +
                            std::to_string(shape.channels) + kind + name_of(shape);
  return {masked ? "masked" : "stats", label, [=](Workload& workload) {
            test::StatisticInputs inputs{workload.add_input(make_source())};
            if (takes_other(statistic))
              inputs.other = workload.add_input(random_pixels(type, shape, 1));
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

// Random pixels soon reach both ends of their type, where a search may stop. These never do.
Case unsaturated_case(Statistic statistic, Type type, test::Shape shape) {
  const auto make = [=] {
    const test::Pixels& random = random_pixels(type, shape);
    return test::Pixels::from(type, shape, [&](int64_t i) { return std::max(random[i], 1.0); });
  };
  return case_on(statistic, type, shape, "/unsaturated/", [=]() -> const test::Pixels& {
    return remembered(std::string("unsaturated ") + name(type), shape, make);
  });
}

}  // namespace

std::vector<Case> statistics_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Statistic>& statistics, const std::vector<Type>& types,
                       int channels = 1, bool masked = false) {
    for (const Type type : types) {
      for (const Statistic statistic : statistics) {
        const test::Shape shape{size.width, size.height, channels};
        cases.push_back(
            case_on(statistic, type, shape, masked ? "/disc/" : "/",
                    [=]() -> const test::Pixels& { return random_pixels(type, shape); }));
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
      cases.push_back(unsaturated_case(statistic, type, size));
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

}  // namespace sylvite::perf
