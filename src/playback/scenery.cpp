#include "playback/scenery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>

#include "playback/palette.hpp"
#include "site/plan.hpp"
#include "trajectory/one_level.hpp"

namespace vrimmel {
namespace {

constexpr double kRim = 0.2;  // m

std::string bare_ground(std::pair<Position, Position> bounds) {
  constexpr double kMargin = 1.0;
  const auto [low, high] = bounds;
  return fmt::format("POLYGON (({0} {1}, {2} {1}, {2} {3}, {0} {3}, {0} {1}))", low.x - kMargin,
                     low.y - kMargin, high.x + kMargin, high.y + kMargin);
}

class Builder {
 public:
  Builder(const Plan& plan, Scenery& scenery) : plan_(plan), scenery_(scenery) {}

  Surface flat(const Navmesh& mesh, float height) const {
    Surface surface;
    for (const MeshVertex& vertex : mesh.vertices()) {
      surface.vertices.push_back({{local(vertex.at), height}, {0, 0, 1}});
    }
    for (int32_t triangle = 0; triangle < std::ssize(mesh.triangles()); ++triangle) {
      for (int corner = 0; corner < 3; ++corner) {
        surface.indices.push_back(mesh.vertex_at({triangle, corner}));
      }
    }
    return surface;
  }

  void add_walls() const {
    std::vector<Outline> filled = plan_.shape().outlines();
    for (Outline& outline : filled) {
      outline.holes.clear();
      for (Coordinates& point : outline.outer) point = plan_.frame().to_metres(point);
    }
    // Growing further and shrinking back closes the notch where a thin wall meets the rim.
    const Shape outer = Shape::covering(filled, plan_.frame()).grown(3.0 * kRim).grown(-2.0 * kRim);
    const Navmesh solid(outer.without(plan_.shape()));

    Surface& walls = scenery_.walls = flat(solid, 1.0F);
    for (const Triangle& triangle : solid.triangles()) {
      for (int edge = 0; edge < 3; ++edge) {
        if (triangle.across[edge] != kNone) continue;
        const Point start = triangle.corner[edge];
        const Point end = triangle.corner[next_of(edge)];
        const glm::vec3 outward = glm::normalize(glm::vec3(end.y - start.y, start.x - end.x, 0));
        const auto [a, b] = scenery_.wall_edges.emplace_back(local(start), local(end));
        const std::uint32_t first = walls.next_index();
        for (const glm::vec3 corner : {glm::vec3(a, 0), {b, 0}, {b, 1}, {a, 1}}) {
          walls.vertices.push_back({corner, outward});
        }
        walls.add_quad(first, first + 1, first + 2, first + 3);
      }
    }
  }

  void add_exit(const Exit& exit) const {
    const Shape patch = plan_.shape_of(exit.area, "an exit").within(plan_.shape());
    if (patch.empty()) return;  // Possible if the plan is not the run's own.
    const Navmesh mesh(patch);
    Bounds bounds;
    for (const MeshVertex& vertex : mesh.vertices()) bounds.include(to_coordinates(vertex.at));
    scenery_.exits.push_back({exit.name, flat(mesh, 0.0F),
                              local(nearest_point((bounds.low + bounds.high) * 0.5)),
                              exit.timetable});
  }

  void add_door(const Door& door) const {
    constexpr float kHalfWidth = 0.08F;  // m
    const std::vector<Point> ends = line_in_ticks(door.line, "a door", plan_.frame());
    const glm::vec2 a = local(ends[0]);
    const glm::vec2 b = local(ends[1]);
    const glm::vec2 left = glm::normalize(glm::vec2(a.y - b.y, b.x - a.x)) * kHalfWidth;
    Surface floor;
    for (const glm::vec2 corner : {a - left, b - left, b + left, a + left})
      floor.vertices.push_back({{corner, 0.0F}, {0, 0, 1}});
    floor.add_quad(0, 1, 2, 3);
    scenery_.doors.push_back({floor, door.timetable});
  }

  /// Where regions overlap, closed ones take priority, and then later ones over earlier ones.
  void add_regions(std::vector<Region> regions) const {
    const auto is_closed = [](const Region& region) {
      return region.open_to || !region.closed_to.empty();
    };
    std::ranges::reverse(regions);
    std::ranges::stable_partition(regions, is_closed);
    Shape bare = plan_.shape();
    for (const Region& region : regions) {
      if (!is_closed(region) && !region.cost && !region.speed_factor) continue;
      const double cost = region.cost.value_or(1.0 / region.speed_factor.value_or(1.0));
      const Shape patch = plan_.shape_of(region.area, "a region").within(bare);
      bare = bare.without(patch);
      if (patch.empty() || (!is_closed(region) && cost == 1.0)) continue;
      const std::uint32_t by_cost = cost > 1.0 ? palette::kCostlyRegion : palette::kCheapRegion;
      scenery_.regions.push_back({region.name, flat(Navmesh(patch), 0.0F),
                                  is_closed(region) ? palette::kClosedRegion : by_cost});
    }
  }

 private:
  glm::vec2 local(Point point) const { return scenery_.local(plan_.position_of(point)); }

  const Plan& plan_;
  Scenery& scenery_;
};

}  // namespace

Scenery make_scenery(FrameSource& frames, const Location& file) {
  const RunDescription& run = frames.description();
  Scenery scenery;
  scenery.crs = run.crs;
  require_one_level(run, file);
  scenery.has_plan = !run.plan_wkt.empty();
  const Plan plan({scenery.has_plan ? run.plan_wkt : bare_ground(frames.bounds()), file}, {});

  constexpr double kFarOut = 1000.0;  // m
  const Position middle = plan.position_of({0, 0});
  if (std::max(std::abs(middle.x), std::abs(middle.y)) > kFarOut) scenery.origin = middle;

  const Builder builder(plan, scenery);
  scenery.floor = builder.flat(plan.mesh(), 0.0F);
  if (scenery.has_plan) builder.add_walls();
  for (const Exit& exit : run.exits) builder.add_exit(exit);
  for (const Door& door : run.doors) builder.add_door(door);
  scenery.first_time = run.first_frame / frames.frames_per_second();
  builder.add_regions(run.regions);
  for (const GroupDescription& group : run.groups) {
    scenery.group_names.push_back(
        group.name.empty() ? fmt::format("group {}", scenery.group_names.size() + 1) : group.name);
  }
  return scenery;
}

}  // namespace vrimmel
