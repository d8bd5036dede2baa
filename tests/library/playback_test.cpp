#include "playback/playback.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <random>

#include "playback/figure.hpp"
#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "trajectory/spool.hpp"

namespace vrimmel::test {
namespace {

using testing::HasSubstr;

TEST(Spool, GivesBackShuffledRecordsByFrameWhateverTheBatchSize) {
  std::mt19937 random(1);
  std::map<uint32_t, std::vector<uint32_t>> ids_by_frame;
  std::vector<Record> records;
  for (uint32_t frame = 5; frame < 200; frame += 1 + random() % 3) {
    for (uint32_t id = random() % 9; id < 40; id += 1 + random() % 9) {
      ids_by_frame[frame].push_back(id);
      records.push_back({frame, id, {1.0 * frame, 1.0 * id}});
    }
  }
  for (const size_t batch : {1, 7, 100, 100'000}) {
    if (batch != 7) std::ranges::shuffle(records, random);
    Spool spool({"f"}, batch);
    for (const Record& record : records) spool.add(record);
    spool.close();
    for (uint32_t from = 205; from-- > 0;) {
      const auto expected = ids_by_frame.lower_bound(from);
      std::vector<uint32_t> ids;
      for (const Record& record : spool.frame_from(from)) {
        EXPECT_EQ(record.position.x, expected->first);
        ids.push_back(record.id);
      }
      ASSERT_EQ(ids, expected == ids_by_frame.end() ? std::vector<uint32_t>{} : expected->second);
    }
  }
}

TEST(Spool, FindsSomebodyTwiceInAFrameAcrossBatches) {
  Spool spool({"f"}, 2);
  for (const uint32_t id : {1, 2, 3, 1}) spool.add({4, id, {}});
  spool.close();
  EXPECT_THAT(refusal([&] { spool.frame_from(0); }), HasSubstr("person 1 is in frame 4 twice"));
}

TEST(Playback, InterpolatesTurnsAndCountsTheDistanceWalked) {
  // Person 7 goes east and then north at 1 m/s. Person 9 is there for frames 2 and 3 only.
  std::string text = "# framerate: 2\n# id frame x/m y/m\n9 102 5 5\n9 103 5 5\n";
  for (int i = 0; i <= 40; ++i) {
    text += fmt::format("7 {} {} {}\n", 100 + i, 0.5 * std::min(i, 20), 0.5 * std::max(i - 20, 0));
  }
  const TemporaryFolder folder;
  const auto frames = recorded_frames(folder.write("t.txt", text), {}, {});
  Playback playback(*frames, {0, -1});
  EXPECT_EQ(playback.duration(), 20.0);
  EXPECT_EQ(playback.at(0).poses.at(0).heading, 0.0F);
  EXPECT_EQ(playback.at(0.9).poses.size(), 1U);
  EXPECT_EQ(playback.at(1.2).poses.size(), 2U);
  EXPECT_EQ(playback.at(1.6).poses.size(), 1U);

  playback.lead_in = INFINITY;
  const Pose late = playback.at(15.1).poses.at(0);
  EXPECT_FLOAT_EQ(late.x, 10.0F);
  EXPECT_FLOAT_EQ(late.y, 6.1F);
  EXPECT_FLOAT_EQ(late.walked, 15.1F);
  EXPECT_NEAR(late.heading, std::numbers::pi / 2, 0.01);
  EXPECT_NEAR(late.cycle - variation_of(7), 15.1 / stride_length(1.0F), 1e-3);
  EXPECT_FLOAT_EQ(playback.at(3.25).poses.at(0).x, 3.25F);
  EXPECT_EQ(playback.at(99).time, 20.0);
}

TEST(Playback, ALiveRunIsTheSameAfterJumpsAndRestarts) {
  Scenario scenario = on_plan(box(0, 0, 20, 8), {box(9, 2, 10, 8)});
  add_crowd(scenario, 30, box(0, 0, 8, 8), add_exit(scenario, box(19, 0, 20, 8)));
  Simulation plain(scenario, test_hardware());
  plain.step(100);
  const auto frames = live_frames(scenario, test_hardware());
  Playback playback(*frames, {});
  for (const double time : {0.33, 5.0, 500.0, 5.0}) {
    const PoseFrame& frame = playback.at(time);
    if (time == 5.0) {
      EXPECT_EQ(frames->simulation()->state_hash(), plain.state_hash());
      EXPECT_FLOAT_EQ(frame.poses.at(3).x, plain.snapshot().positions[3].x);
    }
  }
  EXPECT_LT(playback.duration(), 60.0);
}

TEST(Figure, KeepsAFootOnTheGroundAndItDoesNotSlide) {
  for (const float speed : {0.4F, 1.34F}) {
    const auto rearmost_and_foremost = [&](float phase) {
      std::vector<float> along;
      float lowest = 1.0F;
      for (const Surface::Vertex& vertex : figure(phase, swing_at(speed)).vertices) {
        lowest = std::min(lowest, vertex.position.z);
        if (vertex.position.z < 0.3F) along.push_back(vertex.position.x);
      }
      EXPECT_NEAR(lowest, 0.0F, 0.03F) << phase;
      return std::ranges::minmax(along);
    };
    for (int i = 0; i < 16; ++i) rearmost_and_foremost(static_cast<float>(i) / 16);
    // With the legs at their widest the feet are one step apart.
    const auto spread = rearmost_and_foremost(0.25F);
    constexpr float kFoot = 0.22F;
    EXPECT_NEAR(spread.max - spread.min - kFoot, 0.5F * stride_length(speed), 0.07F);
  }
}

}  // namespace
}  // namespace vrimmel::test
