// What a run gathers, against the definitions worked out by brute force from its positions.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/runs.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

class Surveyed : public testing::Test {
 protected:
  Surveyed() : scenario(fair()) {
    Measuring& measuring = scenario.measuring.emplace(scenario.measuring.value_or(Measuring{}));
    measuring.lines = {{"slant", {"LINESTRING (9 -1, 14 11)"}}};
    measuring.threshold = 2;
    Simulation simulation(scenario, test_hardware());
    for (; !simulation.tally().finished; simulation.step(2))
      frames.push_back(simulation.snapshot());
    frames.push_back(simulation.snapshot());
    survey = simulation.survey();
    hash = simulation.state_hash();
  }

  std::optional<Position> position_of(uint32_t id, size_t frame) const {
    if (frame >= frames.size()) return std::nullopt;
    const auto found = std::ranges::find(frames[frame].ids, id);
    if (found == frames[frame].ids.end()) return std::nullopt;
    return frames[frame].positions[found - frames[frame].ids.begin()];
  }

  static double side(Position a, Position b, Position p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
  }

  Scenario scenario;
  std::vector<Snapshot> frames;
  Survey survey;
  uint64_t hash;
};

TEST_F(Surveyed, PeopleExitsAndLines) {
  ASSERT_EQ(survey.people.size(), 138);
  std::vector<double> crossings;
  for (const PersonSurvey& person : survey.people) {
    std::vector<size_t> seen;
    for (size_t frame = 0; frame < frames.size(); ++frame) {
      if (position_of(person.id, frame)) seen.push_back(frame);
    }
    EXPECT_NEAR(person.entered, 0.1 * seen.front(), 1e-9);
    if (person.left) {
      EXPECT_NEAR(person.travel_time, 0.1 * (seen.size() - 1), 1e-9);
    } else {
      const auto arrival = static_cast<size_t>(std::lround(10.0 * person.travel_time));
      EXPECT_LT(distance(position_of(person.id, arrival).value_or(Position{}), {13, 5}), 2.0);
    }
    EXPECT_EQ(person.left.has_value(), person.id <= 130);
    if (person.left) {
      EXPECT_EQ(person.exit,
                position_of(person.id, seen.back()).value_or(Position{}).y > 5 ? 1 : 0);
    }
    // Of the crossings between two frames that are 0.3 m from the line, the first counts if they
    // are odd in number.
    std::vector<double> swaying;
    for (size_t frame = seen.front(); frame < seen.back(); ++frame) {
      const double before =
          side({9, -1}, {14, 11}, position_of(person.id, frame).value_or(Position{})) / 13.0;
      const double after =
          side({9, -1}, {14, 11}, position_of(person.id, frame + 1).value_or(Position{})) / 13.0;
      if (before * after < 0)
        swaying.push_back(0.1 * (static_cast<double>(frame) + before / (before - after)));
      if (std::abs(after) < 0.3) continue;
      if (swaying.size() % 2 == 1) crossings.push_back(swaying.front());
      swaying.clear();
    }
    if (!swaying.empty()) crossings.push_back(swaying.front());
  }
  std::ranges::sort(crossings);
  EXPECT_GT(crossings.size(), 80);
  EXPECT_THAT(survey.lines[0].crossing_times,
              testing::Pointwise(testing::DoubleNear(1e-6), crossings));
}

TEST_F(Surveyed, Areas) {
  ASSERT_EQ(survey.areas[0].frames.size(), frames.size());
  for (size_t frame = 0; frame < frames.size(); ++frame) {
    uint32_t heads = 0;
    double speeds = 0;
    double sum = 0;
    for (size_t i = 0; i < frames[frame].ids.size(); ++i) {
      const Position at = frames[frame].positions[i];
      if (side({5, 1}, {12, 0}, at) < 0 || side({12, 0}, {11, 9}, at) < 0 ||
          side({11, 9}, {5, 1}, at) < 0)
        continue;
      ++heads;
      const auto before = position_of(frames[frame].ids[i], frame - 5);
      const auto after = position_of(frames[frame].ids[i], frame + 5);
      if (!before || !after) continue;
      ++speeds;
      sum += distance(*before, *after);
    }
    const AreaSurvey::Moment moment = survey.areas[0].frames[frame];
    EXPECT_EQ(moment.people, heads) << frame;
    EXPECT_NEAR(moment.speed.value_or(-1), speeds > 0 ? sum / speeds : -1, 1e-5) << frame;
  }
}

TEST_F(Surveyed, Maps) {
  const DensityMaps& maps = survey.maps;
  // In the open, at a wall, and where the end of the dividing wall takes an eighth of the ground.
  for (const auto& [node, open] :
       {std::pair(Position{6, 1}, 1.0), {{6, 0}, 0.5}, {{8, 2}, 0.8725}}) {
    double peak = 0;
    double above = 0;
    for (size_t frame = 0; frame < frames.size(); frame += 5) {
      double density = 0;
      for (const Position at : frames[frame].positions) {
        density += std::max(1 - std::abs(at.x - node.x), 0.0) *
                   std::max(1 - std::abs(at.y - node.y), 0.0) / open;
      }
      peak = std::max(peak, density);
      above += density > 2 ? 0.5 : 0;
    }
    const auto index = static_cast<size_t>((node.y - maps.first_node.y) * maps.columns + node.x -
                                           maps.first_node.x);
    EXPECT_GT(peak, 1);
    EXPECT_NEAR(maps.peak_density[index], peak, 0.04);
    EXPECT_NEAR(maps.time_above[index], above, 0.51);
  }
}

TEST_F(Surveyed, ChangesNoResultAndIsTheSameOnEveryBackend) {
  Simulation checked(scenario, {BackendKind::checked});
  run(checked);
  const Survey other = checked.survey();
  EXPECT_EQ(other.maps.peak_density, survey.maps.peak_density);
  EXPECT_EQ(other.maps.time_above, survey.maps.time_above);
  EXPECT_EQ(other.lines[1].crossing_times, survey.lines[1].crossing_times);
  EXPECT_EQ(other.areas[0].measures.speed, survey.areas[0].measures.speed);
  scenario.measuring.reset();
  Simulation unmeasured(scenario, test_hardware());
  while (!unmeasured.tally().finished) unmeasured.step(2);
  EXPECT_EQ(unmeasured.state_hash(), hash);
  EXPECT_THAT(refusal([&] { Simulation(scenario).survey(); }), testing::HasSubstr("[measure]"));
}

}  // namespace
}  // namespace vrimmel::test
