// Drawing people's values, and placing them.
#include <gmock/gmock.h>

#include <numbers>

#include "scenario/draw.hpp"
#include "support/plain_geometry.hpp"
#include "support/runs.hpp"
#include "vrimmel/check.hpp"

namespace vrimmel::test {
namespace {

using testing::HasSubstr;

TEST(Draws, FollowTheTruncatedNormalCurve) {
  constexpr uint32_t kCount = 20000;
  const Normal normal{1.34, 0.26, 1.0, 2.2};
  std::vector<double> values;
  for (uint32_t id = 1; id <= kCount; ++id) values.push_back(draw(normal, 1, Purpose::speed, id));
  std::ranges::sort(values);
  const auto curve = [&](double x) {
    return std::erf((x - normal.mean) / (normal.sd * std::numbers::sqrt2));
  };
  double greatest_gap = 0.0;
  for (uint32_t i = 0; i < kCount; ++i) {
    const double share =
        (curve(values[i]) - curve(normal.min)) / (curve(normal.max) - curve(normal.min));
    greatest_gap = std::max(greatest_gap, std::abs(share - (i + 0.5) / kCount));
  }
  EXPECT_LT(greatest_gap, 1.63 / std::sqrt(kCount));  // Kolmogorov-Smirnov, at 1%.
  EXPECT_GE(values.front(), normal.min);
  EXPECT_LE(values.back(), normal.max);
}

TEST(Placement, KeepsPeopleInTheirAreaAndClearOfWallsAndEachOther) {
  // The last is denser than random tries can reach.
  for (const uint32_t count : {30U, 250U, 480U}) {
    SCOPED_TRACE(count);
    Scenario scenario = on_plan(box(0, 0, 12, 8), {box(3, 3, 5, 5)});
    add_people(scenario, {{1, 1}}, {});
    add_crowd(scenario, count, box(-5, -5, 7, 20), {});
    const std::vector<Position> at = Simulation(scenario, test_hardware()).snapshot().positions;
    ASSERT_EQ(at.size(), count + 1);
    const std::vector<Line> walls{{{0, 0}, {12, 0}}, {{0, 0}, {0, 8}}, {{0, 8}, {12, 8}},
                                  {{3, 3}, {5, 3}},  {{5, 3}, {5, 5}}, {{5, 5}, {3, 5}},
                                  {{3, 5}, {3, 3}}};
    for (size_t i = 0; i < at.size(); ++i) {
      EXPECT_LE(at[i].x, 7.0);
      EXPECT_GE(distance_to(walls, {at[i].x, at[i].y}), 0.15);
      for (size_t j = 0; j < i; ++j) ASSERT_GE(distance(at[i], at[j]), 0.29999);
    }
  }
}

TEST(Placement, IsEvenAndFollowsTheSeed) {
  Scenario scenario = on_plan("POLYGON ((0 0, 90 0, 100 0.1, 100 100, 0 100, 0 0))");
  add_crowd(scenario, 4000, box(0, 0, 100, 100), {});
  const std::vector<Position> at = Simulation(scenario, test_hardware()).snapshot().positions;
  std::array<int, 4> quarters{};
  for (const Position position : at) ++quarters[int{position.x > 50} + 2 * int{position.y > 50}];
  for (const int people : quarters) EXPECT_NEAR(people, 1000, 100);
  scenario.seed = 2;
  EXPECT_GT(distance(Simulation(scenario, test_hardware()).snapshot().positions[0], at[0]), 0.0);
}

TEST(Placement, PassesOverASmallPocketWithAWarningAndRefusesALargeOne) {
  const auto with_closet = [](double width) {
    Scenario scenario = on_plan(box(0, 0, 30, 10), {box(width, 0, width + 0.1, 10)});
    add_crowd(scenario, 300, box(0, 0, 30, 10), add_exit(scenario, box(29, 0, 30, 10)));
    return scenario;
  };
  const Simulation simulation(with_closet(1), test_hardware());
  EXPECT_THAT(simulation.warnings(), testing::ElementsAre(HasSubstr("no way to the goal")));
  for (const Position at : simulation.snapshot().positions) EXPECT_GT(at.x, 1.0);
  EXPECT_THAT(refusal([&] { check(with_closet(10)); }), HasSubstr("is unreachable from"));
}

}  // namespace
}  // namespace vrimmel::test
