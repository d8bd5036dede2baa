#include "support/paths.hpp"

#include <algorithm>
#include <set>

#include "geometry/wkt.hpp"
#include "site/plan.hpp"

namespace vrimmel::test {

CellMap random_cells(Dice& dice, uint32_t size, double blocked_share) {
  CellMap map{.columns = size, .costs = std::vector<float>(size_t{size} * size)};
  for (float& cost : map.costs)
    cost = dice.between(0, 1) < blocked_share ? CellMap::kBlocked : 1.0F;
  return map;
}

RandomPlan::RandomPlan(uint64_t seed) : terrain{Area{box(0, 0, 24, 24)}}, dice_(seed) {
  for (const std::string& wkt : random_obstacles(dice_, 35, 24)) terrain.obstacles.push_back({wkt});
  const Plan plan(std::get<Area>(terrain.ground), terrain.obstacles);
  frame_ = plan.frame();
  walls_in_ticks = lines_of(plan.shape().outlines());
}

void RandomPlan::add_costly_regions(int count) {
  for (int i = 0; i < count; ++i) {
    const double x = dice_.between(-2, 20);
    const double y = dice_.between(-2, 20);
    const double width = dice_.between(1, 9);
    const std::string wkt = i % 2 == 0 ? box(x, y, x + width, y + dice_.between(1, 9))
                                       : random_obstacles(dice_, 1, 24).front();
    terrain.regions.push_back({"", {wkt}, dice_.between(0.3, 4.0)});
    region_borders_.push_back(lines_of(read_wkt(wkt)));
  }
}

Position RandomPlan::any_position(double clearance) {
  for (;;) {
    const double per_metre = dice_.below(2) == 0 ? 1.0 : 1e4;
    const Position at{std::round(dice_.between(0, 24) * per_metre) / per_metre,
                      std::round(dice_.between(0, 24) * per_metre) / per_metre};
    if (is_inside(walls_in_ticks, ticks_of(at)) &&
        distance_to(walls_in_ticks, ticks_of(at)) > 1e4 * clearance + 10.0)
      return at;
  }
}

bool RandomPlan::has_pinch() const {
  std::set<std::pair<double, double>> seen;
  return !std::ranges::all_of(
      walls_in_ticks, [&](const Line& wall) { return seen.emplace(wall.a.x, wall.a.y).second; });
}

bool RandomPlan::holds(const std::vector<Position>& path) const {
  constexpr double kRounding = 1.5;  // Ticks.
  for (size_t i = 1; i < path.size(); ++i) {
    const Line leg{ticks_of(path[i - 1]), ticks_of(path[i])};
    for (const Line& wall : walls_in_ticks) {
      const double depth = std::min({distance_to({leg}, wall.a), distance_to({leg}, wall.b),
                                     distance_to({wall}, leg.a), distance_to({wall}, leg.b)});
      if (cross_properly(leg, wall) && depth > kRounding) return false;
    }
    const Coordinates middle = (leg.a + leg.b) * 0.5;
    if (!is_inside(walls_in_ticks, middle) && distance_to(walls_in_ticks, middle) > kRounding)
      return false;
  }
  return true;
}

double RandomPlan::clearance_of(const std::vector<Position>& path) const {
  std::vector<Line> legs;
  for (size_t i = 1; i < path.size(); ++i)
    legs.push_back({ticks_of(path[i - 1]), ticks_of(path[i])});
  double least = Bounds::kInfinity;
  for (const Position& point : path)
    least = std::min(least, distance_to(walls_in_ticks, ticks_of(point)));
  for (const Line& wall : walls_in_ticks) least = std::min(least, distance_to(legs, wall.a));
  return 1e-4 * least;
}

double RandomPlan::cost_at(Coordinates metres) const {
  for (size_t i = region_borders_.size(); i-- > 0;) {
    if (is_inside(region_borders_[i], metres)) return terrain.regions[i].cost.value_or(1.0);
  }
  return 1.0;
}

double RandomPlan::sampled_cost_of(const std::vector<Position>& path) const {
  double cost = 0.0;
  for (size_t i = 1; i < path.size(); ++i) {
    const Coordinates from{path[i - 1].x, path[i - 1].y};
    const Coordinates span = Coordinates{path[i].x, path[i].y} - from;
    const int samples = static_cast<int>(std::ceil(1e3 * norm(span)));
    const Coordinates aside = left_of(span) * (3e-4 / norm(span));
    for (int k = 0; k < samples; ++k) {
      const Coordinates at = from + span * ((k + 0.5) / samples);
      cost += std::min(cost_at(at + aside), cost_at(at - aside)) * norm(span) / samples;
    }
  }
  return cost;
}

}  // namespace vrimmel::test
