// Built in, so that the test needs no files on the machine that it checks.
#include "selftest/flocks.hpp"
#include "selftest/selftest.hpp"
#include "vrimmel/benchmark.hpp"

namespace vrimmel {
namespace {

/// Thin walls, a door, a column, exits, every kind of goal, mixed radii, a heap on one spot and a
/// queue of late entrants, at UTM coordinates.
Scenario two_rooms(Model model) {
  Scenario scenario = parse_scenario(
      R"toml(
    format = 1
    [geometry]
    walkable = "POLYGON ((395000 5268000, 395024 5268000, 395024 5268014, 395000 5268014, 395000 5268000))"
    obstacles = [
      "POLYGON ((395012 5267999, 395012.05 5267999, 395012.05 5268006, 395012 5268006, 395012 5267999))",
      "POLYGON ((395012 5268007.4, 395012.05 5268007.4, 395012.05 5268012, 395012 5268012, 395012 5268007.4))",
      "POLYGON ((395006 5268006, 395007 5268007, 395006 5268008, 395005 5268007, 395006 5268006))"]
    [[exit]]
    name = "east"
    area = "POLYGON ((395023 5268000, 395025 5268000, 395025 5268003, 395023 5268003, 395023 5268000))"
    [[exit]]
    name = "west"
    area = "POLYGON ((394999 5268011, 395000.05 5268011, 395000.05 5268014, 394999 5268014, 394999 5268011))"
    [[group]]
    count = 350
    goal = "east"
    radius = { distribution = "uniform", min = 0.13, max = 0.22 }
    [[group]]
    count = 150
    goal = ["west", "east"]
    [[group]]
    count = 60
    goal = [395018, 5268010]
    [[group]]
    count = 25
    goal = [395003, 5268002]
    [[group]]
    count = 10
    [[group]]
    count = 10
    direction = [1, 2]
    [[group]]
    goal = "west"
  )toml"
      "starts = [[395002, 5268002], [395002, 5268002], [395002, 5268002], [395000, 5268005]]");
  scenario.model = model;
  for (int i = 0; i < 30; ++i) {
    scenario.groups.back().starts.push_back({{395016.0 + 0.1 * (i % 3), 5268004.0}, 0.1 * i});
  }
  return scenario;
}

/// Every behaviour, each way of combining and of moving, states, priorities and solid bodies.
Scenario menagerie(Model model) {
  Scenario scenario = parse_scenario(R"toml(
    format = 1
    geometry.walkable = "POLYGON ((0 0, 30 0, 30 20, 0 20, 0 0), (12 6, 15 6, 15 14, 12 14, 12 6))"
    exit = [{ name = "out", area = "POLYGON ((29 0, 30 0, 30 20, 29 20, 29 0))" }]
    [[group]]
    name = "flock"
    count = 300
    locomotion = { kind = "point_mass", turn_rate = 200 }
    behaviours = ["separation", "alignment", { kind = "cohesion", radius = 4, among = "herd" }]
    [[group]]
    name = "herd"
    count = 100
    non_overlap = true
    priority = { distribution = "uniform", min = 1, max = 9 }
    locomotion = { kind = "point_mass", integrator = "rk4" }
    [[group.state]]
    name = "calm"
    combine = "dither"
    smoothing = 0.3
    behaviours = [{ kind = "wander", probability = 0.5 }, "cohesion", "follow_wall"]
    switches = [{ to = "afraid", near = "leavers", within = 4 }]
    [[group.state]]
    name = "afraid"
    combine = "priority"
    behaviours = ["wall_beam", { kind = "evade", target = "leavers" }, { kind = "hide", target = 401 }]
    switches = [{ to = "calm", after = 1 }]
    [[group]]
    name = "leavers"
    count = 20
    goal = "out"
    behaviours = ["repel", { kind = "flee", target = "flock", weight = { near = 0.4, to = 2 } }]
    [[group]]
    count = 20
    behaviours = ["explore", "wall_feelers", { kind = "seek", target = [3, 3], weight = 0.1 }]
    [[group]]
    count = 20
    behaviours = [
      { kind = "arrive", target = 1 }, { kind = "pursue", target = "herd" },
      { kind = "offset_pursuit", target = 2 }, { kind = "interpose", target = 3, other = 402 },
      { kind = "shadow", target = 4 }, { kind = "follow_leader", target = 5 },
      { kind = "follow_path", mode = "patrol", shortcut = 5, points = [[2, 2], [9, 2], [9, 9]] }]
  )toml");
  scenario.model = model;
  Behaviour drift{"flow_field"};
  drift.field = {2, {{1, 0}, {0, 1}, {0, -1}, {-1, 0}}, {}};
  scenario.groups.back().states.front().behaviours.push_back(drift);
  return scenario;
}

/// Every neighbour list is full of ties, which only ids can break.
Scenario exact_lattice() {
  Scenario scenario;
  scenario.walkable.wkt = "POLYGON ((-9 -9, 39 -9, 39 39, -9 39, -9 -9))";
  Group& group = scenario.groups.emplace_back();
  group.goal = Position{15.0, 15.0};
  group.speed = 1.34;
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 40; ++column)
      group.starts.push_back({{0.75 * column, 0.75 * row}});
  }
  return scenario;
}

/// Regions with costs, closed regions, and groups with planners of their own.
Scenario park() {
  return parse_scenario(R"toml(
    format = 1
    geometry.walkable = "POLYGON ((0 0, 24 0, 24 14, 0 14, 0 0), (11 3, 13 3, 13 6, 11 6, 11 3))"
    exit = [{ name = "gate", area = "POLYGON ((23 5, 24 5, 24 9, 23 9, 23 5))" }]
    region = [
      { area = "POLYGON ((4 4, 9 3, 10 10, 5 11, 4 4))", cost = 2.5 },
      { area = "POLYGON ((0 12, 24 12, 24 13, 0 13, 0 12))", cost = 0.5 },
      { area = "POLYGON ((15 2, 18 2, 18 11, 15 11, 15 2))", open_to = ["staff"] },
      { area = "POLYGON ((11 6, 13 6, 13 9, 11 9, 11 6))", closed_to = ["carts"] }]
    group = [
      { name = "staff", count = 60, goal = "gate" },
      { name = "carts", count = 20, goal = "gate", radius = 0.3, planner = "grid-astar" },
      { count = 150, goal = "gate" },
      { count = 20, goal = [2, 2] },
      { count = 10, direction = [1, 0] }]
  )toml");
}

/// A source, every kind of stop, branches, doors with timetables or flow limits, a speed zone, the
/// quickest exit, informed agents, smoke and measurements.
Scenario fair(Model model) {
  Scenario scenario = parse_scenario(R"toml(
    format = 1
    geometry.walkable = "POLYGON ((0 0, 16 0, 16 10, 0 10, 0 0))"
    geometry.obstacles = ["POLYGON ((8 2, 8.3 2, 8.3 8, 8 8, 8 2))"]
    exit = [
      { name = "east", area = "POLYGON ((15 0, 16 0, 16 2, 15 2, 15 0))", closes_at = 12 },
      { name = "far", area = "POLYGON ((15 8, 16 8, 16 10, 15 10, 15 8))" }]
    door = [
      { name = "low", line = "LINESTRING (8.1 0, 8.1 2)", max_flow = 1.5, closes_at = 6, opens_at = 9 },
      { name = "high", line = "LINESTRING (8.1 8, 8.1 10)", closes_at = 4, opens_at = 11 }]
    region = [{ area = "POLYGON ((9 0, 11 0, 12 10, 10 10, 9 0))", speed_factor = 0.6 }]
    waypoint = [{ name = "sign", at = [3, 5] }]
    waiting_area = [{ name = "stall", area = "POLYGON ((4 3, 7 3, 7 7, 4 7, 4 3))", duration = 3 }]
    queue = [
      { name = "left", line = "LINESTRING (5 9, 2 9, 2 8)", service = 1 },
      { name = "right", line = "LINESTRING (5 1, 2 1)", service = 0.5 }]
    smoke = [{ area = "POLYGON ((9 5, 14 5, 14 10, 9 10, 9 5))", extinction = [[1, 0], [9, 2]] }]
    measure.area = [{ name = "middle", area = "POLYGON ((5 1, 12 0, 11 9, 5 1))" }]
    [[group]]
    count = 90
    goal = ["east", "far"]
    exit_choice = "quickest"
    informed = 0.5
    pre_movement = { distribution = "gamma", shape = 2, scale = 1 }
    [[group]]
    area = "POLYGON ((0 3, 1 3, 1 7, 0 7, 0 3))"
    source = { rate = 4, end = 10, arrivals = "random" }
    journey = [[{ share = 1, via = ["sign", "stall"] }, { share = 1, via = [["left", "right"]] }]]
    goal = "east"
    [[group]]
    count = 8
    goal = [13, 5]
  )toml");
  scenario.model = model;
  scenario.routing = Routing::quickest;
  return scenario;
}

/// Two flights with a landing, a ramp, an escalator and a lift between two floors, with
/// measurements.
Scenario building(Model model) {
  Scenario scenario = parse_scenario(R"toml(
    format = 1
    floor = [
      { name = "low", elevation = 0, walkable = "POLYGON ((0 0, 12 0, 12 9, 0 9, 0 0))" },
      { name = "landing", elevation = 0.5, walkable = "POLYGON ((5 0, 6 0, 6 2, 5 2, 5 0))" },
      { name = "high", elevation = 1.2, walkable = "POLYGON ((7.5 0, 12 0, 12 9, 7.5 9, 7.5 0))" }]
    exit = [
      { name = "street", floor = "low", area = "POLYGON ((0 0, 1 0, 1 9, 0 9, 0 0))" },
      { name = "train", floor = "high", area = "POLYGON ((11 0, 12 0, 12 9, 11 9, 11 0))" }]
    measure.area = [{ name = "steps", floor = "upper", area = "POLYGON ((6 0, 8 0, 8 2, 6 2, 6 0))" }]
    [[stair]]
    name = "lower"
    bottom = { floor = "low", edge = "LINESTRING (4 0, 4 2)" }
    top = { floor = "landing", edge = "LINESTRING (5 0, 5 2)" }
    [[stair]]
    name = "upper"
    max_flow = 1.5
    bottom = { floor = "landing", edge = "LINESTRING (6 0, 6 2)" }
    top = { floor = "high", edge = "LINESTRING (7.5 0, 7.5 2)" }
    [[ramp]]
    name = "ramp"
    bottom = { floor = "low", edge = "LINESTRING (3 6.8, 3.2 8.6)" }
    top = { floor = "high", edge = "LINESTRING (7.5 6.5, 7.5 8.5)" }
    [[escalator]]
    name = "escalator"
    bottom = { floor = "low", edge = "LINESTRING (5 4, 5 5)" }
    top = { floor = "high", edge = "LINESTRING (7.5 4, 7.5 5)" }
    stops_at = 8
    [[lift]]
    name = "lift"
    doors = [{ floor = "high", line = "LINESTRING (9 9, 10 9)" }, { floor = "low", line = "LINESTRING (9 9, 10 9)" }]
    capacity = 4
    door_time = 0.2
    transfer_time = 0.3
    acceleration = 4
    [[group]]
    count = 60
    floor = "low"
    area = "POLYGON ((1 0, 4 0, 4 6, 1 6, 1 0))"
    party_size = [2, 1]
    stair_speed.up = 0.7
    goal = "train"
    [[group]]
    count = 40
    floor = "high"
    goal = "street"
    [[group]]
    starts = [[9, 3]]
    floor = "high"
    radius = 0.4
    wheelchair = true
    goal = [2, 4]
    goal_floor = "low"
  )toml");
  scenario.model = model;
  return scenario;
}

/// Parties, a cart, bystanders, seated agents, a full waiting area, a stage, a one-way door and a
/// door with a priority.
Scenario station() {
  return parse_scenario(R"toml(
    format = 1
    geometry.walkable = "POLYGON ((0 0, 16 0, 16 10, 0 10, 0 0))"
    geometry.obstacles = ["POLYGON ((8 2.5, 8.3 2.5, 8.3 8.5, 8 8.5, 8 2.5))"]
    exit = [
      { name = "west", area = "POLYGON ((0 0, 1 0, 1 10, 0 10, 0 0))" },
      { name = "east", area = "POLYGON ((15 0, 16 0, 16 10, 15 10, 15 0))" }]
    door = [
      { name = "low", line = "LINESTRING (8.1 0, 8.1 2.5)", priority = "left_to_right" },
      { name = "high", line = "LINESTRING (8.1 8.5, 8.1 10)", one_way = "right_to_left" }]
    [[waiting_area]]
    name = "stall"
    area = "POLYGON ((11 6, 13 6, 13 8, 11 8, 11 6))"
    duration = 2
    capacity = 6
    [[waiting_area]]
    name = "stage"
    area = "POLYGON ((3 5, 7 5, 7 8, 3 8, 3 5))"
    until = 9
    toward = "LINESTRING (7.5 5, 7.5 8)"
    [[group]]
    starts = [[3, 2]]
    radius = 0.9
    goal = "east"
    [[group]]
    count = 60
    area = "POLYGON ((1 0, 8 0, 8 10, 1 10, 1 0))"
    party_size = [1, 2, 1, 1]
    journey = [[{ share = 1, via = "stage" }, { share = 1 }]]
    goal = "east"
    [[group]]
    count = 60
    area = "POLYGON ((9 0, 15 0, 15 10, 9 10, 9 0))"
    journey = [[{ share = 1, via = "stall" }, { share = 2 }]]
    goal = "west"
    [[group]]
    count = 50
    area = "POLYGON ((4 0, 12 0, 12 4, 4 4, 4 0))"
    pre_movement = { distribution = "uniform", min = 3, max = 20 }
    goal = "west"
    [[group]]
    count = 15
  )toml");
}

/// Far more cells than the table has, so that distant ones share their keys.
Scenario wide_plain() {
  return parse_scenario(R"toml(
    format = 1
    [geometry]
    walkable = "POLYGON ((0 0, 40000 0, 40000 40000, 0 40000, 0 0))"
    [[group]]
    count = 2000
    goal = [20000, 20000]
    [[group]]
    count = 2000
    area = "POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0))"
    direction = [-1, -0.3]
  )toml");
}

/// A wide body is wedged in a nook, through which others want to leave.
Scenario standoff() {
  return parse_scenario(R"toml(
    format = 1
    simulation.time_step = 0.2
    geometry.walkable = """POLYGON ((0 0, 8 0, 8 2.6, 10 2.6, 10 2.8, 13 2.8, 13 3.2, 10 3.2,
      10 3.4, 8 3.4, 8 6, 0 6, 0 0))"""
    exit = [
      { name = "west", area = "POLYGON ((0 0, 1 0, 1 6, 0 6, 0 0))" },
      { name = "east", area = "POLYGON ((12 0, 13 0, 13 6, 12 6, 12 0))" }]
    group = [
      { starts = [[9.6, 3]], radius = 0.3, pre_movement = 3, goal = "west" },
      { count = 12, area = "POLYGON ((5 1, 8 1, 8 5, 5 5, 5 1))", goal = "east" }]
  )toml");
}

/// Most agents sit or wait, and so are asleep until somebody passes or their time is up.
Scenario hall() {
  return parse_scenario(R"toml(
    format = 1
    geometry.walkable = "POLYGON ((0 0, 30 0, 30 16, 0 16, 0 0), (9 6, 9.1 6, 9.1 10, 9 10, 9 6))"
    [[exit]]
    name = "east"
    area = "POLYGON ((29 0, 30 0, 30 16, 29 16, 29 0))"
    [[waiting_area]]
    name = "foyer"
    area = "POLYGON ((20 0, 28 0, 28 7, 20 7, 20 0))"
    duration = { distribution = "uniform", min = 8, max = 30 }
    [[waiting_area]]
    name = "stalls"
    area = "POLYGON ((20 13, 28 13, 28 16, 20 16, 20 13))"
    toward = "LINESTRING (20 16, 28 16)"
    duration = 30
    [[group]]
    count = 300
    area = "POLYGON ((3 0, 18 0, 18 16, 3 16, 3 0))"
    pre_movement = { distribution = "uniform", min = 3, max = 200 }
    goal = "east"
    [[group]]
    count = 3
    area = "POLYGON ((0 6, 2 6, 2 10, 0 10, 0 6))"
    goal = "east"
    [[group]]
    count = 20
    area = "POLYGON ((20 0, 28 0, 28 7, 20 7, 20 0))"
    journey = ["foyer"]
    goal = "east"
    [[group]]
    count = 20
    area = "POLYGON ((20 13, 28 13, 28 16, 20 16, 20 13))"
    journey = ["stalls"]
    goal = "east"
  )toml");
}

}  // namespace

std::vector<SelftestScene> selftest_scenes() {
  constexpr bool kChanged = true;
  return {{"two rooms, pedestrian", two_rooms(Model::pedestrian), 300, kChanged},
          {"two rooms, orca", two_rooms(Model::orca), 300, kChanged},
          {"two rooms, hrvo", two_rooms(Model::hrvo), 60, kChanged},
          {"corridors, orca", counterflow(200, 2.0), 10, kChanged},
          {"menagerie, none", menagerie(Model::none), 100, kChanged},
          {"menagerie, pedestrian", menagerie(Model::pedestrian), 40},
          {"menagerie, vo", menagerie(Model::vo), 20},
          {"menagerie, rvo", menagerie(Model::rvo), 20},
          {"park", park(), 150, kChanged},
          {"fair, pedestrian", fair(Model::pedestrian), 320, kChanged},
          {"fair, orca", fair(Model::orca), 140},
          {"hall", hall(), 260, kChanged},
          {"standoff", standoff(), 300},
          {"station", station(), 200, kChanged},
          {"building, pedestrian", building(Model::pedestrian), 240},
          {"building, orca", building(Model::orca), 60},
          {"exact lattice", exact_lattice(), 40},
          {"wide plain", wide_plain(), 20},
          {"crowded cells", packed(3'000, 200.0), 10},
          {"city", city(3'000, 1.0), 12},
          {"flock", flock(5'000, 3.0), 15},
          {"flocks in a volume", aviary(), 40},
          {"open field", open_field(20'000, 3.0), 8}};
}

}  // namespace vrimmel
