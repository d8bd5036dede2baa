#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "stage/camera_track.hpp"
#include "stage/density_field.hpp"
#include "support/runs.hpp"

namespace vrimmel::viewer {
namespace {

using testing::HasSubstr;

Pose standing_at(float x, float y) {
  Pose pose{};
  pose.x = x;
  pose.y = y;
  return pose;
}

TEST(DensityField, ReadsAnEvenCrowdTrueAcrossTiles) {
  std::vector<Pose> people;
  for (int i = 0; i < 80 * 80; ++i) {
    const int row = i / 80;
    people.push_back(
        standing_at(0.61F * static_cast<float>(i % 80) - 24, 0.61F * static_cast<float>(row) - 24));
  }
  const DensityField field(people);
  std::mt19937 random(1);
  std::uniform_real_distribution<float> place(-20, 20);
  for (int i = 0; i < 2000; ++i)
    EXPECT_NEAR(field.at({place(random), place(random)}), 1 / (0.61 * 0.61), 0.08);
  EXPECT_EQ(field.at({30, 0}), 0.0F);
}

TEST(DensityField, ItsImageCountsEverybodyAndKeepsPeaksFromAfar) {
  const DensityField field(
      std::vector{standing_at(-8, 7.9F), standing_at(100.3F, -16.1F), standing_at(100, -16)});
  const DensityField::Image fine = field.image({-20, -20}, {110, 20}, 1000);
  EXPECT_NEAR(std::reduce(fine.values.begin(), fine.values.end()) * fine.texel * fine.texel, 3.0,
              1e-4);
  const DensityField::Image coarse = field.image({-20, -20}, {110, 20}, 16);
  EXPECT_EQ(std::ranges::max(coarse.values), std::ranges::max(fine.values));
}

TEST(ViewProjection, TheGroundUnderAPixelIsWhatProjectsOntoIt) {
  for (const bool from_top : {true, false}) {
    const ViewProjection lens({from_top, {100, -50}, 30, 65, 35}, {800, 500});
    for (const glm::vec2 pixel : {glm::vec2(0, 0), {400, 250}, {790, 480}}) {
      EXPECT_LT(glm::distance(lens.project({lens.ground_at(pixel), 0}).pixel, pixel), 0.01F);
    }
    EXPECT_NEAR(glm::distance(lens.ground_at({0, 250}), lens.ground_at({800, 250})), 30, 1e-3);
  }
}

TEST(CameraTrack, PassesThroughItsKeysAndHoldsBetweenEqualOnes) {
  const test::TemporaryFolder folder;
  Scenery scenery;
  scenery.origin = {1000, 0};
  const CameraTrack track(folder.write("c.toml", R"(format = 1
      key = [{time = 1, centre = [1000, 0], span = 10}, {time = 3, span = 40, azimuth = 90},
             {time = 5}, {time = 6, centre = [1010, 4], azimuth = 400}])"),
                          {.elevation = 20}, scenery);
  EXPECT_EQ(track.at(0).span, 10);
  EXPECT_NEAR(track.at(2).span, 20, 1e-4);
  EXPECT_NEAR(track.at(2).azimuth, 45, 1e-4);
  EXPECT_EQ(track.at(4.5).azimuth, 90);
  EXPECT_EQ(track.at(4.5).elevation, 20);
  EXPECT_EQ(track.at(9).centre, glm::vec2(10, 4));
}

TEST(CameraTrack, NamesTheLineOfAFault) {
  const test::TemporaryFolder folder;
  const auto fault = [&](const std::string& keys) {
    return test::refusal(
        [&] { const CameraTrack unused(folder.write("c.toml", "format = 1\n" + keys), {}, {}); });
  };
  EXPECT_THAT(fault("[[key]]\ntime = 0\nspann = 3"), HasSubstr("c.toml:4: unknown key \"spann\""));
  EXPECT_THAT(fault("[[key]]\ntime = 2\n[[key]]\ntime = 2"),
              HasSubstr(":5: key.2.time = 2 is not later"));
  EXPECT_THAT(fault("[[key]]\ntime = 0\nspan = 0"),
              HasSubstr(":4: key.1.span = 0 is not from 0.5"));
  EXPECT_THAT(fault("key = []"), HasSubstr("at least one key"));
}

}  // namespace
}  // namespace vrimmel::viewer
