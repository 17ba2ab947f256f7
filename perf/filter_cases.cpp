// The filters, morphology and histograms.
#include "ladders.h"
#include "peers/peers.h"
#include "support/placed_image.h"
#include "sweep.h"

namespace sylvite::perf {
namespace {

using test::FilterJob;
using Op = test::FilterOp;

constexpr std::array<std::pair<Type, int>, 4> kListedPixels = {
    {{Type::u8, 1}, {Type::u8, 3}, {Type::u16, 1}, {Type::f32, 1}}};

// With the options that users leave alone.
FilterJob job_of(Op op, Type type, int side) {
  FilterJob job{op, type, side};
  job.dx = 1;
  job.offset = 2;
  if (op >= Op::sobel && op <= Op::laplacian) job.result = type == Type::u8 ? Type::s16 : Type::f32;
  if (op == Op::histogram) job.result = Type::u32;
  if (op == Op::otsu_level) job.result = Type::f64;
  if (type == Type::f32) job.counting = {256, -1000, 1000};
  job.row_taps.assign(side, 1.0 / side);
  job.column_taps = job.row_taps;
  return job;
}

FilterJob by_disc(FilterJob job) {
  const int64_t side = job.size.rows, radius = side / 2;
  for (int64_t i = 0; i < side * side; ++i) {
    const int64_t x = i % side - radius, y = i / side - radius;
    job.cells.push_back(x * x + y * y <= radius * radius ? 1 : 0);
  }
  return job;
}

Case filter_case(const Input& input, const FilterJob& job) {
  const auto prepare = [=](Workload& workload) {
    const ImageView src = workload.add_input(input);
    const ImageLayout size = job.layout_from(src);
    const MutableImageView dst =
        workload.add_output(job.result, {size.width, size.height, input.shape.channels});
    workload.call = [=](const Context& context) { test::require(job.run(src, dst, context)); };
    add_peers(workload, FilterCall{src, job, dst});
  };
  const std::string window =
      job.op >= Op::equalize
          ? ""
          : (job.cells.empty() ? "" : "disc_") + name_of({job.size.columns, job.size.rows}) + "/";
  return {"filters",
          job.name() + ("/" + input.pixel_name()) + "/" + window +
              (input.content == Content::flat ? "flat/" : "") + input.size_name(),
          prepare, job.name()};
}

}  // namespace

std::vector<Case> filter_cases(test::Shape size, Breadth breadth) {
  std::vector<std::pair<Type, int>> pixels(kListedPixels.begin(), kListedPixels.end());
  std::vector<std::pair<Op, std::vector<int>>> windows = {{Op::gaussian_blur, {3, 5, 7, 15, 31}},
                                                          {Op::box_blur, {3, 7, 31, 101}},
                                                          {Op::erode, {3, 7, 31, 101}},
                                                          {Op::sobel, {3}},
                                                          {Op::median_blur, {3, 5}},
                                                          {Op::histogram, {1}},
                                                          {Op::equalize, {1}},
                                                          {Op::adaptive_threshold, {15}}};
  if (breadth == Breadth::all_types) pixels.emplace_back(Type::s16, 1);
  if (breadth == Breadth::all_types)
    windows.insert(windows.end(), {{Op::gaussian_blur, {255}}, {Op::box_blur, {301}}});
  std::vector<Case> cases;
  for (const auto& [type, channels] : pixels) {
    const Input input{type, {size.width, size.height, channels}, Content::photograph};
    for (const auto& [op, sides] : windows) {
      for (const int side : takes(op, type, channels) && (op != Op::adaptive_threshold ||
                                                          (type == Type::u8 && channels == 1))
                                ? sides
                                : std::vector<int>())
        cases.push_back(filter_case(input, job_of(op, type, side)));
    }
    cases.push_back(filter_case(input, by_disc(job_of(Op::erode, type, 15))));
    cases.push_back(
        filter_case({type, input.shape, Content::flat}, job_of(Op::histogram, type, 1)));
  }
  return cases;
}

std::vector<Case> every_window_cases(test::Shape size) {
  std::vector<Case> cases;
  for (const auto& [type, channels] : kListedPixels) {
    const Input input{type, {size.width, size.height, channels}, Content::photograph};
    for (const auto& [op, most] :
         {std::pair(Op::gaussian_blur, 31), {Op::box_blur, 101}, {Op::erode, 101}}) {
      for (int side = 3; side <= most; side += 2)
        cases.push_back(filter_case(input, job_of(op, type, side)));
    }
  }
  return cases;
}

std::vector<Ladder> filter_ladders() {
  std::vector<Ladder> ladders;
  for (const Type type : {Type::u8, Type::u16, Type::f32}) {
    const auto rung = [&](Op op, int side, int channels) {
      const Input input{type, {kLadderWidth, kLadderHeight, channels}, Content::photograph};
      return Rung{filter_case(input, job_of(op, type, side)), op == Op::gaussian_blur ? side : 1};
    };
    for (const Op op : {Op::gaussian_blur, Op::box_blur, Op::erode}) {
      for (const int channels : {1, 3}) {
        ladders.push_back(
            ladder_of("window", 3, 131, 2, [&](int side) { return rung(op, side, channels); }));
      }
    }
    for (const Op op : {Op::gaussian_blur, Op::box_blur, Op::erode, Op::median_blur}) {
      ladders.push_back(
          ladder_of("channels", 1, 4, 1, [&](int channels) { return rung(op, 5, channels); }));
    }
  }
  return ladders;
}

Case draw_filter(test::Dice& dice) {
  const Op op = dice.weighted<Op>({{8, Op::gaussian_blur},
                                   {4, Op::box_blur},
                                   {3, Op::sobel},
                                   {1, Op::scharr},
                                   {1, Op::laplacian},
                                   {1, Op::convolve_separable},
                                   {2, Op::erode},
                                   {2, Op::dilate},
                                   {2, Op::morphology},
                                   {3, Op::median_blur},
                                   {1, Op::adaptive_threshold},
                                   {1, Op::equalize},
                                   {2, Op::histogram}});
  const bool is_for_gray = op == Op::adaptive_threshold || op == Op::equalize;
  Input input = draw_input(
      dice, is_for_gray ? Type::u8 : draw_type(dice, {Type::u8, Type::u16, Type::s16, Type::f32}),
      is_for_gray ? 1 : 4);
  const int side =
      op == Op::median_blur ? dice.pick({3, 5})
      : op == Op::scharr    ? 3
      : op == Op::sobel || op == Op::laplacian
          ? dice.pick({op == Op::sobel ? 3 : 1, 3, 3, 5, 7})
          : draw_by_octave(dice, 3,
                           op == Op::gaussian_blur || op == Op::convolve_separable ? 31 : 101) |
                1;
  FilterJob job = job_of(op, input.type, side);
  if (op == Op::gaussian_blur && dice.one_in(2)) job.sigma = side / 6.0;
  if (op >= Op::erode && op <= Op::morphology && side <= 31 && dice.one_in(2)) job = by_disc(job);
  limit_work(input, job.cells.empty() ? 4 * side : side * side);
  return filter_case(input, job);
}

}  // namespace sylvite::perf
