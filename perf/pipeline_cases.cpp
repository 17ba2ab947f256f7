// The pipelines of examples/pipelines/. Each also races the library's own calls, one after another.
#include <sylvite/custom/defects.h>
#include <sylvite/custom/demosaic.h>
#include <sylvite/custom/edges.h>
#include <sylvite/custom/flat_field.h>
#include <sylvite/custom/focus.h>
#include <sylvite/custom/harris.h>
#include <sylvite/custom/motion.h>
#include <sylvite/custom/undistort.h>
#include <sylvite/custom/unsharp.h>

#include "peers/agreement.h"
#include "peers/peers.h"
#include "support/placed_image.h"
#include "support/unfused_filters.h"

namespace sylvite::perf {
namespace {

using test::require;
using test::Shape;

constexpr double kLevel = 25;

// `calls` leaves its results in `theirs`.
void add_unfused(Workload& workload, const ImageView& ours, const ImageView& theirs,
                 const std::function<void(const Context&)>& calls) {
  workload.peers.push_back(
      {"unfused", [=] { calls(peers_context()); }, [=] { require_close(ours, theirs, 1e-9); }});
}

MutableImageView add_values(Workload& workload, int count) {
  const MutableImageView values = workload.allocate(Type::f64, {count, 1});
  workload.values = values;
  return values;
}

Input photograph(Type type, Shape size, int channels = 1) {
  return {type, {size.width, size.height, channels}, Content::photograph};
}

void motion(Workload& workload, Shape size) {
  const ImageView frame = workload.add_input(photograph(Type::u8, size)),
                  previous = workload.add_input(photograph(Type::u8, size), 1);
  const MutableImageView moved = add_values(workload, 1), theirs = workload.allocate_like(moved),
                         between = workload.allocate_like(frame);
  workload.call = [=](const Context& context) {
    require(custom::motion(frame, previous, kLevel, moved, context));
  };
  add_unfused(workload, moved, theirs, [=](const Context& context) {
    require(abs_diff(frame, previous, between, context));
    require(threshold(between, between, {kLevel}, context));
    require(count_non_zero_into(between, theirs, {}, context));
  });
  add_peers(workload, PipelineCall{"motion", {frame, previous}, moved, kLevel});
}

void flat_field(Workload& workload, Shape size) {
  const ImageView frame = workload.add_input(photograph(Type::u16, size));
  const ImageView dark = workload.add_input(
      test::Pixels::from(Type::u16, size, [](int64_t i) { return 900 + i % 211; }));
  const ImageView gain = workload.add_input(test::Pixels::from(
      Type::f32, size, [](int64_t i) { return static_cast<double>(900 + i % 199) / 257e3; }));
  const MutableImageView flat = workload.add_output(Type::u8, size),
                         theirs = workload.allocate_like(flat);
  const MutableImageView signal = workload.allocate_like(frame),
                         real = workload.allocate_like(gain);
  workload.call = [=](const Context& context) {
    require(custom::flat_field(frame, dark, gain, flat, context));
  };
  add_unfused(workload, flat, theirs, [=](const Context& context) {
    require(subtract(frame, dark, signal, context));
    require(convert(signal, real, {}, context));
    require(multiply(real, gain, real, {}, context));
    require(convert(real, theirs, {}, context));
  });
  add_peers(workload, PipelineCall{"flat_field", {frame, dark, gain}, flat});
}

void focus(Workload& workload, Shape size) {
  const ImageView frame = workload.add_input(photograph(Type::u8, size, 3)),
                  region = workload.add_input(centred_disc(size));
  const MutableImageView moments = add_values(workload, 2),
                         theirs = workload.allocate_like(moments);
  const MutableImageView gray = workload.allocate(Type::u8, size),
                         detail = workload.allocate(Type::s16, size);
  const auto taps =
      test::Pixels::from(Type::s16, {3, 3}, [](int64_t i) { return i == 4 ? -4 : i % 2; });
  workload.call = [=](const Context& context) {
    require(custom::focus(frame, region, moments, context));
  };
  add_unfused(workload, moments, theirs, [=](const Context& context) {
    require(to_gray(frame, gray, {}, context));
    require(convolve(gray, taps.view(), detail, {}, context));
    require(mean_std_dev_into(detail, theirs, {region}, context));
  });
  add_peers(workload, PipelineCall{"focus", {frame, region}, moments});
}

void undistort(Workload& workload, Shape size) {
  const ImageView frame = workload.add_input(photograph(Type::u8, size, 3));
  const ImageView map_x = workload.add_input(lens_map(size, 0)),
                  map_y = workload.add_input(lens_map(size, 1));
  const MutableImageView smooth = workload.add_output(Type::u8, size),
                         theirs = workload.allocate_like(smooth);
  const MutableImageView warped = workload.allocate_like(frame),
                         gray = workload.allocate_like(smooth);
  const std::array<double, 5> binomial = {1, 4, 6, 4, 1};
  const auto taps = test::Pixels::from(
      Type::s16, {5, 5}, [&](int64_t i) { return binomial[i / 5] * binomial[i % 5]; });
  workload.call = [=](const Context& context) {
    require(custom::undistort(frame, map_x, map_y, smooth, context));
  };
  add_unfused(workload, smooth, theirs, [=](const Context& context) {
    require(remap(frame, map_x, map_y, warped, {}, context));
    require(to_gray(warped, gray, {}, context));
    require(convolve(gray, taps.view(), theirs, {256, Rounding::nearest_even}, context));
  });
  add_peers(workload, PipelineCall{"undistort", {frame, map_x, map_y}, smooth});
}

void add_unfused(Workload& workload, const ImageView& ours, const ImageView& theirs,
                 const test::Calls& calls) {
  add_unfused(workload, ours, theirs, [=](const Context& context) {
    for (const auto& call : calls) require(call(context));
  });
}

test::NewImage new_images(Workload& workload, Shape size) {
  return [&workload, size](Type type, int channels) {
    return workload.allocate(type, {size.width, size.height, channels});
  };
}

void defects(Workload& workload, Shape size) {
  constexpr double kDefect = 1500;
  const ImageView frame = workload.add_input(photograph(Type::u16, size)),
                  golden = workload.add_input(photograph(Type::u16, size), 1);
  const MutableImageView marks = workload.add_output(Type::u8, size),
                         theirs = workload.allocate_like(marks), area = add_values(workload, 1);
  workload.call = [=](const Context& context) {
    require(custom::defects(frame, golden, kDefect, marks, area, context));
  };
  add_unfused(
      workload, marks, theirs,
      test::unfused_defects(frame, golden, kDefect, theirs, area, new_images(workload, size)));
  add_peers(workload, PipelineCall{"defects", {frame, golden}, marks, kDefect});
}

void edges(Workload& workload, Shape size) {
  const ImageView frame = workload.add_input(photograph(Type::u8, size, 3));
  const MutableImageView strength = workload.add_output(Type::u8, size),
                         theirs = workload.allocate_like(strength);
  workload.call = [=](const Context& context) { require(custom::edges(frame, strength, context)); };
  add_unfused(workload, strength, theirs,
              test::unfused_edges(frame, theirs, new_images(workload, size)));
  add_peers(workload, PipelineCall{"edges", {frame}, strength});
}

void unsharp(Workload& workload, Shape size) {
  const ImageView frame = workload.add_input(photograph(Type::u8, size, 3));
  const MutableImageView sharp = workload.add_output(Type::u8, {size.width, size.height, 3}),
                         theirs = workload.allocate_like(sharp);
  workload.call = [=](const Context& context) { require(custom::unsharp(frame, sharp, context)); };
  add_unfused(workload, sharp, theirs, test::unfused_unsharp(frame, theirs));
  add_peers(workload, PipelineCall{"unsharp", {frame}, sharp});
}

void harris(Workload& workload, Shape size) {
  const ImageView gray = workload.add_input(photograph(Type::u8, size));
  const MutableImageView response = workload.add_output(Type::f32, size),
                         theirs = workload.allocate_like(response);
  workload.call = [=](const Context& context) { require(custom::harris(gray, response, context)); };
  add_unfused(workload, response, theirs,
              test::unfused_harris(gray, theirs, new_images(workload, size)));
  add_peers(workload, PipelineCall{"harris", {gray}, response});
}

// The library has no calls that make it.
void demosaic(Workload& workload, Shape size) {
  const ImageView raw = workload.add_input(photograph(Type::u8, size));
  const MutableImageView rgb = workload.add_output(Type::u8, {size.width, size.height, 3});
  workload.call = [=](const Context& context) { require(custom::demosaic(raw, rgb, context)); };
  add_peers(workload, PipelineCall{"demosaic", {raw}, rgb});
}

}  // namespace

std::vector<Case> pipeline_cases(Shape size) {
  std::vector<Case> cases;
  for (const auto& [name, prepare] : {std::pair{"motion", &motion},
                                      {"flat_field", flat_field},
                                      {"focus", focus},
                                      {"undistort", undistort},
                                      {"defects", defects},
                                      {"edges", edges},
                                      {"unsharp", unsharp},
                                      {"harris", harris},
                                      {"demosaic", demosaic}}) {
    cases.push_back({"pipeline", name + ("/" + name_of(size)),
                     [size, fill = prepare](Workload& workload) { fill(workload, size); },
                     prepare == demosaic ? "own op" : "chains"});
  }
  return cases;
}

}  // namespace sylvite::perf
