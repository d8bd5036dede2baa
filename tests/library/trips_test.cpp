// Groups that are given as a table of origins, destinations, counts and times.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "support/runs.hpp"

namespace vrimmel::test {
namespace {

class Trips : public testing::Test {
 protected:
  /// A hall with a closed booth in its north-east corner.
  Scenario with_table(const std::string& table, const std::string& keys = "") const {
    folder_.write("trips.csv", table);
    return load_scenario(folder_.write("hall.toml", R"toml(format = 1
      geometry.walkable = "POLYGON ((0 0, 40 0, 40 20, 0 20, 0 0), (30 15, 40 15, 40 15.2, 30.2 15.2, 30.2 20, 30 20, 30 15))"
      region = [{ name = "Café, west", area = "POLYGON ((0 10, 6 10, 6 20, 0 20, 0 10))" }]
      exit = [{ name = "west", area = "POLYGON ((0 0, 0.1 0, 0.1 4, 0 4, 0 0))" },
              { name = "east", area = "POLYGON ((39 0, 40 0, 40 4, 39 4, 39 0))" }]
      [[group]]
      trips = "trips.csv"
      )toml" + keys));
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Trips, EachRowsAgentsStartAtItsOriginAndTimeAndReachItsDestination) {
  const Outcome outcome =
      watch(with_table("origin,origin_x,origin_y,origin_radius,destination,destination_x,"
                       "destination_y,count,start,end\n"
                       "\"Café, west\",,,,east,,,30,,\n"
                       "west,,,,,20,15,10,5,25\n"
                       "east,,,,west,,,0,,\n"
                       ",29,16,4,west,,,20,40,\n"));
  ASSERT_EQ(outcome.tally.arrived, 60U);
  for (const auto& [id, track] : outcome.tracks) {
    const double entry = outcome.first_steps.at(id) * kStep;
    if (id <= 30) {
      EXPECT_TRUE(entry == 0.0 && track.front().x <= 6.0 && track.front().y >= 10.0 &&
                  track.back().x > 38.5)
          << id;
    } else if (id <= 40) {
      EXPECT_NEAR(entry, 5.0 + 2.0 * (id - 31), 0.2);
      EXPECT_TRUE(track.front().x < 0.3 && distance(track.back(), {20, 15}) < 2.0) << id;
    } else {
      EXPECT_NEAR(entry, 40.5, 0.6);
      EXPECT_LT(distance(track.front(), {29, 16}), 4.1);
      EXPECT_TRUE(track.front().x < 30.0 || track.front().y < 15.0) << id;
      EXPECT_LT(track.back().x, 0.5);
    }
  }
}

TEST_F(Trips, EmptyCellsTakeTheGroupsAreaAndGoalAndItsJourneyAppliesToAll) {
  const Outcome outcome = watch(with_table("Destination;Count\n;3\nwest;2\n", R"toml(
      area = "POLYGON ((18 0, 22 0, 22 3, 18 3, 18 0))"
      goal = "east"
      journey = ["sign"]
      [[waypoint]]
      name = "sign"
      at = [20, 15])toml"));
  ASSERT_EQ(outcome.tally.arrived, 5U);
  for (const auto& [id, track] : outcome.tracks) {
    EXPECT_LT(distance(track.front(), {20, 1.5}), 2.6);
    EXPECT_GT(std::ranges::max(track, {}, &Position::y).y, 13.9);
    EXPECT_EQ(track.back().x > 20.0, id <= 3);
  }
}

TEST_F(Trips, TheTableIsPartOfTheFingerprint) {
  const auto of = [&](const char* row) {
    return fingerprint(with_table(std::string("origin,destination,count,end\n") + row));
  };
  const std::set<uint64_t> all{of("west,east,5,9"), of("east,east,5,9"), of("west,west,5,9"),
                               of("west,east,6,9"), of("west,east,5,8")};
  EXPECT_EQ(all.size(), 5U);
}

TEST_F(Trips, ABadRowIsRefusedWithItsLine) {
  for (const auto& [row, message] : {
           std::pair("wets,,,east,5,,",
                     R"(no region or exit is named "wets". Did you mean "west"?)"),
           {"west,,,north,5,,", "north"},
           {"west,,,,5,,", "it has no destination"},
           {"west,,,east,2.5,,", "count = 2.5 is not a whole number"},
           {"west,,,east,-1,,", "count = -1 is not a whole number"},
           {"west,,,east,5,9,3", "end = 3 is before start = 9"},
           {"west,,,east,5,-1,3", "start = -1 is out of range"},
           {"west,1,1,east,5,,", "both a name and a point"},
           {",1,,east,5,,", "only one of origin_x and origin_y"},
           {",100,100,east,5,,", "its origin has no walkable room"},
           {",1e9,0,east,5,,", "is off the plan"},
           {",35,18,east,5,,", "unreachable"},
           {"west,,,east,500,,", "Give an end time"},
       }) {
    const std::string table =
        std::string("origin,origin_x,origin_y,destination,count,start,end\neast,,,west,1,,\n") +
        row;
    EXPECT_THAT(refusal([&] { Simulation{with_table(table)}; }),
                testing::AllOf(testing::HasSubstr("trips.csv:3"), testing::HasSubstr(message)));
  }
  EXPECT_THAT(refusal([&] { with_table("destination,count\neast,1\n", "count = 4"); }),
              testing::HasSubstr("\"count\" has no use beside \"trips\""));
}

}  // namespace
}  // namespace vrimmel::test
