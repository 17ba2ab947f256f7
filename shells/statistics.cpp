#include "generators/ops/statistics.h"

#include "fold_schedule.h"
#include "inputs/fold.h"
#include "shells/shell.h"

namespace sylvite::gen {
namespace {

class StatisticsShell : public Shell<StatisticsShell, FoldInputs> {
 public:
  Parameter<std::string> statistic{"statistic", "sum"};
  Parameter<bool> masked{"masked", false}, one_channel{"one_channel", false};
  Parameter<bool> even_channels{"even_channels", false}, three_channels{"three_channels", false};
  FoldSchedule schedule_for_device;

  void configure() {
    in.src.set_type(type);
    in.other.set_type(type);
  }

  Func define(const Lowering& lowering) {
    // Dense rows arrive joined into one, so the width is an argument of its own.
    const Extent extent{in.width, in.src.dim(1).extent(),
                        one_channel      ? Expr(1)
                        : three_channels ? Expr(3)
                                         : Expr(in.channels),
                        in.src.dim(0).extent()};
    // Where bytes are added in fours, a 16-bit sum beside their squares would only shorten each
    // run.
    Arithmetic machine = arithmetic();
    if (statistic.value() == "mean_std_dev" && (one_channel || even_channels) &&
        (machine.adds_byte_pairs || machine.adds_byte_quads))
      machine.register_bits = 32;
    const Statistic chosen =
        choose(loaded(in.src, extent, machine), loaded(in.other, extent, machine),
               masked ? image_in(in.mask) : Image());
    FoldProblem problem(chosen);
    problem.has_even_channels = even_channels;
    problem.has_three_channels = three_channels;
    return schedule_for_device.realize(problem, in.aligned, lowering);
  }

 private:
  Statistic choose(const Image& src, const Image& other, const Image& mask) {
    const auto or_its_norm = [&](const Statistic& sums) {
      return square_root(over_all_channels(sums, in.merges_channels), in.root);
    };
    const std::map<std::string, Statistic> all = {
        {"sum", or_its_norm(sum(src, mask))},
        {"abs_sum", or_its_norm(abs_sum(src, mask))},
        {"sqr_sum", or_its_norm(sqr_sum(src, mask))},
        {"mean_std_dev", mean_std_dev(src, mask)},
        {"norm_inf", norm(src, Norm::inf, mask)},
        {"norm_diff_inf", norm_diff(src, other, Norm::inf, mask)},
        {"norm_diff_l1", norm_diff(src, other, Norm::l1, mask)},
        {"norm_diff_l2", norm_diff(src, other, Norm::l2, mask)},
        {"min_max", min_max(src, mask)},
        {"min_max_loc", min_max_loc(src, mask)},
        {"count_non_zero", count_non_zero(src, mask)}};
    return all.at(statistic);
  }
};

}  // namespace
}  // namespace sylvite::gen

HALIDE_REGISTER_GENERATOR(sylvite::gen::StatisticsShell, statistics)
