// A camera job. A picture becomes an NV12 frame, which is undistorted, measured for focus and
// letterboxed to a tensor: by one pipeline, and again by the library's calls.
#include <sylvite/sylvite.h>

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>

#include "camera_job.h"
#include "picture.h"
#include "report.h"
#include "test_chart.h"

namespace sv = sylvite;

namespace {

void save(const sv::ImageView& picture, const std::filesystem::path& path) {
  require(write_picture(picture, path));
  std::printf("  wrote %s\n", std::filesystem::proximate(path).c_str());
}

void run_camera_job(const sv::ImageView& picture, const std::filesystem::path& folder) {
  std::printf("\nThe input\n");
  require(print_statistics(picture));

  std::printf("\nFrom NV12: undistort, measure the focus, and letterbox to 3x640x640 f32\n");
  CameraJob job(picture);
  CameraJob::Results fused = job.new_results(), unfused = job.new_results();
  require(
      timed("fused", [&](const sv::Context& context) { return job.run_fused(fused, context); }));
  std::printf("  focus %.3f\n", fused.moments[1]);
  require(timed("unfused",
                [&](const sv::Context& context) { return job.run_unfused(unfused, context); }));
  std::printf("  focus %.3f\n", unfused.moments[1]);
  const bool agree = std::memcmp(fused.planes.data(), unfused.planes.data(),
                                 fused.planes.row_bytes() * fused.planes.height()) == 0;
  std::printf("The two tensors %s.\n", agree ? "have the same bits" : "differ");
  save(job.frame(), folder / "frame.png");
  save(fused.flat, folder / "undistort.png");
  save(job.picture_of(fused.planes), folder / "letterbox.png");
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
  run_camera_job(frame, argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
