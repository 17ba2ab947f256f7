#include "case.h"

#include <regex>

#include "support/placed_image.h"

namespace sylvite::perf {
namespace {

template <class Views>
int64_t bytes_in(const Views& views) {
  int64_t bytes = 0;
  for (const ImageView& view : views) bytes += view.row_bytes() * view.height();
  return bytes;
}

}  // namespace

void Peer::require_agreement() const try { check(); } catch (const std::runtime_error& error) {
  throw std::runtime_error(name + ": " + error.what());
}

MutableImageView Workload::allocate(Type type, test::Shape shape) {
  auto image = Image::allocate(type, {shape.width, shape.height, shape.channels, 0, device});
  test::require(image.status());
  return memory.emplace_back(std::move(image).value()).view();
}

MutableImageView Workload::allocate_like(const ImageView& view) {
  return allocate(view.type(), {view.width(), view.height(), static_cast<int>(view.channels())});
}

ImageView Workload::add_input(const test::Pixels& pixels) {
  const MutableImageView view = allocate(pixels.type(), pixels.shape());
  test::require(copy(pixels.view(), view));
  return inputs.emplace_back(view);
}

ImageView Workload::add_input(const Input& input, int seed) {
  const ImageView dense = add_input(input.pixels(seed));
  if (input.margin == 0) return dense;
  const auto [width, height, channels] = input.shape;
  const MutableImageView region = allocate(input.type, {width + 2 * input.margin, height, channels})
                                      .region({input.margin, 0, width, height});
  test::require(copy(dense, region));
  return region;
}

MutableImageView Workload::add_output(Type type, test::Shape shape) {
  return outputs.emplace_back(allocate(type, shape));
}

int64_t Workload::input_bytes() const {
  return bytes_in(inputs);
}

int64_t Workload::output_bytes() const {
  return bytes_in(outputs);
}

std::string name_of(Border border) {
  return detail::word_for(border);
}

test::Shape parse_size(const std::string& text) {
  std::smatch sides;
  if (!std::regex_match(text, sides, std::regex("([1-9][0-9]{0,8})[xX]([1-9][0-9]{0,8})"))) {
    throw std::runtime_error("--size is '" + text + "'; it must be WIDTHxHEIGHT, such as 1280x720");
  }
  return {std::stoll(sides[1]), std::stoll(sides[2])};
}

std::vector<Case> image_cases(test::Shape size, Breadth breadth) {
  std::vector<Case> cases;
  for (const auto family : {statistics_cases, reduce_cases, normalize_cases, integral_cases,
                            remap_cases, convolve_cases, pointwise_cases, resize_cases,
                            geometry_cases, colour_cases, preprocess_cases, filter_cases}) {
    for (Case& one : family(size, breadth)) cases.push_back(std::move(one));
  }
  return cases;
}

test::Pixels download(const ImageView& view) {
  test::Pixels pixels(view.type(),
                      {view.width(), view.height(), static_cast<int>(view.channels())});
  test::require(copy(view, pixels.view()));
  return pixels;
}

}  // namespace sylvite::perf
