#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/weibull.hpp>

#include "scenario/draw.hpp"
#include "support/runs.hpp"
#include "vrimmel/run.hpp"

namespace vrimmel::test {
namespace {

using testing::HasSubstr;

/// A hall of 30 x 20 m with an exit along its east side.
Scenario hall(const std::string& toml, const std::vector<std::string>& overrides = {}) {
  return on_plan_with(
      "POLYGON ((0 0, 30 0, 30 20, 0 20, 0 0))",
      "exit = [{ name = 'out', area = 'POLYGON ((29 0, 30 0, 30 20, 29 20, 29 0))' }]\n" + toml,
      overrides);
}

/// The Kolmogorov-Smirnov distance of 20,000 draws, which exceeds 0.014 once in a thousand times.
template <class Cdf>
double misfit(const Distribution& distribution, Cdf cdf) {
  std::vector<double> values(20'000);
  for (uint32_t id = 0; id < values.size(); ++id)
    values[id] = draw(distribution, 1, Purpose::speed, id);
  std::ranges::sort(values);
  double greatest = 0.0;
  for (size_t i = 0; i < values.size(); ++i)
    greatest = std::max(greatest, std::abs(cdf(values[i]) - (static_cast<double>(i) + 0.5) / 2e4));
  return greatest;
}

TEST(Distributions, DrawsFollowTheirCurves) {
  namespace math = boost::math;
  const auto of = [](auto curve) { return [curve](double x) { return cdf(curve, x); }; };
  EXPECT_LT(misfit(LogNormal{4.5, 0.9, 0, 1e6}, of(math::lognormal(4.5, 0.9))), 0.014);
  EXPECT_LT(misfit(Weibull{1.2, 139, 0, 1e6}, of(math::weibull(1.2, 139))), 0.014);
  for (const double shape : {0.3, 1.291, 40.0})
    EXPECT_LT(misfit(Gamma{shape, 7, 0, 1e6}, of(math::gamma_distribution(shape, 7.0))), 0.014);
  const auto whole = of(math::weibull(2, 10));
  EXPECT_LT(misfit(Weibull{2, 10, 5, 12},
                   [&](double x) { return (whole(x) - whole(5)) / (whole(12) - whole(5)); }),
            0.014);
  EXPECT_LT(misfit(Population{{{1, {0, 1}}, {0, {5, 6}}, {3, {1, 2}}}},
                   [](double x) { return x < 1 ? 0.25 * x : 0.25 + 0.75 * (x - 1); }),
            0.014);
  EXPECT_GT(misfit(Gamma{1.4, 7, 0, 1e6}, of(math::gamma_distribution(1.291, 7.0))), 0.014);
}

TEST(Distributions, TheImoPassengersHaveTheMeanOfTheirTable) {
  const Distribution speed = hall("[[group]]\ncount = 1\nspeed = 'imo-passengers'").groups[0].speed;
  double sum = 0.0;
  for (uint32_t id = 0; id < 20'000; ++id) sum += draw(speed, 1, Purpose::speed, id);
  EXPECT_NEAR(sum / 2e4,
              0.07 * (1.24 + 0.95 + 1.48 + 1.295) + 0.16 * (0.75 + 1.12) +
                  0.1 * (0.57 + 0.49 + 0.85 + 0.73),
              0.007);
}

TEST(Sources, PeopleComeAtTheRateOrByTheTimetable) {
  const std::string group =
      "[[group]]\ngoal = 'out'\narea = 'POLYGON ((0 0, 9 0, 9 20, 0 20, 0 0))'\n";
  const Outcome steady = watch(hall(group + "source = { rate = 0.5, start = 3, end = 43 }"));
  ASSERT_EQ(steady.tracks.size(), 20);
  for (const auto& [id, step] : steady.first_steps) EXPECT_NEAR(step * kStep, 1.25 + 2 * id, 0.26);

  const Outcome waves =
      watch(hall(group + "source = { timetable = [[5, 10], [20, 30, 40]], arrivals = 'random' }"));
  ASSERT_EQ(waves.tracks.size(), 50);
  for (const auto& [id, step] : waves.first_steps)
    EXPECT_NEAR(step * kStep, id <= 10 ? 5.5 : 25.5, id <= 10 ? 0.51 : 5.51);
}

TEST(Sources, ABlockedOneHoldsPeopleBackAndLosesNobody) {
  Scenario scenario = on_plan_with("POLYGON ((0 0, 12 0, 12 2, 0 2, 0 0))", R"toml(
    exit = [{ name = "out", area = "POLYGON ((11 0, 12 0, 12 2, 11 2, 11 0))" }]
    door = [{ name = "gate", line = "LINESTRING (4 0, 4 2)", opens_at = 30 }]
    [[group]]
    count = 100
    goal = "out"
    area = "POLYGON ((0 0, 2 0, 2 2, 0 2, 0 0))"
    source.rate = 10)toml");
  // The number that fits before the gate varies by a few from seed to seed.
  constexpr int kSeeds = 10;
  ptrdiff_t all_early = 0;
  for (scenario.seed = 1; scenario.seed <= kSeeds; ++scenario.seed) {
    const Outcome outcome = watch(scenario);
    EXPECT_EQ(outcome.tally.arrived, 100);
    const auto early = std::ranges::count_if(outcome.first_steps,
                                             [](const auto& first) { return first.second < 600; });
    EXPECT_GT(early, 15);
    EXPECT_LT(outcome.tally.max_overlap, 0.03);
    all_early += early;
  }
  EXPECT_LT(all_early, kSeeds * 4.5 * 8);
}

TEST(PreMovement, CountsFromEntering) {
  Scenario scenario = hall("[[group]]\nstarts = [[2, 2], [2, 12]]\ngoal = 'out'\npre_movement = 7");
  scenario.groups[0].starts[1].time = 5;
  const Outcome outcome = watch(scenario);
  const auto has_moved = [](Position at) { return at.x != 2.0; };
  EXPECT_NEAR(time_when(outcome, 1, kStep, has_moved), 7 + kStep, 1e-9);
  EXPECT_NEAR(time_when(outcome, 2, kStep, has_moved), 12 + kStep, 1e-9);
}

TEST(PreMovement, NobodyLeavesMeanwhile) {
  EXPECT_GT(
      watch(hall("[[group]]\nstarts = [[29.5, 2]]\ngoal = 'out'\npre_movement = 7")).tally.time, 7);
}

TEST(Zones, ScaleTheSpeedAndTheLastCounts) {
  for (const char* model : {"pedestrian", "orca"}) {
    const Outcome outcome = watch(hall(R"toml(
      region = [{ area = "POLYGON ((5 0, 25 0, 25 20, 5 20, 5 0))", speed_factor = 0.5 },
                { area = "POLYGON ((15 0, 25 0, 25 20, 15 20, 15 0))", speed_factor = 3 }]
      group = [{ starts = [[1, 10]], goal = "out", speed = 1.2 }])toml",
                                       {fmt::format("simulation.model={}", model)}));
    const auto at = [&](double x) {
      return time_when(outcome, 1, kStep, [x](Position point) { return point.x >= x; });
    };
    EXPECT_NEAR(at(14) - at(8), 6 / 0.6, 0.1) << model;
    EXPECT_NEAR(at(24) - at(18), 6 / 3.6, 0.1) << model;
  }
}

TEST(Journeys, WaypointsComeInOrderAndThenTheGoal) {
  for (const char* goal : {"'out'", "[20, 3]"}) {
    const Outcome outcome = watch(hall(fmt::format(R"toml(
      geometry.obstacles = ["POLYGON ((14 -1, 15 -1, 15 15, 14 15, 14 -1))"]
      waypoint = [{{ name = "a", at = [25, 5] }}, {{ name = "b", at = [3, 3], radius = 0.5 }}]
      group = [{{ starts = [[3, 12]], journey = ["a", "b"], goal = {}, speed = 1.5 }}])toml",
                                                   goal)));
    EXPECT_TRUE(outcome.tally.finished);
    const auto near = [&](Position point, double metres) {
      return time_when(outcome, 1, kStep,
                       [&](Position at) { return distance(at, point) < metres; });
    };
    EXPECT_LT(near({25, 5}, 1.2), near({3, 3}, 0.65));
    EXPECT_LT(near({3, 3}, 0.65), outcome.tally.time - 20);
  }
}

TEST(Journeys, BranchesAreTakenByShareAndMayChangeTheExit) {
  Simulation simulation(on_plan_with("POLYGON ((0 0, 40 0, 40 40, 0 40, 0 0))", R"toml(
    simulation = { model = "none", time_step = 0.25 }
    exit = [{ name = "a", area = "POLYGON ((0 0, 1 0, 1 40, 0 40, 0 0))" },
            { name = "b", area = "POLYGON ((39 0, 40 0, 40 40, 39 40, 39 0))" }]
    waypoint = [{ name = "top", area = "POLYGON ((0 36, 40 36, 40 40, 0 40, 0 36))" }]
    measure.line = [{ name = "up", line = "LINESTRING (0 30, 40 30)" }]
    [[group]]
    count = 2000
    area = "POLYGON ((2 0, 38 0, 38 25, 2 25, 2 0))"
    journey = [[{ share = 60 }, { share = 40, goal = "b", via = [[{ share = 1, via = "top" }, { share = 3 }]] }]]
    goal = "a")toml"),
                        test_hardware());
  run(simulation);
  const Survey survey = simulation.survey();
  // Within three standard deviations.
  EXPECT_NEAR(survey.exits[1].leaving_times.size(), 800, 66);
  EXPECT_NEAR(survey.lines[0].measures.crossings, 200, 41);
}

TEST(WaitingAreas, HoldForATimeOrUntilAMoment) {
  for (const auto& [rule, leaves] : {std::pair("duration = 20", 9.2 + 20),
                                     {"until = 40", 40.0},
                                     {"until = 40, duration = 5", 45.0}}) {
    const Outcome outcome = watch(hall(fmt::format(R"toml(
      waiting_area = [{{ name = "w", area = "POLYGON ((10 9, 10.4 9, 10.4 11, 10 11, 10 9))", {} }}]
      group = [{{ starts = [[1, 10]], journey = "w", goal = "out", speed = 1 }}])toml",
                                                   rule)));
    EXPECT_NEAR(time_when(outcome, 1, kStep, [](Position at) { return at.x > 11.2; }), leaves + 1.3,
                0.45)
        << rule;
  }
}

TEST(WaitingAreas, ACrowdSpreadsOverOneWithACornerAndComesToRest) {
  const Outcome outcome = watch(hall(R"toml(
    geometry.obstacles = ["POLYGON ((9 6, 16 6, 16 21, 9 21, 9 6))"]
    [[waiting_area]]
    name = "w"
    area = "POLYGON ((10 0, 22 0, 22 12, 16 12, 16 6, 10 6, 10 0))"
    until = 150
    [[group]]
    area = "POLYGON ((0 0, 2 0, 2 6, 0 6, 0 0))"
    source = { rate = 2, end = 90 }
    journey = ["w"]
    goal = "out")toml"));
  EXPECT_TRUE(outcome.tally.finished);
  std::array<int, 3> in_square{};
  for (const auto& [id, track] : outcome.tracks) {
    const size_t late = 2990 - outcome.first_steps.at(id);
    const Position at = track.at(late);
    EXPECT_TRUE(at.x > 9.8 && at.x < 22.2 && at.y < 12.2) << id;
    EXPECT_LT(distance(at, track[late - 20]), 0.1) << id;
    ++in_square[at.x < 16 ? 0 : 1 + int{at.y > 6}];
  }
  for (const int people : in_square) EXPECT_NEAR(people, 60, 24);
}

TEST(Queues, ServeOneAtATimeInTheOrderOfTheLine) {
  for (const char* model : {"pedestrian", "orca"}) {
    const Outcome outcome = watch(hall(R"toml(
      queue = [{ name = "q", line = "LINESTRING (20 10, 14 10, 14 11.5, 8 11.5)", service = 3 }]
      [[group]]
      count = 40
      area = "POLYGON ((0 5, 5 5, 5 15, 0 15, 0 5))"
      journey = ["q"]
      goal = "out"
      speed = 1.3)toml",
                                       {fmt::format("simulation.model={}", model)}));
    ASSERT_TRUE(outcome.tally.finished) << model;
    std::map<double, double> joined_by_served;
    int in_line = 0;
    for (const auto& [id, track] : outcome.tracks) {
      joined_by_served[time_when(outcome, id, kStep, [](Position at) { return at.x > 21; })] =
          time_when(outcome, id, kStep, [](Position at) { return at.x > 12; });
      if (const size_t step = 1200;
          step < track.size() && track[step].x > 9 && track[step].x < 20) {
        ++in_line;
        EXPECT_THAT(track[step].y, testing::AllOf(testing::Gt(9.75), testing::Lt(11.75)));
      }
    }
    EXPECT_NEAR(joined_by_served.rbegin()->first - joined_by_served.begin()->first, 39 * 3.0, 1.5);
    int overtaken = 0;
    double latest = 0;
    for (const auto& [served, joined] : joined_by_served)
      overtaken += std::exchange(latest, joined) > joined ? 1 : 0;
    // With orca, those who stand make way for whoever comes up fast, and may lose their place.
    if (model == std::string("pedestrian")) {
      EXPECT_EQ(overtaken, 0);
    }
    EXPECT_NEAR(in_line, 12.5 / 0.6, 3) << model;
  }
}

TEST(Queues, OfSeveralEachServesByItsSpeed) {
  Simulation simulation(hall(R"toml(
    queue = [{ name = "slow", line = "LINESTRING (20 8, 10 8)", service = 6 },
             { name = "fast", line = "LINESTRING (20 12, 10 12)", service = 2 }]
    measure.line = [{ name = "slow", line = "LINESTRING (22 0, 22 10)" }]
    [[group]]
    area = "POLYGON ((0 5, 2 5, 2 9, 0 9, 0 5))"
    source = { rate = 0.8, end = 150 }
    journey = [["slow", "fast"]]
    goal = "out")toml"),
                        test_hardware());
  EXPECT_LT(run(simulation).time, 120 / (1 / 6.0 + 1 / 2.0) + 45);
  EXPECT_NEAR(simulation.survey().lines[0].measures.crossings, 30, 4);
}

TEST(Journeys, AStopThatIsShutOffIsLeftOut) {
  const Outcome outcome = watch(hall(R"toml(
    door = [{ name = "d", line = "LINESTRING (5 0, 5 20)", closes_at = 2 }]
    waypoint = [{ name = "a", at = [2, 5] }]
    queue = [{ name = "q", line = "LINESTRING (1 1, 3 1)", service = 1 }]
    group = [{ starts = [[15, 5]], journey = ["a", "q"], goal = "out", speed = 1 }])toml"));
  EXPECT_NEAR(outcome.tally.time, 2 + 16, 0.6);
}

TEST(Journeys, FaultsAreNamed) {
  const auto fault = [](const std::string& change) {
    return refusal([&] {
      Simulation(hall(R"toml(
        geometry.obstacles = ["POLYGON ((3 -1, 4 -1, 4 21, 3 21, 3 -1))"]
        waypoint = [{ name = "sign", at = [10, 5] }]
        waiting_area = [{ name = "bar", area = "POLYGON ((8 8, 9 8, 9 9, 8 8))", duration = 1 }]
        queue = [{ name = "till", line = "LINESTRING (10 1, 12 1)", service = 1 }]
        group = [{ name = "g", count = 3, area = "POLYGON ((5 0, 9 0, 9 9, 5 0))", journey = ["sign", "till"], goal = "out" }])toml",
                      {change}));
    });
  };
  for (const auto& [change, message] : std::vector<std::pair<std::string, std::string>>{
           {"group.g.journey=['sing']", "Did you mean \"sign\"?"},
           {"group.g.journey=['out']", "is an exit"},
           {"group.g.journey=[['bar', 'till']]", "only queues or only waypoints"},
           {"group.g.journey=[[{share = 0}]]", "every share is 0"},
           {"group.g.journey=[[{share = 1, goal = 'no'}]]", "no exit is named"},
           {"group.g.planner=jps", "Remove the planner"},
           {"group.g.source={timetable = [[0, 5]]}", "holds 5 people, but count = 3"},
           {"group.g.source={rate = 0}", "source.rate = 0 is out of range"},
           {"group.g.source={rate = 1, end = 9}", "beside the group's count"},
           {"group.g.speed=rimae", "Did you mean \"rimea\"?"},
           {"group.g.speed={distribution = 'gamma', shape = 9, scale = 19}", "almost none"},
           {"waypoint.sign.at=[1, 5]", "the waypoint \"sign\" is unreachable"},
           {"waypoint.sign.at=[50, 5]", "outside the walkable area"},
           {"queue.till.line=LINESTRING (1 1, 8 1)", "meets a wall"},
           {"region=[{area = 'POLYGON ((11 0, 11.5 0, 11 3, 11 0))', closed_to = 'g'}]",
            "closed to the group"},
           {"queue.till.name=bar", "taken already"}}) {
    EXPECT_THAT(fault(change), HasSubstr(message)) << change;
  }
}

}  // namespace
}  // namespace vrimmel::test
