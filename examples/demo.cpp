// A camera job: undistort a picture, sharpen it, measure it before and after, stretch its contrast,
// and find its local brightness.
#include <sylvite/sylvite.h>

#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <string>

#include "camera.h"
#include "local_mean.h"
#include "picture.h"
#include "report.h"
#include "test_chart.h"

namespace sv = sylvite;

namespace {

sv::Status save(const sv::ImageView& picture, const std::filesystem::path& path) {
  const sv::Status status = write_picture(picture, path);
  if (status) std::printf("  wrote %s\n", path.c_str());
  return status;
}

using Stage = std::function<sv::Status(const sv::MutableImageView&, const sv::Context&)>;

// Times a stage that writes a new image.
sv::Result<sv::Image> produce(const char* name, sv::Type type, const sv::ImageLayout& layout,
                              const Stage& stage) {
  auto output = sv::Image::allocate(type, layout);
  if (!output) return output;
  const sv::Status status = timed(
      name, [&](const sv::Context& context) { return stage(output.value().view(), context); });
  if (!status) return status;
  return output;
}

// Runs a plan into a new picture, and saves that as <name>.png.
template <class Plan>
sv::Result<sv::Image> run_plan(const std::string& name, const sv::Result<Plan>& plan,
                               const sv::ImageView& src, const std::filesystem::path& folder) {
  if (!plan) return plan.status();
  auto output =
      produce(name.c_str(), plan.value().output_type(), plan.value().output_layout(),
              [&](auto dst, auto context) { return plan.value().run(src, dst, context); });
  if (!output) return output;
  if (auto status = save(output.value().view(), folder / (name + ".png")); !status) return status;
  return output;
}

sv::Status save_normalized(const sv::ImageView& frame, const std::filesystem::path& folder) {
  const auto stretched = produce(
      "normalize", sv::Type::u8, {frame.width(), frame.height(), frame.channels()},
      [&](auto dst, auto context) {
        return sv::normalize(frame, dst,
                             {.norm = sv::NormalizeBy::min_max, .alpha = 0, .beta = 255}, context);
      });
  return stretched ? save(stretched.value().view(), folder / "normalize.png") : stretched.status();
}

// An integral takes one channel. Seen as a row for each pixel, a dense frame reduces to grey.
sv::Status save_local_mean(const sv::ImageView& frame, const std::filesystem::path& folder) {
  const int64_t width = frame.width();
  const int64_t height = frame.height();
  const sv::ImageView pixels(frame.data(), frame.type(), {frame.channels(), width * height});
  auto grey = produce("reduce", sv::Type::f32, {1, width * height}, [&](auto dst, auto context) {
    return sv::reduce(pixels, dst, {sv::ReduceOp::avg, sv::ReduceTo::column}, context);
  });
  if (!grey) return grey.status();
  const sv::MutableImageView plane(grey.value().view().data(), sv::Type::f32, {width, height});
  const auto sums =
      produce("integral", sv::Type::f64, {width + 1, height + 1},
              [&](auto dst, auto context) { return sv::integral(plane, dst, context); });
  if (!sums) return sums.status();
  take_local_means(sums.value().view(), std::max(width, height) / 50, plane);
  return save(plane, folder / "local_mean.png");
}

sv::Status run_camera_job(const sv::ImageView& frame, const std::filesystem::path& folder) {
  std::printf("\nThe input\n");
  if (auto status = print_statistics(frame); !status) return status;

  std::printf("\nThe camera job\n");
  const std::vector<float> pairs = undistortion_map(frame.width(), frame.height());
  const sv::ImageView map = sv::image(pairs.data(), {frame.width(), frame.height(), 2});
  const auto flat = run_plan("undistort", sv::Remap::plan(frame, map), frame, folder);
  if (!flat) return flat.status();

  const sv::ImageView taps = sv::image(kSharpenTaps.data(), {3, 3});
  const auto sharpen = sv::Convolve::plan(flat.value().view(), taps, frame.type(), kSharpenOptions);
  const auto sharp = run_plan("sharpen", sharpen, flat.value().view(), folder);
  if (!sharp) return sharp.status();
  if (auto status = print_statistics(sharp.value().view()); !status) return status;
  if (auto status = save_normalized(sharp.value().view(), folder); !status) return status;
  return save_local_mean(sharp.value().view(), folder);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) {
    std::fprintf(stderr, "usage: %s OUTPUT_FOLDER [PNG or JPEG file]\n", argv[0]);
    return 2;
  }
  const std::string source = argc == 3 ? argv[2] : "test chart";
  const auto picture = argc == 3 ? read_picture(source) : draw_test_chart();
  if (!picture) {
    std::fprintf(stderr, "cannot read %s: %s\n", source.c_str(), picture.status().message());
    return 1;
  }
  const sv::ImageView frame = picture.value().view();
  std::printf("%s: %" PRId64 "x%" PRId64 ", %" PRId64 " channel%s of %s\n", source.c_str(),
              frame.width(), frame.height(), frame.channels(), frame.channels() == 1 ? "" : "s",
              sv::name(frame.type()));
  std::filesystem::create_directories(argv[1]);
  const sv::Status status = run_camera_job(frame, argv[1]);
  if (!status) std::fprintf(stderr, "%s\n", status.message());
  return status ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
