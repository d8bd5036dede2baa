// Scenario and starts files: what is read, and what is refused with file, line, value and remedy.
#include <gmock/gmock.h>

#include "support/runs.hpp"
#include "vrimmel/check.hpp"

namespace vrimmel::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

constexpr std::string_view kGood = R"toml(format = 1
[simulation]
time_step = 0.1
[geometry]
walkable = "POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0))"
obstacles = ["POLYGON ((4 1, 5 1, 5 4, 4 4, 4 1))"]
[[exit]]
name = "east"
area = "POLYGON ((9 0, 10 0, 10 5, 9 5, 9 0))"
[[group]]
name = "visitors"
count = 20
goal = "east"
speed = 1.2
[[group]]
starts = [[1, 1],
          [2, 2]]
goal = [8, 2]
)toml";

struct Mistake {
  std::string good;
  std::string bad;
  std::string message;
};

TEST(Scenario, MistakesAreRefusedWithFileLineValueAndRemedy) {
  const std::string obstacle = "4 1, 5 1, 5 4, 4 4, 4 1";
  const std::vector<Mistake> mistakes{
      {"format = 1", "", "s.toml:1: the file has no \"format\". Add the line"},
      {"format = 1", "format = 2", "s.toml:1: format = 2 is not a format that this version reads"},
      {"count = 20", "count = = 20", "s.toml:12: this is not valid TOML"},
      {"time_step", "timestep",
       R"(:3: unknown key "timestep" in simulation. Did you mean "time_step"?)"},
      {"speed = 1.2", "colour = 1",
       ":14: unknown key \"colour\" in group.1. Use one of: name, starts, count"},
      {"[[exit]]", "[exit]", "Begin each exit with [[exit]]"},
      {"0.1", "nan", ":3: simulation.time_step = nan is not a finite number"},
      {"0.1", "0", ":3: simulation.time_step = 0 is out of range. Give 0.001 to 0.5 s"},
      {"time_step = 0.1", "model = \"orka\"",
       R"(:3: simulation.model = "orka" is not known. Did you mean "orca"?)"},
      {"1.2", "\"fast\"", ":14: group.1.speed = \"fast\" is not a finite number"},
      {"1.2", "-1", ":14: group \"visitors\": speed = -1 is out of range"},
      {"1.2", "{distribution = \"uniform\", min = 2, max = 1}",
       ":14: group \"visitors\": speed has min = 2 above max = 1"},
      {"1.2", "{distribution = \"normal\", mean = 1}", ":14: group.1.speed has no \"sd\""},
      {"20", "2.5", ":12: group.1.count = 2.5 is not a whole number"},
      {"20", "2000", ":12: group \"visitors\": count = 2000 is more people than fit"},
      {"count = 20", "", R"(:10: a group has neither "count" nor "starts")"},
      {"goal = \"east\"", "goal = \"eest\"",
       R"(:13: group "visitors": no exit is named "eest". Did you mean "east"?)"},
      {"[8, 2]", "[80, 2]", ":18: group 2: the goal (80, 2) is off the plan"},
      {"[8, 2]", "[8, inf]", ":18: group.2.goal.2 = inf is not a finite number"},
      {"[2, 2]", "[4.2, 2]",
       ":17: group 2, row 2: the start (4.2, 2) is outside the walkable area or inside an "
       "obstacle. "
       "Move it; the nearest walkable point is (4.00, 2.00)"},
      {"[2, 2]", "[1e300, 2]", ":17: group 2, row 2: the start (1e+300, 2) is off the plan"},
      {obstacle, "4 0, 5 0, 5 4.8, 4 4.8, 4 0",
       ":16: group 2, row 1: the goal (8, 2) is unreachable from the start (1, 1) for a body of "
       "radius 0.15 m"},
      {obstacle, "8.5 0, 8.6 0, 8.6 5, 8.5 5, 8.5 0",
       R"(:13: group "visitors": the exit "east" is unreachable)"},
      {obstacle, "4 1, 5 4, 5 1, 4 4, 4 1",
       ":6: obstacle 1: an outline crosses itself at (4.500, 2.500)"},
      {obstacle, "4 1, 5 1, 5 4", ":6: obstacle 1: the WKT cannot be read"},
      {obstacle, "4 1, nan 1, 5 4, 4 1", ":6: obstacle 1: the point (nan 1) is not finite"},
      {obstacle, "-1 -1, 11 -1, 11 6, -1 6, -1 -1",
       ":6: the obstacles cover the whole walkable area"},
      {"4 4, 4 1))", "4 4, 4 1)) POLYGON ((0 0, 1 0, 1 1, 0 0))", "follows the end of the shape"},
      {"POLYGON ((" + obstacle + "))", "LINESTRING (4 1, 4 4)", ":6: obstacle 1: it holds a line"},
      {"9 0, 10 0, 10 5, 9 5, 9 0", "10 0, 11 0, 11 5, 10 5, 10 0",
       ":9: the exit \"east\" is unreachable, because"},
      {"0 0, 10 0, 10 5, 0 5, 0 0", "0 0, 1e6 0, 0 5, 0 0",
       ":5: the walkable area: it reaches from (0, 0) to (1000000, 5)"},
      {"POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0))", "nowhere.wkt",
       ":5: cannot read nowhere.wkt: No such file"}};
  for (const Mistake& mistake : mistakes) {
    std::string text(kGood);
    text.replace(text.find(mistake.good), mistake.good.size(), mistake.bad);
    EXPECT_THAT(refusal([&] { check(parse_scenario(text, "s.toml")); }),
                HasSubstr(mistake.message));
  }
  EXPECT_DOUBLE_EQ(check(parse_scenario(kGood)).area, 47.0);
}

TEST(Scenario, OverridesReachAnyValue) {
  const Scenario scenario = parse_scenario(
      kGood, "s.toml",
      {"simulation.model=orca", "orca.time_horizon=1.5", "group.visitors.speed=1.0",
       "group.2.goal=[7, 3]", "group.2.radius={distribution='uniform', min=0.1, max=0.2}",
       "group.2.radius.max=0.3", "exit.east.area=POLYGON ((8 0, 9 0, 9 5, 8 0))"});
  EXPECT_EQ(scenario.model, Model::orca);
  EXPECT_EQ(scenario.orca.time_horizon, 1.5);
  EXPECT_EQ(std::get<double>(scenario.groups[0].speed), 1.0);
  EXPECT_EQ(std::get<Position>(scenario.groups[1].goal).x, 7.0);
  EXPECT_EQ(std::get<Uniform>(scenario.groups[1].radius.value_or(0.0)).max, 0.3);
  EXPECT_THAT(scenario.exits[0].area.wkt, HasSubstr("8 0, 9 0"));
}

TEST(Scenario, BadOverridesAreRefusedAsSuch) {
  const auto refused = [](const std::string& change) {
    return refusal([&] { parse_scenario(kGood, "s.toml", {change}); });
  };
  EXPECT_THAT(refused("simulation.seed"), HasSubstr("Write KEY=VALUE"));
  EXPECT_THAT(refused("simulation.sed=1"), HasSubstr("an override: unknown key \"sed\""));
  EXPECT_THAT(refused("simulation.time_step=9"),
              HasSubstr("an override: simulation.time_step = 9 is out of range"));
  EXPECT_THAT(refused("group.visitor.speed=1"), HasSubstr("Did you mean \"visitors\"?"));
  EXPECT_THAT(refused("group.speed=1"), HasSubstr("as in group.visitors.speed"));
  EXPECT_THAT(refused("group.1.speed.mean=1"), HasSubstr("Set it as a whole"));
}

std::vector<Start> starts_from(const std::string& table) {
  const TemporaryFolder folder;
  folder.write("the people.csv", table);
  return load_scenario(folder.write("s.toml", kGood), {"group.2.starts=the people.csv"})
      .groups[1]
      .starts;
}

TEST(StartsFile, IsReadAsSpreadsheetsAndPeopleSaveIt) {
  std::string utf16 = "\xff\xfe";
  for (const char c : "x\ty\tt_start\r\n1.5\t2\t\r\n-3\t4.25\t6\r\n"s) utf16 += {c, '\0'};
  for (
      const std::string& table :
      {"x,y,t_start\n1.5,2,\n-3,4.25,6\n"s,
       "\xef\xbb\xbfX;Y;T_Start\r\n1,5;2;\r\n-3;4,25;6\r\n;;\r\n"s,
       "People at the gate, Monday\n\nname,\"t start (s)\",y [m],x/m\n\"Hall, \"\"A\"\"\",,2,1.5\n\nB,6, 4.25 ,-3"s,
       "sep=;\nx_m;y_m;t_start_s;note\n1.500;2.000;;\"by the door;\nlate\"\n-3.000;4.25;6.000;\n"s,
       "# x y t_start\n  1.5  2  0\n# a note\n -3  4.25  6e0\n"s, utf16}) {
    SCOPED_TRACE(table);
    const std::vector<Start> starts = starts_from(table);
    ASSERT_EQ(starts.size(), 2U);
    EXPECT_EQ(distance(starts[0].position, {1.5, 2}) + distance(starts[1].position, {-3, 4.25}),
              0.0);
    EXPECT_EQ(starts[0].time, 0.0);
    EXPECT_EQ(starts[1].time, 6.0);
  }
}

TEST(StartsFile, GivesEachPersonTheirOwnValues) {
  const std::vector<Start> starts =
      starts_from("x,y,speed,radius,goal_x,goal_y\n1,1,0.5,0.25,7,3\n2,2,,,,\n");
  EXPECT_EQ(starts[0].speed, 0.5F);
  EXPECT_EQ(starts[0].radius, 0.25F);
  EXPECT_EQ(starts[0].goal.value_or(Position{}).y, 3.0);
  EXPECT_FALSE(starts[1].speed || starts[1].radius || starts[1].goal);
}

TEST(StartsFile, WhatCouldBeMisreadIsRefusedByLine) {
  const std::vector<std::pair<std::string, std::string>> tables{
      {"1,2\n", "people.csv:1: no row names the columns x and y"},
      {"x,y\n", "there is no row below the headings"},
      {"x,y\n1,5,2,5\n", "people.csv:2: this row has 4 values under 2 headings"},
      {"x,y\n1,2\n\n3,NaN\n", "people.csv:4: y = \"NaN\" is not a finite number"},
      {"x,y\n1,\n", "people.csv:2: y is empty"},
      {"x;y\n1,5;1.234\n", "people.csv:2: y = \"1.234\" has another decimal mark"},
      {"x;y\n950;20\n1.020;20\n", "people.csv:3: x = \"1.020\" may have a mark between thousands"},
      {"x,y\n\"1,020\",20\n", "people.csv:2: x = \"1,020\" may have a mark between thousands"},
      {"x,y,raduis\n1,2,0.2\n",
       R"(people.csv:1: the column "raduis" is not known. Name it "radius")"},
      {"x,y,speed_kmh\n1,2,4\n", "Name it \"speed\" and give it in m/s"},
      {"x,y,name\n1,2,\"Al\n3,4,Bo\"\n",
       "people.csv:2: a quotation mark is closed only in a later"},
      {"x,y,name\n1,2,\"Al\n3,4,\"Bo\n", "people.csv:2: a quotation mark is never closed"},
      {"x (cm),y (cm)\n100,200\n", "is not in m"},
      {"x,y,X\n1,2,3\n", "two columns are named x"},
      {"x,y,goal_x\n1,2,3\n", "people.csv:2: only one of goal_x and goal_y"},
      {"x,y,name\n1,2,\"open\n3,4,b\n", "people.csv:2: a quotation mark is never closed"},
      {"x,y,radius\n1,2,0.2\n1,3,20\n",
       "people.csv:3: group 2, row 2: radius = 20 is out of range"}};
  for (const auto& entry : tables) {
    EXPECT_THAT(refusal([&] { starts_from(entry.first); }), HasSubstr(entry.second));
  }
}

}  // namespace
}  // namespace vrimmel::test
