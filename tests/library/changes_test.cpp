// People, goals, velocities and doors that a program changes between steps.
#include <gmock/gmock.h>

#include <random>

#include "selftest/selftest.hpp"
#include "support/runs.hpp"
#include "vrimmel/vrimmel.hpp"

namespace vrimmel::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Ids = std::vector<uint32_t>;
using Names = std::vector<std::string>;

/// Two rooms, with a door at y = 2 and one at y = 8, and an exit at either end.
Scenario two_rooms(Model model = Model::pedestrian) {
  Scenario scenario = on_plan("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))",
                              {"POLYGON ((10 0, 10.2 0, 10.2 1, 10 1, 10 0))",
                               "POLYGON ((10 3, 10.2 3, 10.2 7, 10 7, 10 3))",
                               "POLYGON ((10 9, 10.2 9, 10.2 10, 10 10, 10 9))"});
  scenario.model = model;
  scenario.exits = {{"east", {"POLYGON ((19 0, 20 0, 20 10, 19 10, 19 0))"}},
                    {"west", {"POLYGON ((0 0, 1 0, 1 10, 0 10, 0 0))"}}};
  scenario.doors = {{"south", {"LINESTRING (10.1 1, 10.1 3)"}},
                    {"north", {"LINESTRING (10.1 7, 10.1 9)"}}};
  return scenario;
}

ToExits east() {
  return {{"east"}};
}

void send(Simulation& simulation, const Ids& ids, const Destination& goal) {
  simulation.set_goals(ids, {&goal, 1});
}

void wish(Simulation& simulation, const Ids& ids, Direction velocity) {
  simulation.set_preferred_velocities(ids, {&velocity, 1});
}

Position place_of(const Simulation& simulation, uint32_t id) {
  const Snapshot crowd = simulation.snapshot();
  return crowd.positions.at(std::ranges::find(crowd.ids, id) - crowd.ids.begin());
}

void expect_same_walk(Simulation& one, Simulation& other, int steps) {
  for (int step = 0; step < steps; ++step) {
    const Snapshot a = one.snapshot();
    const Snapshot b = other.snapshot();
    ASSERT_EQ(a.ids, b.ids) << step;
    for (size_t i = 0; i < a.ids.size(); ++i)
      ASSERT_EQ(distance(a.positions[i], b.positions[i]), 0.0) << step << ", id " << a.ids[i];
    advance(one, 1);
    advance(other, 1);
  }
}

TEST(Changes, PeopleAddedAtTheStartWalkAsThoseOfAScenario) {
  for (const Model model : {Model::pedestrian, Model::orca, Model::hrvo, Model::none}) {
    std::vector<Position> starts(40);
    for (int i = 0; i < 40; ++i) starts[i] = {2.0 + 0.7 * (i % 8), 2.0 + 0.8 * (i / 8.0)};
    for (const Destination& goal :
         {Destination(east()), Destination(Position{15, 5}), Destination(Direction{1, 0.2})}) {
      Scenario scenario = two_rooms(model);
      Simulation added(scenario, test_hardware());
      EXPECT_EQ(added.add_agents({starts, {goal}, {1.34}}), 1U);
      add_people(scenario, starts, goal);
      Simulation given(scenario, test_hardware());
      expect_same_walk(added, given, 300);
      EXPECT_EQ(added.tally().remaining, given.tally().remaining);
    }
  }
}

TEST(Changes, ADoorThatIsSwitchedActsAsOneWithThatTimetable) {
  Scenario scenario = two_rooms();
  add_crowd(scenario, 60, "POLYGON ((1 0, 8 0, 8 10, 1 10, 1 0))", east());
  scenario.doors[1].timetable = {false};
  Simulation switched(scenario, test_hardware());
  scenario.doors[0].timetable.switches = {3.0, 12.0};
  Simulation timed(scenario, test_hardware());
  expect_same_walk(switched, timed, 60);
  switched.set_doors(Names{"south"}, Opening::closed);
  expect_same_walk(switched, timed, 180);
  switched.set_doors(Names{"south"}, Opening::open);
  expect_same_walk(switched, timed, 400);
  EXPECT_THAT(switched.description().doors[0].timetable.switches, ElementsAre(3.0, 12.0));
}

TEST(Changes, PeopleWaitAtWhatIsClosedAndGiveUpOnWhatIsClosedForGood) {
  Scenario scenario = two_rooms();
  add_people(scenario, {{5, 2}, {5, 8}}, east());
  Simulation simulation(scenario, test_hardware());
  simulation.step(10);
  simulation.set_doors(Names{"south", "north"}, Opening::closed);
  simulation.step(300);
  for (const uint32_t id : {1, 2}) EXPECT_NEAR(place_of(simulation, id).x, 9.7, 0.35);
  simulation.set_doors(Names{"south", "north"}, Opening::closed_for_good);
  simulation.step(60);
  EXPECT_LT(place_of(simulation, 1).x, 7.5);
  EXPECT_EQ(run(simulation).arrived, 2U);
}

TEST(Changes, ANewGoalIsReachedAlsoAfterTheRunHasFinished) {
  Scenario scenario = two_rooms();
  add_people(scenario, {{3, 5}}, Position{6, 5});
  Simulation simulation(scenario, test_hardware());
  run(simulation);
  simulation.step(50);
  const double first = simulation.tally().time;
  send(simulation, {1}, Position{15, 5});
  EXPECT_EQ(simulation.tally().remaining, 1U);
  const Tally tally = run(simulation);
  EXPECT_EQ(tally.arrived, 1U);
  EXPECT_LT(distance(place_of(simulation, 1), {15, 5}), 0.25);
  EXPECT_NEAR(tally.time - first, 10.3 / 1.34, 1.5);  // Round the wall.
  EXPECT_EQ(advance(simulation, 33).steps, tally.steps + 33);
  EXPECT_TRUE(simulation.tally().finished);
}

TEST(Changes, APreferredVelocityHoldsUntilItIsCleared) {
  Scenario scenario = two_rooms(Model::orca);
  add_people(scenario, {{5, 5}}, east());
  Simulation simulation(scenario, test_hardware());
  wish(simulation, {1}, {-0.3, 0.4});
  simulation.step(40);
  EXPECT_LT(distance(place_of(simulation, 1), {4.4, 5.8}), 0.003);
  EXPECT_NEAR(simulation.inspect(1).value_or(AgentReport{}).preferred_velocity.y, 0.4, 1e-6);
  EXPECT_THAT(refusal([&] { wish(simulation, {1}, {0.0, 1e300}); }), testing::HasSubstr("20 m/s"));
  wish(simulation, {1}, {0.0, 2.0});
  simulation.step(400);
  EXPECT_NEAR(place_of(simulation, 1).y, 9.8, 0.01);
  simulation.clear_preferred_velocities(Ids{1});
  EXPECT_TRUE(run(simulation).finished);
}

TEST(Changes, APreferredVelocityIsNeitherCappedNorScaledAndStopsAtWalls) {
  for (const Model model : {Model::pedestrian, Model::orca, Model::hrvo, Model::none}) {
    Scenario scenario = on_plan(box(0, 0, 60, 20));
    scenario.model = model;
    scenario.regions = {{.name = "mud", .area = {box(0, 0, 60, 20)}, .speed_factor = 0.5}};
    add_people(scenario, {{2, 5}}, {});
    add_people(scenario, {{2, 15}}, {}).states = {State{"", {Behaviour{"wander"}}}};
    Simulation simulation(scenario, test_hardware());
    for (const double speed : {1.0, 3.0, 7.5}) {
      wish(simulation, {1, 2}, {speed, 0.0});
      simulation.step(50);
      for (const Direction velocity : simulation.snapshot().velocities)
        EXPECT_NEAR(velocity.x, speed, 0.01) << name_of(model);
    }
    for (int step = 0; step < 200; ++step) {
      simulation.step();
      ASSERT_LT(place_of(simulation, 1).x, 59.86) << name_of(model);
    }
  }
}

TEST(Changes, ALargerAndFasterNewcomerKeepsOffWallsAndPeople) {
  Scenario scenario = two_rooms(Model::orca);
  add_people(scenario, {{6, 5}}, {}).radius = 0.1;
  Simulation simulation(scenario, test_hardware());
  simulation.step(30);
  simulation.add_agents({{{2, 5.1}}, {Direction{1, 0}}, {6.0}, {0.9}});
  for (int step = 0; step < 200; ++step) {
    simulation.step();
    ASSERT_GT(distance(place_of(simulation, 1), place_of(simulation, 2)), 0.97);
    ASSERT_LT(place_of(simulation, 2).x, 9.11);
  }
  EXPECT_GT(place_of(simulation, 2).x, 8.5);
}

TEST(Changes, AQueueGoesOnWhenWhoeverItServesIsTakenAway) {
  for (const bool removes : {true, false}) {
    Scenario scenario = two_rooms();
    scenario.stops = {{"desk", Queue{{"LINESTRING (8 5, 3 5)"}, 20.0}}};
    add_people(scenario, {{3, 5}, {2, 5}}, east()).journey = {{{"desk"}, {}, {}}};
    Simulation simulation(scenario, test_hardware());
    simulation.step(160);
    removes ? simulation.remove_agents(Ids{1}) : send(simulation, {1}, ToExits{{"west"}});
    const Tally tally = run(simulation);
    EXPECT_EQ(tally.arrived, removes ? 1U : 2U);
    EXPECT_NEAR(tally.time, 8.0 + 20.0 + 10.0, 2.5);
  }
}

TEST(Changes, OneThatIsRefusedNamesItsCauseAndChangesNothing) {
  Scenario scenario = two_rooms();
  add_people(scenario, {{3, 5}, {4, 5}, {0.5, 5}}, ToExits{{"west"}});
  Simulation simulation(scenario, test_hardware());
  Simulation untouched(scenario, test_hardware());
  simulation.step(5);
  untouched.step(5);
  const auto adding = [&](const Newcomers& newcomers) {
    return refusal([&] { simulation.add_agents(newcomers); });
  };
  EXPECT_THAT(adding({{{2, 2}, {30, 2}}}), HasSubstr("newcomer 2: the start (30, 2)"));
  EXPECT_THAT(adding({{{2, 2}}, {ToExits{{"est"}}}}), HasSubstr("no exit is named \"est\""));
  EXPECT_THAT(adding({{{5, 5}, {5, 5}}, {east()}, {}, {0.3, 1.2}}), HasSubstr("unreachable"));
  EXPECT_THAT(adding({{{2, 2}}, {}, {NAN}}), HasSubstr("speed = nan is out of range"));
  EXPECT_THAT(adding({{{2, 2}, {3, 3}, {4, 4}}, {}, {1, 1}}), HasSubstr("2 speeds for 3 people"));
  EXPECT_THAT(refusal([&] { simulation.remove_agents(Ids{1, 3}); }), HasSubstr("3 is not in the"));
  EXPECT_THAT(refusal([&] { simulation.remove_agents(Ids{1, 1}); }), HasSubstr("given twice"));
  EXPECT_THAT(refusal([&] { send(simulation, {2}, Position{10.1, 5}); }), HasSubstr("person 2:"));
  EXPECT_THAT(refusal([&] { wish(simulation, {1, 4}, {1, 0}); }), HasSubstr("nobody has the id 4"));
  EXPECT_THAT(refusal([&] { wish(simulation, {1}, {NAN, 0}); }), HasSubstr("not finite"));
  EXPECT_THAT(refusal([&] { simulation.set_doors(Names{"south", "nort"}, Opening::closed); }),
              HasSubstr("Did you mean \"north\"?"));
  for (Simulation* one : {&simulation, &untouched}) send(*one, {1, 2}, Position{15, 5});
  expect_same_walk(simulation, untouched, 100);
  EXPECT_EQ(simulation.state_hash(), untouched.state_hash());
}

/// Makes the same changes to any run that is in the same state.
void change_at_random(Simulation& simulation, uint32_t round) {
  std::mt19937 random(round);
  const Snapshot crowd = simulation.snapshot();
  if (crowd.ids.empty()) return;
  const RunDescription run = simulation.description();
  const std::string floor = crowd.levels.empty() ? "" : run.levels[crowd.levels[0]].name;
  std::vector<Position> spots;
  for (size_t i = 0; i < crowd.ids.size(); ++i)
    if (crowd.levels.empty() || crowd.levels[i] == crowd.levels[0])
      spots.push_back(crowd.positions[i]);
  const auto spot = [&] { return spots[random() % spots.size()]; };
  Ids some;
  std::ranges::sample(crowd.ids, std::back_inserter(some), round % 3 == 0 ? 40 : 3, random);
  Destination goal = spot();
  if (random() % 3 == 0 && !run.exits.empty()) goal = ToExits{{run.exits.back().name}};
  Names gates;
  for (const Door& door : run.doors) gates.push_back(door.name);
  for (const Exit& exit : run.exits) gates.push_back(exit.name);
  // Some goals are out of reach, and then every run refuses alike.
  refusal([&] {
    switch (round % 5) {
      case 0:
        simulation.add_agents(
            {{spot(), spot()}, {goal}, {}, {0.15 + 0.02 * (random() % 8)}, floor});
        return;
      case 1:
        return simulation.set_goals(some, {&goal, 1}, floor);
      case 2:
        return wish(simulation, some, {0.5, -0.5});
      case 3:
        return simulation.remove_agents(std::span(some).first(1));
      default:
        if (gates.empty()) return;
        simulation.set_doors({&gates[random() % gates.size()], 1}, static_cast<Opening>(round % 3));
    }
  });
}

TEST(Changes, EverySceneGoesOnAlikeOnAnotherBackendAndFromACheckpoint) {
  const TemporaryFolder folder;
  std::vector<SelftestScene> scenes = selftest_scenes();
  Scenario& rooms = scenes.emplace_back(SelftestScene{"two rooms", two_rooms()}).scenario;
  add_crowd(rooms, 50, "POLYGON ((1 0, 8 0, 8 10, 1 10, 1 0))", Position{15, 5});
  for (const SelftestScene& scene : scenes) {
    Simulation unbroken(scene.scenario, test_hardware());
    const uint32_t people = unbroken.tally().agents;
    if (people > 1000) continue;
    Simulation other(scene.scenario, {BackendKind::checked});
    for (uint32_t round = 0; round < 16; ++round) {
      if (round % 7 == 5) {
        other.save(folder / "saved");
        other = Simulation(scene.scenario, {round == 5 ? BackendKind::cpu : BackendKind::checked});
        const size_t warnings = other.warnings().size();
        other.resume(folder / "saved");
        EXPECT_EQ(other.warnings().size(), warnings) << scene.name;
      }
      for (Simulation* simulation : {&unbroken, &other}) {
        change_at_random(*simulation, round);
        advance(*simulation, 4);
      }
      ASSERT_EQ(other.state_hash(), unbroken.state_hash()) << scene.name << ", round " << round;
      ASSERT_EQ(other.tally().remaining, unbroken.tally().remaining) << scene.name;
    }
    EXPECT_GT(other.tally().agents, people) << scene.name;
    EXPECT_THAT(refusal([&] { other.resume(folder / "saved"); }), HasSubstr("has been changed"));
  }
}

TEST(Changes, GoalsThatAreReplacedLeaveNothingBehind) {
  Scenario scenario = two_rooms();
  add_crowd(scenario, 40, "POLYGON ((1 0, 8 0, 8 10, 1 10, 1 0))", {});
  Simulation simulation(scenario, test_hardware());
  const Ids all = simulation.snapshot().ids;
  size_t early = 0;
  for (int round = 0; round < 60; ++round) {
    send(simulation, all, Position{12.0 + 0.1 * round, 5});
    send(simulation, {1, 2, 3}, Position{12.0 + 0.1 * round, 2});
    if (round == 5) early = simulation.memory();
  }
  EXPECT_LT(simulation.memory(), early + early / 5);
}

TEST(Changes, TheSurveyAndEveryTrajectoryHoldThem) {
  const TemporaryFolder folder;
  Scenario scenario = two_rooms();
  add_people(scenario, {{3, 2}, {3, 8}}, east());
  scenario.measuring.emplace();
  for (const char* name : {"t.txt", "t.sqlite", "t.h5"}) {
    Simulation simulation(scenario, test_hardware());
    Recording recording(simulation, folder / name, 10.0);
    recording.advance(41);
    simulation.add_agents({{{5, 8}}, {east()}, {1.0}, {0.3}});
    simulation.remove_agents(Ids{2});
    simulation.set_doors(Names{"south"}, Opening::closed);
    recording.run();
    recording.finish();
    EXPECT_THROW(recording.finish(), std::logic_error);

    const RunDescription stored = read_trajectory(folder / name).run;
    EXPECT_EQ(stored.radii.at(2), 0.3F) << name;
    EXPECT_EQ(stored.groups.back().name, "added") << name;
    EXPECT_THAT(stored.doors[0].timetable.switches, ElementsAre(testing::DoubleNear(2.05, 1e-9)));
    const Survey live = simulation.survey();
    const Survey read = survey(folder / name, scenario);
    ASSERT_EQ(live.people.size(), 3U);
    EXPECT_DOUBLE_EQ(live.people[2].entered, 2.1);
    EXPECT_EQ(live.lines[1].measures.crossings, 2U);
    for (size_t i = 0; i < 3; ++i) {
      EXPECT_EQ(live.people[i].entered, read.people.at(i).entered) << name << i;
      EXPECT_EQ(live.people[i].left, read.people.at(i).left) << name << i;
      EXPECT_EQ(live.people[i].exit, read.people.at(i).exit) << name << i;
    }
  }
}

TEST(Changes, ARunWithNobodyInItSteps) {
  for (const BackendKind backend : {BackendKind::cpu, BackendKind::checked}) {
    for (const Model model : {Model::pedestrian, Model::none}) {
      Scenario scenario = two_rooms(model);
      scenario.measuring.emplace();
      Simulation simulation(scenario, {backend});
      simulation.set_doors(Names{"north"}, Opening::closed);
      EXPECT_EQ(advance(simulation, 25).steps, 25U);
      EXPECT_TRUE(simulation.snapshot().ids.empty());
      EXPECT_TRUE(simulation.routes(10).empty());
      EXPECT_TRUE(simulation.survey().people.empty());
    }
  }
}

}  // namespace
}  // namespace vrimmel::test
