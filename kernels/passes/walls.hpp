#pragma once

#include <array>

#include "state/world.hpp"

namespace vrimmel {

/// The half-planes of the nearest walls, nearest first.
class NearestWallPlanes {
 public:
  VRIMMEL_HD NearestWallPlanes() {
    VRIMMEL_UNROLL
    for (int k = 0; k < kMaxWallPlanes; ++k) kept_[k] = {no_constraint<float>(), kFar};
  }

  VRIMMEL_HD void offer(const HalfPlane<float>& plane, float distance) {
    Entry carried{plane, distance};
    VRIMMEL_UNROLL
    for (int k = 0; k < kMaxWallPlanes; ++k) {
      if (carried.distance >= kept_[k].distance) continue;
      const Entry displaced = kept_[k];
      kept_[k] = carried;
      carried = displaced;
    }
  }

  /// Stores the half-planes and returns their number.
  VRIMMEL_HD uint32_t store(const World& world, Slot slot) const {
    uint32_t count = 0;
    VRIMMEL_UNROLL
    for (int k = 0; k < kMaxWallPlanes; ++k) {
      if (kept_[k].distance == kFar) break;
      world.wall_planes[list_index(slot, k, kMaxWallPlanes)] = kept_[k].plane;
      ++count;
    }
    return count;
  }

 private:
  struct Entry {
    HalfPlane<float> plane;
    float distance;
  };
  static constexpr float kFar = 1e30F;
  std::array<Entry, kMaxWallPlanes> kept_;
};

/// Finds the walls around each agent: its clearance, and the half-planes the model makes of them.
template <class Model>
struct SenseWalls : EachAgentOf<Model> {
  VRIMMEL_HD static void run(const World& world, Slot slot) {
    world.surroundings[slot] = sense(world, slot);
  }

  /// Stores the half-planes, and returns the rest.
  VRIMMEL_HD static Surroundings sense(const World& world, Slot slot) {
    const WallGridView& grid = world.wall_grid;
    const Body body = world.agents.body[slot];
    const WallCell cell = grid.cell_at(body.position, world.access_class_of(slot));
    Surroundings around{grid.reach, 0, {cell.first, cell.count, cell.has_single_wall}};
    if (cell.count == 0) return around;

    const AgentParams params = world.agents.params[slot];
    const float speed = world.top_speed_of(slot);
    const float speed_limit = Model::speed_limit(world.settings, speed);
    const float reach = Model::wall_reach(world.settings, params.radius, speed);
    const float horizon = Model::wall_horizon(world, slot);
    NearestWallPlanes planes;
    for (uint32_t i = 0; i < cell.count; ++i) {
      const NearWall near = grid.near[cell.first + i];
      if (near.least_distance >= greater(reach, around.clearance)) break;
      const Wall& wall = grid.walls[near.wall];
      const WallInSight seen = seen_from(wall, body.position);
      if (seen.height < 0.0F) continue;
      const float distance = length(seen.nearest());
      around.clearance = lesser(around.clearance, distance);
      if (distance >= reach) continue;

      const Vec2 velocity = into_frame(wall.direction, body.velocity);
      const HalfPlane<float> plane =
          Model::wall_plane(horizon, seen, distance, velocity, params.radius);
      if (plane.least > -speed_limit) {
        planes.offer({out_of_frame(wall.direction, plane.normal), plane.least}, distance);
      }
    }
    around.wall_planes = planes.store(world, slot);
    return around;
  }

  VRIMMEL_HD static void prefetch_inputs(const World& world, Slot /*soon*/, Slot later) {
    const View<const WallCell> cells = world.wall_grid.cells;
    const Point cell =
        world.wall_grid.cell_of(world.agents.body[later].position, world.access_class_of(later));
    prefetch_read(&cells[wall_cell_home(cells, cell)]);
  }
};

}  // namespace vrimmel
