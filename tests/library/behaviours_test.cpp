// Each behaviour against its definition, or a property that only it has.
#include <gmock/gmock.h>

#include <algorithm>

#include "support/steered.hpp"

namespace vrimmel::test {
namespace {

using Track = std::vector<Position>;

Track track_of(const Scenario& scenario, uint32_t id = 1) {
  return watch(scenario).tracks.at(id);
}

double least_distance(const Track& track, Position to) {
  double least = 1e9;
  for (const Position point : track) least = std::min(least, distance(point, to));
  return least;
}

/// When agent 1 first comes within 0.2 m of agent 2.
double time_of_meeting(const Scenario& scenario) {
  const Outcome outcome = watch(scenario);
  size_t step = 0;
  while (step < outcome.tracks.at(1).size() &&
         distance(outcome.tracks.at(1)[step], outcome.tracks.at(2)[step]) > 0.2)
    ++step;
  return static_cast<double>(step) * scenario.time_step;
}

TEST(Behaviour, SeekGoesStraightAtFullSpeedAndFleeFadesOut) {
  EXPECT_LT(distance(track_of(steered({one({0, 0}, "{kind='seek', target=[30, 40]}")}, 5)).back(),
                     {3, 4}),
            0.01);
  const auto fleeing_speed = [](double from) {
    return at_end(steered({one({from, 0}, "{kind='flee', target=[0, 0], distance=8}")}, 0.05))
        .velocities[0]
        .x;
  };
  EXPECT_NEAR(fleeing_speed(2), 1.0, 1e-5);
  EXPECT_NEAR(fleeing_speed(-6), -0.5, 1e-5);
  EXPECT_EQ(fleeing_speed(9), 0.0);
}

TEST(Behaviour, ArriveStopsWithoutOvershootWhereSeekShootsPast) {
  const auto farthest = [](const std::string& kind, const std::string& body) {
    const Track track =
        track_of(steered({one({0, 0}, "{kind='" + kind + "', target=[10, 0]}", body)}, 60));
    return std::ranges::max(track, {}, &Position::x).x;
  };
  for (const char* body :
       {"", "kind='point_mass'", "kind='point_mass', max_force=10, integrator='rk4'"}) {
    EXPECT_NEAR(farthest("arrive", body), 9.997, 0.003) << body;
  }
  EXPECT_GT(farthest("seek", "kind='point_mass', max_force=10"), 12.0);
}

TEST(Behaviour, PursuitInterceptsWhenGeometrySaysAndSoonerThanSeek) {
  const auto meeting = [](const std::string& behaviour) {
    return time_of_meeting(steered({one({0, 0}, behaviour), mover({8, 0}, {0, 1}, 0.6)}, 20));
  };
  // A 3-4-5 triangle; and the pursuit curve takes d v / (v² - u²).
  EXPECT_NEAR(meeting("{kind='pursue', target=2, prediction=100}"), 9.75, 0.1);
  EXPECT_NEAR(meeting("{kind='seek', target=2}"), 12.5 - 0.5, 0.3);
}

TEST(Behaviour, EvadeLeavesThePathOfAPasserSoonerThanFlee) {
  const auto aside = [](const std::string& kind) {
    return track_of(steered({one({0, 1}, "{kind='" + kind + "', target='mover'}"),
                             mover({-4, 0}, {1, 0}, 2)},
                            1))
               .back()
               .y -
           1;
  };
  EXPECT_GT(aside("evade"), 1.5 * aside("flee"));
  EXPECT_GT(aside("flee"), 0.2);
}

TEST(Behaviour, OffsetPursuitShadowAndInterposeKeepTheirStations) {
  const Snapshot end =
      at_end(steered({mover({0, 0}, {0, 1}, 0.5),
                      one({5, 0}, "{kind='offset_pursuit', target=1, ahead=-1, left=2}"),
                      one({-8, 0}, "{kind='shadow', target={group='mover', member=1}, distance=3}"),
                      one({0, 9}, "{kind='interpose', target=1, other=[8, 0], share=0.25}")},
                     40));
  EXPECT_LT(distance(end.positions[1], {-2, 19}), 0.02);
  EXPECT_NEAR(distance(end.positions[2], end.positions[0]), 3.0, 0.02);
  EXPECT_NEAR(end.velocities[2].y, 0.5, 1e-3);
  EXPECT_LT(distance(end.positions[3], {2, 15}), 0.02);
}

TEST(Behaviour, TheHiderEndsOutOfSight) {
  for (const Position start : {Position{3, 6}, {4, 0}, {-6, 1}, {14, -9}}) {
    const Position end =
        track_of(steered({one(start, "{kind='hide', target=[0, 0]}")}, 60, {box(5, -2, 7, 2)}))
            .back();
    EXPECT_GT(end.x, 5.0);
    EXPECT_LT(std::abs(end.y) + 0.2, end.x * 2 / 5);
  }
}

TEST(Behaviour, ExploreCoversRoomsBehindNarrowDoorsAndThenStops) {
  for (const Model model : {Model::none, Model::pedestrian}) {
    Scenario scenario = steered(
        {one({1, 1}, "{kind='explore', range=2, spacing=1}")}, 400,
        {box(6, 0, 6.1, 10.9), box(6, 11.5, 6.1, 12), box(12, 0.7, 12.1, 12), box(6, 5, 11, 5.1)});
    scenario.walkable.wkt = box(0, 0, 18, 12);
    scenario.model = model;
    const Track track = track_of(scenario);
    for (int x = 0; x < 18; ++x) {
      for (int y = 0; y < 12; ++y)
        EXPECT_LT(least_distance(track, {x + 0.5, y + 0.5}), 3.0) << x << ' ' << y;
    }
    EXPECT_LT(distance(track.back(), track[track.size() - 200]), 0.01);
  }
}

TEST(Behaviour, FeelersAndTheBeamKeepOffWallsAndOnlyTheBeamSeesAPost) {
  const auto clearance = [](const std::string& behaviour) {
    Scenario scenario = steered({one({0, 0}, "'wander', " + behaviour, "kind='point_mass'")}, 200);
    scenario.walkable.wkt = box(-6, -6, 6, 6);
    return watch(scenario).least_wall_distance;
  };
  EXPECT_LT(clearance("'alignment'"), 0.21);
  EXPECT_GT(clearance("'wall_feelers'"), 0.3);
  EXPECT_GT(clearance("'wall_beam'"), 0.3);

  const auto past_a_post = [](const std::string& behaviour) {
    return least_distance(track_of(steered({one({0, 0}, "'alignment', " + behaviour)}, 9,
                                           {box(6, 0.15, 6.02, 0.17)})),
                          {6, 0.16});
  };
  EXPECT_GT(past_a_post("'wall_beam'"), 0.38);
  EXPECT_LT(past_a_post("'wall_feelers'"), 0.25);
}

TEST(Behaviour, WallAvoidanceLetsARouteThroughANarrowBend) {
  for (const std::string behaviour : {"'wall_feelers'", "'wall_beam'"}) {
    const Scenario scenario =
        steered({one({0, 0}, behaviour) + "goal = [9, 3]"}, 20,
                {box(4, -50, 4.2, 0), box(4, 0.6, 4.2, 50), box(4.8, -50, 5, 3)});
    EXPECT_TRUE(watch(scenario).tally.finished) << behaviour;
  }
}

TEST(Behaviour, NoShortcutLeadsThroughAGapThatIsJustTooNarrow) {
  const std::vector<std::string> door{box(3, -2, 3.2, -0.19), box(3, 0.19, 3.2, 2)};
  const std::vector<std::string> chute{box(2, -0.15, 4, -0.13), box(2, 0.13, 4, 0.15)};
  for (const std::vector<std::string>& walls : {door, chute}) {
    const std::string path =
        "{kind='follow_path', shortcut=20, points=[[0, 4], [6, 4], [6, 0]], look_ahead=0.1}";
    const Track track = track_of(steered({one({0, 0}, path)}, 25, walls));
    EXPECT_LT(distance(track.back(), {6, 0}), 0.3);
    EXPECT_GT(least_distance(track, {3, 0}), 0.3);
  }
}

TEST(Behaviour, AWallIsFollowedAtItsDistanceOnItsSide) {
  for (const std::string side : {"right", "left"}) {
    const Track track = track_of(steered(
        {one({-6, 0}, "{kind='follow_wall', side='" + side + "'}")}, 60, {box(-3, -3, 3, 3)}));
    double swept = 0.0;
    for (size_t i = 200; i < track.size(); ++i) {
      const auto [x, y] = track[i];
      ASSERT_NEAR(std::hypot(std::max(std::abs(x) - 3, 0.0), std::max(std::abs(y) - 3, 0.0)), 1.0,
                  0.1);
      swept += track[i - 1].x * y - track[i - 1].y * x;
    }
    EXPECT_GT(side == "left" ? swept : -swept, 150.0);
  }
}

TEST(Behaviour, APathIsFollowedOnceInALoopAsAPatrolOrByShortcuts) {
  const auto along = [](const std::string& how, double seconds,
                        const std::vector<std::string>& walls = {}) {
    return track_of(steered(
        {one({0, 0},
             "{kind='follow_path', look_ahead=0.1, points=[[0, 0], [8, 0], [8, 6]], " + how + "}")},
        seconds, walls));
  };
  EXPECT_LT(distance(along("mode='once'", 30).back(), {8, 6}), 0.01);
  EXPECT_LT(distance(along("mode='loop'", 14 + 5).back(), {4, 3}), 0.3);
  EXPECT_LT(distance(along("mode='patrol'", 14 + 10).back(), {4, 0}), 0.4);
  EXPECT_LT(distance(along("mode='patrol'", 28 + 11).back(), {8, 3}), 0.8);
  EXPECT_LT(least_distance(along("shortcut=20", 12), {4, 3}), 0.1);
  const Track blocked = along("shortcut=20", 20, {box(0, 1, 5, 9)});
  EXPECT_LT(least_distance(blocked, {3, 0}), 0.05);
  EXPECT_GT(least_distance(blocked, {8, 0}), 2.0);
  EXPECT_LT(distance(blocked.back(), {8, 6}), 0.01);
}

TEST(Behaviour, WanderingDirectionsSpreadAsItsJitterSaysAtAnyStep) {
  for (const double step : {0.02, 0.1}) {
    Scenario scenario = steered({"count = 2000\nspeed = 0.01\nlocomotion = {heading = [1, 0]}\n"
                                 "behaviours = [{kind='wander', distance=0, jitter=0.3}]"},
                                4);
    scenario.time_step = step;
    double variance = 0.0;
    for (const Direction velocity : at_end(scenario).velocities)
      variance += std::pow(std::atan2(velocity.y, velocity.x), 2) / 2000;
    EXPECT_NEAR(variance, 0.3 * 0.3 * 4, 0.04);
  }
}

TEST(Behaviour, AFlowFieldIsInterpolatedAndMaySetTheSpeed) {
  const auto velocity = [](Position at, const std::string& lengths) {
    Scenario scenario = steered({one(at, "", "top_speed=9")}, 0.05);
    scenario.groups[0].speed = 2.0;
    Behaviour flow{"flow_field", {}, {{"lengths", lengths}}};
    flow.field = {2, {{0, 0}, {4, 0}, {0, 3}, {4, 3}}, std::pair(Position{0, 0}, Position{10, 10})};
    scenario.groups[0].states[0].behaviours = {flow};
    return at_end(scenario).velocities[0];
  };
  EXPECT_NEAR(velocity({2.5, 5}, "speed").x, 1.0, 1e-5);
  EXPECT_NEAR(velocity({2.5, 5}, "speed").y, 1.5, 1e-5);
  EXPECT_NEAR(velocity({2.5, 5}, "share").y, 3.0, 1e-5);
  EXPECT_NEAR(size_of(velocity({2.5, 5}, "ignored")), 2.0, 1e-5);
  EXPECT_EQ(size_of(velocity({16, 5}, "speed")), 0.0);
}

/// What separation within 1.5 m and cohesion within 4 m and 180 degrees add up to, facing +x.
Direction by_brute_force(const Track& all, size_t self, size_t own_group_size) {
  Direction push;
  Direction centre;
  double seen = 0.0;
  for (size_t i = 0; i < own_group_size; ++i) {
    const Direction offset{all[i].x - all[self].x, all[i].y - all[self].y};
    const double apart = size_of(offset);
    if (i == self) continue;
    const double strength = apart < 1.5 ? 0.75 * (1 / (apart * apart) - 1 / 2.25) : 0.0;
    push = {push.x - offset.x * strength, push.y - offset.y * strength};
    if (apart >= 4 || offset.x <= 0) continue;
    centre = {centre.x + offset.x, centre.y + offset.y};
    ++seen;
  }
  return {push.x + centre.x / std::max(seen, 1.0) / 4, push.y + centre.y / std::max(seen, 1.0) / 4};
}

TEST(Behaviour, SeparationAndCohesionEqualBruteForceAmongStrangers) {
  // Smoothing, however slight, takes a flock off the path over lanes.
  for (const std::string more : {"", "smoothing = 1e-9"}) {
    const std::string area = fmt::format("area = '{}'\n", box(-12, -12, 12, 12));
    const std::string flock = R"(count = 700
        speed = 1
        locomotion = {heading = [1, 0], top_speed = 20}
        behaviours = [{kind='separation', radius=1.5}, {kind='cohesion', radius=4, field_of_view=180}])";
    Simulation simulation(
        steered({fmt::format("{}{}\n{}", area, flock, more), area + "count = 200"}, 1),
        test_hardware());
    const Track before = simulation.snapshot().positions;
    simulation.step();
    const std::vector<Direction> found = simulation.snapshot().velocities;
    for (size_t i = 0; i < 700; ++i) {
      const Direction expected = by_brute_force(before, i, 700);
      ASSERT_LT(size_of({found[i].x - expected.x, found[i].y - expected.y}), 0.005) << i;
    }
  }
}

TEST(Behaviour, AlignmentRaisesTheOrderParameter) {
  const auto order = [](const std::string& radius) {
    Direction sum;
    const std::string flock = "count = 300\nspeed = 1\narea = '" + box(-5, -5, 5, 5) +
                              "'\nbehaviours = [{kind='alignment', radius=" + radius + "}]";
    for (const Direction velocity : at_end(steered({flock}, 10)).velocities)
      sum = {sum.x + velocity.x, sum.y + velocity.y};
    return size_of(sum) / 300;
  };
  EXPECT_LT(order("0.05"), 0.2);
  EXPECT_GT(order("5"), 0.9);
}

TEST(Behaviour, AFollowerClearsTheLeadersWayAndFallsInBehind) {
  const Outcome outcome = watch(steered(
      {one({6, 0.1}, "{kind='follow_leader', target='mover'}"), mover({0, 0}, {1, 0}, 0.5)}, 30));
  for (size_t i = 0; i < outcome.tracks.at(1).size(); ++i)
    EXPECT_GT(distance(outcome.tracks.at(1)[i], outcome.tracks.at(2)[i]), 0.5);
  EXPECT_LT(distance(outcome.tracks.at(1).back(), {15 - 1.5, 0}), 0.02);
}

TEST(Behaviour, RepulsionIsSoftAndNonOverlapIsHard) {
  const std::string press =
      "count = 150\narea = '" + box(-6, -6, 6, 6) + "'\nbehaviours = [{kind='seek', target=[0, 0]}";
  const double soft =
      watch(steered({press + ", {kind='repel', stiffness=10}]"}, 12)).tally.max_overlap;
  EXPECT_GT(soft, 0.02);
  EXPECT_GT(watch(steered({press + "]"}, 12)).tally.max_overlap, 0.39);
  for (const Model model : {Model::none, Model::vo, Model::orca}) {
    Scenario hard = steered({press + "]\nnon_overlap = true"}, 12);
    hard.model = model;
    EXPECT_EQ(watch(hard).tally.max_overlap, 0.0);
  }
  const Snapshot pair =
      at_end(steered({"starts = [[0, 0], [0, 0]]\nbehaviours = [{kind='repel', gap=0.3}]"}, 5));
  EXPECT_NEAR(distance(pair.positions[0], pair.positions[1]), 0.7, 0.005);
}

}  // namespace
}  // namespace vrimmel::test
