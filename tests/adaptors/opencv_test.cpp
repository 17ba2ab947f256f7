#include <gtest/gtest.h>
#include <sylvite/adaptors/opencv_cuda.h>
#include <sylvite/sylvite.h>

#include "support/refusal.h"

namespace sylvite::test {
namespace {

TEST(OpenCv, ARegionIsWrittenInPlace) {
  cv::Mat frame(6, 8, CV_16SC2, cv::Scalar(5, -10));
  const cv::Rect area(1, 2, 3, 2);
  ASSERT_TRUE(normalize(view_of(frame(area)).value(), view_of(frame(area)).value(),
                        {NormalizeBy::inf, 100}));
  EXPECT_EQ(cv::sum(frame), cv::Scalar(42 * 5 + 6 * 50, 42 * -10 + 6 * -100));
}

TEST(OpenCv, AnEmptyMatIsAnEmptyImageAndAVolumeIsRefused) {
  EXPECT_EQ(count_non_zero(view_of(cv::Mat()).value()).value(), 0);
  EXPECT_TRUE(refused(view_of(cv::Mat(std::vector{2, 2, 2}, CV_8U)).status(),
                      StatusCode::unsupported, "two dimensions"));
}

TEST(OpenCv, AGpuMatKeepsItsPointerAndPitch) {
  std::array<float, 128> stand_in = {};
  const cv::cuda::GpuMat mat(2, 5, CV_32FC3, stand_in.data(), 256);
  const ImageView view = view_of(mat, 1).value();
  EXPECT_EQ(view.data(), stand_in.data());
  EXPECT_EQ(view.row_bytes(), 256);
  EXPECT_EQ(view.channels(), 3);
  EXPECT_TRUE(view.device() == Device::cuda(1));
}

}  // namespace
}  // namespace sylvite::test
