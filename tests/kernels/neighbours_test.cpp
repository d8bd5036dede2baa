// Every backend's neighbour lists against a search of all pairs.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "selftest/selftest.hpp"
#include "selftest/state_dump.hpp"
#include "simulation/engine.hpp"
#include "support/plain_geometry.hpp"
#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

const std::vector<uint32_t>& field(const StateDump& dump, std::string_view name) {
  return std::ranges::find_if(
             dump.fields,
             [&](const FieldCopy& one) { return one.scalars.front().name.starts_with(name); })
      ->words;
}

/// Ids, nearest first and filled up with zeros. `walls` are in ticks.
std::vector<uint32_t> by_brute_force(const StateDump& state, const std::vector<Line>& walls,
                                     double range) {
  const std::vector<uint32_t>& bodies = field(state, "body");
  const auto at = [&](size_t i) {
    return to_coordinates(
        {std::bit_cast<int32_t>(bodies[4 * i]), std::bit_cast<int32_t>(bodies[4 * i + 1])});
  };
  const auto limit = static_cast<float>(range * CoordinateFrame::kTicks);
  std::vector<uint32_t> lists;
  for (size_t i = 0; i < state.ids.size(); ++i) {
    std::vector<std::pair<float, uint32_t>> near;
    for (size_t j = 0; j < state.ids.size(); ++j) {
      const auto x = static_cast<float>(at(j).x - at(i).x);
      const auto y = static_cast<float>(at(j).y - at(i).y);
      const auto hides = [&](const Line& wall) { return cross_properly({at(i), at(j)}, wall); };
      if (i == j || x * x + y * y >= limit * limit || std::ranges::any_of(walls, hides)) continue;
      near.emplace_back(x * x + y * y, static_cast<uint32_t>(state.ids[j]));
    }
    std::ranges::sort(near);
    near.resize(kMaxNeighbours);
    for (const auto& entry : near) lists.push_back(entry.second);
  }
  return lists;
}

std::vector<Hardware> with_every_search() {
  std::vector<Hardware> all;
  for (Hardware hardware : available_hardware()) {
    for (const NeighbourSearch search :
         {NeighbourSearch::adaptive, NeighbourSearch::uniform, NeighbourSearch::brute_force}) {
      hardware.search = search;
      all.push_back(hardware);
    }
  }
  return all;
}

/// Returns how many entries of the lists the walls changed.
size_t expect_brute_force(const Scenario& scenario) {
  std::vector<uint32_t> unhidden;
  std::vector<uint32_t> visible;
  for (const Hardware& hardware : with_every_search()) {
    Engine engine(scenario, hardware);
    SCOPED_TRACE(engine.backend().description() + ", search " +
                 std::to_string(static_cast<int>(hardware.search)));
    for (const Pass pass : {Pass::bin, Pass::neighbours}) engine.run(pass);
    const StateDump state = dump_state(engine.backend(), Pass::neighbours);
    if (unhidden.empty()) {
      const double range = engine.settings().neighbour_distance;
      unhidden = by_brute_force(state, {}, range);
      visible = by_brute_force(state, lines_of(engine.plan().shape().outlines()), range);
    }
    EXPECT_EQ(field(state, "neighbours"), unhidden);
    engine.run(Pass::walls);
    engine.run(Pass::sight);
    EXPECT_EQ(field(dump_state(engine.backend(), Pass::sight), "neighbours"), visible);
  }
  size_t changed = 0;
  for (size_t i = 0; i < visible.size(); ++i) changed += visible[i] != unhidden[i] ? 1 : 0;
  return changed;
}

TEST(Neighbours, EqualBruteForceInClumpsOfAnyDensityOnPlansOfAnySize) {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const double size = std::pow(10.0, dice.between(1.0, 4.9));
    Scenario scenario = on_plan(box(-100, -100, size + 100, size + 100));
    scenario.model = Model::orca;
    scenario.orca.neighbour_distance = seed % 3 == 0 ? dice.between(1, 20) : 3.0;
    for (int clumps = 1 + dice.below(5); clumps > 0; --clumps) {
      const Position centre{dice.between(0, size), dice.between(0, size)};
      const double width = std::pow(10.0, dice.between(-0.5, 2));
      const double height = std::pow(10.0, dice.between(-0.5, 2));
      std::vector<Position> starts(1 + dice.below(seed % 4 == 0 ? 700 : 200));
      for (Position& start : starts) {
        start = {centre.x + dice.between(-width, width), centre.y + dice.between(-height, height)};
      }
      add_people(scenario, starts, {});
    }
    expect_brute_force(scenario);
  }
}

// From just crowded to thousands in a cell, with stragglers whose nearest lie outside the first
// box.
TEST(Neighbours, EqualBruteForceWhereCellsAreSplit) {
  for (uint64_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Scenario scenario = on_plan(box(-9, -9, 20, 20), {box(5.5, 2, 5.52, 5.2)});
    scenario.model = Model::orca;
    scenario.orca.neighbour_distance = seed % 4 == 0 ? 0.5 : 3.0;
    for (const int people : {1200, 300, 40, 30}) {
      const Position centre{dice.between(4, 5), dice.between(4, 6)};
      const double reach = people == 30 ? 4.0 : std::pow(10.0, dice.between(-2, 0.4));
      std::vector<Position> starts;
      while (std::cmp_less(starts.size(), people)) {
        const Position at{centre.x + dice.between(-reach, reach),
                          centre.y + dice.between(-reach, reach)};
        if (std::abs(at.x - 5.51) > 0.02) starts.push_back(at);
      }
      add_people(scenario, starts, {});
    }
    expect_brute_force(scenario);
  }
}

// A heap in each of 40 cells, of which only the key tells that they are far apart.
TEST(Neighbours, EqualBruteForceWhereFarOffCellsShareAKey) {
  constexpr int kHeaps = 40;
  constexpr int kPerHeap = 20;
  const CellGrid grid =
      choose_cell_grid(kHeaps * kPerHeap, {1 << 29, 1 << 29}, 31'000, CellSearch::adaptive);
  const double period = grid.size * double{1 << kColumnShift} / CoordinateFrame::kTicks;
  Dice dice(3);
  std::vector<Position> starts(size_t{kHeaps} * kPerHeap);
  for (int i = 0; Position& start : starts)
    start = {10 + i++ % kHeaps * period + dice.between(0, 0.6), 10 + dice.between(0, 0.6)};
  Scenario scenario = on_plan(box(0, 0, kHeaps * period, 1000));
  add_people(scenario, starts, {});
  expect_brute_force(scenario);
}

TEST(Neighbours, TiesGoToTheLowerIdAndTheRangeIsStrict) {
  for (const double spacing : {0.0, 0.02, 0.1, 0.5, 1.5, 3.0}) {
    Dice dice(7);
    std::vector<Position> starts(400);
    for (Position& start : starts) start = {spacing * dice.below(20), spacing * dice.below(20)};
    Scenario scenario = on_plan(box(-9, -9, 70, 70));
    add_people(scenario, starts, {});
    expect_brute_force(scenario);
  }
}

// The CPU compares exact integers here, where the definition compares rounded floats.
TEST(Neighbours, EqualBruteForceWhereDistancesDifferOnlyByRounding) {
  for (const double spacing : {0.4096, 0.512, 0.64}) {
    Dice dice(11);
    std::vector<Position> starts;
    for (int row = 0; row < 30; ++row) {
      for (int column = 0; column < 40; ++column)
        starts.push_back({spacing * column + 1e-4 * dice.below(30), spacing * row});
    }
    Scenario scenario = on_plan(box(-9, -9, 40, 40));
    add_people(scenario, starts, {});
    expect_brute_force(scenario);
  }
}

TEST(Neighbours, ThoseBehindAWallAreReplacedByTheNextInSight) {
  size_t changed = 0;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Scenario scenario = on_plan(box(0, 0, 16, 16), random_obstacles(dice, 16, 16));
    add_crowd(scenario, seed % 2 == 0 ? 400 : 60, box(0, 0, 16, 16), {});
    changed += expect_brute_force(scenario);
  }
  EXPECT_GT(changed, 1000U);
}

// Beside the middle of a long wall, only its near face is listed. That must not pass for one wall
// alone, behind which nobody can stand.
TEST(Neighbours, ALongWallHidesThoseBehindItHoweverThickItIs) {
  for (const double thickness : {0.01, 0.7, 2.5}) {
    Scenario scenario = on_plan(box(0, 0, 40, 24), {box(2, 11, 38, 11 + thickness)});
    add_crowd(scenario, 150, box(10, 8, 30, 16.5), {});
    add_crowd(scenario, 100, box(10, 0, 30, 3), {});
    const size_t changed = expect_brute_force(scenario);
    EXPECT_TRUE(changed > 0 || thickness > 2.0) << thickness;
  }
}

// The CPU guesses how far to look from the agents before, so every change of density misleads it.
TEST(Neighbours, EqualBruteForceWhereTheDensityKeepsChanging) {
  for (const double range : {1.0, 3.0, 5.0}) {
    Scenario scenario = on_plan(box(0, 0, 84, 8));
    scenario.model = Model::orca;
    scenario.orca.neighbour_distance = range;
    for (int stripe = 0; stripe < 7; ++stripe) {
      const uint32_t people = std::array{300, 20, 120, 60}[stripe % 4];
      add_crowd(scenario, people, box(12 * stripe, 0, 12 * stripe + 12, 8), {});
    }
    expect_brute_force(scenario);
  }
}

// The pass `overlaps` looks at no neighbour who is farther off than this bound allows.
TEST(Neighbours, NobodyProposesToGoFartherThanTheLongestProposal) {
  for (const SelftestScene& scene : crowd_scenes()) {
    Engine engine(scene.scenario, test_hardware());
    if (engine.agent_count() > 1000) continue;
    double longest = 0.0;
    for (size_t pass = 0; pass < 40 * kPassNames.size(); ++pass) {
      engine.run(static_cast<Pass>(pass % kPassNames.size()));
      if (static_cast<Pass>(pass % kPassNames.size()) != Pass::overlaps) continue;
      const StateDump state = dump_state(engine.backend(), Pass::avoid);
      const std::vector<uint32_t>& from = field(state, "body");
      const std::vector<uint32_t>& to = field(state, "proposals");
      for (size_t word = 0; word < from.size(); word += 4) {
        longest =
            std::max(longest, std::hypot(static_cast<int32_t>(to[word] - from[word]),
                                         static_cast<int32_t>(to[word + 1] - from[word + 1])));
      }
    }
    EXPECT_GT(longest, 0.0) << scene.name;
    EXPECT_LE(longest / CoordinateFrame::kTicks, engine.settings().longest_proposal) << scene.name;
  }
}

}  // namespace
}  // namespace vrimmel::test
