// A camera job: undistort a picture, sharpen it, and measure it before and after.
#include <sylvite/sylvite.h>

#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <string>

#include "camera.h"
#include "picture.h"
#include "report.h"

namespace sv = sylvite;

namespace {

sv::Status save(const sv::ImageView& picture, const std::filesystem::path& path) {
  const sv::Status status = write_picture(picture, path);
  if (status) std::printf("  wrote %s\n", path.c_str());
  return status;
}

// Runs a plan into a new picture, and saves that as <name>.png.
template <class Plan>
sv::Result<sv::Image> run_stage(const std::string& name, const sv::Result<Plan>& plan,
                                const sv::ImageView& src, const std::filesystem::path& folder) {
  if (!plan) return plan.status();
  auto output = sv::Image::allocate(plan.value().output_type(), plan.value().output_layout());
  if (!output) return output;
  const sv::MutableImageView dst = output.value().view();
  sv::Status status = timed(name.c_str(), [&](const sv::Context& context) {
    return plan.value().run(src, dst, context);
  });
  if (status) status = save(dst, folder / (name + ".png"));
  if (!status) return status;
  return output;
}

sv::Status run_camera_job(const sv::ImageView& frame, const std::filesystem::path& folder) {
  std::printf("\nThe input\n");
  if (auto status = print_statistics(frame); !status) return status;

  std::printf("\nThe camera job\n");
  const std::vector<float> pairs = undistortion_map(frame.width(), frame.height());
  const sv::ImageView map = sv::image(pairs.data(), {frame.width(), frame.height(), 2});
  const auto flat = run_stage("undistort", sv::Remap::plan(frame, map), frame, folder);
  if (!flat) return flat.status();

  const sv::ImageView taps = sv::image(kSharpenTaps.data(), {3, 3});
  const auto sharpen = sv::Convolve::plan(flat.value().view(), taps, frame.type(), kSharpenOptions);
  const auto sharp = run_stage("sharpen", sharpen, flat.value().view(), folder);
  if (!sharp) return sharp.status();
  return print_statistics(sharp.value().view());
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
