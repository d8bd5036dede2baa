// States, locomotion, combining, priorities, and what is refused.
#include <gmock/gmock.h>

#include "files/text_file.hpp"
#include "scenario/behaviour_kinds.hpp"
#include "support/reference_data.hpp"
#include "support/steered.hpp"

namespace vrimmel::test {
namespace {

using testing::HasSubstr;

constexpr std::array kModels{Model::pedestrian, Model::orca, Model::vo,
                             Model::rvo,        Model::hrvo, Model::none};
const std::string kEast = "{kind='seek', target=[49, 0]";
const std::string kNorth = "{kind='seek', target=[0, 49]";

TEST(States, SwitchOnCompanyTimeAndArrivalAndNotThroughAWall) {
  const std::string deer = R"(starts = [[0, 0]]
      speed = 1
      state = [{name='graze', switches=[{to='run', near='mover', within=4}]},
               {name='run', pace=2, behaviours=[{kind='arrive', target=[0, 6], slowing_time=0, within=0.01}], switches=[{to='rest', arrived=true}]},
               {name='rest', switches=[{to='home', after=2, clear_of='mover', within=7}]},
               {name='home', switches=[{to='done', at=30}]}, {name='done'}])";
  const auto changes = [&](const std::vector<std::string>& walls) {
    Simulation simulation(steered({deer, mover({-10, 0}, {1, 0}, 1)}, 40, walls), test_hardware());
    std::map<std::string, double> began;
    for (int step = 0; step < 800; ++step, simulation.step()) {
      began.try_emplace(simulation.inspect(1).value_or(AgentReport{}).state, 0.05 * step);
    }
    return began;
  };
  auto began = changes({});
  EXPECT_NEAR(began["run"], 6.0, 0.11);
  EXPECT_NEAR(began["rest"], 9.0, 0.16);
  EXPECT_NEAR(began["home"], 10 + std::sqrt(49 - 36), 0.11);
  EXPECT_NEAR(began["done"], 30.0, 1e-9);
  EXPECT_EQ(changes({box(-2, -9, -1.9, 9)}).size(), 1U);
}

TEST(Targets, TheNearestInViewIsTakenFromSmallAndLargeGroups) {
  for (const int bystanders : {0, 50}) {
    Scenario scenario = steered(
        {one({0, 0}, "{kind='seek', target='prey'}") + "perception = {range=9, field_of_view=120}",
         "name = 'prey'\nstarts = [[-1, 0], [3, 0], [4, 3], [6, -2]]"},
        0.05, {box(2, -0.2, 2.1, 0.2)});
    for (int i = 0; i < bystanders; ++i) scenario.groups[1].starts.push_back({{-20.0, i - 25.0}});
    EXPECT_NEAR(at_end(scenario).velocities[0].y, 0.6, 1e-5);
    scenario.groups[0].perception.range = 4.9;
    EXPECT_EQ(size_of(at_end(scenario).velocities[0]), 0.0);
  }
}

TEST(Targets, ABehaviourIsSilentBeforeItsTargetEntersAndAfterItLeaves) {
  Scenario scenario = steered({one({-20, 0}, "'wander'")}, 10);
  scenario.groups[0].states[0].behaviours = {{"seek", Member{"", 2}}};
  add_people(scenario, {{0, 0}}, add_exit(scenario, box(4.02, -1, 6, 1))).starts[0].time = 2;
  add_crowd(scenario, 5, box(20, 20, 30, 30), {});
  EXPECT_NEAR(at_end(scenario).positions[0].x, -20 + 4.02 / 1.34, 0.11);
}

TEST(Locomotion, APointMassKeepsItsForceTurnRateAndTopSpeed) {
  Simulation simulation(steered({one({0, 0}, "{kind='seek', target=[3, 2]}",
                                     "kind='point_mass', mass=10, max_force=8, top_speed=0.9"),
                                 one({0, 0}, "{kind='seek', target=[-30, 1]}", "turn_rate=30")},
                                20),
                        test_hardware());
  Direction last;
  double hardest = 0.0;
  double fastest = 0.0;
  for (int step = 1; step <= 400; ++step) {
    simulation.step();
    const std::vector<Direction> now = simulation.snapshot().velocities;
    hardest = std::max(hardest, size_of({now[0].x - last.x, now[0].y - last.y}) / 0.05);
    fastest = std::max(fastest, size_of(now[0]));
    last = now[0];
    if (step == 100) {
      EXPECT_NEAR(std::atan2(now[1].y, now[1].x) * 180 / M_PI, 150.0, 0.1);
    }
  }
  EXPECT_NEAR(hardest, 0.8, 1e-4);
  EXPECT_THAT(fastest, testing::AllOf(testing::Gt(0.89), testing::Le(0.9 + 1e-6)));
}

TEST(Locomotion, RungeKuttaFollowsTheExactApproachAtALongStep) {
  // x'' = (-x / 4 - x') / 1 is critically damped: x = x0 (1 + t / 2) exp(-t / 2).
  const auto error = [](const std::string& method) {
    Scenario scenario = steered(
        {one({3, 0}, "{kind='arrive', target=[0, 0]}",
             "kind='point_mass', reaction_time=1, max_force=1e9, integrator='" + method + "'")},
        4);
    scenario.time_step = 0.5;
    return std::abs(at_end(scenario).positions[0].x - 3 * 3 * std::exp(-2.0));
  };
  EXPECT_LT(error("rk4"), 5e-4);
  EXPECT_GT(error("euler"), 0.05);
}

TEST(Combining, SumsBudgetsDithersSmoothsAndBlends) {
  const auto first_velocity = [](const std::string& behaviours, const std::string& more) {
    return at_end(steered({one({0, 0}, behaviours) + more}, 0.05)).velocities[0];
  };
  EXPECT_NEAR(first_velocity(kEast + ", weight=3}, " + kNorth + "}", "").x, 0.75, 1e-5);
  EXPECT_NEAR(
      first_velocity(kEast + ", weight=0.7}, " + kNorth + ", weight=5}", "combine = 'priority'").y,
      0.3, 1e-5);
  EXPECT_NEAR(first_velocity(kEast + "}", "smoothing = 0.45").x, 0.1, 1e-5);
  const double smoothstep = 0.25 * 0.25 * (3 - 2 * 0.25);
  EXPECT_NEAR(first_velocity(kEast + ", weight={near=1, far=0, from=39, to=79}}", "").x,
              1 - smoothstep, 1e-5);

  Scenario dithering = steered(
      {one({0, 0}, kEast + ", probability=0.25}, " + kNorth + "}") + "combine = 'dither'"}, 0.05);
  dithering.groups[0].starts.resize(2000);
  double eastward = 0.0;
  for (const Direction velocity : at_end(dithering).velocities) {
    EXPECT_EQ(velocity.x * velocity.y, 0.0);
    eastward += velocity.x / 2000;
  }
  EXPECT_NEAR(eastward, 0.25, 0.03);
}

TEST(Avoidance, EveryModelTakesASteeredCrowdAlongItsRoute) {
  for (const Model model : kModels) {
    Scenario scenario = steered({"count = 20\nspeed = 1.3\narea = '" + box(-8, -3, -2, 3) +
                                 "'\nlocomotion.kind = 'point_mass'\nbehaviours = [{kind='wander', "
                                 "weight=0.3}, 'separation']"},
                                60, {box(0, -9, 0.2, 7)});
    scenario.model = model;
    scenario.groups[0].goal = add_exit(scenario, box(8, -3, 12, 3));
    const Outcome outcome = watch(scenario);
    EXPECT_TRUE(outcome.tally.finished) << name_of(model);
    EXPECT_EQ(outcome.wall_crossings, 0U);
  }
}

TEST(Avoidance, TheLowerPriorityGivesWayMoreAndNobodyCollides) {
  for (const Model model : {Model::pedestrian, Model::orca, Model::vo, Model::rvo, Model::hrvo}) {
    Scenario scenario = on_plan(box(-20, -20, 20, 20));
    scenario.model = model;
    add_people(scenario, {{-6, 0}}, Position{6, 0}).priority = 9.0;
    add_people(scenario, {{6, 0.01}}, Position{-6, 0.01});
    const Outcome outcome = watch(scenario);
    const auto swerve = [&](uint32_t id) {
      double widest = 0.0;
      for (const Position point : outcome.tracks.at(id))
        widest = std::max(widest, std::abs(point.y));
      return widest;
    };
    EXPECT_TRUE(outcome.tally.finished);
    EXPECT_GT(swerve(2), 3 * swerve(1)) << name_of(model);
    EXPECT_LT(outcome.tally.max_overlap, 0.01) << name_of(model);
  }
}

TEST(Avoidance, ACrowdPartsForTheAmbulanceCrew) {
  const auto seconds = [](const std::string& priority) {
    Simulation simulation(load_scenario(source_folder() / "data/steering/ambulance-crew.toml",
                                        {"group.crew.priority=" + priority}),
                          test_hardware());
    while (simulation.tally().remaining > 0 && simulation.tally().time < 200) simulation.step(10);
    return simulation.tally().time;
  };
  EXPECT_LT(seconds("50"), 0.6 * seconds("1"));
}

TEST(Steering, MistakesAreRefusedByNameAndLine) {
  for (const auto& [given, message] : std::vector<std::pair<std::string, std::string>>{
           {"behaviours = ['wonder']",
            R"(:5: no behaviour is named "wonder". Did you mean "wander")"},
           {"behaviours = ['seek']", "seek has no target"},
           {"behaviours = [{kind='seek', target='wolves'}]", R"(no group is named "wolves")"},
           {"behaviours = [{kind='seek', target=7}]", "agent 7 of the scenario, which has 2"},
           {"behaviours = [{kind='seek', target=[70, 0]}]", "the target (70, 0) is off the plan"},
           {"behaviours = [{kind='wander', weight=-1}]", "wander: weight = -1 is out of range"},
           {"behaviours = [{kind='wander', weight=nan}]", "weight = nan is not a finite"},
           {"behaviours = [{kind='wander', weight={near=1, to=3}}]", "wander has no target"},
           {"behaviours = [{kind='wander', jiter=1}]", R"(Did you mean "jitter")"},
           {"behaviours = [{kind='follow_wall', side='up'}]", R"(side = "up" cannot be used)"},
           {"behaviours = [{kind='follow_path', points=[[1, 1]]}]", "at least two"},
           {"behaviours = ['cohesion', 'cohesion']", "once in a state"},
           {"behaviours = ['route']", "Give its group a goal"},
           {"locomotion = {mass=3}", R"(Add kind = "point_mass")"},
           {"priority = 0", "priority = 0 is out of range"},
           {"state = [{name='a', switches=[{to='b', after=1}]}]", R"(no state is named "b")"},
           {"state = [{name='a', switches=[{to='a'}]}]", "has no condition"},
           {"state = [{name='a'}, {name='b'}]\ngoal = [1, 1]",
            "none of its states goes to its goal"}}) {
    EXPECT_THAT(refusal([&] { const Simulation unused(steered({"count = 2\n" + given}, 1)); }),
                HasSubstr(message));
  }
}

TEST(Steering, TheManualListsEveryParameterWithItsDefault) {
  const std::string manual = read_text_file(source_folder() / "docs/behaviours.md");
  for (const BehaviourKind& kind : behaviour_kinds()) {
    const size_t start = manual.find(fmt::format("\n| `{}` |", kind.name));
    ASSERT_NE(start, std::string::npos) << kind.name;
    const std::string row = manual.substr(start, manual.find('\n', start + 1) - start);
    for (const steering::Parameter& parameter : kind.parameters) {
      const size_t bar = parameter.unit.find('|');
      EXPECT_THAT(
          row, HasSubstr(bar != std::string::npos ? fmt::format("`{}` \"{}\"", parameter.name,
                                                                parameter.unit.substr(0, bar))
                                                  : fmt::format("`{}` {} {}", parameter.name,
                                                                parameter.usual, parameter.unit)));
    }
  }
}

}  // namespace
}  // namespace vrimmel::test
