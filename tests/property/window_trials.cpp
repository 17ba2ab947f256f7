// The filters, morphology and histograms.
#include "property/op_trials.h"
#include "reference/filters.h"
#include "support/drawn_filter.h"

namespace sylvite::test {

Trial trial_of_filter(const Pixels& src, const FilterJob& job, const Pixels& mask) {
  std::ostringstream text;
  text << describe(job.name(), src) << " to " << name(job.result) << " by " << job.size.columns
       << "x" << job.size.rows << (job.cells.empty() ? ", " : " cells, ")
       << detail::word_for(job.border);
  const ImageLayout size = job.layout_from(src.view());
  const bool is_convolve = job.op == FilterOp::convolve;
  // The released kernels of f32 add in an order of their own.
  const bool is_exact = src.type() != Type::f32 || job.result != Type::f32 ||
                        (!is_convolve && job.op != FilterOp::laplacian);
  return {is_convolve ? "convolve of any kind" : job.name(), text.str(), is_exact,
          [=](Stage& stage, const Context& context) {
            const PlacedImage from = stage.place(src), selected = stage.place(mask);
            const PlacedImage to =
                stage.place(poisoned(job.result, {size.width, size.height, src.shape().channels}));
            FilterJob own = job;
            if (mask.size() > 0) own.counting.mask = selected.view();
            require(own.run(from.view(), to.view(), context));
            return to.read_back();
          },
          [=] {
            return job.op < FilterOp::equalize ? reference::filter(src, job)
                                               : reference::counted(src, mask, job);
          }};
}

namespace {

Trial drawn_trial(FilterOp op, Type type, Shape shape, Dice& dice) {
  const Pixels src = dice.pixels(type, shape, true);
  const int64_t work = (shape.width + 8) * (shape.height + 8) * shape.channels;
  const int longest = type == Type::f64 ? 2047 : 4095;
  const FilterJob job = DrawnFilter(dice, op, type,
                                    work < 400 && dice.one_in(8) ? longest
                                    : work < 3000                ? 40
                                                                 : 9)
                            .job;
  return trial_of_filter(src, job,
                         op == FilterOp::histogram && dice.one_in(2) ? dice.mask(shape) : Pixels());
}

}  // namespace

Trial filter_trial(FilterOp op, Dice& dice) {
  Shape shape = dice.shape(takes(op, Type::u8, 2) ? 4 : 1);
  if (op == FilterOp::otsu_level && shape.width * shape.height == 0) shape = {1, 1};
  const Type type = dice.pick({Type::u8, Type::u8, Type::u16, Type::s16, Type::f32});
  return drawn_trial(op, takes(op, type, 1) ? type : Type::u8, shape, dice);
}

Trial f64_filter_trial(Dice& dice) {
  const FilterOp op = dice.up_to(FilterOp::adaptive_threshold);
  const Shape shape = dice.one_in(40) ? Shape{dice.between(2400, 2500), 2, 4} : dice.shape(4);
  Trial trial = drawn_trial(op, Type::f64, shape, dice);
  trial.op = "filters of f64";
  return trial;
}

}  // namespace sylvite::test
