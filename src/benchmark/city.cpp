// A street plan: a grid of blocks whose corners are moved and cut off, so that streets are 8 to 16
// m wide and never quite straight. One block in twelve is a square with four kiosks.
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "benchmark/making.hpp"
#include "core/random.hpp"
#include "vrimmel/benchmark.hpp"

namespace vrimmel {
namespace {

constexpr double kBlockPitch = 72.0;
constexpr double kOpenPerBlock = 1900.0;  // m², on average

/// A random number from 0 to 1.
double draw_for(uint32_t block, uint64_t draw) {
  return unit_double(random_bits(1, Purpose::workload, draw, block));
}

Area block_at(Position low, uint32_t block) {
  constexpr double kCut = 3.0;
  constexpr std::array<Position, 4> kCorners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  std::vector<std::string> points;
  for (size_t i = 0; i < kCorners.size(); ++i) {
    const Position inward{1.0 - 2.0 * kCorners[i].x, 1.0 - 2.0 * kCorners[i].y};
    const double x =
        low.x + kBlockPitch * kCorners[i].x + inward.x * (4.0 + 4.0 * draw_for(block, 2 * i + 1));
    const double y =
        low.y + kBlockPitch * kCorners[i].y + inward.y * (4.0 + 4.0 * draw_for(block, 2 * i + 2));
    std::array cut{fmt::format("{:.2f} {:.2f}", x, y + inward.y * kCut),
                   fmt::format("{:.2f} {:.2f}", x + inward.x * kCut, y)};
    points.push_back(cut[i % 2]);
    points.push_back(cut[1 - i % 2]);
  }
  return {fmt::format("POLYGON (({}, {}))", fmt::join(points, ", "), points.front())};
}

Area square_around(Position centre, double half) {
  return {box_wkt({centre.x - half, centre.y - half}, {centre.x + half, centre.y + half})};
}

}  // namespace

Scenario city(uint32_t agents, double density, Model model) {
  check_crowd(agents, density, {0.01, 4.0, ""});
  // Whole rows and columns only approximate the density. A tiny crowd still gets 2 by 2 blocks.
  const double wanted = agents / density / kOpenPerBlock;
  const auto columns = static_cast<uint32_t>(std::max(2.0, std::round(std::sqrt(wanted))));
  const auto rows = static_cast<uint32_t>(std::max(2.0, std::round(wanted / columns)));

  Scenario scenario;
  scenario.model = model;
  scenario.walkable.wkt = box_wkt({0.0, 0.0}, {columns * kBlockPitch, rows * kBlockPitch});
  for (uint32_t block = 0; block < rows * columns; ++block) {
    const uint32_t row = block / columns;
    const Position low{(block % columns) * kBlockPitch, row * kBlockPitch};
    if (draw_for(block, 0) >= 1.0 / 12.0) {
      scenario.obstacles.push_back(block_at(low, block));
      continue;
    }
    for (const double x : {24.0, 48.0}) {
      for (const double y : {24.0, 48.0})
        scenario.obstacles.push_back(square_around({low.x + x, low.y + y}, 2.0));
    }
  }

  // Exits lie at the middles of the four sides, and halfway from the centre to each corner.
  constexpr std::array<Position, 8> kStations{{{0.5, 0},
                                               {1, 0.5},
                                               {0.5, 1},
                                               {0, 0.5},
                                               {0.25, 0.25},
                                               {0.75, 0.25},
                                               {0.75, 0.75},
                                               {0.25, 0.75}}};
  for (uint32_t i = 0; i < kStations.size(); ++i) {
    const std::string name = fmt::format("station-{}", i + 1);
    const Position crossing{kBlockPitch * std::round(kStations[i].x * columns),
                            kBlockPitch * std::round(kStations[i].y * rows)};
    scenario.exits.push_back({name, square_around(crossing, 3.0)});
    Group group;
    group.count = (agents + i) / kStations.size();
    group.goal = ToExits{{name}};
    if (group.count > 0) scenario.groups.push_back(std::move(group));
  }
  return scenario;
}

}  // namespace vrimmel
