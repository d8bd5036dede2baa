#include "scenario/keys.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/plain_geometry.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

/// Moves each number of a struct that has a range, first within it and then out of it.
template <class T>
void vary_numbers(Scenario& scenario, T& owner, std::set<uint64_t>& fingerprints) {
  for_each_key<T>([&](const auto& key) {
    auto& value = owner.*key.member;
    using Value = std::remove_reference_t<decltype(value)>;
    if constexpr (std::is_same_v<Value, double> || std::is_same_v<Value, std::optional<double>> ||
                  std::is_same_v<Value, Distribution>) {
      if (!key.range) return;
      const Value before = value;
      value = std::lerp(key.range->least, key.range->most, 0.37);
      EXPECT_TRUE(fingerprints.insert(fingerprint(scenario)).second) << key.names[0];
      value = 2.0 * key.range->most;
      EXPECT_NE(refusal([&] { validate(scenario); }).find("out of range"), std::string::npos)
          << key.names[0];
      value = before;
    }
  });
}

TEST(Keys, EveryRangeIsCheckedAndEveryNumberIsInTheFingerprint) {
  Scenario scenario = on_plan_with(box(0, 0, 20, 10), R"toml(
    measure = {}
    region = [{ area = "POLYGON ((0 0, 2 0, 2 2, 0 0))" }]
    exit = [{ name = "out", area = "POLYGON ((19 0, 20 0, 20 2, 19 0))" }]
    door = [{ name = "door", line = "LINESTRING (10 0, 10 10)" }]
    waiting_area = [{ name = "hall", area = "POLYGON ((4 0, 6 0, 6 2, 4 0))", duration = 3 }]
    queue = [{ name = "desk", line = "LINESTRING (3 5, 8 5)", service = 2 }]
    [[group]]
    count = 3
    goal = "out"
    locomotion = { kind = "point_mass" }
    state = [{ name = "a", behaviours = ["route"], switches = [{ to = "a", after = 1 }] }]
  )toml");
  std::set fingerprints{fingerprint(scenario)};
  Group& group = scenario.groups[0];
  const auto vary = [&](auto&... owners) { (vary_numbers(scenario, owners, fingerprints), ...); };
  vary(scenario, scenario.orca, scenario.regions[0], scenario.exits[0], scenario.doors[0], group,
       std::get<WaitingArea>(scenario.stops[0].kind), std::get<Queue>(scenario.stops[1].kind),
       group.perception, group.states[0], scenario.measuring.emplace());
  EXPECT_GE(fingerprints.size(), 25U);
}

TEST(Keys, AWaypointsCentreIsInTheFingerprint) {
  Scenario scenario = on_plan(box(0, 0, 9, 9));
  scenario.stops = {{"stop", Waypoint{{box(2, 2, 6, 6)}}}};
  std::set fingerprints{fingerprint(scenario)};
  for (const Position centre : {Position{4, 4}, Position{3, 4}}) {
    std::get<Waypoint>(scenario.stops[0].kind).centre = centre;
    EXPECT_TRUE(fingerprints.insert(fingerprint(scenario)).second);
  }
}

TEST(Keys, TheTimeLimitAndOriginsAreNotInTheFingerprint) {
  Scenario scenario = on_plan(box(0, 0, 5, 5));
  add_exit(scenario, box(4, 0, 5, 5));
  const uint64_t plain = fingerprint(scenario);
  scenario.time_limit = 77.0;
  scenario.exits[0].area.origin = {"elsewhere.toml", 3};
  EXPECT_EQ(fingerprint(scenario), plain);
  scenario.exits[0].max_flow = 1.0;
  EXPECT_NE(fingerprint(scenario), plain);
}

}  // namespace
}  // namespace vrimmel::test
