// A scenario baked into flat arrays in host memory: all that a backend needs to run it.
#pragma once

#include <vector>

#include "state/world.hpp"

namespace vrimmel {

struct WallGrid {
  std::vector<Wall> walls;
  std::vector<WallCell> cells;
  std::vector<NearWall> near;
  std::vector<uint32_t> listed;
  float reach = 0.0F;
  uint32_t access_classes = 1;
  int cell_shift = kFinestWallCellShift;
};

struct GoalMaps {
  std::vector<MapRegion> regions;
  std::vector<VisibilityCone> cones;
  std::vector<Corner> corners;
};

template <class T>
using HostArray = std::vector<T>;

/// The kernels' indices are 32 bits wide.
template <class T>
uint32_t size_of(const HostArray<T>& values) {
  return static_cast<uint32_t>(values.size());
}

struct Scene {
  StepSettings settings{};
  Point extent{};              ///< The plan's width and height.
  std::vector<Triangle> plan;  ///< Layer after layer, none joined to another.
  WallGrid wall_grid;
  std::vector<Triangle> route_meshes;
  GoalMaps maps;
  std::vector<Goal> goals;
  std::vector<Corner> paths;
  journeys::ExitsOf<HostArray> exits;
  std::vector<uint32_t> exit_lists;
  std::vector<Gathering> gatherings;
  PolygonsOf<HostArray> rooms;
  std::vector<Agent> agents;      ///< Those who are there from the start.
  std::vector<Entrant> entrants;  ///< By step, then id.
  std::vector<uint32_t> entrant_lists;
  steering::ProgramOf<HostArray> program;
  journeys::ItinerariesOf<HostArray> itineraries;
  WallGrid door_grid;
  std::vector<DoorState> doors;
  measuring::MeasurementBuffersOf<HostArray> measurements;
  std::vector<VelocityOverride> velocity_overrides;
};

}  // namespace vrimmel
