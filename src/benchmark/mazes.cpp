#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

#include "site/cells.hpp"
#include "vrimmel/benchmark.hpp"

namespace vrimmel {
namespace {

constexpr int32_t kRoomPitch = 4;  // Cells from room to room.

/// Clears the cells of two adjacent rooms and of the wall between them.
void join(CellMap& map, Point one, Point other) {
  for (int32_t y = kRoomPitch * std::min(one.y, other.y) + 1;
       y < kRoomPitch * (std::max(one.y, other.y) + 1); ++y) {
    for (int32_t x = kRoomPitch * std::min(one.x, other.x) + 1;
         x < kRoomPitch * (std::max(one.x, other.x) + 1); ++x) {
      map.costs[y * map.columns + x] = 1.0F;
    }
  }
}

}  // namespace

CellMap maze(std::uint32_t rooms, std::uint64_t seed) {
  constexpr std::uint32_t kMostRooms = 2000;
  if (rooms < 2 || rooms > kMostRooms)
    throw InputError(
        fmt::format("a maze cannot be {} rooms across. Give 2 to {}", rooms, kMostRooms));
  const auto across = static_cast<int32_t>(rooms);
  CellMap map{.columns = kRoomPitch * rooms + 1, .costs = {}};
  map.costs.assign(size_t{map.columns} * map.columns, CellMap::kBlocked);
  std::mt19937_64 dice(seed);
  const auto is_new = [&](Point room) {
    return room.x >= 0 && room.y >= 0 && room.x < across && room.y < across &&
           map.costs[(kRoomPitch * room.y + 1) * map.columns + kRoomPitch * room.x + 1] ==
               CellMap::kBlocked;
  };
  // Randomized depth-first search, which backtracks at each dead end.
  for (std::vector<Point> trail{{0, 0}}; !trail.empty();) {
    std::vector<Point> choices;
    for (const Point way : {Point{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
      if (is_new(trail.back() + way)) choices.push_back(trail.back() + way);
    }
    if (choices.empty()) {
      trail.pop_back();
      continue;
    }
    const Point next = choices[dice() % choices.size()];
    join(map, trail.back(), next);
    trail.push_back(next);
  }
  for (int32_t i = 0; i < across * across; ++i) {
    const Point room{i % across, i / across};
    if (dice() % 10 == 0 && room.x + 1 < across) join(map, room, room + Point{1, 0});
    if (dice() % 10 == 0 && room.y + 1 < across) join(map, room, room + Point{0, 1});
  }
  return map;
}

std::vector<PathQuery> random_queries(const CellMap& map, std::size_t count, std::uint64_t seed) {
  frame_of(map);  // Throws if the map has no free cell to sample.
  std::mt19937_64 dice(seed);
  const auto draw = [&] {
    size_t cell = dice() % map.costs.size();
    while (map.costs[cell] == CellMap::kBlocked) cell = dice() % map.costs.size();
    const size_t row = cell / map.columns;
    return Position{(static_cast<double>(cell % map.columns) + 0.5) * map.scale,
                    (static_cast<double>(row) + 0.5) * map.scale};
  };
  std::vector<PathQuery> queries(count);
  for (PathQuery& query : queries) query = {draw(), draw()};
  return queries;
}

}  // namespace vrimmel
